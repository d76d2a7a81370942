//! The tables for `lib/regions` and for the player's map.

use romancer_game::{
    Content, DoorId, GRID_COLUMNS, Game, Recipe, RoomId, SECTION_WIDTH, SHELLS_IN_A_FURNISHING,
    SIDE_DOORWAY, Wall,
};
use romancer_stage::chart;

use crate::module::Module;

/// How many seeds `down` moves on by, at the title.
pub const WORLDS_IN_A_JUMP: usize = 16;
/// Enough for a bit for each chamber of the largest region.
const SEEN_BYTES: usize = 8;
/// Those that can be forgotten and restored in a frame, on the slower machine.
const OBJECTS_IN_A_FRAME: usize = 64;

/// Where a recipe's contents start, among those of all the recipes.
pub fn first_contents(game: &Game) -> impl Iterator<Item = usize> {
    game.regions
        .recipes
        .iter()
        .scan(0, |next, recipe| Some(std::mem::replace(next, *next + recipe.contents.len())))
}

fn first_seen_byte(game: &Game) -> usize {
    game.regions.recipes.iter().map(|recipe| recipe.contents.len()).sum::<usize>().div_ceil(2)
}

/// What is kept of all the regions together.
pub fn lasting_bytes(game: &Game) -> usize {
    first_seen_byte(game) + SEEN_BYTES * game.regions.recipes.len() * usize::from(game.options.map)
}

/// The chamber that a written door has in a room, if that stands for a region.
pub fn gate_chamber(game: &Game, door: DoorId, room: RoomId) -> Option<usize> {
    let recipe = game.regions.recipes.iter().find(|recipe| recipe.room == room)?;
    recipe.gates.iter().find(|gate| gate.0 == door).map(|gate| gate.1)
}

pub fn write(game: &Game, module: &mut Module) {
    let (regions, recipes) = (&game.regions, || game.regions.recipes.iter());
    let most = |size: fn(&Recipe) -> usize| recipes().map(size).fold(1, usize::max);
    let work = game.objects.len() + 4 * most(|it| it.contents.len()) + game.written_doors().len();
    module.constants([
        ("FIRST_REGION", game.sites() - regions.recipes.len()),
        ("FIRST_CHAMBER", game.sites()),
        (
            "FIRST_SHARED",
            if regions.exist() { regions.shared.start } else { game.named_objects().len() },
        ),
        ("MOST_CHAMBERS", most(|recipe| recipe.chambers)),
        ("MOST_GATES", most(|recipe| recipe.gates.len())),
        ("GRID_COLUMNS", GRID_COLUMNS.into()),
        ("SIDE_DOORWAY", SIDE_DOORWAY as usize),
        ("SHELLS_IN_A_FURNISHING", SHELLS_IN_A_FURNISHING),
        ("FIRST_SEEN_BYTE", first_seen_byte(game)),
        ("LASTING_BYTES", lasting_bytes(game).max(1)),
        ("CREATION_FRAMES", work.div_ceil(OBJECTS_IN_A_FRAME)),
        ("SEEDS", regions.seeds.len().max(1)),
        ("WORLDS_IN_A_JUMP", WORLDS_IN_A_JUMP),
    ]);
    let mut table =
        |name, value: &dyn Fn(&Recipe) -> usize| module.table(name, "u8", recipes().map(value));
    let first = |recipe: &Recipe, role| recipe.contents.partition_point(|it| it.0 < role);
    let decor = |recipe: &Recipe| &regions.decors[recipe.decor];
    table("RECIPE_CHAMBERS", &|it| it.chambers);
    table("RECIPE_ZONE", &Recipe::zone_size);
    table("RECIPE_LOOPS", &|it| it.loops.into());
    table("RECIPE_LOCKS", &|it| first(it, Content::Key));
    table("RECIPE_FIRST_THING", &|it| first(it, Content::Thing));
    table("RECIPE_FIRST_CREATURE", &|it| first(it, Content::Creature));
    table("RECIPE_CONTENTS", &|it| it.contents.len());
    table("RECIPE_FIRST_SHELL", &|it| decor(it).first_shell.0);
    table("RECIPE_END_SHELL", &|it| {
        decor(it).first_shell.0 + decor(it).furnishings * SHELLS_IN_A_FURNISHING
    });
    // The dice would stick at 0, and the game's seed changes only their high byte.
    let seed = |it: &Recipe| if it.seed & 255 == 0 { it.seed | 1 } else { it.seed };
    module.table("RECIPE_SEED", "u16", recipes().map(seed));
    module.table("RECIPE_VARIES", "bool", recipes().map(|it| it.varies));
    module.table("RECIPE_FIRST_CONTENT", "u16", first_contents(game));
    module.table("CONTENTS", "u8", recipes().flat_map(|it| &it.contents).map(|it| it.1));
    let doorways = game.rooms.keys().skip(game.sites()).map(|shell| {
        let section = |wall| game.shell_doorway(shell, wall) / SECTION_WIDTH;
        section(Wall::Back) << 4 | section(Wall::Front)
    });
    module.table("SHELL_DOORWAYS", "u8", doorways);
    module.constant("HAS_FURNISHINGS", regions.decors.iter().any(|it| it.furnishings > 1));
    module.constant("HAS_FIXED_REGIONS", recipes().any(|it| !it.varies));
    module.constant("LEAVES_SEEDS_OUT", regions.seeds.contains(&false));
    let bits = |seeds: &[bool]| seeds.iter().rfold(0, |bits, &is_on| bits << 1 | u8::from(is_on));
    module.table("OFFERED_SEEDS", "u8", regions.seeds.chunks(8).map(bits));
}

pub fn write_chart(game: &Game, module: &mut Module) {
    let marks = if game.options.map { chart::of_sites(game) } else { Vec::new() };
    module.table("MAP_COLUMN", "u8", marks.iter().map(|mark| mark.square[0]));
    module.table("MAP_ROW", "u8", marks.iter().map(|mark| mark.square[1]));
    module.table("MAP_WALLS", "u8", marks.iter().map(|mark| mark.walls));
    module.constant("MAP_PAN", chart::PAN);
}
