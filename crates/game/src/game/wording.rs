//! Which words a game can show.

use super::Game;
use crate::words::{Form, Phrase, Text};

impl Game {
    /// Whether the game can show a phrase, and so has to store it.
    pub fn can_show(&self, phrase: Phrase) -> bool {
        use Phrase::*;
        let (parts, options) = (self.parts, self.options);
        let has_choices = options.save || options.choose_controls;
        match phrase {
            HandsFull | RoomFull | Won | End | Take | Use | Drop => true,
            SpectrumControls | NesControls => !has_choices,
            Spent => self.spells.iter().any(|spell| spell.uses.is_some()),
            Weak => self.spells.iter().any(|spell| spell.cost > 0),
            Died => parts.danger,
            Saved | Loaded | NoSave | OtherSave | SpectrumLoad | NesLoad | Save | Load | Tape => {
                options.save
            }
            SpectrumBrief | NesBrief => has_choices,
            SpectrumKeys | NesKeys | AskRight | AskLeft | AskDown | AskUp | AskFire | AskSelect
            | AskStart => options.choose_controls,
            Cast => parts.spells,
            Home => parts.servant,
            Talk => parts.talk,
            Paused => parts.menu && !parts.score,
            Score => parts.score,
            Map => options.map,
            World => self.regions.vary(),
        }
    }

    /// Everything that the player may read.
    pub fn all_texts(&mut self) -> Vec<(Form, &mut Text)> {
        let used: Vec<_> = Phrase::ALL.map(|phrase| self.can_show(phrase)).into();
        let phrases = Phrase::ALL.into_iter().zip(&mut self.phrases.0).zip(used);
        let labels =
            self.spells.iter_mut().filter(|spell| spell.can_be_known).map(|spell| &mut spell.label);
        let labels = labels.chain(self.ranks.iter_mut().map(|rank| &mut rank.name));
        let rooms =
            self.rooms.iter_mut().flat_map(|room| room.label.iter_mut().chain(&mut room.text));
        let endings = self.story.endings.iter_mut().map(|ending| &mut ending.text);
        let on_scroll = self.texts.iter_mut().chain(rooms).chain(endings);
        [(Form::Banner, &mut self.title)]
            .into_iter()
            .chain(on_scroll.map(|text| (Form::Scroll, text)))
            .chain(self.story.lines.iter_mut().map(|(form, text)| (*form, text)))
            .chain(labels.map(|text| (Form::Label, text)))
            .chain(
                phrases
                    .filter(|(_, is_used)| *is_used)
                    .map(|((phrase, text), _)| (phrase.form(), text)),
            )
            .collect()
    }
}
