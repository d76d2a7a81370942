//! Completes the recipes of `rooms.toml`, once all else has been read.

mod contents;
mod gates;
mod keys;
mod shells;

use romancer_base::{Diagnostic, intern};
use romancer_game::{
    Content, Game, List, Recipe, RegionId, Room, RoomId, SHELLS_IN_A_FURNISHING, Wall, limits,
};

use crate::placing::fix_in_doorway;
use crate::rooms::recipes::Wanted;
use shells::{add_decor, name_sum};

pub use contents::place_contents;

/// The ROM numbers the kinds of furniture with one byte.
const MOST_KINDS: usize = 255;

/// `seeds` is how many game.toml asks for, and `shared` is how many objects the regions share.
pub fn finish(
    game: &mut Game,
    wanted: &List<RegionId, Wanted>,
    (seeds, shared): (usize, usize),
    report: &mut Vec<Diagnostic>,
) {
    let (entrances, mut decors) = (gates::entrances(game), Vec::new());
    for region in wanted {
        let site = &game.rooms[region.room];
        let walls = (site.theme, site.colour, site.is_tinted, site.texture, site.dark, site.flips);
        let find = |name: &String| game.objects.position(|object| object.name == *name);
        let roles = region.contents.iter().map(|content| content.0);
        let mut recipe = Recipe {
            name: site.name.clone(),
            span: region.span,
            room: region.room,
            chambers: region.chambers,
            seed: name_sum(&site.name).wrapping_add(region.seed.unwrap_or(0).wrapping_mul(40_503)),
            varies: region.seed.is_none(),
            loops: region.loops,
            decor: intern(&mut decors, ((walls, &region.look), region.room), |it| &it.0),
            frames: 0,
            gates: Vec::new(),
            contents: roles.zip(region.objects.iter().filter_map(find)).collect(),
        };
        gates::assign(&mut recipe, game, (entrances[region.room], &region.inner_doors), report);
        check_names(&recipe, game, report);
        game.regions.recipes.push(recipe);
    }
    for (recipe, region) in game.regions.recipes.clone().iter().zip(wanted) {
        keys::pair_up(game, recipe, &region.private, report);
    }
    let varies = game.regions.recipes.iter().any(|recipe| recipe.varies);
    game.regions.seeds = vec![true; if varies { seeds } else { 1 }];
    let shells = decors.iter().flat_map(|((_, look), site)| {
        vec![game.rooms[*site].span; look.furnishings * SHELLS_IN_A_FURNISHING]
    });
    if let Some(error) = limits::STAGES.check(game.rooms.iter().map(|it| it.span).chain(shells)) {
        let help =
            "each of a region's `furnishings` is 15 shells, which regions that look alike share";
        report.push(error.help(help));
    }
    if report.iter().any(Diagnostic::is_error) {
        game.regions = Default::default();
        return;
    }
    let written_doors = game.doors.len();
    let kinds: usize = decors.iter().map(|((_, look), _)| look.furniture.len()).sum();
    let share = if kinds > MOST_KINDS { MOST_KINDS / decors.len() } else { kinds };
    for ((_, look), site) in decors {
        if look.furniture.len() > share {
            let message = format!("only the first {share} of this region's features are used");
            let help = format!("regions that look different can have {MOST_KINDS} between them");
            report.push(Diagnostic::warning(message).at(game.rooms[site].span, "").help(help));
        }
        add_decor(game, (look, share), site);
    }
    game.regions.shell_doors = game.doors.len() - written_doors;
    game.regions.shared = game.named_objects().len() - shared..game.named_objects().len();
    lodge(game, report);
}

fn check_names(recipe: &Recipe, game: &Game, report: &mut Vec<Diagnostic>) {
    let is_taken = |room: &&Room| {
        (1..=recipe.chambers).any(|number| room.name == format!("{}_{number}", recipe.name))
    };
    for room in game.rooms.iter().filter(|it| it.name.starts_with(&recipe.name)).filter(is_taken) {
        let error = Diagnostic::error(format!("`{}` is the name of a room in a region", room.name));
        report.push(error.at(room.span, "").at(recipe.span, "this numbers its rooms from 1"));
    }
}

/// Spreads the regions' objects over their shells, so that what judges a room by its objects sees
/// rooms like those that will be created.
fn lodge(game: &mut Game, report: &mut Vec<Diagnostic>) {
    let back_door = game.doors.iter().rposition(|door| door.wall == Wall::Back).map(Into::into);
    for recipe in &game.regions.recipes {
        let decor = &mut game.regions.decors[recipe.decor];
        for &(role, id) in &recipe.contents {
            let object = &mut game.objects[id];
            let shell = id.0 % (decor.furnishings * SHELLS_IN_A_FURNISHING);
            object.room = RoomId(decor.first_shell.0 + shell);
            object.is_in_region = true;
            if role == Content::Lock {
                object.door = back_door;
                fix_in_doorway(object, report);
            }
            for graphic in object.states.iter().filter_map(|state| state.graphic) {
                intern(&mut decor.sprites, graphic, |it| it);
            }
        }
    }
}
