//! Each stage's scenery, in the form that `asm/spectrum/stage.asm` describes.

use romancer_base::intern;
use romancer_game::{Game, List, SECTION_WIDTH, ThemeId, Wall};
use romancer_hardware::screen::line_offset;
use romancer_stage::{Art, Bitmap, Piece, Pixel, Scenery, banner, horizons, shell};
use rustc_hash::FxHashMap;

use super::far::{Far, Image};
use super::fitting::{Outlay, Renderer};
use super::places::{self, Kind, Place};
use super::slices::Slices;
use super::{by_stage, doorways, furniture, tints};
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;

/// A bit in the high byte of a placement's x.
const IS_FROM_RIGHT: i32 = 6;
/// Added to x, as a wide feature can hang off the left of the stage.
const X_BIAS: i32 = 16;
/// Placements from this number up take two bytes to name.
const LONG_NUMBER: usize = 208;

/// Each distinct placement once. Rooms mostly share theirs.
struct Placements<'a> {
    game: &'a Game,
    slices: &'a Slices,
    /// The art that is at hand, each with the name of the first thing to use it.
    arts: Vec<(Vec<u8>, Art)>,
    numbers: FxHashMap<Piece, usize>,
    lines: Vec<String>,
}

fn flags(piece: Piece) -> i32 {
    i32::from(matches!(piece.art, Art::Side(.., Wall::Right))) << IS_FROM_RIGHT
}

fn across(piece: Piece) -> i32 {
    flags(piece) << 8 | (X_BIAS + piece.x)
}

fn placement(piece: Piece, image: &str) -> String {
    format!(" dw {image},{}\n db {}", across(piece), piece.line)
}

/// What `romancer size` charges it to.
fn owner(game: &Game, art: Art) -> (Purpose, String) {
    match art {
        Art::Feature(it) | Art::Texture(it) => (Purpose::Sprites, game.graphics[it].name.clone()),
        Art::Backdrop(it, _) => {
            (Purpose::Rooms, format!("the backdrop of {}", game.rooms[it].name))
        }
        Art::Side(it, ..) | Art::Patch(it, ..) | Art::Doorway(it, _) => {
            (Purpose::Rooms, format!("the theme {}", game.themes[it].name))
        }
    }
}

impl Placements<'_> {
    fn number_of_art(&mut self, art: Art) -> usize {
        let bytes = self.slices.bytes(art);
        let number = self.arts.iter().position(|it| it.0 == bytes).unwrap_or(self.arts.len());
        if number == self.arts.len() {
            self.arts.push((bytes, art));
        }
        number
    }

    fn at_hand(&mut self, piece: Piece) -> String {
        placement(piece, &format!("image_of_scenery_{}", self.number_of_art(piece.art)))
    }

    /// Writes the first so many lists as the shells, and the rest as the stages.
    fn write_packed(
        &mut self,
        lists: &[Vec<Piece>],
        [shells, group]: [usize; 2],
        listing: &mut Listing,
    ) {
        let mut numbers = FxHashMap::default();
        let mut place = |piece: &Piece| {
            let art = *numbers.entry(piece.art).or_insert_with(|| self.number_of_art(piece.art));
            let kind = Kind {
                image: format!("image_of_scenery_{art}"),
                line: piece.line,
                flags: flags(*piece) as usize,
            };
            // Themes that share some art then share its family too.
            let piece = Piece { art: self.arts[art].1, ..*piece };
            Place { piece, kind, x: (X_BIAS + piece.x) as usize & !1 }
        };
        let lists = lists.iter().map(|pieces| pieces.iter().map(&mut place).collect());
        places::write(&Vec::from_iter(lists), shells, group, listing);
    }

    fn write_doorways(&mut self, kinds: &doorways::Kinds, listing: &mut Listing) {
        listing.section("tables", "doorway_kinds");
        for kind in kinds.each(self.game) {
            let Some(piece) = kind else {
                listing.line(" ds PLACEMENT_BYTES,0");
                continue;
            };
            let from_right = i32::from(piece.art.doorway() == Some(Wall::Right)) << IS_FROM_RIGHT;
            let across = ((from_right << 8) + X_BIAS + piece.x) as u16;
            let image = self.number_of_art(piece.art);
            listing.line(format_args!(" dw image_of_scenery_{image},{across}\n db {}", piece.line));
        }
    }

    fn send_far(&mut self, pieces: &[Piece], far: &mut Far) {
        let places = pieces.iter().map(|&piece| {
            let is_rare = matches!(piece.art, Art::Feature(_) | Art::Backdrop(..));
            let image = if !is_rare && self.game.themes.len() == 1 && !far.is_packed {
                Image::AtHand(self.number_of_art(piece.art))
            } else {
                Image::Far(far.add_art(owner(self.game, piece.art), self.slices.bytes(piece.art)))
            };
            (image, across(piece), piece.line)
        });
        let places = places.collect();
        far.add_list(places);
    }

    /// In the form that `asm/spectrum/furniture.asm` describes.
    fn write_furniture(
        &mut self,
        compiled: &Compiled,
        mut far: Option<&mut Far>,
        listing: &mut Listing,
    ) {
        let tints = tints::of_furniture(compiled);
        listing.section("tables", "furniture_kinds");
        for (number, piece) in compiled.furniture.kinds.iter().map(|it| it.piece).enumerate() {
            listing.line(match &mut far {
                Some(far) => {
                    let image =
                        far.add_art(owner(self.game, piece.art), self.slices.bytes(piece.art));
                    far.furniture.push(image);
                    placement(piece, &image.to_string())
                }
                None => self.at_hand(piece),
            });
            if let Some(tint) = tints.get(number) {
                listing.bytes(tint.as_ref().map(tints::bytes).unwrap_or_default());
            }
        }
    }

    fn write_art(&self, has_reflections: bool, listing: &mut Listing) {
        let mut written = FxHashMap::default();
        for (number, (bytes, art)) in self.arts.iter().enumerate() {
            let (purpose, name) = owner(self.game, *art);
            listing.topics.begin(purpose, &name);
            let label = format!("image_of_scenery_{number}");
            listing.section("pinned_tables", &label);
            if has_reflections {
                self.slices.write_reflecting((*art, &label), &mut written, listing);
            } else {
                listing.bytes(bytes);
            }
        }
    }

    fn name(&mut self, piece: Piece) -> Vec<usize> {
        let number = *self.numbers.entry(piece).or_insert(self.lines.len());
        if number == self.lines.len() {
            let line = self.at_hand(piece);
            self.lines.push(line);
        }
        if number < LONG_NUMBER {
            vec![number]
        } else {
            vec![LONG_NUMBER + number / 256, number % 256]
        }
    }
}

pub fn write(
    compiled: &Compiled,
    slices: &Slices,
    mut far: Option<&mut Far>,
    outlay: &Outlay<'_>,
    listing: &mut Listing,
) {
    let layout = outlay.layout;
    let (is_small, group) = (layout.build.is_small(), places::group(layout.build));
    let (game, numbers) = (&compiled.game, FxHashMap::default());
    let mut placements = Placements { game, slices, arts: Vec::new(), numbers, lines: Vec::new() };
    let banner = banner::scenery(game);
    let stages = Vec::from_iter(compiled.scenery.iter().chain([&banner]));
    let shells =
        List::<ThemeId, _>::from_iter(game.themes.keys().map(|theme| shell(game, theme, 0)));
    let pieces = |it: &&Scenery| {
        shells[it.theme].len() + it.pieces.len() + furniture::most_pieces(compiled, it)
    };
    let mut most_pieces = stages.iter().map(pieces).fold(0, usize::max);
    if group > 1 {
        // Another stage's list is read after this one's shell and doorways.
        let [least, most] = [usize::min, usize::max]
            .map(|pick| shells.iter().map(Vec::len).reduce(pick).unwrap_or(0));
        most_pieces += most - least + game.doorways().iter().map(Vec::len).fold(0, usize::max);
    }
    listing.topics.begin(Purpose::Rooms, "places of scenery");
    let lists = [
        ("shells", Vec::from_iter(&shells)),
        ("stages", stages.iter().map(|it| &it.pieces).collect()),
    ];
    let doorways = is_small.then(|| doorways::Kinds::of(compiled)).flatten();
    if is_small {
        let is_listed = |it: &&Piece| doorways.is_none() || it.art.doorway().is_none();
        let all = lists.iter().flat_map(|it| &it.1);
        let all = all.map(|pieces| pieces.iter().filter(is_listed).copied().collect());
        placements.write_packed(&Vec::from_iter(all), [shells.len(), group], listing);
    }
    doorways.iter().for_each(|kinds| placements.write_doorways(kinds, listing));
    for (name, lists) in lists.into_iter().filter(|_| !is_small) {
        if let Some(far) = &mut far {
            lists.into_iter().for_each(|pieces| placements.send_far(pieces, far));
            continue;
        }
        listing.section("tables", name);
        for pieces in lists {
            let bytes: Vec<_> = pieces.iter().flat_map(|&piece| placements.name(piece)).collect();
            listing.bytes([bytes.len()].into_iter().chain(bytes));
        }
    }
    placements.write_furniture(compiled, far, listing);
    let themes = Vec::from_iter(stages.iter().map(|it| it.theme.0));
    by_stage::write(game, ("stage_themes", "THEMES_ARE_RUNS"), &themes, listing);
    listing.section("tables", "placements");
    listing.line(placements.lines.join("\n"));
    listing.constants([("X_BIAS", X_BIAS), ("IS_FROM_RIGHT", IS_FROM_RIGHT)]);
    listing.constants([
        ("LIST_GROUP", group),
        ("LONG_NUMBER", LONG_NUMBER),
        ("THEMES", shells.len()),
        ("MOST_PIECES", most_pieces),
    ]);
    write_horizons(game, outlay.plan.is_stepped, listing);
    let has_reflections = layout.renderer != Renderer::Quick && slices.has_reflections();
    listing.constants([
        ("FINDS_DOORWAYS", u8::from(doorways.is_some())),
        ("HAS_REFLECTIONS", has_reflections.into()),
    ]);
    placements.write_art(has_reflections, listing);
}

/// In the form that `asm/spectrum/horizons.asm` describes.
fn write_horizons(game: &Game, is_stepped: bool, listing: &mut Listing) {
    let shifts = |pattern: &Bitmap, y| shifts(pattern, y, if is_stepped { 8 } else { 2 });
    let mut sets = Vec::new();
    let patterns = |theme| horizons(game, theme).map(|it| it.pattern);
    let numbers =
        Vec::from_iter(game.themes.keys().map(|theme| intern(&mut sets, patterns(theme), |it| it)));
    listing.section("tables", "theme_horizons");
    listing.bytes(numbers);
    listing.section("tables", "horizon_patterns");
    for pattern in sets.iter().flatten() {
        (0..pattern.height).for_each(|y| listing.bytes(&shifts(pattern, y)[..4]));
    }
    listing.section("pinned_code, page", "horizons");
    for horizon in horizons(game, banner::scenery(game).theme) {
        let pattern = &horizon.pattern;
        for y in 0..pattern.height {
            let line = horizon.line + y;
            listing.bytes([line]);
            listing.words([format!("SCREEN+COLUMNS+{}", line_offset(line as usize))]);
            listing.bytes([horizon.inset / 8]);
            listing.bytes(shifts(pattern, y));
        }
    }
    listing.bytes([u8::MAX]);
}

/// A line of a horizon at each shift, with enough of it repeated to start at any column.
fn shifts(pattern: &Bitmap, y: i32, step: usize) -> Vec<u8> {
    let repeated = Bitmap::new(2 * SECTION_WIDTH, 1, |x, _| pattern.get(x % SECTION_WIDTH, y));
    let lefts = (0..8).step_by(step).flat_map(|shift| (0..7).map(move |it| 8 * it + shift));
    lefts.map(|x| repeated.byte(x, 0, Pixel::is_lit)).collect()
}
