//! Assembly, as it is being written.

use std::fmt::{Display, Write};

use crate::topics::Topics;

/// A number or an expression.
pub trait Datum: Display {
    fn write(&self, text: &mut String) {
        let _ = write!(text, "{self}");
    }
}

/// Nearly all of a game is these, and the usual formatting takes several times as long.
impl Datum for u8 {
    fn write(&self, text: &mut String) {
        let mut digit = |value: u8| text.push(char::from(b'0' + value % 10));
        if *self >= 100 {
            digit(self / 100);
        }
        if *self >= 10 {
            digit(self / 10);
        }
        digit(*self);
    }
}

impl<T: Datum + ?Sized> Datum for &T {
    fn write(&self, text: &mut String) {
        T::write(self, text);
    }
}

impl Datum for i8 {}
impl Datum for u16 {}
impl Datum for i32 {}
impl Datum for u32 {}
impl Datum for u64 {}
impl Datum for usize {}
impl Datum for str {}
impl Datum for String {}

/// Generated assembly. Constants go before the hand-written files, and data after them.
#[derive(Clone, Default)]
pub struct Listing {
    pub constants: String,
    pub data: String,
    /// The bytes that have been written as lists, which are most of its data.
    pub listed_bytes: usize,
    pub topics: Topics,
    /// If this does not fit, the author will be told by how much.
    pub is_last_try: bool,
    /// Every byte counts for more than where it goes.
    pub is_squeezed: bool,
}

impl Listing {
    pub fn constant(&mut self, name: &str, value: impl Display) {
        let _ = writeln!(self.constants, "{name} = {value}");
    }

    pub fn constants<T: Display>(
        &mut self,
        constants: impl IntoIterator<Item = (&'static str, T)>,
    ) {
        constants.into_iter().for_each(|(name, value)| self.constant(name, value));
    }

    pub fn line(&mut self, line: impl Display) {
        let _ = writeln!(self.data, "{line}");
    }

    pub fn append(&mut self, other: &Self) {
        self.constants += &other.constants;
        self.data += &other.data;
        self.listed_bytes += other.listed_bytes;
        self.topics.append(&other.topics);
    }

    pub fn section(&mut self, place: &str, label: impl Display) {
        self.line(format_args!(" section {place}\n{label}:"));
        self.topics.add(label.to_string());
    }

    fn values<T: Datum>(&mut self, directive: &str, values: impl IntoIterator<Item = T>) {
        for (count, value) in values.into_iter().enumerate() {
            match count % 32 {
                0 => self.data.extend(["\n ", directive, " "]),
                _ => self.data.push(','),
            }
            value.write(&mut self.data);
        }
        self.data.push('\n');
    }

    pub fn bytes<T: Datum>(&mut self, values: impl IntoIterator<Item = T>) {
        let mut count = 0;
        self.values("db", values.into_iter().inspect(|_| count += 1));
        self.listed_bytes += count;
    }

    pub fn words<T: Datum>(&mut self, values: impl IntoIterator<Item = T>) {
        self.values("dw", values);
    }

    /// The tables `NAME_low`, `NAME_high` and `NAME_bank`, for the 6502.
    pub fn directory(&mut self, place: &str, name: &str, labels: &[String]) {
        for (part, function) in [("low", "lo"), ("high", "hi"), ("bank", "bank")] {
            self.section(place, format_args!("{name}_{part}"));
            self.bytes(labels.iter().map(|label| format!("{function}({label})")));
        }
    }
}
