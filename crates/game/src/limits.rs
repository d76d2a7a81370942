//! How large a game may be, whatever the machine.

use romancer_base::{Diagnostic, Span};

pub struct Limit {
    pub most: usize,
    what: &'static str,
}

pub const ROOMS: Limit = Limit { most: 255, what: "rooms" };
pub const STAGES: Limit = Limit { most: 250, what: "rooms, regions and shells" };
/// The rest of a byte's numbers are for the rooms of one region.
pub const SITES: Limit = Limit { most: 190, what: "rooms and regions, in a game that has regions" };
pub const GATES: Limit = Limit { most: 8, what: "doors of a region, with its rooms `inside`" };
pub const SEEDS: usize = 256;
pub const DOORS: Limit = Limit { most: 2000, what: "doors" };
pub const OBJECTS: Limit = Limit { most: 255, what: "objects" };
pub const ROWS: Limit = Limit { most: 2048, what: "rows" };
/// Translations of texts that have gone do no harm, so that table may be longer.
pub const TRANSLATIONS: Limit = Limit { most: 10_000, what: "rows" };
pub const COLUMNS: Limit = Limit { most: 500, what: "named columns" };
pub const ITEMS: Limit = Limit { most: 5000, what: "items in a list" };
pub const EVENTS: Limit = Limit { most: 250, what: "events" };
pub const GRAPHICS: Limit = Limit { most: 255, what: "graphics" };
pub const TEXTS: Limit = Limit { most: 1000, what: "texts" };
/// Far more than can be packed, so that the packing need not be tried.
pub const CHARACTERS: Limit = Limit { most: 500_000, what: "characters in all the texts" };
pub const MINDS: Limit = Limit { most: 100, what: "minds and kinds of creature" };
pub const STEPS: Limit = Limit { most: 28, what: "frames in a walk" };
pub const THEMES: Limit = Limit { most: 32, what: "themes" };
pub const THINKERS: Limit = Limit { most: 250, what: "creatures that think" };
pub const STOPS: Limit = Limit { most: 100, what: "stops on a path" };
pub const MEMBERS: Limit = Limit { most: 8, what: "members of a squad" };
pub const JOBS: Limit = Limit { most: 100, what: "jobs for a squad" };
pub const FRAMES: Limit = Limit { most: 32, what: "frames in a sprite" };
pub const SPELLS: Limit = Limit { most: 24, what: "spells" };
pub const TRAITS: Limit =
    Limit { most: 254, what: "states that fight, teach, heal, score, light or stack" };
pub const SCORE: Limit = Limit { most: 9999, what: "points in all" };
pub const RANKS: Limit = Limit { most: 16, what: "ranks" };
pub const TUNNELS: Limit = Limit { most: 100, what: "tunnels" };
pub const WARPS: Limit = Limit { most: 60, what: "warps" };
pub const LANDINGS: Limit = Limit { most: 8, what: "landings" };
pub const TILES: Limit = Limit { most: 4, what: "tiles" };
pub const FLIERS: Limit = Limit { most: 4, what: "fliers" };
pub const SOUNDS: Limit = Limit { most: 200, what: "effects and voices of tunes" };
pub const SOUND_STEPS: Limit = Limit { most: 4000, what: "steps in a voice" };
pub const INSTRUMENTS: Limit = Limit { most: 100, what: "instruments and drums" };
/// Each takes three bytes, and all must be in one page of memory.
pub const INSTRUMENT_TICKS: Limit = Limit { most: 84, what: "ticks in a drum or an instrument" };
pub const MIDI_MESSAGES: Limit = Limit { most: 200_000, what: "messages in a MIDI file" };
pub const MIDI_NOTES: Limit = Limit { most: 20_000, what: "notes in a MIDI file" };
pub const TUNE_SECONDS: Limit = Limit { most: 1200, what: "seconds in a tune with instruments" };
/// A bank of the NES's ROM.
pub const TUNE_BYTES: Limit = Limit { most: 8192, what: "bytes in a tune with instruments" };
pub const GLYPHS: Limit = Limit { most: 160, what: "different characters" };
pub const LABEL_LENGTH: Limit = Limit { most: 14, what: "characters in a label or a rank" };
pub const VERB_LENGTH: Limit = Limit { most: 7, what: "characters in a verb" };
pub const TITLE_LENGTH: Limit = Limit { most: 80, what: "characters in the title" };
pub const ROOM_FEATURES: Limit = Limit { most: 32, what: "features in one room" };
pub const ROOM_DOORS: Limit = Limit { most: 40, what: "doors in one room" };

pub const COUNTERS: Limit = Limit { most: 96, what: "counters" };
pub const FLAGS: Limit = Limit { most: 500, what: "flags, with `visited` and `once`" };
pub const NUMBERS_IN_TALK: Limit = Limit { most: 64, what: "counters that lines of talk show" };
pub const NODES: Limit = Limit { most: 1000, what: "nodes" };
pub const LINES: Limit = Limit { most: 4000, what: "lines of talk" };
pub const STATEMENTS: Limit = Limit { most: 10_000, what: "statements of Yarn" };
pub const ANSWERS: Limit = Limit { most: 32, what: "options in one list" };
pub const SPEAKER_LENGTH: Limit = Limit { most: 18, what: "characters in a speaker's name" };
pub const ENDINGS: Limit = Limit { most: 32, what: "endings" };
pub const STATES: Limit = Limit { most: 4096, what: "states, with those of copies" };
pub const DURATIONS: Limit = Limit { most: 255, what: "different times for `after`" };
/// Of brackets in a condition, and of blocks in Yarn.
pub const NESTING: Limit = Limit { most: 32, what: "levels of nesting" };

pub const SPRITES: Limit = Limit { most: 2000, what: "sprites in a sheet" };
/// A font has more frames than any other sprite.
pub const CELLS: Limit = Limit { most: 512, what: "frames in a font or a drawing" };

/// Objects in one room, unless a game asks for fewer.
pub const CROWD: usize = 24;
pub const SPRITE_WIDTH: usize = 48;
pub const SPRITE_HEIGHT: usize = 64;
pub const FILE_BYTES: u64 = 4 << 20;
/// Of all the files that a game is built from.
pub const GAME_BYTES: usize = 128 << 20;
/// Once it is unpacked.
pub const WORKBOOK_BYTES: u64 = 16 << 20;
pub const WORKBOOK_SHEETS: usize = 50;
pub const WORKBOOK_CELLS: usize = 250_000;
pub const IMAGE_SIDE: u32 = 4096;
/// Of all that a build decodes, which is 64 of the largest.
pub const DRAWING_PIXELS: usize = 1 << 30;
/// In all the frames of a game's own sprites, used or not.
pub const SPRITE_PIXELS: usize = 32_000_000;
/// Groups inside groups, in an Aseprite file.
pub const LAYER_DEPTH: usize = 32;
/// In an Aseprite file or an animated PNG.
pub const ANIMATION_FRAMES: usize = 256;
pub const ANIMATION_PIXELS: usize = 32_000_000;

pub fn room_objects(crowd: usize) -> Limit {
    Limit { most: crowd, what: "objects in one room" }
}

impl Limit {
    /// An error at the first item that is over the limit, if there is one.
    pub fn check(&self, spans: impl IntoIterator<Item = Span>) -> Option<Diagnostic> {
        let mut over = spans.into_iter().skip(self.most);
        let first = over.next()?;
        self.check_count(self.most + 1 + over.count(), first)
    }

    pub fn check_count(&self, count: usize, span: Span) -> Option<Diagnostic> {
        let message = || format!("the limit is {} {}, and there are {count}", self.most, self.what);
        (count > self.most).then(|| Diagnostic::error(message()).at(span, "over the limit"))
    }
}
