//! What the studio and its page say to each other. Only they use it, and it may change.
//!
//! `studio/messages.d.ts` is made from this module, which therefore uses little but serde. After a
//! change, run `ROMANCER_BLESS=1 cargo test -p messages`, and then `npm run check`.

mod editing;
mod playing;

use romancer_edit::Edit;
use serde::{Deserialize, Serialize};

pub use editing::*;
pub use playing::*;

/// From the studio to the page.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Message {
    Game(Game),
    Room(Room),
    Tick(Tick),
    Plot(Plot),
    Proof(Proof),
    Status(Status),
    /// With how many more there are.
    Diagnostics {
        list: Vec<Diagnostic>,
        more: usize,
    },
    Map {
        svg: String,
    },
    Chart {
        svg: String,
    },
    Notice {
        text: String,
        is_bad: bool,
    },
    File {
        name: String,
    },
    Bookmark(Bookmark),
    Access {
        can_edit: bool,
    },
    Catalogue(Catalogue),
    Project(Project),
    Art {
        sprites: Vec<Artwork>,
    },
    /// The answer to each command that writes.
    Edited {
        refusal: Option<String>,
    },
    /// A room with no features.
    Backdrop(Room),
    Gauge(Gauge),
    /// Its bytes are the tune or effect that was asked for.
    Samples,
}

/// From the page to the studio.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Command {
    Hold {
        buttons: u8,
    },
    Look {
        on: bool,
    },
    Pause {
        on: bool,
    },
    Film {
        on: bool,
        /// By default, the one that leads.
        #[cfg_attr(test, ts(optional))]
        machine: Option<usize>,
    },
    Step,
    New,
    Title,
    Seek {
        tick: usize,
    },
    Back {
        ticks: usize,
    },
    Lead {
        machine: usize,
    },
    Jump {
        name: String,
        #[cfg_attr(test, ts(optional))]
        x: Option<i32>,
        #[cfg_attr(test, ts(optional))]
        y: Option<i32>,
    },
    Prove {
        name: Script,
    },
    Image {
        name: Image,
    },
    Test {
        name: String,
    },
    /// Starts this node of Yarn.
    Talk {
        name: String,
    },
    Resume(Bookmark),
    /// Asks for a room's backdrop, and then its gauge.
    Survey {
        name: String,
    },
    /// Asks for one of the game's sounds, by its number.
    Listen {
        sound: usize,
        chip: Chip,
    },
    /// Lets this tab give the commands below.
    Unlock {
        secret: String,
    },
    Edit {
        label: String,
        edits: Vec<Edit>,
        /// The versions of the files that they were meant for.
        seen: Versions,
    },
    Undo,
    Redo,
    /// Fills an empty folder with this example.
    Start {
        name: String,
    },
}

/// A game in progress, which the page hands back if the studio is restarted.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Bookmark {
    /// That of the studio that made it.
    pub process: u32,
    pub name: String,
    pub text: String,
    pub is_paused: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Chip {
    Beeper,
    Ay,
    Nes,
}

/// One of the prover's walkthroughs.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Script {
    Win,
    DeadEnd,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Proof {
    /// Absent while it is being made.
    pub verdict: Option<Verdict>,
    pub complaint: Option<String>,
    pub assumptions: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Safe,
    DeadEnd,
    Unwinnable,
    Unknown,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub is_paused: bool,
    pub lead: usize,
    pub fault: Option<String>,
    pub is_building: bool,
    pub is_filming: bool,
    pub is_steering: bool,
    pub is_on_autopilot: bool,
    pub can_save_test: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub help: Vec<String>,
    #[serde(flatten)]
    pub place: Label,
    pub related: Vec<Label>,
    /// Its table, its row and its column there.
    pub cell: Option<(&'static str, usize, usize)>,
    /// As the command prints it.
    pub rendered: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A stretch of one of the author's files.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Label {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub end_line: Option<usize>,
    pub end_column: Option<usize>,
    pub label: Option<String>,
}
