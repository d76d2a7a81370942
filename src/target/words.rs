//! Texts as the scroll reads them: broken into lines, in the glyphs that the game uses, and with
//! the commonest pairs of symbols replaced by single ones.

use std::collections::BTreeSet;

use super::tables::Module;
use crate::source::{Game, font};
use crate::stage::{banner, panel};

const END_OF_TEXT: u8 = 0;
const END_OF_LINE: u8 = 1;
const FIRST_GLYPH: usize = 2;
/// How deeply pairs may nest, which is the size of the stack that unpacks them.
const PAIR_DEPTH: u8 = 8;

const ENGINE_TEXTS: [(&str, &str); 5] = [
    ("TEXT_HANDS_FULL", panel::HANDS_FULL),
    ("TEXT_ROOM_FULL", panel::ROOM_FULL),
    ("TEXT_SPECTRUM_CONTROLS", "Q A O P to move\nSpace to act\nM to choose\nEnter to begin"),
    ("TEXT_NES_CONTROLS", "Pad to move\nA to act\nB to choose\nStart to begin"),
    ("TEXT_WON", "The quest is over, and you have won."),
];

/// The characters in use, in the order of their glyphs' numbers.
pub struct Alphabet(Vec<char>);

impl Alphabet {
    pub fn new(game: &Game) -> Self {
        let banners = banner::title_and_ending(game)
            .into_iter()
            .flat_map(|banner| banner.letters)
            .map(|letter| letter.0);
        let letters: BTreeSet<_> =
            texts(game).chain(panel::VERBS).flat_map(str::chars).chain(banners).collect();
        Self(letters.into_iter().filter(|letter| *letter != '\n').collect())
    }

    pub fn number(&self, letter: char) -> usize {
        self.0.partition_point(|known| *known < letter)
    }

    pub fn glyphs(&self) -> Vec<[u8; 8]> {
        self.0.iter().filter_map(|letter| font(*letter)).collect()
    }
}

fn texts(game: &Game) -> impl Iterator<Item = &str> {
    game.texts.iter().map(|text| &*text.words).chain(ENGINE_TEXTS.map(|text| text.1))
}

pub fn write(game: &Game, alphabet: &Alphabet, module: &mut Module) {
    let mut symbols = Vec::new();
    for text in texts(game) {
        let lines = panel::wrap(text, panel::SCROLL_COLUMNS).join("\n");
        symbols.extend(lines.chars().map(|letter| {
            if letter == '\n' { END_OF_LINE } else { (FIRST_GLYPH + alphabet.number(letter)) as u8 }
        }));
        symbols.push(END_OF_TEXT);
    }
    let first_pair = FIRST_GLYPH + alphabet.0.len();
    let pairs = replace_pairs(&mut symbols, first_pair);
    let ends = (1..symbols.len()).filter(|&at| symbols[at - 1] == END_OF_TEXT);
    // Text 0 is none. An offset too large to write belongs to a table too large to build.
    module.table("TEXT_START", "u16", [0, 0].into_iter().chain(ends.map(|at| at.min(0xFFFF))));
    module.table("TEXT_SYMBOLS", "u8", symbols);
    module.table("PAIR_FIRST", "u8", pairs.iter().map(|pair| pair[0]));
    module.table("PAIR_SECOND", "u8", pairs.iter().map(|pair| pair[1]));
    module.table(
        "VERB_GLYPHS",
        "u8",
        panel::VERBS.concat().chars().map(|letter| alphabet.number(letter)),
    );
    module.constants(
        (game.texts.len() + 1..).zip(ENGINE_TEXTS).map(|(number, (name, _))| (name, number)),
    );
    module.constants([
        ("END_OF_TEXT", END_OF_TEXT.into()),
        ("FIRST_GLYPH", FIRST_GLYPH),
        ("FIRST_PAIR", first_pair),
        ("PAIR_DEPTH", PAIR_DEPTH.into()),
    ]);
}

/// Gives each unused symbol to the commonest pair, for as long as that saves memory.
fn replace_pairs(symbols: &mut Vec<u8>, first_unused: usize) -> Vec<[u8; 2]> {
    let mut pairs = Vec::new();
    let mut depths = [0; 256];
    let mut counts = vec![0_u32; 0x10000];
    let key = |pair: &[u8; 2]| usize::from(u16::from_be_bytes(*pair));
    for symbol in first_unused..256 {
        let depth =
            |pair: &[u8; 2]| 1 + depths[usize::from(pair[0])].max(depths[usize::from(pair[1])]);
        let (mut best, mut most) = ([0; 2], 0);
        for pair in symbols
            .array_windows()
            .filter(|pair| !pair.contains(&END_OF_TEXT) && depth(pair) <= PAIR_DEPTH)
        {
            counts[key(pair)] += 1;
            if counts[key(pair)] > most {
                (best, most) = (*pair, counts[key(pair)]);
            }
        }
        symbols.array_windows().for_each(|pair| counts[key(pair)] = 0);
        // The pair itself takes two bytes.
        if most <= 2 {
            break;
        }
        depths[symbol] = depth(&best);
        pairs.push(best);
        let mut shorter: Vec<u8> = Vec::with_capacity(symbols.len());
        for &next in symbols.iter() {
            match shorter.last_mut().filter(|last| [**last, next] == best) {
                Some(last) => *last = symbol as u8,
                None => shorter.push(next),
            }
        }
        *symbols = shorter;
    }
    pairs
}
