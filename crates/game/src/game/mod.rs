//! A checked game. Every index in it is valid, and every name is in lower case.

mod expansion;
mod lowering;
mod parts;
mod sites;
mod wording;

pub use expansion::{LaidChamber, Layout};
pub use parts::{MindParts, Parts};

use crate::creatures::{Creature, Faculty, Movement, Side};
use crate::duties::Squad;
use crate::font::Font;
use crate::graphic::Graphic;
use crate::ids::{
    DoorId, EventId, GraphicId, List, MindId, ObjectId, RoomId, Slice, SpellId, TextId, ThemeId,
};
use crate::land::Land;
use crate::map::{Chain, Door, Doorway, Position, Room, doorways};
use crate::objects::{Object, State};
use crate::pictures::Pictures;
use crate::plot::Plot;
use crate::regions::Regions;
use crate::sounds::Sounds;
use crate::spells::Spell;
use crate::story::Story;
use crate::theme::Theme;
use crate::words::{Phrases, Text};

#[derive(Clone, Debug)]
pub struct Game {
    pub title: Text,
    /// The title before any translation, by which a save knows its game.
    pub original_title: String,
    pub reach: u8,
    pub player: Player,
    /// In table order, and then the solid features.
    pub objects: List<ObjectId, Object>,
    /// In file order.
    pub rooms: List<RoomId, Room>,
    /// Each door once, as it was written.
    pub doors: List<DoorId, Door>,
    /// Only the graphics that the tables name, whether the game's own or stock.
    pub graphics: List<GraphicId, Graphic>,
    /// Only those that some room has.
    pub themes: List<ThemeId, Theme>,
    /// The engine's own art, or what the game has in its place.
    pub stage_art: Vec<Graphic>,
    pub events: List<EventId, String>,
    /// Each distinct text once.
    pub texts: List<TextId, Text>,
    pub spells: List<SpellId, Spell>,
    pub movements: List<MindId, Movement>,
    pub squads: Vec<Squad>,
    /// From the lowest score up.
    pub ranks: Vec<Rank>,
    pub phrases: Phrases,
    pub font: Font,
    pub sounds: Sounds,
    pub pictures: Pictures,
    pub options: Options,
    pub parts: Parts,
    pub mind_parts: MindParts,
    /// What a missile or a dying wizard turns into, and the wizard while he is unseen.
    pub burst: Option<GraphicId>,
    pub shimmer: Option<GraphicId>,
    /// A chain's link and its free end.
    pub chain_art: Option<[GraphicId; 2]>,
    /// How many every chain has.
    pub links: u8,
    /// Those that are fixed to walls.
    pub chains: Vec<Chain>,
    /// Absent unless some door is a landing.
    pub land: Option<Land>,
    pub story: Story,
    pub regions: Regions,
    /// What all of that comes to. The reference alone never reads it, so that it checks the lowering.
    pub plot: Plot,
}

impl Game {
    pub fn states(&self) -> impl Iterator<Item = &State> + Clone {
        self.objects.iter().flat_map(|object| &object.states)
    }

    /// By being carried, or on its own feet.
    pub fn can_leave_room(&self, object: ObjectId) -> bool {
        self.objects[object].is_ever_portable() || self.ever_has(object, Faculty::Doors)
    }

    /// Those that the table names, without the solid features.
    pub fn named_objects(&self) -> &Slice<ObjectId, Object> {
        &self.objects[..self.objects.partition_point(|object| !object.is_scenery)]
    }

    /// Absent if it does not think.
    pub fn creature(&self, state: &State) -> Option<&Creature> {
        self.movements[state.mind?].creature.as_ref()
    }

    /// Of its footprint.
    pub fn half_width(&self, state: &State) -> i32 {
        state.graphic.map_or(8, |graphic| self.graphics[graphic].width as i32 / 2)
    }

    pub fn is_friend(&self, state: &State) -> bool {
        self.creature(state).is_some_and(|creature| creature.side == Side::Friendly)
    }

    pub fn has(&self, state: &State, faculty: Faculty) -> bool {
        self.creature(state).is_some_and(|creature| creature.has(faculty))
    }

    pub fn ever_has(&self, object: ObjectId, faculty: Faculty) -> bool {
        self.objects[object].states.iter().any(|state| self.has(state, faculty))
    }

    pub fn travellers(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.keys().filter(|&object| self.ever_has(object, Faculty::Doors))
    }

    /// Those that he can know. The rest are only creatures'.
    pub fn wizards_spells(&self) -> impl Iterator<Item = &Spell> + Clone {
        self.spells.iter().filter(|spell| spell.can_be_known)
    }

    /// For each room.
    pub fn doorways(&self) -> List<RoomId, Vec<Doorway<'_>>> {
        doorways(self.rooms.len(), &self.doors)
    }

    pub fn doorways_of(&self, room: RoomId) -> Vec<Doorway<'_>> {
        let sides = self.doors.iter().flat_map(Door::doorways);
        sides.filter_map(|(own, side)| (own == room).then_some(side)).collect()
    }

    /// Each door that is a landing, with its place on the land.
    pub fn landings(&self) -> impl Iterator<Item = (DoorId, [u8; 2])> + Clone {
        self.doors.iter_enumerated().filter_map(|(id, door)| Some((id, door.landing?)))
    }

    /// Whether it can go across the floor, by any means.
    pub fn can_move(&self, state: &State) -> bool {
        let is_shifted = state.flags.push || self.is_load(state) || state.traits.core.is_some();
        is_shifted || state.is_walked || state.flags.take || state.mind.is_some()
    }

    pub fn is_load(&self, state: &State) -> bool {
        self.parts.tether && state.traits.mass > 0
    }

    pub fn stage_graphic(&self, name: &str) -> &Graphic {
        let found = self.stage_art.iter().find(|graphic| graphic.name == name);
        found.expect("the engine names only art that it has")
    }

    pub fn event_named(&self, name: &str) -> Option<EventId> {
        self.events.position(|event| event == name)
    }
}

/// What `game.toml` turns on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub pause: bool,
    pub save: bool,
    /// The menu has a map.
    pub map: bool,
    pub choose_controls: bool,
    /// The most objects in a room, besides those carried or in doors.
    pub crowd: usize,
    /// Absent if the build chooses.
    pub needs_128k: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Rank {
    pub score: u16,
    pub name: Text,
}

#[derive(Clone, Debug)]
pub struct Player {
    pub graphic: GraphicId,
    pub room: RoomId,
    pub at: Position,
    pub carry: u8,
    pub energy: u8,
    /// The ticks that it takes to regain one unit of energy, or 0 if he never does.
    pub recovery: u8,
    /// On the floor, with no shadow and no sliding.
    pub walks: bool,
}
