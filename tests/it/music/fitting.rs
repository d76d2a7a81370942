//! Many parts into three voices and drums.

use std::collections::BTreeSet;

use fastrand::Rng;
use romancer_game::{Pitch, SOUND_TICK, Tune};

use super::smf::{BEAT, file, part};
use super::{IMPORT, read, sounds};
use crate::support::seeds;

fn band() -> Vec<u8> {
    let beats = |keys: &'static [u8], length: u32| {
        (0..8 * BEAT / length)
            .flat_map(move |at| keys.iter().map(move |&key| (at * length, length, key)))
    };
    let mut guitar = part("Guitar", 1, beats(&[52, 55, 59], 2 * BEAT));
    guitar.push((5, vec![0xE1, 0, 0x50]));
    let tracks = [
        guitar,
        part("Tuba", 2, beats(&[19], 2 * BEAT)),
        part("Kit", 9, beats(&[42, 38], BEAT)),
        part("Fife", 0, beats(&[76], BEAT).take(6)),
        part("Echo", 3, beats(&[76], BEAT).take(2)),
    ];
    file(1, &tracks, true)
}

fn keys(tune: &Tune) -> [Vec<u8>; 3] {
    let key = |pitch| if let Pitch::Tone(key) = pitch { key } else { 0 };
    tune.score.voices.each_ref().map(|notes| notes.iter().map(|it| key(it.pitch)).collect())
}

#[test]
fn the_melody_and_the_bass_are_kept_and_the_rest_is_reported() {
    let (read, messages) = read(IMPORT, &band());
    let tune = &read.unwrap().tunes.raw[0];
    assert_eq!(keys(tune), [vec![76, 76, 76, 76, 76, 76, 55], vec![59; 4], vec![31; 4]]);
    assert_eq!(
        tune.fitting,
        [
            "part 1 \"Guitar\", channel 2, 12 notes: 1 in voice 1, 4 in voice 2, 7 dropped (the first at 0:00.0), no pitch bends",
            "part 2 \"Tuba\", channel 3, 4 notes: 4 in voice 3, 4 moved by octaves",
            "part 3 \"Kit\", channel 10, 16 notes: 8 as drums, 8 dropped (the first at 0:00.0)",
            "part 4 \"Fife\", channel 1, 6 notes: 6 in voice 1",
            "part 5 \"Echo\", channel 4, 2 notes: 2 in unison with another voice",
        ]
    );
    assert!(messages.contains("7 notes are dropped"), "{messages}");
    // The snare hides the hat.
    assert_eq!(tune.score.drums.iter().map(|drum| drum.ticks()).collect::<Vec<_>>(), [3]);

    let advice = messages.split('`').find(|it| it.starts_with("parts = ")).unwrap();
    let (accepted, messages) = super::read(&format!("{IMPORT}\n{advice}"), &band());
    assert_eq!((&accepted.unwrap().tunes.raw[0].fitting, &*messages), (&tune.fitting, ""));
}

#[test]
fn an_author_can_choose_the_parts() {
    let chosen = format!("{IMPORT}\nparts = ['guitar', 'Guitar', 1]\ndrums = false");
    let tune = &sounds(&chosen, &band()).tunes.raw[0];
    assert_eq!(keys(tune), [59, 55, 52].map(|key| vec![key; 4]));
    assert!(tune.score.beats.is_empty() && tune.fitting[3].ends_with("6 left out"));
    for (parts, cause) in
        [("['fif']", "did you mean `fife`"), ("[6]", "must be 1 to 5"), ("[3]", "is the drums")]
    {
        let messages = read(&format!("{IMPORT}\nparts = {parts}"), &band()).1;
        assert!(messages.contains(cause), "{messages}");
    }
}

#[test]
fn no_note_is_lost_while_three_voices_are_enough() {
    for seed in seeds(30) {
        let (mut rng, mut tracks) = (Rng::with_seed(seed), vec![Vec::new(); 1 + seed as usize % 5]);
        let (lines, mut wanted) = (if seed % 3 == 0 { 6 } else { 3 }, BTreeSet::new());
        for line in 0..lines {
            let mut at = 0;
            while at < 16 * BEAT {
                let (length, key) = (BEAT / 4 * rng.u32(1..8), 36 + 6 * rng.u8(..10) + line);
                rng.choice(&mut tracks).unwrap().push((at, length, key));
                wanted.insert((u128::from(at * 500 / BEAT), Pitch::Tone(key)));
                at += length + BEAT / 4 * rng.u32(..3);
            }
        }
        let tracks = Vec::from_iter((0..).zip(tracks).map(|(at, notes)| part("", at, notes)));
        let score = sounds(IMPORT, &file(1, &tracks, true)).tunes.raw.remove(0).score;
        for notes in &score.voices {
            assert!(notes.iter().all(|note| note.start + SOUND_TICK <= note.end), "seed {seed}");
            assert!(notes.windows(2).all(|pair| pair[0].end <= pair[1].start), "seed {seed}");
        }
        let played = score.voices.iter().flatten().map(|it| (it.start.as_millis(), it.pitch));
        let played = BTreeSet::from_iter(played);
        assert!(
            if lines == 3 { played == wanted } else { played.is_subset(&wanted) },
            "seed {seed}"
        );
    }
}
