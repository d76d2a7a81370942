//! A view as the NES shows it: two frames, each with no more than 8 sprites on a line.

mod colours;
mod doors;

use romancer_game::Game;
use romancer_hardware::{Palette, Picture};
use romancer_stage::painting::Painting;
use romancer_stage::{Bitmap, PanelArt, Pixel, WINDOW_HEIGHT, WINDOW_WIDTH, tunnel, vista};

use crate::view::{Sprite, View, Who};
use colours::Palettes;

/// The lines of the screen at which the window and the panel start.
const WINDOW_TOP: i32 = 24;
const PANEL_TOP: i32 = 176;
/// The walls of a tunnel are made of squares of this many pixels.
const TUNNEL_GRAIN: i32 = 4;
const LINES: i32 = 240;
const LINE_LIMIT: usize = 8;
const OAM_LIMIT: usize = 64;
const MOST_PIECES: usize = 255;
const TURN_STEP: u8 = 5;
const LONGEST_GLIDE: i32 = 8;

type Line = [u8; WINDOW_WIDTH as usize];

/// One hardware sprite.
#[derive(Clone)]
struct Piece {
    bitmap: Bitmap,
    x: i32,
    y: i32,
    colours: [u8; 3],
}

impl Piece {
    fn is_on(&self, line: i32) -> bool {
        (self.y..self.y + 16).contains(&line)
    }
}

pub struct NesPainter<'a> {
    game: &'a Game,
    panel: &'a PanelArt,
    stage_tiles: usize,
    last: Option<View>,
    turn: u8,
    /// The door objects that are part of the background, and how each is shown, on the stage.
    doors: Vec<(Who, Option<Sprite>)>,
    palettes: Palettes<'a>,
}

impl<'a> NesPainter<'a> {
    /// `stage_tiles` is how many of the background's tiles the ROM's panel and font leave free.
    pub fn new(game: &'a Game, panel: &'a PanelArt, stage_tiles: usize) -> Self {
        let palettes = Palettes::new(game);
        Self { game, panel, stage_tiles, last: None, turn: 0, doors: Vec::new(), palettes }
    }

    /// Everything half-way from where it was, and then where it is.
    pub fn paint(&mut self, view: &View, stage: &Painting) -> [Picture; 2] {
        let last = self.last.replace(view.clone()).filter(|_| !view.is_first_in_room);
        let has_flipped = last.as_ref().is_some_and(|it| (it.camera - view.camera).abs() > 2);
        let mut half_way = view.clone();
        match last {
            None => {
                self.turn = 0;
                self.palettes.share_out(view.tunnel.is_none().then_some(view.room));
                let doors = doors::painted(self.game, view.room, &stage.bitmap, self.stage_tiles);
                let doors = doors.into_iter().map(Who::Object);
                self.doors = doors.map(|who| (who, on_stage(view, who))).collect();
            }
            Some(last) => {
                half_way.camera = (last.camera + view.camera) / 2;
                for sprite in &mut half_way.sprites {
                    let is_near = |old: &&Sprite| {
                        (old.left - sprite.left).abs().max((old.top - sprite.top).abs())
                            <= LONGEST_GLIDE
                    };
                    if let Some(old) =
                        last.sprites.iter().find(|old| old.who == sprite.who).filter(is_near)
                    {
                        (sprite.left, sprite.top) =
                            ((old.left + sprite.left) >> 1, (old.top + sprite.top) >> 1);
                    }
                }
            }
        }
        let mut first = self.frame(&half_way, stage);
        if has_flipped {
            first.pixels.fill(colours::BLACK);
        }
        // One door can change in a picture, in its second frame.
        let graphic = |sprite: &Option<Sprite>| sprite.as_ref().map(|sprite| sprite.graphic);
        if let Some((who, shown)) = self
            .doors
            .iter_mut()
            .find(|(who, shown)| graphic(shown) != graphic(&on_stage(view, *who)))
        {
            *shown = on_stage(view, *who);
        }
        [first, self.frame(view, stage)]
    }

    fn frame(&mut self, view: &View, stage: &Painting) -> Picture {
        let mut lines = vec![[colours::BLACK; WINDOW_WIDTH as usize]; LINES as usize];
        let (mut window, mut view) = (Bitmap::blank(WINDOW_WIDTH, WINDOW_HEIGHT), view.clone());
        window.draw(&stage.bitmap, -view.camera, 0);
        for (who, shown) in &self.doors {
            view.sprites.retain(|sprite| sprite.who != *who);
            shown.iter().for_each(|it| window.draw(&it.bitmap, it.left - view.camera, it.top));
        }
        for (y, line) in (0..WINDOW_HEIGHT).zip(&mut lines[WINDOW_TOP as usize..]) {
            paint_background(&view, window.line(y), stage, y, line);
        }
        paint_panel(&view, self.panel, &mut lines[PANEL_TOP as usize..]);
        let pieces = self.take_turns(pieces(&view, &self.palettes));
        for (y, line) in (0..).zip(&mut lines) {
            let shown = Vec::from_iter(pieces.iter().filter(|it| it.is_on(y)).take(LINE_LIMIT));
            for piece in shown.into_iter().rev() {
                let pixels =
                    line[piece.x as usize..].iter_mut().zip(piece.bitmap.line(y - piece.y));
                for (colour, &pixel) in pixels.filter(|it| *it.1 != Pixel::Clear) {
                    *colour = piece.colours[pixel as usize - 1];
                }
            }
            // The first 8 columns are hidden, except in a vista.
            if view.vista.is_none() || y >= PANEL_TOP {
                line[..8].fill(colours::BLACK);
            }
        }
        Picture { palette: Palette::Nes, pixels: lines.into_flattened() }
    }

    /// Rotates the pieces that are on a crowded line among themselves, and leaves the rest alone.
    fn take_turns(&mut self, pieces: Vec<Piece>) -> Vec<Piece> {
        self.turn = self.turn.wrapping_add(TURN_STEP);
        let is_crowded =
            |line| pieces.iter().filter(|piece| piece.is_on(line)).count() > LINE_LIMIT;
        let crowd: Vec<_> = (0..pieces.len())
            .filter(|&at| {
                pieces.len() > OAM_LIMIT || (pieces[at].y..pieces[at].y + 16).any(is_crowded)
            })
            .collect();
        let mut ordered = pieces.clone();
        for (index, &at) in crowd.iter().enumerate() {
            ordered[at] = pieces[crowd[(index + usize::from(self.turn)) % crowd.len()]].clone();
        }
        ordered.truncate(OAM_LIMIT);
        ordered
    }
}

fn on_stage(view: &View, who: Who) -> Option<Sprite> {
    let sprite = view.sprites.iter().find(|sprite| sprite.who == who)?;
    Some(Sprite { left: sprite.left + view.camera, ..sprite.clone() })
}

/// From the front to the back.
fn pieces(view: &View, palettes: &Palettes<'_>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for Sprite { graphic, is_slanted, on_nes: bitmap, left, top, .. } in view.sprites.iter().rev() {
        let colours = palettes.shown((*graphic, *is_slanted));
        for (x, y) in (0..bitmap.height)
            .step_by(16)
            .flat_map(|y| (0..bitmap.width).step_by(8).map(move |x| (x, y)))
        {
            let piece = Piece {
                bitmap: bitmap.cut(x, y, 8, 16),
                x: left + x,
                y: WINDOW_TOP + top + y,
                colours,
            };
            if (0..WINDOW_WIDTH).contains(&piece.x) && piece.bitmap.opaque().next().is_some() {
                pieces.push(piece);
            }
        }
    }
    pieces.truncate(MOST_PIECES);
    pieces
}

/// `drawn` is that line of the stage, as far as it is in view.
fn paint_background(view: &View, drawn: &[Pixel], stage: &Painting, y: i32, line: &mut Line) {
    if let Some((colour, frame)) = &view.vista {
        let [dark, shade, ink] = colours::stage(*colour);
        let shades = [colours::BLACK, dark, shade, ink];
        *line = std::array::from_fn(|x| shades[usize::from(vista::shade_at(frame, x as i32, y))]);
    } else if let Some((colour, phase)) = view.tunnel {
        let ink = |band: usize| colours::tunnel(colour)[(band + phase) % tunnel::PHASES];
        let band = |x: usize| tunnel::band(x as i32, y, TUNNEL_GRAIN);
        *line = std::array::from_fn(|x| band(x).map_or(colours::BLACK, ink));
    } else {
        let [ground, shade, ink] = colours::DARKNESS;
        let mut palette = [ground, colours::BLACK, shade, ink];
        for (x, (colour, &pixel)) in (view.camera..).zip(line.iter_mut().zip(drawn)) {
            if !view.is_dark && (x == view.camera || x & 15 == 0) {
                palette = stage.colours_at(x, y);
            }
            *colour = palette[pixel as usize];
        }
    }
}

fn paint_panel(view: &View, panel: &PanelArt, lines: &mut [Line]) {
    let [first, second, third] = panel.colours;
    for (y, line) in (0..panel.bitmap.height).zip(lines) {
        let pixels = view.lettering.line(y).iter().zip(panel.bitmap.line(y));
        for (colour, (&written, &empty)) in line.iter_mut().zip(pixels) {
            let pixel = if written.is_lit() { panel.pen(written) } else { empty };
            *colour = [first, colours::BLACK, second, third][pixel as usize];
        }
    }
}
