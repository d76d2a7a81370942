//! The tabs that are open. All see the same game, and any of them can play it.
//!
//! A letter to one is the length of a [`Message`] as JSON, that JSON, and then any bytes.

use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Sender, channel};

use romancer_hardware::Buttons;
use tungstenite::Bytes;

use crate::messages::{Message, Tick};

/// A tab that is this many messages behind misses pictures until it catches up.
const BEHIND: usize = 8;

pub struct Tab {
    outbox: Sender<Bytes>,
    unsent: Arc<AtomicUsize>,
    held: u8,
    is_seen: bool,
    can_edit: bool,
    has_missed_picture: bool,
}

impl Tab {
    /// With what is to be sent to it.
    pub fn new() -> (Self, impl Iterator<Item = Bytes> + Send) {
        let ((outbox, letters), unsent) = (channel(), Arc::new(AtomicUsize::new(0)));
        let tab = Self {
            outbox,
            unsent: Arc::clone(&unsent),
            held: 0,
            is_seen: true,
            can_edit: false,
            has_missed_picture: false,
        };
        (tab, letters.into_iter().inspect(move |_| _ = unsent.fetch_sub(1, Ordering::Relaxed)))
    }

    fn send(&self, letter: &Bytes) {
        self.unsent.fetch_add(1, Ordering::Relaxed);
        _ = self.outbox.send(letter.clone());
    }
}

#[derive(Default)]
pub struct Tabs {
    open: BTreeMap<usize, Tab>,
    /// The last message of each kind, oldest first, for a tab that opens later.
    latest: Vec<(Discriminant<Message>, Bytes)>,
    pictures: Option<Bytes>,
    /// What has been pressed since the last tick, however briefly.
    tapped: u8,
}

fn letter(message: &Message, bytes: &[u8]) -> Bytes {
    let text = serde_json::to_vec(message).expect("every key in a message is text");
    [&(text.len() as u32).to_le_bytes(), &text[..], bytes].concat().into()
}

impl Tabs {
    pub fn open(&mut self, id: usize, tab: Tab) {
        self.latest.iter().map(|kept| &kept.1).chain(&self.pictures).for_each(|it| tab.send(it));
        self.open.insert(id, tab);
    }

    pub fn close(&mut self, id: usize) {
        self.open.remove(&id);
    }

    pub fn hold(&mut self, id: usize, buttons: u8) {
        if let Some(tab) = self.open.get_mut(&id) {
            self.tapped |= buttons & !std::mem::replace(&mut tab.held, buttons);
        }
    }

    pub fn show(&mut self, id: usize, is_seen: bool) {
        self.open.entry(id).and_modify(|tab| tab.is_seen = is_seen);
    }

    pub fn allow_edits(&mut self, id: usize, can_edit: bool) {
        self.open.entry(id).and_modify(|tab| tab.can_edit = can_edit);
        self.reply(id, Message::Access { can_edit }, &[]);
    }

    pub fn can_edit(&self, id: usize) -> bool {
        self.open.get(&id).is_some_and(|tab| tab.can_edit)
    }

    pub fn is_watched(&self) -> bool {
        self.open.values().any(|tab| tab.is_seen)
    }

    pub fn take_buttons(&mut self) -> Buttons {
        let held =
            self.open.values().fold(std::mem::take(&mut self.tapped), |all, tab| all | tab.held);
        Buttons(held & 0x7F)
    }

    /// Tells every tab, unless it is no news.
    pub fn post(&mut self, message: Message) {
        let (kind, letter) = (discriminant(&message), letter(&message, &[]));
        if !self.latest.contains(&(kind, letter.clone())) {
            self.open.values().for_each(|tab| tab.send(&letter));
            self.latest.retain(|kept| kept.0 != kind);
            self.latest.push((kind, letter));
        }
    }

    /// Tells the tabs that are open now.
    pub fn announce(&self, text: &str) {
        let letter = letter(&Message::Notice { text: text.into(), is_bad: false }, &[]);
        self.open.values().for_each(|tab| tab.send(&letter));
    }

    pub fn post_pictures(&mut self, tick: Tick, bytes: &[u8]) {
        let letter = letter(&Message::Tick(tick), bytes);
        for tab in self.open.values_mut() {
            tab.has_missed_picture = tab.unsent.load(Ordering::Relaxed) >= BEHIND;
            if !tab.has_missed_picture {
                tab.send(&letter);
            }
        }
        self.pictures = Some(letter);
    }

    /// For when no more pictures are coming, so that none is left with an old one.
    pub fn catch_up(&mut self) {
        for tab in self.open.values_mut() {
            let is_due = std::mem::take(&mut tab.has_missed_picture);
            self.pictures.iter().filter(|_| is_due).for_each(|letter| tab.send(letter));
        }
    }

    pub fn reply(&self, id: usize, message: Message, bytes: &[u8]) {
        self.open.get(&id).inspect(|tab| tab.send(&letter(&message, bytes)));
    }
}
