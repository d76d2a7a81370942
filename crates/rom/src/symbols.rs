//! The labels and constants of the engine's assembly that Rust reads back from a linked ROM.

use crate::Rom;

#[derive(Clone, Copy, Debug)]
pub enum Symbol {
    /// The byte to which the engine writes each [`Beacon`](crate::Beacon).
    Beacon,
    /// The byte that holds the frames that a change of room may take.
    Deadline,
    BeginPlay,
    CentreCamera,
    /// These are the Spectrum's.
    Start,
    Is128k,
    IsSmall,
    HasTokens,
    IsLeast,
    IsLean,
    IsPacked,
    /// The bytes that go on further views of scenery.
    SceneryBytes,
    /// The byte that says how many ticks the window is behind the game.
    PictureAge,
    HasTwoViews,
    /// There is one view, and it scrolls by whole columns.
    IsStepped,
    /// The byte with the bits of the camera that choose among the stage's views.
    ViewBits,
    /// And these are the NES's.
    Banks,
    ArtBanks,
    FirstStageTile,
    /// Where the saves start, in a game that has them.
    Battery,
}

impl Symbol {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Beacon => "beacon",
            Self::Deadline => "deadline",
            Self::BeginPlay => "begin_play",
            Self::CentreCamera => "centre_camera",
            Self::Start => "start",
            Self::Is128k => "IS_128K",
            Self::IsLean => "IS_LEAN",
            Self::IsSmall => "IS_SMALL",
            Self::HasTokens => "HAS_TOKENS",
            Self::IsLeast => "IS_LEAST",
            Self::IsPacked => "IS_PACKED",
            Self::SceneryBytes => "SCENERY_BYTES",
            Self::PictureAge => "picture_age",
            Self::HasTwoViews => "HAS_TWO_VIEWS",
            Self::IsStepped => "IS_STEPPED",
            Self::ViewBits => "view_bits",
            Self::Banks => "BANKS",
            Self::ArtBanks => "ART_BANKS",
            Self::FirstStageTile => "FIRST_STAGE_TILE",
            Self::Battery => "battery",
        }
    }
}

impl Rom {
    /// A label's bank and address. It panics if the engine has no such symbol on this machine.
    pub fn place(&self, symbol: Symbol) -> (u8, u16) {
        let (name, target) = (symbol.name(), self.target);
        self.program.place(name).unwrap_or_else(|| panic!("the {target}'s engine has no `{name}`"))
    }

    /// A label's address or a constant's value, likewise.
    pub fn value(&self, symbol: Symbol) -> u16 {
        self.place(symbol).1
    }
}
