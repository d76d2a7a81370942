//! A build, and each moment of its play.

use serde::{Deserialize, Serialize};

/// x, y and height, in a room's own measure.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place(pub i32, pub i32, pub i32);

/// Red, green and blue.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Colour(pub [u8; 3]);

/// Left, back, right and front.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Patch(pub [i32; 4]);

/// A kind of image, by its file's ending.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Image {
    Nes,
    Tap,
    Z80,
    Rom,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Game {
    pub build: usize,
    pub name: String,
    pub title: String,
    pub reach: u8,
    pub room_left: i32,
    pub floor_line: i32,
    pub player_sprite: usize,
    pub rooms: Vec<String>,
    pub objects: Vec<GameObject>,
    pub sprites: Vec<Sprite>,
    pub sounds: Vec<Sound>,
    pub machines: Vec<Machine>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Sound {
    pub name: String,
    pub is_tune: bool,
    pub seconds: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GameObject {
    pub name: String,
    /// The file that its states are in.
    pub file: String,
    pub is_scenery: bool,
    pub states: Vec<State>,
    pub path: Vec<Stop>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stop {
    pub room: usize,
    pub at: Place,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct State {
    pub name: String,
    pub line: usize,
    pub sprite: Option<usize>,
    pub text: Option<String>,
    pub movement: Option<String>,
    pub event: Option<String>,
    pub range: Range,
    pub triggers: Vec<String>,
}

/// How far an event is heard.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Range {
    Local,
    Roomwide,
    Worldwide,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sprite {
    pub name: String,
    pub width: usize,
    pub height: usize,
    /// Its ink, its shade and its dark colour on the NES.
    pub colours: Option<[Colour; 3]>,
    pub frames: Vec<Frame>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Frame {
    pub name: String,
    /// A digit for each pixel: clear, black, shade or ink.
    pub pixels: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    #[cfg_attr(test, ts(type = r#""spectrum" | "nes""#))]
    pub target: &'static str,
    pub label: &'static str,
    pub palette: Vec<Colour>,
    pub window_top: i32,
    pub images: Vec<Image>,
    pub memory: Vec<Account>,
}

/// One kind of memory.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Account {
    pub memory: &'static str,
    pub size: usize,
    pub used: usize,
    pub free: isize,
    pub items: Vec<Item>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Item {
    pub kind: String,
    pub name: String,
    pub bytes: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Room {
    pub number: usize,
    pub name: String,
    pub colour: Colour,
    pub width: i32,
    pub height: i32,
    pub pixels: String,
    pub doors: Vec<Door>,
    pub nodes: Vec<Patch>,
    pub hiding_places: Vec<Patch>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Door {
    pub at: Place,
    pub to: Option<usize>,
}

/// Its bytes are each machine's frames, and then the sound.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tick {
    pub build: usize,
    pub tick: usize,
    pub earliest: usize,
    pub latest: usize,
    /// 0 while paused.
    pub milliseconds: f64,
    pub machines: Vec<Footage>,
    /// Absent on the title and the ending.
    pub scene: Option<Scene>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Footage {
    pub frames: usize,
    pub cycles: u64,
    pub budget: u64,
    pub is_late: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    pub room: usize,
    pub camera: i32,
    pub wizard: Place,
    pub is_in_tunnel: bool,
    pub energy: Option<u8>,
    pub counters: Vec<(String, u8)>,
    pub flags: Vec<(String, bool)>,
    pub room_fear: u16,
    pub searched: Vec<bool>,
    pub things: Vec<Thing>,
    /// Those in other rooms whose events are worldwide.
    pub far: Vec<FarThing>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Thing {
    pub object: usize,
    pub state: usize,
    pub at: Place,
    pub is_carried: bool,
    pub mind: Option<Mind>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FarThing {
    pub object: usize,
    pub state: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mind {
    pub mood: &'static str,
    pub fear: u16,
    pub morale: u8,
    pub orders: Vec<&'static str>,
    pub goal: Option<Place>,
    pub foe: Option<Place>,
    pub sees: bool,
    pub node: Option<u16>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Plot {
    /// The latest first.
    pub recent: Vec<Change>,
    /// Each object, with each state that it has stepped into.
    pub reached: Vec<(String, String)>,
}

/// An object's step from one state to another.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Change {
    /// Absent once it can no longer be rewound.
    pub tick: Option<usize>,
    pub object: String,
    pub from: String,
    pub to: String,
    pub trigger: Option<String>,
}
