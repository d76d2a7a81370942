//! A game with regions, as it is played with each seed.

use std::borrow::Cow;
use std::sync::Arc;

use romancer_base::Diagnostic;
use romancer_game::{Game, List, ObjectId, Origin, RegionId, RoomId};
use romancer_stage::{Piece, Scenery, tints};

use super::Compiled;
use crate::regions;
use crate::survey::Surveyor;

#[derive(Clone)]
pub struct World {
    stored: Arc<(Compiled, Surveyor)>,
    objects: List<ObjectId, StoredObject>,
}

/// Where the ROM keeps an object.
#[derive(Clone, Copy)]
pub struct StoredObject {
    pub id: ObjectId,
    /// If regions share that, its own region, and its place among the contents of all the recipes.
    pub turn: Option<(RegionId, usize)>,
}

pub(crate) fn first_world(
    stored: Compiled,
    surveyor: Surveyor,
    report: &mut Vec<Diagnostic>,
) -> Compiled {
    let first = world(Arc::new((stored, surveyor)), 0);
    // The build leaves out any of the game's seeds that is slow.
    let recipes = first.game.regions.recipes.iter();
    for recipe in recipes.filter(|it| it.is_slow() && !(it.varies && first.game.regions.vary())) {
        let message = format!("`{}` may take over a second to create", recipe.name);
        report.push(Diagnostic::warning(message).at(recipe.span, "").help("try another `seed`"));
    }
    first
}

fn world(both: Arc<(Compiled, Surveyor)>, seed: usize) -> Compiled {
    let (stored, surveyor) = &*both;
    let game = stored.game.expanded(seed, &surveyor.survey(seed, Some(&stored.furniture)));
    let stages = || game.rooms.keys().map(|room| (room, stage(&game, room)));
    let (mut scenery, mut tints) = (List::new(), List::new());
    for (room, stage) in stages() {
        let mut own = Scenery { room: Some(room), ..stored.scenery[stage].clone() };
        let mut colours = stored.tints[stage].clone();
        for feature in game.rooms[room].features.iter().filter(|_| game.is_furnished_in_play(room))
        {
            let piece = Piece::of_feature(&game, feature);
            colours.extend(tints::of_furniture(&game, &own, &piece));
            own.pieces.push(piece);
        }
        scenery.push(own);
        tints.push(colours);
    }
    Compiled {
        scenery,
        tints,
        room_tiles: stages().map(|(_, stage)| stored.room_tiles[stage]).collect(),
        world: Some(World { objects: stored_objects(&game, &stored.game), stored: both.clone() }),
        game,
        ..stored.clone()
    }
}

/// The stored room that a room is drawn as.
pub(crate) fn stage(game: &Game, room: RoomId) -> RoomId {
    if let Origin::Chamber(chamber) = game.rooms[room].origin { chamber.shell } else { room }
}

fn stored_objects(game: &Game, stored: &Game) -> List<ObjectId, StoredObject> {
    let (shared, added) = (&game.regions.shared, game.objects.len() - stored.objects.len());
    let ids = (0..game.objects.len()).map(|id| if id < shared.end { id } else { id - added });
    let mut objects = List::from_iter(ids.map(|id| StoredObject { id: ObjectId(id), turn: None }));
    for ((region, recipe), first) in
        game.regions.recipes.iter_enumerated().zip(regions::first_contents(game))
    {
        let pairs = recipe.contents.iter().zip(&stored.regions.recipes[region].contents);
        for (content, (own, kept)) in (first..).zip(pairs).filter(|it| shared.contains(&it.1.0.1.0))
        {
            objects[own.1] = StoredObject { id: kept.1, turn: Some((region, content)) };
        }
    }
    objects
}

impl Compiled {
    /// The game as the ROMs hold it, with shells in place of its regions' rooms.
    pub fn stored(&self) -> &Self {
        self.world.as_ref().map_or(self, |world| &world.stored.0)
    }

    /// From 0.
    pub fn seed(&self) -> usize {
        self.game.regions.seed
    }

    /// The same game with another seed, if one is given. The same ROMs play it.
    pub fn with_seed(&self, seed: Option<usize>) -> Cow<'_, Self> {
        match self.world.as_ref().zip(seed).filter(|(_, seed)| self.seed() != *seed) {
            Some((own, seed)) => Cow::Owned(world(own.stored.clone(), seed)),
            None => Cow::Borrowed(self),
        }
    }

    /// Only the `game` of [`Self::with_seed`], which is quicker to make. Its chambers are unfurnished.
    pub fn game_with_seed(&self, seed: usize) -> Cow<'_, Game> {
        match self.world.as_ref().map(|world| &*world.stored) {
            Some((stored, surveyor)) => {
                Cow::Owned(stored.game.expanded(seed, &surveyor.survey(seed, None)))
            }
            None => Cow::Borrowed(&self.game),
        }
    }

    pub fn stored_object(&self, id: ObjectId) -> StoredObject {
        self.world.as_ref().map_or(StoredObject { id, turn: None }, |world| world.objects[id])
    }
}
