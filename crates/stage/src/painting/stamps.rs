//! Furniture on the NES: what one piece changes in the painting of a bare room.

use std::cmp::Reverse;

use romancer_game::{Game, Origin, Room, SECTION_WIDTH, Theme};

use super::{BLOCK, BLOCK_OFFSET, PANEL_PALETTE, Painting, blocks_of, colours_of_art};
use crate::fitting::Colours;
use crate::{Art, Bitmap, Piece, ROOM_LEFT, Scenery, WINDOW_HEIGHT};

#[derive(Clone)]
pub struct Stamp {
    /// Each of 8x8, with its left and its top on the stage. There is at least one.
    pub cells: Vec<(i32, i32, Bitmap)>,
    /// The column and the row of each block that takes another palette, and which.
    blocks: Vec<([i32; 2], usize)>,
}

impl Stamp {
    /// The one that it gives a place in the window's lines.
    pub fn palette_at(&self, x: i32, y: i32) -> Option<usize> {
        let block = [x / BLOCK, (y + BLOCK_OFFSET) / BLOCK];
        self.blocks.iter().find(|it| it.0 == block).map(|it| it.1)
    }
}

impl Painting {
    /// With no pieces at all.
    pub fn bare(game: &Game, scenery: &Scenery, panel: Colours) -> Self {
        let mut painting = Self::of_bands(game, scenery, panel);
        painting.add_horizons(game, scenery);
        painting
    }

    pub(super) fn add_horizons(&mut self, game: &Game, scenery: &Scenery) {
        if game.themes[scenery.theme].bands[Theme::FLOOR].fill.is_empty() {
            scenery.draw_horizons(game, &mut self.bitmap);
        }
    }

    /// Gives all the shells of a decor the same palettes, so that one stamp serves them all. The
    /// theme's patches come first, and then the colours that most of the furniture has.
    pub(super) fn keep_palettes(&mut self, game: &Game, room: &Room) {
        let Origin::Shell(decor) = room.origin else { return };
        let furniture = game.regions.decors[decor].furniture.iter();
        let kinds = Vec::from_iter(furniture.map(|it| Piece::of_feature(game, it)));
        let colours = |piece: &Piece| colours_of_art(game, piece.art);
        let mut sorted = kinds.clone();
        sorted.sort_by_key(|own| {
            Reverse(kinds.iter().filter(|it| colours(it) == colours(own)).count())
        });
        let layers = game.themes[room.theme].patches.iter().enumerate();
        let shown = layers.skip(room.texture.is_some().into()).filter(|it| it.1.is_on_nes);
        let patches = shown.flat_map(|(layer, patches)| {
            (0..patches.sprites.len()).map(move |sprite| {
                let patch = Art::Patch(room.theme, layer, sprite).standing(game, 0, 0);
                Piece { line: patches.lines[0].min(WINDOW_HEIGHT - patch.height), ..patch }
            })
        });
        for piece in patches.chain(sorted).filter(|_| !kinds.is_empty()) {
            let Some((shade, ink)) = colours(&piece) else { continue };
            let middle = self.middle_of(&Piece { x: ROOM_LEFT + SECTION_WIDTH, ..piece });
            let wanted = [self.palettes[self.blocks[middle]][0], shade, ink];
            let is_new = !self.palettes[..PANEL_PALETTE].contains(&wanted);
            if let Some(number) = (0..PANEL_PALETTE).find(|&it| is_new && self.is_free(it)) {
                self.palettes[number] = wanted;
                self.kept.push(number);
            }
        }
    }

    /// This painting and the scenery are bare.
    pub fn stamp(&self, game: &Game, scenery: &Scenery, piece: &Piece) -> Stamp {
        let (mut dressed, columns) = (self.clone(), self.bitmap.width / BLOCK);
        let all = blocks_of(piece, self.bitmap.width);
        if let Some((shade, ink)) = colours_of_art(game, piece.art) {
            let band = self.blocks[self.middle_of(piece)];
            let own = Vec::from_iter(all.iter().copied().filter(|&it| self.blocks[it] == band));
            dressed.claim(&own, shade, ink);
            dressed.add_horizons(game, scenery);
        }
        dressed.bitmap.draw(&piece.art.bitmap(game), piece.x, piece.line);
        let place = |block: usize| [block as i32 % columns, block as i32 / columns];
        let corners = all.iter().map(|&block| place(block)).flat_map(|[column, row]| {
            let (left, top) = (BLOCK * column, BLOCK * row - BLOCK_OFFSET);
            [(left, top), (left + 8, top), (left, top + 8), (left + 8, top + 8)]
        });
        let mut cells = Vec::from_iter(corners.filter(|it| (0..WINDOW_HEIGHT).contains(&it.1)));
        let first = cells[0];
        cells.retain(|&(x, y)| dressed.bitmap.cell(x, y) != self.bitmap.cell(x, y));
        cells.extend(cells.is_empty().then_some(first));
        let changed = all.into_iter().filter(|&it| dressed.blocks[it] != self.blocks[it]);
        Stamp {
            cells: cells.into_iter().map(|(x, y)| (x, y, dressed.bitmap.cut(x, y, 8, 8))).collect(),
            blocks: changed.map(|block| (place(block), dressed.blocks[block])).collect(),
        }
    }

    pub fn apply(&mut self, stamp: &Stamp) {
        for (left, top, cell) in &stamp.cells {
            for y in 0..8 {
                self.bitmap.line_mut(top + y)[*left as usize..][..8].copy_from_slice(cell.line(y));
            }
        }
        for &([column, row], palette) in &stamp.blocks {
            self.blocks[(row * (self.bitmap.width / BLOCK) + column) as usize] = palette;
        }
    }
}
