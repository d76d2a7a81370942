//! The stock instruments and drums that stand in for General MIDI's.

/// Channel 10, counted from 0.
pub const DRUM_CHANNEL: u8 = 9;
/// Of two drums that are struck together, the one that is earlier here is played.
pub const DRUMS: [&str; 8] =
    ["snare", "kick", "crash", "low_tom", "high_tom", "block", "open_hat", "hat"];

pub fn instrument(program: u8) -> &'static str {
    match program {
        6 | 7 | 24..=31 | 45 | 46 | 104..=108 => "pluck",
        0..=5 => "piano",
        8..=15 | 112.. => "bell",
        16..=20 => "organ",
        21..=23 | 64..=71 | 109..=111 => "reed",
        32..=39 | 43 | 47 => "bass",
        40..=55 | 88..=103 => "strings",
        56..=63 => "brass",
        72..=79 => "flute",
        80..=87 => "lead",
    }
}

pub fn is_bass(program: u8) -> bool {
    (32..=39).contains(&program)
}

/// An index into [`DRUMS`].
pub fn drum(key: u8) -> usize {
    let name = match key {
        35 | 36 => "kick",
        38..=40 => "snare",
        41 | 43 | 45 | 61 | 64 | 66 => "low_tom",
        47 | 48 | 50 | 60 | 62 | 63 | 65 => "high_tom",
        49 | 52 | 55 | 57 => "crash",
        46 | 51 | 53 | 59 => "open_hat",
        37 | 56 | 67 | 68 | 75..=77 => "block",
        _ => "hat",
    };
    DRUMS.iter().position(|drum| *drum == name).expect("it is one of them")
}
