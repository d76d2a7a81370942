//! The tables for `lib/regions/furniture.og`.

use romancer_game::{Game, Recipe};
use romancer_stage::furniture::{self, Catalogue, Kind};

use crate::module::Module;

/// Those of the widest shell.
fn most_sections(game: &Game) -> u8 {
    game.rooms.iter().skip(game.sites()).map(|shell| shell.sections).fold(1, u8::max)
}

/// In any chamber.
pub fn most_pieces(game: &Game) -> usize {
    furniture::most_pieces(most_sections(game))
}

pub fn write(game: &Game, catalogue: &Catalogue, module: &mut Module) {
    let (kinds, sections) = (|| catalogue.kinds.iter(), usize::from(most_sections(game)));
    let wall_bytes = sections.div_ceil(4);
    module.constants([
        ("MOST_BLOCKS", 2 * sections),
        ("WALL_BYTES", wall_bytes),
        ("FURNITURE_ALLOWANCE", catalogue.allowance),
        ("FRONT_PART", furniture::FRONT.into()),
    ]);
    let is_deep = |kind: &Kind| kind.parts & furniture::FRONT != 0;
    module.constant("HAS_DEEP_FURNITURE", kinds().any(is_deep));
    module.table("FURNITURE_BLOCKS", "u8", kinds().map(|kind| kind.blocks));
    module.table("FURNITURE_PARTS", "u8", kinds().map(|kind| kind.parts));
    module.table("FURNITURE_COST", "u8", kinds().map(|kind| kind.cost));
    let own = |recipe: &Recipe| catalogue.decors[recipe.decor].clone();
    let ranges = || game.regions.recipes.iter().map(own);
    module.table("RECIPE_FIRST_FURNITURE", "u8", ranges().map(|kinds| kinds.start));
    module.table("RECIPE_FURNITURE", "u8", ranges().map(|kinds| kinds.len()));
    // Two bits for each section, from the lowest.
    let walls = catalogue.taken.iter().skip(game.sites()).flat_map(|taken| {
        let bits = taken.iter().rfold(0_u32, |bits, &parts| bits << 2 | u32::from(parts));
        bits.to_le_bytes().into_iter().take(wall_bytes)
    });
    module.table("SHELL_WALLS", "u8", walls);
}
