//! MIDI files in each form that programs save, and damaged ones.

use romancer_game::Pitch;

use super::smf::{BEAT, Track, file, meta, part, tempo};
use super::{IMPORT, game, read, sounds};
use crate::command_line::romancer;
use crate::fixture;

/// Two beats at 120 a minute, and two at 240.
fn tracks() -> [Track; 3] {
    [
        vec![tempo(2 * BEAT, 250_000)],
        part("", 0, [(0, BEAT, 72), (BEAT, BEAT, 72), (3 * BEAT, BEAT, 76)]),
        part("", 1, [(0, 3 * BEAT, 48)]),
    ]
}

/// Each note's voice, key, start and end, and then the length. The times are in milliseconds.
fn notes(midi: &[u8]) -> (Vec<(usize, Pitch, u128, u128)>, u128) {
    let score = sounds(IMPORT, midi).tunes.raw.remove(0).score;
    let notes = score.voices.iter().enumerate().flat_map(|(voice, notes)| {
        notes.iter().map(move |it| (voice, it.pitch, it.start.as_millis(), it.end.as_millis()))
    });
    (notes.collect(), score.length.as_millis())
}

#[test]
fn each_form_of_a_file_gives_the_same_notes() {
    let wanted = [(0, 72, 0, 500), (0, 72, 500, 1000), (0, 76, 1250, 1500), (2, 48, 0, 1250)];
    let wanted = wanted.map(|(voice, key, start, end)| (voice, Pitch::Tone(key), start, end));
    let plain = file(1, &tracks(), false);
    let changed = |change: fn(&mut Track)| {
        let mut tracks = tracks();
        change(&mut tracks[1]);
        file(1, &tracks, true)
    };
    let forms = [
        ("format 1", plain.clone()),
        ("format 0", file(0, &[tracks().concat()], false)),
        ("format 0 with running status", file(0, &[tracks().concat()], true)),
        ("running status past a lyric", changed(|track| track.push(meta(100, 5, b"la")))),
        ("system exclusive", changed(|track| track.push((0, vec![0xF0, 2, 0x7E, 0xF7])))),
        ("a note-off", changed(|track| track[2].1 = vec![0x80, 72, 64])),
        ("struck again before it is let go", changed(|track| track.swap(2, 3))),
        ("a last note that is never let go", changed(|track| track[6] = meta(4 * BEAT, 1, b""))),
        ("played a little late", changed(|track| track[5].0 += 6)),
        ("a name in Latin-1", changed(|track| track[0] = meta(0, 3, b"Fl\xFBte"))),
        ("padded", [&plain[..], &[0x1A; 77]].concat()),
        ("a chunk of its own", [&plain[..14], b"XFIH\0\0\0\x01?", &plain[14..]].concat()),
        ("in RIFF", [b"RIFF\0\x01\0\0RMIDdata\0\x01\0\0", &plain[..], b"LIST"].concat()),
    ];
    for (form, midi) in forms {
        assert_eq!(notes(&midi), (wanted.into(), 1500), "{form}");
    }
}

#[test]
fn a_file_may_count_in_frames_of_film() {
    let mut midi = file(1, &[vec![tempo(0, 100_000)], part("", 0, [(1000, 520, 60)])], true);
    // 25 frames of 40 pulses.
    midi[12..14].copy_from_slice(&[-25_i8 as u8, 40]);
    assert_eq!(notes(&midi), (vec![(0, Pitch::Tone(60), 1000, 1520)], 1520));
}

#[test]
fn a_tune_is_filled_out_to_the_end_of_its_last_bar() {
    let waltz = meta(0, 0x58, &[3, 2, 24, 8]);
    for (metre, pulses, length) in [
        (None, 4 * BEAT - 30, 2000),
        (Some(&waltz), 4 * BEAT, 3000),
        (Some(&waltz), 3 * BEAT + 2, 1500),
    ] {
        let tracks = [Vec::from_iter(metre.cloned()), part("", 0, [(0, pulses, 60)])];
        assert_eq!(notes(&file(1, &tracks, true)).1, length);
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let plain = file(1, &tracks(), false);
    let with = |at: usize, bytes: &[u8]| [&plain[..at], bytes, &plain[at + bytes.len()..]].concat();
    let many = part("", 0, (0..20_001).map(|at| (at, 1, 60)));
    for (midi, cause) in [
        (Vec::new(), "is not a MIDI file"),
        (b"ID3\x03 and so on".to_vec(), "is not a MIDI file"),
        (plain[..10].to_vec(), "is damaged: its header is cut short"),
        (with(12, &[0, 0]), "is damaged: its header"),
        (with(12, &[0x80, 4]), "is damaged: its header"),
        (plain[..plain.len() - 1].to_vec(), "is damaged: it ends before track 3 of 3 does"),
        (with(11, &[4]), "is damaged: it ends before track 4 of 4 does"),
        (with(24, &[0x40]), "is damaged: track 1 has a message that makes no sense at byte 22"),
        (with(27, &[0, 0, 0]), "is damaged: track 1 has a tempo of 0 at byte 22"),
        (file(2, &tracks(), false), "is of format 2"),
        (file(1, &tracks()[..1], false), "has no notes"),
        (file(0, &[part("", 0, [(0, 0xFFF_FFFF, 60)])], true), "the limit is 1200 seconds"),
        (file(0, &[many], true), "the limit is 20000 notes"),
    ] {
        let (sounds, messages) = read(IMPORT, &midi);
        assert!(sounds.is_none() && messages.contains(cause), "{cause}: {messages}");
        assert!(messages.contains("sounds.toml:2:8"), "{messages}");
    }
}

#[test]
#[ignore = "slow"]
fn the_command_reports_the_parts_and_writes_the_sound() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("{IMPORT}\n[effects]\n'@take' = 'coin'");
    fixture::save(&game(&text, &file(1, &tracks(), true)), folder.path());
    let sound = |arguments: &str| romancer(folder.path(), &format!("sound {arguments}"));
    let listed = "tune title, 1.50 s
  part 1, channel 1, 3 notes: 3 in voice 1
  part 2, channel 2, 1 note: 1 in voice 3
effect @take, 0.48 s
";
    assert_eq!(sound("."), (0, listed.into(), String::new()));
    for (arguments, path, samples) in [
        (". Title", "out/title.wav", 66_150),
        (". title --target nes --pal --seconds 2 -o a.wav", "a.wav", 88_200),
        (". @take --model 48 -o a.wav", "a.wav", 21_168),
    ] {
        assert_eq!(sound(arguments).0, 0, "{arguments}");
        let wav = hound::WavReader::open(folder.path().join(path)).unwrap();
        assert_eq!(wav.len(), samples);
        assert!(wav.into_samples::<i16>().any(|sample| sample.unwrap() > 3000), "{arguments}");
    }
    for (arguments, cause) in [
        (". titel", "did you mean `title`?"),
        (". title --effect", "there is no effect `title`"),
        (". title --pal", "--pal is for the NES"),
        (". title -o music/a.mid", "it is an input"),
    ] {
        let (status, _, errors) = sound(arguments);
        assert!(status == 2 && errors.contains(cause), "{arguments}: {errors}");
    }
}
