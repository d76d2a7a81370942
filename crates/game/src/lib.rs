//! A checked game, as its author wrote it, and the [plot] that it comes to.
//!
//! It knows nothing of files, or of how any machine stores or draws a game. Start at [`Game`].

mod creatures;
mod draft;
mod duties;
mod events;
pub mod feel;
mod font;
mod game;
mod graphic;
mod ids;
mod land;
pub mod limits;
mod map;
mod moment;
mod names;
mod objects;
mod pictures;
pub mod plot;
mod regions;
mod score;
mod sounds;
mod spells;
mod story;
mod sum;
mod theme;
mod words;

pub use creatures::{
    Creature, FACULTIES, Faculty, MOODS, MindName, Movement, Side, TACTICS, Temper, Temperament,
};
pub use draft::Draft;
pub use duties::{FORMATIONS, Site, Squad, Stop};
pub use events::{COUPLED, OWN_EVENTS, PRESENCE, SLAIN, STRUCK, TOUCH, USE, VISITED};
pub use font::{Font, Glyph, MAP_HERE, map_letter};
pub use game::{Game, LaidChamber, Layout, MindParts, Options, Parts, Player, Rank};
pub use graphic::{
    Animation, COMPASS, Frame, Gait, Gesture, Graphic, NES_BLACK, Plane, Play, TICKS_PER_FRAME,
    Title,
};
pub use ids::{
    CounterId, DoorId, EndingId, EventId, GraphicId, LineId, List, MindId, NodeId, ObjectId,
    PointId, RegionId, RoomId, Slice, SpellId, StateId, TextId, ThemeId, TuneId,
};
pub use land::{Flier, Grid, LAND_SIZE, Land, TILE_SIZE, way_between};
pub use map::{
    Backdrop, Chain, Chamber, Colour, DOORWAY_DEPTH, DOORWAY_WIDTH, Door, Doorway, FRONT_Y,
    Feature, LINK_LENGTH, MAX_HEIGHT, Origin, Position, Room, SECTION_WIDTH, TEXTURE_SIZE, Tunnel,
    Wall, doorways,
};
pub use moment::{Moment, Playthrough, Spot, Whereabouts};
pub use names::is_name;
pub use objects::{Exit, Flags, Object, State, Traits, Trigger, Written};
pub use pictures::Pictures;
pub use regions::{
    ANY_FLOOR, Content, Decor, FAR_FROM_FRONT, GRID_COLUMNS, Recipe, Regions,
    SHELLS_IN_A_FURNISHING, SIDE_DOORWAY,
};
pub use score::{
    Beat, FULL_VOLUME, Hit, Instrument, InstrumentStep, NOISES, Note, Pitch, SOUND_TICK, Score,
    VOICES, Voice,
};
pub use sounds::{BANNER_TUNES, CUES, Cause, Sounds, Tune};
pub use spells::{ORDERS, Spell, SpellKind};
pub use story::{
    Act, Branch, Command, Comparison, Condition, Counter, CounterKind, Ending, Node, Outcome,
    Speech, Statement, Story,
};
pub use sum::Sum;
pub use theme::{Band, Part, Patches, Theme};
pub use words::{Form, Phrase, Phrases, SPARE_DIGIT, Text, marked_counter, number_mark};
