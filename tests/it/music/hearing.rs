//! What the drivers are heard to play.

use std::time::Duration;

use fastrand::Rng;
use romancer::stock;
use romancer_emulator::{Model, SAMPLE_RATE, Television};
use romancer_game::{Sounds, TuneId};
use romancer_play::{Cut, Hardware, audition};

use super::smf::{BEAT, file, meta, part, tempo};
use super::{IMPORT, sounds};

const BEEPER: Hardware = Hardware::Spectrum(Model::K48);
const AY: Hardware = Hardware::Spectrum(Model::K128);
const NTSC: Hardware = Hardware::Nes(Television::Ntsc);
const PAL: Hardware = Hardware::Nes(Television::Pal);
const FLAT: &str = "instruments = ['flat', 'flat', 'flat']\n[instruments.flat]";
const RATE: f64 = SAMPLE_RATE as f64;

struct Heard(Vec<i16>);

impl Heard {
    fn of(sounds: &Sounds, hardware: Hardware, seconds: f64) -> Self {
        let cut = if sounds.tunes.is_empty() { Cut::Effect(0) } else { Cut::Tune(TuneId(0)) };
        Self(audition(sounds, cut, hardware, Duration::from_secs_f64(seconds), stock()).unwrap())
    }

    fn between(&self, start: f64, end: f64) -> &[i16] {
        &self.0[(start * RATE) as usize..(end * RATE) as usize]
    }

    /// The middle of a tick.
    fn tick(&self, tick: usize) -> &[i16] {
        self.between(0.04 * tick as f64 + 0.008, 0.04 * tick as f64 + 0.038)
    }

    /// When each sound starts after a silence, and when the next silence does.
    fn notes(&self) -> Vec<(f64, f64)> {
        let edges = (0..).zip(self.0.windows(3)).filter(|(_, it)| it[2].abs_diff(it[0]) > 1500);
        let times = Vec::from_iter(edges.map(|(at, _)| f64::from(at) / RATE));
        times.chunk_by(|a, b| b - a < 0.02).map(|note| (note[0], note[note.len() - 1])).collect()
    }
}

fn hertz(key: f64) -> f64 {
    440.0 * ((key - 69.0) / 12.0).exp2()
}

/// The key that is strongest within so many semitones of this one, to a twentieth of a semitone.
fn key_near(samples: &[i16], key: u8, reach: i32) -> f64 {
    let keys = (-20 * reach..=20 * reach).map(|step| f64::from(key) + f64::from(step) / 20.0);
    let strengths = keys.map(|key| (key, strength(samples, hertz(key))));
    strengths.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap().0
}

/// How much there is of one frequency, by Goertzel's method.
pub fn strength(samples: &[i16], frequency: f64) -> f64 {
    let twice_cosine = 2.0 * (std::f64::consts::TAU * frequency / RATE).cos();
    let (mut last, mut before) = (0.0, 0.0);
    for &sample in samples {
        (last, before) = (f64::from(sample) + twice_cosine * last - before, last);
    }
    (last * last + before * before - twice_cosine * last * before).sqrt() / samples.len() as f64
}

#[test]
#[ignore = "slow"]
fn pitch_and_timing_follow_the_file_through_its_tempos_and_round_its_loop() {
    let (mut rng, beats) = (Rng::with_seed(1), [0.431_654, 0.617_283, 0.389_610]);
    // The second is played by hand, so that hardly two of its notes are of one length.
    for looseness in [1, 60] {
        let mut time = |beat: u32| beat * BEAT + rng.u32(..looseness);
        let notes = (0..24).map(|at| (time(at), time(0) + BEAT / 2, 60 + (at * 7 % 24) as u8));
        let notes = Vec::from_iter(notes);
        let tempos = (0..).zip(beats).map(|(at, beat)| tempo(8 * at * BEAT, (beat * 1e6) as u32));
        let conductor = tempos.chain([meta(4 * BEAT, 6, b"Loop")]).collect();
        let midi = file(1, &[conductor, part("", 0, notes.clone())], true);
        let sounds = sounds(&format!("{IMPORT}\n{FLAT}"), &midi);
        let seconds = |pulse: u32| -> f64 {
            let beat = f64::from(pulse) / f64::from(BEAT);
            (0..).zip(beats).map(|(at, it)| (beat - f64::from(8 * at)).clamp(0.0, 8.0) * it).sum()
        };
        let lap = seconds(24 * BEAT) - seconds(4 * BEAT);
        let wanted = notes.iter().map(|it| (it, 0.0)).chain(notes[4..].iter().map(|it| (it, lap)));
        for hardware in [AY, BEEPER, NTSC, PAL] {
            let heard = Heard::of(&sounds, hardware, seconds(24 * BEAT) + lap - 0.05);
            let found = heard.notes();
            assert_eq!(found.len(), 44, "{hardware:?}");
            for ((&(start, length, key), later), (from, to)) in wanted.clone().zip(found) {
                // Half a tick and 7 ms, and what a loose note may be moved by.
                let slack = if looseness == 1 { 0.027 } else { 0.042 };
                let errors =
                    [from - seconds(start), to - seconds(start + length)].map(|it| it - later);
                let place = format!("{hardware:?}, {from} s");
                assert!(
                    errors[0].abs() < slack && errors[1].abs() < slack + 0.003,
                    "{place}: {errors:?}"
                );
                let heard = key_near(heard.between(from, from + 0.08), key, 1);
                assert!((heard - f64::from(key)).abs() < 0.12, "{place}: {heard} for {key}");
            }
        }
    }
}

#[test]
fn a_plain_tune_keeps_its_tempo_on_every_nes() {
    let sounds = sounds("[tunes.title]\nstep = 5\nvoices = ['a4 -']", &[]);
    for television in [Television::Ntsc, Television::Pal, Television::Dendy] {
        let start = Heard::of(&sounds, Hardware::Nes(television), 2.3).notes()[5].0;
        assert!((start - 2.0).abs() < 0.04, "{television:?}: {start}");
    }
}

#[test]
fn three_voices_and_a_drum_sound_on_each_machine() {
    let text = format!(
        "[tunes.title]\nstep = 10\nvoices = ['f#5*2', 'c#5*2', 'd4*2']\ndrums = '- hiss'\n{FLAT}"
    );
    let sounds = sounds(&format!("{text}\n[drums]\nhiss = 'x4*4'"), &[]);
    for hardware in [BEEPER, AY, NTSC] {
        let heard = Heard::of(&sounds, hardware, 0.8);
        // The second voice comes back after the drum.
        for chord in [heard.between(0.05, 0.3), heard.between(0.6, 0.75)] {
            for key in [78, 73, 62] {
                let at = |change: f64| strength(chord, hertz(f64::from(key) + change));
                assert!(at(0.0) > 3.0 * at(-1.5).max(at(1.5)), "{hardware:?}, {key}");
            }
        }
        let hiss = |part| {
            let mut all =
                Vec::from_iter((0..99).map(|at| strength(part, f64::from(2000 + 37 * at))));
            *all.select_nth_unstable_by(49, f64::total_cmp).1
        };
        let [drum, chord] = [0.42, 0.22].map(|start| hiss(heard.between(start, start + 0.1)));
        assert!(drum > 2.0 * chord, "{hardware:?}: {drum} and {chord}");
    }
}

#[test]
fn an_instrument_follows_each_of_its_lists() {
    let play = |instrument: &str, hardware| {
        let tune = "[tunes.title]\nstep = 20\nvoices = ['e5']\ninstruments = ['it']";
        Heard::of(&sounds(&format!("{tune}\n[instruments.it]\n{instrument}"), &[]), hardware, 0.5)
    };
    for hardware in [AY, PAL] {
        let heard = play("volume = [15, 4, [11, 0, 7]]", hardware);
        let level = |tick| 15.0 * strength(heard.tick(tick), hertz(76.0));
        for (tick, volume) in [15.0, 4.0, 11.0, 0.0, 7.0, 11.0, 0.0, 7.0].into_iter().enumerate() {
            let heard = 15.0 * level(tick) / level(0);
            assert!((heard - volume).abs() < 1.0, "{hardware:?}: {heard} for {volume}");
        }
        let heard = play("arpeggio = [0, 3, 7]\nvibrato = { depth = 2, delay = 3 }", hardware);
        let keys = [76.0, 79.0, 83.0, 76.0, 79.55, 83.0, 75.45, 79.0, 83.55];
        for (tick, key) in keys.into_iter().enumerate() {
            let heard = key_near(heard.tick(tick), 79, 5);
            assert!((heard - key).abs() < 0.15, "{hardware:?}: {heard} for {key}");
        }
    }
    let heard = play("duty = [12, 25, 50, 75]", PAL);
    for (tick, duty) in [0.125, 0.25, 0.5, 0.75].into_iter().enumerate() {
        let late = &heard.tick(tick)[400..];
        let high = late.iter().filter(|sample| **sample > 0).count() as f64 / late.len() as f64;
        assert!((high - duty).abs() < 0.05, "{high} for {duty}");
    }
}

#[test]
#[ignore = "slow"]
fn an_effect_plays_its_notes_once() {
    let sounds = sounds("[effects]\n'@use' = { notes = 'c5*4 -*2 g5*4', volume = [15, 12] }", &[]);
    for hardware in [BEEPER, AY, PAL] {
        let heard = Heard::of(&sounds, hardware, 1.0);
        let mut notes = heard.notes();
        // The beeper is silent while a picture is made.
        notes.dedup_by(|next, last| (next.0 - last.1 < 0.05).then(|| last.1 = next.1).is_some());
        assert_eq!(notes.len(), 2, "{hardware:?}: {notes:?}");
        for ((from, to), key) in notes.into_iter().zip([72, 79]) {
            assert!((to - from - 0.16).abs() < 0.03, "{hardware:?}: {}", to - from);
            // Its pauses also make it flat.
            let slack = if hardware == BEEPER { 2.0 } else { 0.15 };
            let heard = key_near(heard.between(from, to), key, 4);
            assert!((heard - f64::from(key)).abs() < slack, "{hardware:?}: {heard}");
        }
    }
}
