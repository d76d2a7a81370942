//! An instrument's volumes, from Nestopia's and Fuse's sound chips and from ours.

use romancer_emulator::SAMPLE_RATE;

use super::{NESTOPIA, Replay, Setup};
use crate::fixture::{build, edit};
use crate::music::game;

const FRAMES: usize = 250;
/// Each volume is held for two ticks, on a tone and then on a noise.
const VOLUMES: [u8; 15] = [15, 1, 14, 2, 13, 3, 12, 4, 11, 5, 10, 6, 9, 7, 8];

/// The height of the wave at each of the volumes, as a share of the first one's.
fn envelope(samples: &[i16], rate: u32, ticks_a_second: f64) -> Vec<f64> {
    // Switching on makes a click.
    let samples = &samples[rate as usize / 10..];
    let loudest = samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap();
    let start = samples.windows(4).position(|it| it[3].abs_diff(it[0]) > loudest / 2).unwrap();
    let step = 2.0 * f64::from(rate) / ticks_a_second;
    let heights = (0..2 * VOLUMES.len()).map(|at| {
        let middle =
            &samples[start + ((at as f64 + 0.4) * step) as usize..][..(step / 2.0) as usize];
        let mean = middle.iter().map(|&it| f64::from(it)).sum::<f64>() / middle.len() as f64;
        middle.iter().map(|&it| (f64::from(it) - mean).powi(2)).sum::<f64>().sqrt()
    });
    let heights = Vec::from_iter(heights);
    heights.chunks(VOLUMES.len()).flat_map(|note| note.iter().map(|it| it / note[0])).collect()
}

#[test]
#[ignore = "slow"]
fn envelopes_agree_with_nestopia_and_fuse() {
    let volumes = VOLUMES.map(|volume| [volume; 2]).concat();
    for (setup, ticks_a_second, step) in
        [(NESTOPIA, 30.05, 25), (Setup("fuse", "z80", ""), 25.01, 30)]
    {
        let sounds = format!(
            "[instruments.it]\nvolume = {volumes:?}
[tunes.title]\nstep = {step}\nvoices = ['a5 x3 -*9']\ninstruments = ['it']"
        );
        let mut files = game(&sounds, &[]);
        edit(&mut files, "game.toml", |settings| format!("spectrum = 128\n{settings}"));
        let built = build(&files);
        let (rom, recording) = (&built.roms[setup.target() as usize], format!("{FRAMES} -"));
        let replay = Replay { rom, recording: &recording, shots: &[], end: &[] };
        let Some((samples, rate)) = replay.listen(setup) else { continue };
        let mut machine = setup.ours(rom);
        machine.record_sound();
        (0..FRAMES).for_each(|_| machine.run_frame());
        let ours = envelope(&machine.sound(), SAMPLE_RATE, ticks_a_second);
        let theirs = envelope(&samples, rate, ticks_a_second);
        let errors =
            Vec::from_iter(ours.iter().zip(&theirs).map(|(one, other)| (one - other).abs()));
        let [tone, noise] = [0, 1].map(|note| {
            errors
                .chunks(VOLUMES.len())
                .nth(note)
                .unwrap()
                .iter()
                .copied()
                .max_by(f64::total_cmp)
                .unwrap()
        });
        println!("{}: they differ by {tone:.3} on a tone, and {noise:.3} on a noise", setup.0);
        assert!(tone < 0.02 && noise < 0.08, "{setup:?}:\n{ours:.2?}\n{theirs:.2?}");
    }
}
