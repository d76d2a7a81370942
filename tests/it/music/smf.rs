//! Writes standard MIDI files, with none of the reader's code.

/// Pulses in a beat.
pub const BEAT: u32 = 480;

/// Each message, at its pulse.
pub type Track = Vec<(u32, Vec<u8>)>;

pub fn meta(at: u32, kind: u8, data: &[u8]) -> (u32, Vec<u8>) {
    (at, [&[0xFF, kind, data.len() as u8], data].concat())
}

pub fn tempo(at: u32, microseconds: u32) -> (u32, Vec<u8>) {
    meta(at, 0x51, &microseconds.to_be_bytes()[1..])
}

/// Each note is a start, a length and a key. It is ended by a note-on of no velocity.
pub fn part(name: &str, channel: u8, notes: impl IntoIterator<Item = (u32, u32, u8)>) -> Track {
    let messages = notes.into_iter().flat_map(|(start, length, key)| {
        [(start, vec![0x90 | channel, key, 100]), (start + length, vec![0x90 | channel, key, 0])]
    });
    [meta(0, 3, name.as_bytes())].into_iter().chain(messages).collect()
}

/// With running status if `is_brief`, which then lasts through a meta message too.
pub fn file(format: u8, tracks: &[Track], is_brief: bool) -> Vec<u8> {
    let mut bytes = [&b"MThd\0\0\0\x06\0"[..], &[format, 0, tracks.len() as u8]].concat();
    bytes.extend((BEAT as u16).to_be_bytes());
    for track in tracks {
        let (mut messages, mut body, mut now, mut status) = (track.clone(), Vec::new(), 0, 0);
        messages.sort_by_key(|message| message.0);
        messages.push(meta(messages.last().map_or(0, |last| last.0), 0x2F, &[]));
        for (at, message) in messages {
            let delta = at - std::mem::replace(&mut now, at);
            let high = [21, 14, 7].into_iter().filter(|shift| delta >> shift != 0);
            body.extend(
                high.map(|shift| (delta >> shift) as u8 | 0x80).chain([delta as u8 & 0x7F]),
            );
            let is_running =
                message[0] < 0xF0 && std::mem::replace(&mut status, message[0]) == message[0];
            body.extend(&message[usize::from(is_brief && is_running)..]);
        }
        bytes.extend([b"MTrk", &(body.len() as u32).to_be_bytes(), &body[..]].concat());
    }
    bytes
}
