//! What the player reads: the game's own texts, and the engine's phrases, which a game can replace.

use std::ops::Index;

use romancer_base::Span;

use crate::ids::CounterId;

/// Words for the scroll. Runs of white space have become one space, or one `\n`.
#[derive(Clone, Debug)]
pub struct Text {
    pub words: String,
    pub span: Span,
}

/// In a line of talk, the characters from here up stand for the values of the counters.
const FIRST_NUMBER: u32 = 0xF_0000;
/// It follows one of those for each further digit, so that the line is wrapped to hold them all.
pub const SPARE_DIGIT: char = '\u{FFFFD}';

pub fn number_mark(counter: CounterId) -> char {
    char::from_u32(FIRST_NUMBER + counter.0 as u32).unwrap_or(SPARE_DIGIT)
}

/// The counter whose value takes the place of this character.
pub fn marked_counter(letter: char) -> Option<CounterId> {
    let marks = FIRST_NUMBER..u32::from(SPARE_DIGIT);
    marks.contains(&letter.into()).then(|| CounterId((u32::from(letter) - FIRST_NUMBER) as usize))
}

/// Where a text is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scroll,
    Banner,
    Verb,
    /// A line of the menu.
    Label,
    /// Who says a line of talk.
    Speaker,
    /// What the player can say.
    Answer,
}

macro_rules! phrases {
    ($($name:ident: $key:literal, $form:ident, $words:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Phrase { $($name),* }

        const PHRASES: &[(&str, Form, &str)] = &[$(($key, Form::$form, $words)),*];

        impl Phrase {
            pub const ALL: [Self; PHRASES.len()] = [$(Self::$name),*];
        }
    };
}

phrases! {
    HandsFull: "hands_full", Scroll, "Your hands are full.";
    RoomFull: "room_full", Scroll, "There is no room to put it down here.";
    SpectrumControls: "spectrum_controls", Scroll, "Q A O P to move\nSpace to act\nM to choose\nEnter to begin";
    NesControls: "nes_controls", Scroll, "Pad to move\nA to act\nB to choose\nStart to begin";
    Won: "won", Scroll, "The quest is over, and you have won.";
    Spent: "spent", Scroll, "That spell is spent.";
    Weak: "weak", Scroll, "You are too weak to cast it.";
    Died: "died", Scroll, "You fall, and rise again.";
    Saved: "saved", Scroll, "The game is saved.";
    Loaded: "loaded", Scroll, "The quest goes on.";
    NoSave: "no_save", Scroll, "There is no saved game, or it is damaged.";
    OtherSave: "other_save", Scroll, "That save is from another game.";
    SpectrumBrief: "spectrum_brief", Scroll, "QAOP, Space and M\nEnter to begin";
    NesBrief: "nes_brief", Scroll, "A acts, B chooses\nStart to begin";
    SpectrumLoad: "spectrum_load", Scroll, "M to load a game";
    NesLoad: "nes_load", Scroll, "B to load a game";
    SpectrumKeys: "spectrum_keys", Scroll, "Q to change keys";
    NesKeys: "nes_keys", Scroll, "Up to change A, B";
    AskRight: "ask_right", Scroll, "Press what you want to go right.";
    AskLeft: "ask_left", Scroll, "Press what you want to go left.";
    AskDown: "ask_down", Scroll, "Press what you want to go down.";
    AskUp: "ask_up", Scroll, "Press what you want to go up.";
    AskFire: "ask_fire", Scroll, "Press what you want to act.";
    AskSelect: "ask_select", Scroll, "Press what you want to choose.";
    AskStart: "ask_start", Scroll, "Press what you want to begin and pause.";
    End: "end", Banner, "The End";
    Take: "take", Verb, "Take";
    Use: "use", Verb, "Use";
    Drop: "drop", Verb, "Drop";
    Cast: "cast", Verb, "Cast";
    Home: "home", Verb, "Home";
    Talk: "talk", Verb, "Talk";
    Paused: "paused", Label, "Paused";
    Score: "score", Label, "Score";
    Save: "save", Label, "Save";
    Load: "load", Label, "Load";
    Tape: "tape", Label, "Start the tape";
    Map: "map", Label, "Map";
    World: "world", Label, "World";
}

impl Phrase {
    /// Its name under `[words]`.
    pub fn key(self) -> &'static str {
        PHRASES[self as usize].0
    }

    /// What it says, unless the game has other words for it.
    pub fn stock_words(self) -> &'static str {
        PHRASES[self as usize].2
    }

    pub fn form(self) -> Form {
        PHRASES[self as usize].1
    }
}

/// In the order of [`Phrase::ALL`].
#[derive(Clone, Debug)]
pub struct Phrases(pub Vec<Text>);

impl Index<Phrase> for Phrases {
    type Output = Text;

    fn index(&self, phrase: Phrase) -> &Text {
        &self.0[phrase as usize]
    }
}
