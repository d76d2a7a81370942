//! What is written on the scroll.

use std::collections::VecDeque;

use crate::source::TextId;
use crate::stage::panel::{self, SCROLL_COLUMNS, SCROLL_ROWS};

#[derive(Default)]
pub struct Scroll {
    /// The engine's own texts have no number.
    waiting: VecDeque<(String, Option<TextId>)>,
    /// The rest of the text that is being written, with `\n` after each line.
    unwritten: VecDeque<char>,
    pub lines: Vec<String>,
    is_page_done: bool,
    pause: usize,
}

impl Scroll {
    pub fn say(&mut self, words: &str, number: Option<TextId>) {
        let text = (words.to_owned(), number);
        if !self.waiting.contains(&text) {
            self.waiting.push_back(text);
        }
        if self.waiting.len() > panel::QUEUE_LENGTH {
            self.waiting.pop_front();
        }
    }

    /// One picture's worth of waiting, wiping or writing.
    pub fn advance(&mut self) {
        if self.pause > 0 {
            self.pause -= 1;
        } else if self.unwritten.is_empty() && self.waiting.is_empty() {
        } else if self.is_page_done {
            self.lines.pop();
            self.is_page_done = !self.lines.is_empty();
        } else {
            self.write();
        }
    }

    fn write(&mut self) {
        if self.unwritten.is_empty()
            && let Some((words, _)) = self.waiting.pop_front()
        {
            self.unwritten =
                panel::wrap(&words, SCROLL_COLUMNS).join("\n").chars().chain(['\n']).collect();
        }
        if self.lines.is_empty() {
            self.lines.push(String::new());
        }
        for _ in 0..panel::LETTERS_PER_TICK {
            let rows = self.lines.len();
            match self.unwritten.pop_front() {
                Some('\n') if self.unwritten.is_empty() || rows == SCROLL_ROWS as usize => {
                    (self.is_page_done, self.pause) = (true, rows * panel::PAUSE_PER_ROW);
                    return;
                }
                Some('\n') => self.lines.push(String::new()),
                letter => self.lines[rows - 1].extend(letter),
            }
        }
    }
}
