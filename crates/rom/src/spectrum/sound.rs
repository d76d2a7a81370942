//! What the AY chip and the beeper need for each note, and the tunes that have instruments.

use std::time::Duration;

use romancer_base::Diagnostic;
use romancer_game::{InstrumentStep, Pitch};

use crate::Compiled;
use crate::assembly::Listing;
use crate::music::{self, Clock, Driver};

const AY_CLOCK: u64 = 1_773_400 / 16;
const AY_NOISES: [u64; 4] = [31, 20, 10, 3];
/// The beeper's loops turn this often, and a wave is two carries out of 16 bits.
const TURNS: u64 = 3_500_000 / 64;
const BEEPER_NOISES: [u64; 4] = [900, 2100, 4700, 9900];
/// The chip's volumes rise by about 3 dB each. These are the nearest to even steps.
const AY_VOLUMES: [u8; 16] = [0, 5, 7, 8, 9, 10, 10, 11, 12, 12, 13, 13, 14, 14, 15, 15];
/// The 128K's tick. A 48K's is then one unit shorter.
const CLOCK: Clock = Clock { tick: Duration::from_nanos(39_983_084), units: 848 };
const DRIVER: Driver = Driver { clock: CLOCK, has_drum_channel: false, far: "bulk", encode };

/// The control's top bits, which the chip ignores, are for a bend, and for its being upwards and
/// deep. The pitch's says that it stands alone.
fn encode(step: InstrumentStep, pitch: u8, is_alone: bool) -> [u8; 2] {
    let flags = [step.bend != 0, step.bend > 0, step.bend.abs() > 1];
    let flags = flags.into_iter().fold(0, |bits, flag| bits << 1 | u8::from(flag));
    [flags << 5 | AY_VOLUMES[usize::from(step.volume)], u8::from(is_alone) << 7 | pitch]
}

pub fn write(compiled: &Compiled, listing: &mut Listing) -> Result<(), Vec<Diagnostic>> {
    let has_instruments = compiled.game.sounds.has_instruments;
    let mut table = |name, tone: fn(u8) -> u64, noises: [u64; 4]| {
        listing.section(if has_instruments { "tables, page" } else { "tables" }, name);
        listing.words(compiled.music.0.iter().map(|pitch| match *pitch {
            Pitch::Rest => 0,
            Pitch::Tone(number) => tone(number),
            Pitch::Noise(noise) => noises[usize::from(noise)],
        }));
    };
    table("ay_periods", |tone| music::period(tone, AY_CLOCK), AY_NOISES);
    table("beep_steps", |tone| (2 << 32) / music::period(tone, TURNS << 16), BEEPER_NOISES);
    if has_instruments {
        let tunes = compiled.music.write_data(&compiled.game, &DRIVER, listing)?;
        listing.constant("TICK_UNITS", CLOCK.units);
        listing.constant("NOTES_IN_USE", compiled.music.0.len());
        listing.section("tables", "tune_directory");
        tunes.iter().for_each(|it| listing.line(format_args!(" db bank({it})\n dw {it}")));
    }
    Ok(())
}
