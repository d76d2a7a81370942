//! The APU's period for each note: all of them for an NTSC machine, and then for a PAL one.
//! The tunes that have instruments are written here too.

use std::time::Duration;

use romancer_base::Diagnostic;
use romancer_game::{InstrumentStep, Pitch};

use crate::Compiled;
use crate::assembly::Listing;
use crate::music::{self, Clock, Driver};

const CLOCKS: [u64; 2] = [1_789_773, 1_662_607];
const NOISES: [u64; 4] = [13, 11, 8, 4];
/// A PAL machine's tick, in units that also make an NTSC one's a whole number.
const CLOCK: Clock = Clock { tick: Duration::from_nanos(39_994_418), units: 798 };
const NTSC_UNITS: u64 = 664;
const DRIVER: Driver = Driver { clock: CLOCK, has_drum_channel: true, far: "art", encode };

/// The control is a pulse's, with two bits for a bend and for its being upwards. The pitch's top
/// bit makes that deep. The drums' channel has no note, so its pitches need no mark.
fn encode(step: InstrumentStep, pitch: u8, _is_alone: bool) -> [u8; 2] {
    let bend = u8::from(step.bend != 0) << 1 | u8::from(step.bend > 0);
    [step.duty << 6 | bend << 4 | step.volume, u8::from(step.bend.abs() > 1) << 7 | pitch]
}

pub fn write(compiled: &Compiled, listing: &mut Listing) -> Result<(), Vec<Diagnostic>> {
    let pitches = &compiled.music.0;
    listing.constant("NOTES_IN_USE", pitches.len());
    let periods = CLOCKS.into_iter().flat_map(|clock| {
        pitches.iter().map(move |pitch| match *pitch {
            Pitch::Rest => 0,
            Pitch::Tone(tone) => music::period(tone, clock / 16) - 1,
            Pitch::Noise(noise) => NOISES[usize::from(noise)],
        })
    });
    for (part, shift) in [("low", 0), ("high", 8)] {
        listing.section("fixed", format_args!("periods_{part}"));
        listing.bytes(periods.clone().map(|period| period >> shift & 255));
    }
    if compiled.game.sounds.has_instruments {
        let tunes = compiled.music.write_data(&compiled.game, &DRIVER, listing)?;
        listing.constants([("PAL_UNITS", CLOCK.units), ("NTSC_UNITS", NTSC_UNITS)]);
        listing.directory("tables", "tunes", &tunes);
    }
    Ok(())
}
