//! Packs a map, in the form that `unpack_map` in `asm/nes/stage.asm` describes.

const LONGEST_RUN: usize = 127;
/// The widths, in tiles, at which a room's patterns are likely to repeat.
const PERIODS: [usize; 5] = [4, 6, 8, 12, 16];

/// With whichever period makes it shortest.
pub fn pack(map: &[u8]) -> Vec<u8> {
    PERIODS
        .map(|period| pack_with(period, map))
        .into_iter()
        .min_by_key(Vec::len)
        .unwrap_or_default()
}

fn pack_with(period: usize, map: &[u8]) -> Vec<u8> {
    // How many bytes from each place on are the same as those a period before.
    let mut runs = vec![0; map.len() + 1];
    for at in (period..map.len()).rev() {
        runs[at] = if map[at] == map[at - period] { runs[at + 1] + 1 } else { 0 };
    }
    let repeats = |from: usize| runs[from].min(LONGEST_RUN);
    let (mut packed, mut at) = (vec![period as u8], 0);
    while at < map.len() {
        let literals = (at..map.len()).take(LONGEST_RUN).take_while(|&at| repeats(at) < 3).count();
        if literals == 0 {
            packed.push(128 + repeats(at) as u8);
            at += repeats(at);
        } else {
            packed.push(literals as u8);
            packed.extend(&map[at..at + literals]);
            at += literals;
        }
    }
    packed.push(0);
    packed
}
