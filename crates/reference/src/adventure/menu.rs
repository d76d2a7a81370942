//! The menu on the scroll, and saving and loading.

use romancer_game::{Phrase, SpellId};
use romancer_hardware::Buttons;
use romancer_stage::panel::CURSOR;

use super::scroll::ROWS;
use super::{Adventure, chart};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Spell(SpellId),
    Map,
    Save,
    Load,
    World,
}

#[derive(Clone, Default)]
pub(crate) struct Menu {
    pub is_open: bool,
    items: Vec<Item>,
    cursor: usize,
    /// While the map is open, the square at its top left.
    corner: Option<[u8; 2]>,
    /// How many of the scroll's rows are still to be written, or wiped.
    stale: usize,
}

impl Adventure<'_> {
    pub(crate) fn run_menu(&mut self, pressed: Buttons) {
        use Buttons as B;
        let pans = self.menu.corner.is_some() && pressed.holds(B::LEFT | B::RIGHT);
        if !pressed.holds(B::START | B::FIRE | B::SELECT | B::UP | B::DOWN) && !pans {
            return;
        }
        self.menu.stale = ROWS;
        let count = self.menu.items.len().max(1);
        if !self.menu.is_open {
            self.open_menu();
        } else if let Some(corner) = self.menu.corner {
            self.menu.is_open = !pressed.holds(B::START | B::FIRE | B::SELECT);
            self.menu.corner = self.menu.is_open.then(|| chart::panned(corner, pressed));
        } else if pressed.holds(B::START | B::FIRE) {
            self.menu.is_open = false;
            match (self.menu.items.get(self.menu.cursor), pressed.holds(B::FIRE)) {
                (Some(&Item::Spell(spell)), _) => self.progress.ready = Some(spell),
                (Some(Item::Map), true) => {
                    (self.menu.is_open, self.menu.corner) = (true, Some(self.first_corner()))
                }
                (Some(Item::Save), true) => {
                    self.saved = Some(Box::new(Self { saved: None, ..self.clone() }));
                    self.restore(Phrase::Saved);
                }
                (Some(Item::Load), true) => self.restore(Phrase::Loaded),
                _ => {}
            }
        } else {
            self.menu.cursor =
                (self.menu.cursor + if pressed.holds(B::UP) { count - 1 } else { 1 }) % count;
        }
    }

    fn open_menu(&mut self) {
        let known = self.game.spells.keys().filter(|&spell| self.progress.spells[spell].is_some());
        let mut items: Vec<_> = known.map(Item::Spell).collect();
        items.extend(self.game.options.map.then_some(Item::Map));
        if self.game.options.save {
            items.extend(
                (self.dying == 0 && self.is_in_room() && self.servant.is_none())
                    .then_some(Item::Save),
            );
            items.push(Item::Load);
        }
        items.extend(self.game.regions.vary().then_some(Item::World));
        let cursor =
            items.iter().position(|item| Some(*item) == self.progress.ready.map(Item::Spell));
        self.menu =
            Menu { is_open: true, items, cursor: cursor.unwrap_or(0), stale: ROWS, corner: None };
        self.scroll.put_page_aside();
    }

    fn restore(&mut self, phrase: Phrase) {
        let Some(saved) = self.saved.take() else { return self.tell(Phrase::NoSave) };
        let Self {
            room,
            wizard,
            facing,
            restart,
            things,
            hands,
            progress,
            awarded,
            counters,
            seen,
            visited,
            ..
        } = (*saved).clone();
        let fresh = Self {
            saved: Some(saved),
            is_restored: true,
            ..Self::unbegun(self.game, self.backdrops, self.camera)
        };
        *self = Self {
            room,
            wizard,
            facing,
            restart,
            things,
            hands,
            progress,
            awarded,
            counters,
            seen,
            visited,
            ..fresh
        };
        self.forget_places();
        self.set_stage();
        self.tell(phrase);
    }

    fn menu_line(&self, row: usize) -> String {
        if let Some(corner) = self.menu.corner {
            return self.map_line(corner, row);
        }
        let (game, menu, score) = (self.game, &self.menu, self.progress.score);
        let line = |mark: char, label: &str, number: Option<u16>| {
            format!(
                "{mark}{label:14}{:>4}",
                number.map(|number| number.to_string()).unwrap_or_default()
            )
        };
        let phrase = |phrase| &game.phrases[phrase].words;
        let Some(row) = row.checked_sub(1) else {
            let rank = game.ranks.iter().rfind(|rank| rank.score <= score);
            return match game.parts.score {
                true => line(
                    ' ',
                    rank.map_or(phrase(Phrase::Score), |rank| &rank.name.words),
                    Some(score),
                ),
                false => line(' ', phrase(Phrase::Paused), None),
            };
        };
        let index =
            row + menu.cursor.saturating_sub(1).min(menu.items.len().saturating_sub(ROWS - 1));
        let mark = if index == menu.cursor { CURSOR } else { ' ' };
        match menu.items.get(index) {
            Some(&Item::Spell(id)) => {
                let uses = game.spells[id].uses.and(self.progress.spells[id]);
                line(mark, &game.spells[id].label.words, uses.map(u16::from))
            }
            Some(Item::Map) => line(mark, phrase(Phrase::Map), None),
            Some(Item::World) => {
                line(mark, phrase(Phrase::World), Some(game.regions.seed as u16 + 1))
            }
            Some(Item::Save) => line(mark, phrase(Phrase::Save), None),
            Some(Item::Load) => line(mark, phrase(Phrase::Load), None),
            None => String::new(),
        }
    }

    /// One picture's worth of the menu, the talk or the texts. Says whether the rest of the panel
    /// has to wait.
    pub(crate) fn advance_scroll(&mut self) -> bool {
        if self.menu.stale > 0 {
            let row = ROWS - self.menu.stale;
            self.scroll.rows[row] =
                if self.menu.is_open { self.menu_line(row) } else { String::new() };
            self.menu.stale -= 1;
        } else if self.talk.is_some() {
            return self.advance_talk();
        } else if !self.menu.is_open {
            self.scroll.advance();
        }
        self.menu.is_open
    }
}
