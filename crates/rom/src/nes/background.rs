//! Each stage as tiles, in the form that `asm/nes/stage.asm` describes.

use std::sync::Arc;

use romancer_base::{Diagnostic, Key, Memo};
use romancer_game::{Doorway, List, ObjectId, Origin, RoomId};
use romancer_stage::banner;
use romancer_stage::painting::{PANEL_PALETTE, Painting};
use romancer_stage::{Bitmap, Pixel, Scenery, WIDEST_STAGE, WINDOW_HEIGHT, WINDOW_WIDTH, tunnel};
use rustc_hash::FxHashMap;

use super::attributes::{self, NAMETABLE_COLUMNS};
use super::doors::{self, Patches};
use super::packing::pack;
use super::palettes::{self, Palettes, Scene};
use super::{BANK, Tile, colours, painted_tile, panel, tile};
use crate::Compiled;
use crate::assembly::Listing;
use crate::backgrounds::{Backgrounds, Loss};
use crate::memory::Purpose;
use crate::sprite_set::Role;

/// A stage that has more tiles than the panel leaves it borrows room from the sprites. Those tiles
/// take the numbers of the panel's first 1K while the window is drawn. The first must stay blank.
const MOST_BORROWED: usize = 64;
/// With fewer, a title could not be read.
const LEAST_TILES: usize = 32;

struct Stage {
    /// Those of its three palettes, and of the sprites'.
    colours: Vec<u8>,
    tiles: Vec<Tile>,
    /// There is an even number.
    borrowed: Vec<Tile>,
    /// Its attributes, and then its tiles.
    packed_map: Vec<u8>,
    patches: Patches,
    loss: Loss,
}

/// Numbers a stage's distinct tiles.
#[derive(Clone)]
pub(super) struct Tiler {
    first: usize,
    /// The numbers from this on are the furniture's. Further tiles are borrowed.
    end: usize,
    numbers: FxHashMap<Tile, usize>,
    tiles: Vec<Tile>,
}

impl Tiler {
    /// Beyond the stage, all is black.
    pub fn number(&mut self, bitmap: &Bitmap, column: i32, row: i32) -> u8 {
        if 8 * column < bitmap.width {
            self.add(painted_tile(bitmap, 8 * column, 8 * row))
        } else {
            0
        }
    }

    fn add(&mut self, cell: Tile) -> u8 {
        *self.numbers.entry(cell).or_insert_with(|| {
            self.tiles.push(cell);
            let number = self.first + self.tiles.len() - 1;
            if number < self.end { number } else { number - self.end + 1 }
        }) as u8
    }

    pub fn fits(&self) -> bool {
        self.first + self.tiles.len() <= self.end
    }
}

/// The door objects that are part of a room's background, in the order in which they change.
pub(super) fn painted_doors(compiled: &Compiled, room: RoomId) -> Vec<ObjectId> {
    let sides = compiled.game.doorways_of(room);
    let is_written = compiled.game.rooms[room].origin == Origin::Written;
    if !is_written || sides.iter().all(|side| side.door.object.is_none()) {
        return Vec::new();
    }
    let (first_tile, _) = panel::write(compiled, &mut Listing::default());
    cut_up(compiled, &compiled.painting(room), (Scene::Room(room), &sides), first_tile)
        .patches
        .objects
}

/// What a stage can have besides a black tile, if its sprites leave so many spare.
pub(super) fn most_tiles(first_tile: usize, spare: usize) -> usize {
    let borrowed = if first_tile >= MOST_BORROWED { spare.min(MOST_BORROWED) } else { 0 };
    256_usize.saturating_sub(first_tile) + borrowed.saturating_sub(1)
}

/// Stages that go in one bank, and share its tiles.
#[derive(Default)]
struct StageBank {
    tiles: FxHashMap<Tile, usize>,
    bytes: usize,
    text: Listing,
}

/// Of a game as it is stored. They do not depend on its rules.
pub fn backgrounds(compiled: &Compiled) -> &Backgrounds {
    compiled.backgrounds.get_or_init(|| Arc::new(make(compiled)))
}

fn make(compiled: &Compiled) -> Backgrounds {
    let (first_tile, _) = panel::write(compiled, &mut Listing::default());
    let mut losses = List::new();
    let (game, sides) = (&compiled.game, compiled.game.doorways());
    let (mut stages, mut labels, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (id, room) in game.rooms.iter_enumerated() {
        let is_unique =
            room.backdrop.is_some() || sides[id].iter().any(|it| it.door.object.is_some());
        let colours = (
            room.colour as u8,
            room.is_tinted,
            room.dark,
            sprite_colours(compiled, Scene::Room(id)),
        );
        let Scenery { pieces, only_on_nes, .. } = &compiled.scenery[id];
        let decor =
            if let Origin::Shell(it) = room.origin { Some((it, only_on_nes)) } else { None };
        let shape = (room.theme, room.sections, pieces, decor, compiled.room_tiles[id]);
        let number =
            *numbers.entry((is_unique.then_some(id), colours, shape)).or_insert(stages.len());
        if number == stages.len() {
            stages.push(cut_up(
                compiled,
                &compiled.painting(id),
                (Scene::Room(id), &sides[id]),
                first_tile,
            ));
        }
        labels.push(format!("stage_{number}"));
        losses.push(stages[number].loss);
    }
    let (plain, most) = (banner::scenery(game), most_tiles(first_tile, 0));
    let banners = banner::title_and_ending(game);
    let scenes = banners.iter().map(|banner| (Some(banner), Scene::Banner));
    for (banner, scene) in scenes.chain(game.parts.tunnels.then_some((None, Scene::Tunnel))) {
        let painting = Painting::new(game, (&plain, banner), compiled.panel.colours, most);
        labels.push(format!("stage_{}", stages.len()));
        stages.push(cut_up(compiled, &painting, (scene, &[]), first_tile));
    }
    let lacks_tiles =
        most < LEAST_TILES || stages.last().is_some_and(|last| !last.borrowed.is_empty());
    let error = lacks_tiles.then(|| {
        let message =
            format!("on the NES, the font and the panel leave only {most} background tiles");
        Diagnostic::error(message).at(game.title.span, "").help("use fewer different letters")
    });
    let mut listing = Listing::default();
    listing.topics.begin(Purpose::Rooms, "tiles and maps");
    listing.directory("tables", "stages", &labels);
    listing.constant("MAP_COLUMNS", map_columns(compiled));
    listing.constant(
        "PAINTED_DOORS",
        stages.iter().map(|stage| stage.patches.objects.len()).fold(0, usize::max),
    );
    let bytes = shelve(&stages, &mut listing);
    Backgrounds { listing, bytes, error, losses }
}

/// Those of stonework, and any choice of all four palettes.
fn sprite_colours(compiled: &Compiled, scene: Scene) -> Vec<u8> {
    let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
    if palettes::scheme_count(sprite_set) == 0 {
        return colours::sprite(Role::Stonework, scene.colour(game))[1..].to_vec();
    }
    let (palettes, left_out) =
        (Palettes::new(game, sprite_set, scene), 3 - palettes::colours_stored(sprite_set));
    palettes
        .colours
        .iter()
        .flat_map(|scheme| &scheme[left_out..])
        .chain(&palettes.stand_ins)
        .copied()
        .collect()
}

/// The walls of a tunnel are made of squares of this many pixels.
const TUNNEL_GRAIN: i32 = 4;

fn tunnel_tile(column: i32, row: i32) -> Tile {
    static TILES: Memo<Tile> = Memo::new((WIDEST_STAGE * WINDOW_HEIGHT / 64) as usize);
    *TILES.get(Key::of((column, row)), || {
        let (left, kinds) = (8 * column - banner::CAMERA, [Pixel::Black, Pixel::Shade, Pixel::Ink]);
        let cell = Bitmap::new(8, 8, |x, y| {
            let band =
                tunnel::band((left + x).clamp(0, WINDOW_WIDTH - 1), 8 * row + y, TUNNEL_GRAIN);
            band.map_or(Pixel::Clear, |band| kinds[band])
        });
        tile(&cell, 0, 0, |pixel| pixel as u8)
    })
}

fn cut_up(
    compiled: &Compiled,
    painting: &Painting,
    (scene, sides): (Scene, &[Doorway<'_>]),
    first_tile: usize,
) -> Stage {
    let numbers = FxHashMap::from_iter([([0; 16], 0)]);
    let end = match scene {
        Scene::Room(room) => 256 - compiled.furniture.tiles(&compiled.game, room),
        _ => 256,
    };
    let (mut tiler, columns) =
        (Tiler { first: first_tile, end, numbers, tiles: Vec::new() }, map_columns(compiled));
    let map = (0..columns * WINDOW_HEIGHT / 8).map(|at| match scene {
        Scene::Tunnel => tiler.add(tunnel_tile(at % columns, at / columns)),
        _ => tiler.number(&painting.bitmap, at % columns, at / columns),
    });
    let map = Vec::from_iter(map);
    let palette = |x, y| if scene == Scene::Tunnel { 0 } else { painting.palette_at(x, y) };
    let attributes = attributes::of_stage(columns > NAMETABLE_COLUMNS, palette);
    let room = if let Scene::Room(room) = scene { room } else { RoomId::default() };
    let patches = doors::paint(compiled, room, sides, &painting.bitmap, &mut tiler);
    let mut borrowed = tiler.tiles.split_off(tiler.tiles.len().min(end.saturating_sub(first_tile)));
    if !borrowed.is_empty() {
        borrowed.insert(0, Tile::default());
        borrowed.resize(borrowed.len().next_multiple_of(2), Tile::default());
    }
    Stage {
        colours: [painting.palettes[..PANEL_PALETTE].concat(), sprite_colours(compiled, scene)]
            .concat(),
        tiles: tiler.tiles,
        borrowed,
        packed_map: [pack(&attributes), pack(&map)].concat(),
        patches,
        loss: Loss { merged: painting.merged, recoloured: painting.recoloured },
    }
}

/// Every stage's map is as wide as the widest.
pub(super) fn map_columns(compiled: &Compiled) -> i32 {
    compiled.scenery.iter().map(Scenery::width).fold(banner::WIDTH, i32::max) / 8
}

fn shelve(stages: &[Stage], listing: &mut Listing) -> usize {
    let mut shelves = vec![StageBank::default()];
    let borrows = stages.iter().any(|stage| !stage.borrowed.is_empty());
    listing.constant("BORROWS_TILES", u8::from(borrows));
    for (number, stage) in stages.iter().enumerate() {
        let lists = &[&stage.tiles, &stage.borrowed][..1 + usize::from(borrows)];
        let cost = |shelf: &StageBank| {
            let tiles = || lists.iter().copied().flatten();
            let new_tiles = tiles().filter(|tile| !shelf.tiles.contains_key(*tile)).count();
            stage.colours.len()
                + lists.len()
                + 2 * tiles().count()
                + stage.packed_map.len()
                + stage.patches.bytes.len()
                + 16 * new_tiles
        };
        if shelves.last().is_some_and(|shelf| shelf.bytes + cost(shelf) > BANK) {
            shelves.push(StageBank::default());
        }
        let last = shelves.len() - 1;
        let shelf = &mut shelves[last];
        shelf.bytes += cost(shelf);
        shelf.text.line(format_args!("stage_{number}:"));
        shelf.text.bytes(&stage.colours);
        for tiles in lists {
            shelf.text.bytes([tiles.len()]);
            shelf.text.words(tiles.iter().map(|tile| {
                let next = shelf.tiles.len();
                format!("art_tiles_{last}+{}", 16 * *shelf.tiles.entry(*tile).or_insert(next))
            }));
        }
        shelf.text.bytes(stage.packed_map.iter().chain(&stage.patches.bytes));
    }
    for (number, shelf) in shelves.iter().enumerate() {
        let mut tiles: Vec<_> = shelf.tiles.iter().collect();
        tiles.sort_by_key(|(_, order)| **order);
        listing.section("art", format_args!("art_tiles_{number}"));
        listing.bytes(tiles.into_iter().flat_map(|(tile, _)| tile));
        listing.append(&shelf.text);
    }
    shelves.iter().map(|shelf| shelf.bytes).sum()
}
