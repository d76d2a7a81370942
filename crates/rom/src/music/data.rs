//! The data that both of the drivers with instruments read. asm/README.md describes it.

use romancer_base::Diagnostic;
use romancer_game::{Game, InstrumentStep, Pitch, SOUND_TICK, Score, limits};

use super::Music;
use super::envelopes::{Envelopes, Frame, frames};
use super::packing::{Clock, FIRST_CODE, Packed, STYLE_BYTES, Style};
use super::timeline::{Action, passages};
use crate::listing::Listing;
use crate::topics::Purpose;

const FRAME_BYTES: usize = 3;

/// What differs between the machines.
pub struct Driver {
    pub clock: Clock,
    pub has_drum_channel: bool,
    /// The memory for tunes, which is paged in while they are read.
    pub far: &'static str,
    /// A frame's two bytes, given the number of its pitch, and whether that stands alone or is to
    /// be added to the note's.
    pub encode: fn(InstrumentStep, u8, bool) -> [u8; 2],
}

impl Music {
    /// Gives each tune's label, after one for silence.
    pub fn write_data(
        &self,
        game: &Game,
        driver: &Driver,
        listing: &mut Listing,
    ) -> Result<Vec<String>, Vec<Diagnostic>> {
        let silence = Score { length: SOUND_TICK, ..Score::default() };
        let tunes = game.sounds.tunes.iter().map(|it| (&*it.name, it.span, &it.score));
        let (mut envelopes, mut labels, mut errors) = (Envelopes::new(), Vec::new(), Vec::new());
        for (name, span, score) in [("", game.title.span, &silence)].into_iter().chain(tunes) {
            let channels = passages(score, driver.has_drum_channel, &mut envelopes);
            let Some(packed) = Packed::new(&channels, driver.clock, (self, &envelopes)) else {
                let message = "this tune has too many different instruments, volumes and lengths";
                let help = "give it `instruments`, or put its notes on a grid in the sequencer";
                errors.push(Diagnostic::error(message).at(span, "").help(help));
                continue;
            };
            let help =
                "shorten it, or put its notes on a grid in the sequencer, so that more repeats";
            errors.extend(
                limits::TUNE_BYTES.check_count(packed.bytes(), span).map(|it| it.help(help)),
            );
            let topic = if name.is_empty() { "instruments".into() } else { format!("tune {name}") };
            listing.topics.begin(Purpose::Sounds, topic);
            labels.push(format!("tune_{}", labels.len()));
            write_tune(&packed, driver.far, &labels[labels.len() - 1], listing);
        }
        listing.topics.begin(Purpose::Sounds, "instruments");
        for (number, envelope) in envelopes.0.iter().enumerate() {
            listing.section("tables, page", format_args!("envelope_{number}"));
            let nexts = (1..envelope.frames.len()).chain([envelope.loop_start]);
            for (&frame, next) in envelope.frames.iter().zip(nexts) {
                let [control, pitch] = self.encode(frame, driver);
                let next = frame_address(number, next);
                listing.line(format_args!(" db lo({next}),{control},{pitch}"));
            }
        }
        listing.topics.begin(Purpose::Sounds, "effects");
        self.write_effects(game, driver, listing);
        if errors.is_empty() { Ok(labels) } else { Err(errors) }
    }

    fn encode(&self, (step, pitch): Frame, driver: &Driver) -> [u8; 2] {
        let number = pitch.map_or(0, |pitch: Pitch| self.number(pitch) as u8);
        (driver.encode)(step, number + step.semitones, pitch.is_some())
    }

    /// After the game's own comes an empty one, which stops any other.
    fn write_effects(&self, game: &Game, driver: &Driver, listing: &mut Listing) {
        let effects = &game.sounds.effects;
        for (number, (_, effect)) in effects.iter().enumerate() {
            listing.section("tables", format_args!("effect_{number}"));
            let frames = Vec::from_iter(frames(effect).map(|frame| self.encode(frame, driver)));
            let runs = frames.chunk_by(|one, other| one == other).flat_map(|run| run.chunks(255));
            listing.bytes(runs.flat_map(|run| [run.len() as u8, run[0][0], run[0][1]]).chain([0]));
        }
        listing.section("tables", format_args!("effect_{}", effects.len()));
        listing.bytes([0]);
        for (part, function) in [("low", "lo"), ("high", "hi")] {
            listing.section("tables", format_args!("effects_{part}"));
            listing.bytes((0..=effects.len()).map(|number| format!("{function}(effect_{number})")));
        }
    }
}

fn frame_address(envelope: usize, frame: usize) -> String {
    format!("envelope_{envelope}+{}", FRAME_BYTES * frame)
}

fn write_tune(packed: &Packed, place: &str, label: &str, listing: &mut Listing) {
    let write_styles = |styles: &[Style], listing: &mut Listing| {
        for Style { action, units } in styles {
            let address = match *action {
                Action::Hold => "0".into(),
                Action::Play { envelope, frame } => frame_address(envelope, frame),
            };
            listing.line(format_args!(" dw {units}\n db hi({address}),lo({address})"));
        }
    };
    let (patterns, channels) = (&packed.patterns.patterns, packed.patterns.orders.chunks(2));
    listing.section(place, format_args!("{label}_styles"));
    write_styles(&packed.styles[0], listing);
    listing.line(format_args!("{label}: db 0"));
    listing.words((0..channels.len()).map(|channel| format!(".once_{channel}")));
    listing.line(format_args!(" ds {}, 0", FIRST_CODE * STYLE_BYTES - 1 - 2 * channels.len()));
    write_styles(&packed.styles[1], listing);
    for (channel, orders) in channels.enumerate() {
        for (name, order) in ["once", "again"].into_iter().zip(orders) {
            listing.line(format_args!(".{name}_{channel}:"));
            listing.words(order.iter().map(|pattern| format!(".pattern_{pattern}")));
        }
        listing.line(format_args!(" dw 0,.again_{channel}"));
    }
    for (number, events) in patterns.iter().enumerate().filter(|it| !it.1.is_empty()) {
        listing.line(format_args!(".pattern_{number}:"));
        listing.bytes(events.iter().flatten().chain(&[0]));
    }
}
