//! The engine's own words, which a game can replace or translate.

use std::ops::Index;

use super::game::{Game, Text};
use super::names::OrReport;
use super::texts;
use super::toml_tree::Value;
use crate::diagnostic::{Diagnostic, Span};

/// Where a text is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scroll,
    Banner,
    Verb,
    /// A line of the menu.
    Label,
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
    Paused: "paused", Label, "Paused";
    Score: "score", Label, "Score";
    Save: "save", Label, "Save";
    Load: "load", Label, "Load";
    Tape: "tape", Label, "Start the tape";
}

impl Phrase {
    /// Its name under `[words]`.
    pub fn key(self) -> &'static str {
        PHRASES[self as usize].0
    }

    pub fn form(self) -> Form {
        PHRASES[self as usize].1
    }

    /// Whether the game can show it, and so has to store it.
    pub fn is_in(self, game: &Game) -> bool {
        use Phrase::*;
        let (parts, options) = (game.parts, game.options);
        let has_choices = options.save || options.choose_controls;
        match self {
            HandsFull | RoomFull | Won | End | Take | Use | Drop => true,
            SpectrumControls | NesControls => !has_choices,
            Spent => game.spells.iter().any(|spell| spell.uses.is_some()),
            Weak => game.spells.iter().any(|spell| spell.cost > 0),
            Died => parts.danger,
            Saved | Loaded | NoSave | OtherSave | SpectrumLoad | NesLoad | Save | Load | Tape => {
                options.save
            }
            SpectrumBrief | NesBrief => has_choices,
            SpectrumKeys | NesKeys | AskRight | AskLeft | AskDown | AskUp | AskFire | AskSelect
            | AskStart => options.choose_controls,
            Cast => parts.spells,
            Home => parts.servant,
            Paused => parts.menu && !parts.score,
            Score => parts.score,
        }
    }
}

/// In the order of [`Phrase::ALL`].
#[derive(Clone, Debug)]
pub struct Phrases(pub(super) Vec<Text>);

impl Phrases {
    /// The stock ones are blamed on `span`.
    pub(super) fn read(words: Option<Value<'_>>, span: Span, report: &mut Vec<Diagnostic>) -> Self {
        let table = words.and_then(|words| words.table(&Phrase::ALL.map(Phrase::key), report));
        let phrase = |&(key, _, stock): &(&str, Form, &str)| {
            let own = table.as_ref().and_then(|table| table.get(key)?.word().or_report(report));
            own.map_or_else(|| Text { words: stock.into(), span }, |word| texts::text(&word))
        };
        Self(PHRASES.iter().map(phrase).collect())
    }
}

impl Index<Phrase> for Phrases {
    type Output = Text;

    fn index(&self, phrase: Phrase) -> &Text {
        &self.0[phrase as usize]
    }
}
