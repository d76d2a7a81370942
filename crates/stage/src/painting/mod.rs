//! A stage as the NES shows it: filled with its theme's patterns, in a palette for each block.
//!
//! Three palettes are the stage's own. The last is the panel's, which it can use too.

mod stamps;

pub use stamps::Stamp;

use std::collections::BTreeSet;

use romancer_game::{Backdrop, Colour, Game, NES_BLACK, Theme};

use crate::banner::{self, Banner};
use crate::fitting::{self, Colours, Counts};
use crate::{Art, Bitmap, CEILING_LINE, FLOOR_LINE, Piece, Pixel, ROOM_LEFT, Scenery};
use crate::{BLOCK, BLOCK_OFFSET, WINDOW_HEIGHT, backdrop, merge_cells, scenery};

pub const PANEL_PALETTE: usize = 3;
pub const BLOCK_ROWS: i32 = (WINDOW_HEIGHT + BLOCK_OFFSET) / BLOCK + 1;
const BANNER_INK: u8 = 0x38;

/// The back wall, shade and ink of a room of one `colour`.
pub fn colours_of(colour: Colour) -> Colours {
    match colour {
        Colour::Blue => [0x02, 0x11, 0x21],
        Colour::Red => [0x06, 0x16, 0x26],
        Colour::Magenta => [0x04, 0x14, 0x34],
        Colour::Green => [0x0A, 0x1A, 0x3A],
        Colour::Cyan => [0x0C, 0x1C, 0x2C],
        Colour::Yellow => [0x08, 0x18, 0x28],
        Colour::White => [0x2D, 0x10, 0x30],
    }
}

#[derive(Clone)]
pub struct Painting {
    /// Its pixels stand for colours as [`fitting::IN_PALETTE`] says.
    pub bitmap: Bitmap,
    pub palettes: [Colours; 4],
    /// The palette of each block, along the rows.
    blocks: Vec<usize>,
    /// The palettes that are kept for furniture, whether or not any block has them yet.
    kept: Vec<usize>,
    /// Of every hundred pixels of its backdrop, how many are not in the nearest colour to theirs.
    pub recoloured: usize,
    /// How many tiles with the author's own art in them were replaced by others like them.
    pub merged: usize,
}

/// How much of each end of a line is a side wall.
fn side_wall(theme: &Theme, y: i32) -> i32 {
    let reach = match theme.band_at(y) {
        _ if theme.is_outdoors => ROOM_LEFT,
        0 => 2 * (CEILING_LINE - y).max(0),
        Theme::WALL => 0,
        _ => (y + 1 - FLOOR_LINE).max(0),
    };
    (ROOM_LEFT - reach).max(0)
}

/// Which band is at a place, or nothing for a side wall.
fn band_at(theme: &Theme, width: i32, x: i32, y: i32) -> Option<usize> {
    (x.min(width - 1 - x) >= side_wall(theme, y)).then(|| theme.band_at(y))
}

/// The patterns of the sky, the wall and the floor.
fn fill(theme: &Theme, width: i32) -> Bitmap {
    let patterns = theme.bands.each_ref().map(|band| {
        let sprites = Vec::from_iter(band.fill.iter().map(|graphic| Bitmap::of(graphic, 0)));
        let height = sprites.iter().map(|it| it.height).max()?;
        let mut pattern = Bitmap::blank(sprites.iter().map(|it| it.width).sum(), height);
        sprites.iter().fold(0, |left, sprite| {
            pattern.draw(sprite, left, 0);
            left + sprite.width
        });
        Some(pattern)
    });
    let tops = [0, theme.horizons[0], theme.horizons[1]];
    let mut bitmap = Bitmap::blank(width, WINDOW_HEIGHT);
    for y in 0..WINDOW_HEIGHT {
        let (band, line) = (theme.band_at(y), bitmap.line_mut(y));
        match &patterns[band] {
            Some(pattern) => {
                let mut repeat = pattern.line((y - tops[band]).rem_euclid(pattern.height)).to_vec();
                repeat.rotate_right((ROOM_LEFT % pattern.width) as usize);
                let parts = line.chunks_mut(repeat.len());
                parts.for_each(|part| part.copy_from_slice(&repeat[..part.len()]));
            }
            None if band == Theme::WALL || theme.bands[band].nes.is_some() => {}
            None => line.fill(Pixel::Black),
        }
        // A side wall is courses of stone in shadow, which take few tiles. It is black where a block
        // has the floor's or the sky's colours.
        for across in 0..side_wall(theme, y) {
            let (down, tall) = (y + across - CEILING_LINE, FLOOR_LINE - CEILING_LINE - BLOCK);
            let is_seen =
                patterns[Theme::WALL].is_some() && y >= CEILING_LINE && down < ROOM_LEFT + tall;
            let is_dark = !is_seen || down % 8 == 7 || (across + down / 8 * 4) % 8 == 7;
            let pixel = if is_dark { Pixel::Black } else { Pixel::Clear };
            (line[across as usize], line[(width - 1 - across) as usize]) = (pixel, pixel);
        }
    }
    bitmap
}

/// The numbers of the blocks that a piece is in.
fn blocks_of(piece: &Piece, width: i32) -> Vec<usize> {
    let columns = piece.x.max(0) / BLOCK..=(piece.x + piece.width - 1).min(width - 1) / BLOCK;
    let [top, bottom] = [piece.line, (piece.line + piece.height).min(WINDOW_HEIGHT) - 1]
        .map(|line| (line + BLOCK_OFFSET) / BLOCK);
    let row = |row| columns.clone().map(move |column| (row * (width / BLOCK) + column) as usize);
    (top..=bottom).flat_map(row).collect()
}

/// Its shade and its ink.
fn colours_of_art(game: &Game, art: Art) -> Option<(u8, u8)> {
    art.graphic(game)?.colours.map(|[ink, shade, _]| (shade, ink))
}

/// A patch that shared a block with a feature would cost it its colours.
fn make_way_for_colours(game: &Game, pieces: &mut Vec<Piece>, width: i32) {
    let has_colours =
        |it: &&Piece| matches!(it.art, Art::Feature(id) if game.graphics[id].colours.is_some());
    let wanted =
        BTreeSet::from_iter(pieces.iter().filter(has_colours).flat_map(|it| blocks_of(it, width)));
    let is_in_the_way =
        |piece: &Piece| blocks_of(piece, width).iter().any(|it| wanted.contains(it));
    pieces.retain(|it| !(matches!(it.art, Art::Patch(..) | Art::Texture(_)) && is_in_the_way(it)));
}

impl Painting {
    /// With no more than so many tiles besides a black one. `panel` is the last palette.
    pub fn new(
        game: &Game,
        (scenery, banner): (&Scenery, Option<&Banner>),
        panel: Colours,
        most_tiles: usize,
    ) -> Self {
        let (theme, room) = (&game.themes[scenery.theme], scenery.room.map(|id| &game.rooms[id]));
        let mut painting = Self::of_bands(game, scenery, panel);
        let is_shown = |piece: &&Piece| match piece.art {
            Art::Patch(_, layer, _) => theme.patches[layer].is_on_nes,
            art => !matches!(art, Art::Backdrop(..)),
        };
        let pieces = [&scenery.shell(game)[..], &scenery.only_on_nes, &scenery.pieces].concat();
        let mut pieces = Vec::from_iter(pieces.iter().filter(is_shown).copied());
        make_way_for_colours(game, &mut pieces, scenery.width());
        let is_dark = room.is_some_and(|room| room.dark);
        match room.and_then(|room| room.backdrop.as_ref()) {
            Some(backdrop) => {
                painting.add_backdrop(backdrop, if is_dark { PANEL_PALETTE } else { 4 })
            }
            None => painting.colour_features(game, scenery, &pieces),
        }
        painting.add_horizons(game, scenery);
        // The author's own pixels, which are the last to be lost for want of tiles.
        let mut own = match room.and_then(|room| room.backdrop.as_ref()) {
            Some(backdrop) => Bitmap::new(scenery.width(), WINDOW_HEIGHT, |x, y| {
                backdrop::opaque(&backdrop.image, x, y).map_or(Pixel::Clear, |_| Pixel::Ink)
            }),
            None => Bitmap::blank(scenery.width(), WINDOW_HEIGHT),
        };
        for piece in pieces {
            let bitmap = piece.art.bitmap(game);
            painting.bitmap.draw(&bitmap, piece.x, piece.line);
            if matches!(piece.art, Art::Feature(_) | Art::Texture(_)) {
                own.draw(&bitmap, piece.x, piece.line);
            }
        }
        if let Some(banner) = banner {
            let letters = painting.lettering(game, banner);
            [&mut painting.bitmap, &mut own].into_iter().for_each(|it| it.draw(&letters, 0, 0));
            painting.palettes[0][2] = BANNER_INK;
        }
        painting.merged = merge_cells(&mut painting.bitmap, &own, most_tiles);
        painting
    }

    fn of_bands(game: &Game, scenery: &Scenery, panel: Colours) -> Self {
        let (theme, room) = (&game.themes[scenery.theme], scenery.room.map(|id| &game.rooms[id]));
        let own_wall =
            theme.bands[Theme::WALL].nes.filter(|_| !room.is_some_and(|it| it.is_tinted));
        let mut own = vec![own_wall.unwrap_or(colours_of(scenery.colour))];
        let numbers = [0, Theme::WALL, Theme::FLOOR].map(|band| match theme.bands[band].nes {
            // The panel's colours cannot go dark.
            Some(it) if band != Theme::WALL && it == panel && !room.is_some_and(|it| it.dark) => {
                PANEL_PALETTE
            }
            Some(it) if band != Theme::WALL => romancer_base::intern(&mut own, it, |it| it),
            _ => 0,
        });
        let (width, columns) = (scenery.width(), scenery.width() / BLOCK);
        let block = |number: i32| {
            let (left, top) = (number % columns * BLOCK, number / columns * BLOCK - BLOCK_OFFSET);
            let corners = [(0, 0), (BLOCK - 1, 0), (0, BLOCK - 1), (BLOCK - 1, BLOCK - 1)];
            let mut bands =
                corners.into_iter().filter_map(|(x, y)| band_at(theme, width, left + x, top + y));
            bands.next().map_or(0, |band| numbers[band])
        };
        let palette = |number: usize| own.get(number).copied().unwrap_or(own[0]);
        let mut painting = Self {
            kept: Vec::new(),
            bitmap: fill(theme, width),
            palettes: [palette(0), palette(1), palette(2), panel],
            blocks: (0..columns * BLOCK_ROWS).map(block).collect(),
            recoloured: 0,
            merged: 0,
        };
        room.inspect(|room| painting.keep_palettes(game, room));
        painting
    }

    fn is_free(&self, palette: usize) -> bool {
        !self.blocks.contains(&palette) && !self.kept.contains(&palette)
    }

    /// The block that a piece's middle is in.
    fn middle_of(&self, piece: &Piece) -> usize {
        let x = (piece.x + piece.width / 2).clamp(0, self.bitmap.width - 1);
        self.block_at(x, piece.line + piece.height / 2)
    }

    fn block_at(&self, x: i32, y: i32) -> usize {
        ((y + BLOCK_OFFSET) / BLOCK * (self.bitmap.width / BLOCK) + x / BLOCK) as usize
    }

    /// That of a place in the window's lines, or near them.
    pub fn palette_at(&self, x: i32, y: i32) -> usize {
        if x < self.bitmap.width { self.blocks[self.block_at(x, y)] } else { 0 }
    }

    /// By [`Pixel`].
    pub fn colours_at(&self, x: i32, y: i32) -> [u8; 4] {
        let [ground, shade, ink] = self.palettes[self.palette_at(x, y)];
        [ground, NES_BLACK, shade, ink]
    }

    /// Gives some blocks a palette with these two colours in it, if there is one or one is free.
    /// What is lit in them is put out, as it would change colour.
    fn claim(&mut self, blocks: &[usize], shade: u8, ink: u8) {
        let Some(&first) = blocks.first() else { return };
        let wanted = [self.palettes[self.blocks[first]][0], shade, ink];
        let own = || 0..PANEL_PALETTE;
        let same = own().find(|&it| self.palettes[it] == wanted);
        let is_like = |&it: &usize| {
            self.palettes[it][0] == wanted[0] && self.palettes[it][2] % 16 == ink % 16
        };
        let Some(number) = same.or(own().find(|&it| self.is_free(it))).or(own().find(is_like))
        else {
            return;
        };
        if self.is_free(number) {
            self.palettes[number] = wanted;
        }
        let changed =
            Vec::from_iter(blocks.iter().copied().filter(|&it| self.blocks[it] != number));
        for block in changed {
            self.blocks[block] = number;
            let columns = self.bitmap.width / BLOCK;
            let (left, top) = (block as i32 % columns * BLOCK, block as i32 / columns * BLOCK);
            self.bitmap.put_out(left, top - BLOCK_OFFSET, BLOCK, BLOCK);
        }
    }

    /// A feature has its colours in the band that has most of it, unless it shares a block there
    /// with something that has others. The colours that most features have come first.
    fn colour_features(&mut self, game: &Game, scenery: &Scenery, pieces: &[Piece]) {
        let Some(id) = scenery.room else { return };
        let colours = |piece: &Piece| colours_of_art(game, piece.art);
        let mut coloured = Vec::from_iter(pieces.iter().filter(|it| colours(it).is_some()));
        if coloured.is_empty() {
            return;
        }
        let is_alike = |a: &Piece, b: &Piece| colours(a) == colours(b);
        coloured.sort_by_key(|piece| pieces.iter().filter(|it| !is_alike(it, piece)).count());
        let doorways = scenery::doorways(game, &game.rooms[id], &game.doorways_of(id));
        let all = Vec::from_iter(pieces.iter().copied().chain(doorways.into_iter().map(|it| it.0)));
        let (bands, width) = (self.blocks.clone(), self.bitmap.width);
        let horizon = game.themes[scenery.theme].horizons[0];
        for piece in coloured {
            let middle = self.middle_of(piece);
            let mut blocks = blocks_of(piece, width);
            blocks.retain(|&block| bands[block] == bands[middle]);
            // A patch's top has the sky's colours, as a tree's has.
            let is_in_sky = |block: usize| block as i32 / (width / BLOCK) * BLOCK < horizon;
            if matches!(piece.art, Art::Patch(..)) && !is_in_sky(middle) {
                blocks.retain(|&block| !is_in_sky(block));
            }
            let others = all.iter().filter(|it| !is_alike(it, piece));
            let shared = BTreeSet::from_iter(others.flat_map(|it| blocks_of(it, width)));
            if let Some((shade, ink)) =
                colours(piece).filter(|_| blocks.iter().all(|it| !shared.contains(it)))
            {
                self.claim(&blocks, shade, ink);
            }
        }
    }

    /// Each block that it is in is painted afresh, in the best of the first so many palettes.
    fn add_backdrop(&mut self, backdrop: &Backdrop, palettes: usize) {
        let places = (0..WINDOW_HEIGHT).flat_map(|y| (0..self.bitmap.width).map(move |x| (x, y)));
        let painted = places
            .clone()
            .filter_map(|(x, y)| Some(((x, y), backdrop::opaque(&backdrop.image, x, y)?)));
        let (own, pixels): (Vec<_>, Vec<_>) = painted.unzip();
        let mut wanted = Vec::from_iter(
            places.clone().map(|(x, y)| self.colours_at(x, y)[self.bitmap.get(x, y) as usize]),
        );
        let (width, mut is_painted) = (self.bitmap.width, vec![false; self.blocks.len()]);
        for (&(x, y), number) in own.iter().zip(fitting::nes_numbers(pixels.into_iter())) {
            wanted[(y * width + x) as usize] = number;
            is_painted[self.block_at(x, y)] = true;
        }
        let mut counts: Vec<Counts> = vec![[0; 64]; self.blocks.len()];
        places
            .zip(&wanted)
            .for_each(|((x, y), &it)| counts[self.block_at(x, y)][usize::from(it)] += 1);
        let blocks =
            |is: bool| Vec::from_iter((0..counts.len()).filter(|&it| is_painted[it] == is));
        let (fresh, kept) = (blocks(true), blocks(false));
        let free =
            (0..PANEL_PALETTE).filter(|&number| kept.iter().all(|&it| self.blocks[it] != number));
        let (free, choices) = (Vec::from_iter(free), &mut self.palettes[..palettes]);
        fitting::choose_palettes(
            choices,
            &free,
            &Vec::from_iter(fresh.iter().map(|&it| counts[it])),
        );
        fresh.into_iter().for_each(|it| self.blocks[it] = fitting::best_of(choices, &counts[it]));
        let nearest = self.palettes.map(|it| -> [_; 64] {
            std::array::from_fn(|colour| fitting::nearest_in(&it, colour as u8))
        });
        let fitted =
            |x, y| nearest[self.palette_at(x, y)][usize::from(wanted[(y * width + x) as usize])];
        let wrong = own.iter().filter(|&&(x, y)| fitted(x, y).0 > 0).count();
        let pixel = |x, y| {
            if is_painted[self.block_at(x, y)] { fitted(x, y).1 } else { self.bitmap.get(x, y) }
        };
        self.bitmap = Bitmap::new(width, WINDOW_HEIGHT, pixel);
        self.recoloured = (100 * wrong).div_ceil(own.len().max(1));
    }

    fn lettering(&self, game: &Game, banner: &Banner) -> Bitmap {
        let mut letters = Bitmap::blank(self.bitmap.width, WINDOW_HEIGHT);
        let is_filled =
            !game.themes[banner::scenery(game).theme].bands[Theme::WALL].fill.is_empty();
        let place = |&(_, column, row): &(char, i32, i32)| (banner::CAMERA + 8 * column, 8 * row);
        // On a black plate, where the wall has a pattern.
        if let Some((left, top, right, bottom)) = (banner.letters.iter().map(place))
            .map(|(x, y)| (x - 8, y - 8, x + 8 * banner.across + 8, y + 8 * banner.down + 8))
            .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)))
            .filter(|_| is_filled)
        {
            letters.draw(&Bitmap::new(right - left, bottom - top, |_, _| Pixel::Black), left, top);
        }
        for letter in &banner.letters {
            let ((x, y), rows) = (place(letter), game.font.glyph(letter.0).unwrap_or_default());
            letters.draw(&Bitmap::glyph(rows, banner.across, banner.down), x, y);
        }
        letters
    }
}
