//! What each generated table is for, in the author's terms.

use std::fmt::Display;

use romancer_game::Game;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    #[default]
    Engine,
    Variables,
    Minds,
    Objects,
    Rooms,
    Sprites,
    Texts,
    Pictures,
    Sounds,
    /// Memory that is free, and meanwhile makes sprites quicker to draw.
    Spare,
}

impl Purpose {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Absent if the author can do little about it.
    pub(crate) fn advice(self) -> Option<&'static str> {
        Some(match self {
            Self::Minds => "use fewer minds and faculties, or less code and data of your own",
            Self::Objects => "use fewer rows in objects.csv",
            Self::Rooms => "use fewer rooms or doors, and put the same features in the same places",
            Self::Sprites => "use fewer or smaller frames, and share sprites between objects",
            Self::Texts => "shorten the texts, or let rows share one",
            Self::Pictures => "leave out a picture, or give it more plain black",
            Self::Sounds => "shorten the tunes",
            Self::Engine | Self::Variables | Self::Spare => return None,
        })
    }
}

pub(crate) type Topic = (Purpose, String);

/// What each generated table is for.
#[derive(Clone, Default)]
pub struct Topics {
    current: Topic,
    pub(crate) labels: FxHashMap<String, Topic>,
    /// For a section that holds several things, what each takes of it.
    pub(crate) shares: FxHashMap<String, Vec<(Topic, usize)>>,
}

impl Topics {
    /// Says what the next labels are for.
    pub fn begin(&mut self, purpose: Purpose, name: impl Display) {
        self.current = (purpose, name.to_string());
    }

    /// The title or the ending. One that the game has not drawn is only an end mark.
    pub fn begin_picture(&mut self, game: &Game, which: usize) {
        match game.pictures.banners[which] {
            Some(_) => self.begin(Purpose::Pictures, ["title", "ending"][which.min(1)]),
            None => self.begin(Purpose::Engine, "settings"),
        }
    }

    pub fn add(&mut self, label: String) {
        self.labels.insert(label, self.current.clone());
    }

    pub fn append(&mut self, other: &Self) {
        self.labels.extend(other.labels.clone());
        self.shares.extend(other.shares.clone());
    }
}
