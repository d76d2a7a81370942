//! Texts as the scroll reads them: broken into lines, in the glyphs that the game uses, and with
//! the commonest pairs of symbols replaced by single ones.

use std::collections::{BTreeMap, BTreeSet};

use romancer_base::{Key, Memo, intern};
use romancer_game::{
    CounterId, Form, Game, Glyph, LineId, MAP_HERE, Phrase, SPARE_DIGIT, Text, map_letter,
    marked_counter,
};
use romancer_stage::{banner, panel};

use crate::module::Module;

const END_OF_TEXT: u8 = 0;
const END_OF_LINE: u8 = 1;
/// Each counter that talk shows has a symbol, and then come the glyphs.
const FIRST_NUMBER: usize = 2;
/// How deeply pairs may nest, which is the size of the stack that unpacks them.
const PAIR_DEPTH: u8 = 8;
/// The symbols are kept in pages, so that they can be spread over banks and odd corners.
pub const TEXT_PAGE: usize = 1024;
pub const MOST_SYMBOLS: usize = 0xFFFF;
const LONGEST_NEAR_INDEX: usize = 500;

const DIGITS: &str = "0123456789";
/// The menu's own labels, which come after the spells'. The ranks' follow them.
const LABELS: [(&str, Phrase); 5] = [
    ("SAVE_ITEM", Phrase::Save),
    ("LOAD_ITEM", Phrase::Load),
    ("TAPE_LABEL", Phrase::Tape),
    ("PAUSED_LABEL", Phrase::Paused),
    ("SCORE_LABEL", Phrase::Score),
];

/// These follow the ranks, in a game that can show them.
const LAST_LABELS: [Phrase; 2] = [Phrase::Map, Phrase::World];

/// The number of the menu's item for the map.
pub fn map_item(game: &Game) -> usize {
    1 + game.spells.len() + LABELS.len() + game.ranks.len()
}

/// One for each set of walls, and then the player's room.
fn map_letters() -> String {
    (0..16).map(map_letter).chain([MAP_HERE]).collect()
}

/// Text 0 is none.
fn starts(texts: &[u8]) -> impl Iterator<Item = usize> {
    [0, 0].into_iter().chain((1..texts.len()).filter(|&at| texts[at - 1] == END_OF_TEXT))
}

/// For each group of texts, where the first starts and how long each but the last is. Also gives how
/// many a group has, which is one if a length needs more than a byte.
fn grouped(starts: &[usize]) -> (Vec<u8>, usize) {
    let is_short = starts.array_windows().all(|[start, next]| next - start < 256);
    let size = if is_short { 8 } else { 1 };
    let groups = starts.chunks(size).flat_map(|group| {
        let lengths = group.array_windows().map(|[start, next]| (next - start) as u8);
        (group[0] as u16).to_le_bytes().into_iter().chain(lengths)
    });
    (groups.collect(), size)
}

#[derive(Clone)]
pub struct Words {
    /// Characters that look the same share one.
    pub glyphs: Vec<Glyph>,
    numbers: BTreeMap<char, usize>,
    /// The texts, and from `first_node` the code of the Yarn, which is kept with them.
    pub symbols: Vec<u8>,
    pub first_node: usize,
    /// Where a long list of the texts' starts follows that, as there is more space for symbols.
    /// With the texts in each of its groups.
    far_index: Option<(usize, usize)>,
    /// Those that talk shows.
    pub counters: Vec<CounterId>,
    count_glyphs: Vec<usize>,
    pairs: Vec<[u8; 2]>,
}

/// The engine's texts, each with its constant's name. One that the game cannot show is absent.
fn engine_texts(game: &Game) -> Vec<(String, Option<String>)> {
    use Phrase::*;
    let [spectrum, nes] = banner::instructions(game);
    let texts = Phrase::ALL.into_iter().filter(|phrase| phrase.form() == Form::Scroll).filter_map(
        |phrase| {
            let words = match phrase {
                SpectrumControls => Some(spectrum.clone()),
                NesControls => Some(nes.clone()),
                SpectrumBrief | NesBrief | SpectrumLoad | NesLoad | SpectrumKeys | NesKeys => {
                    return None;
                }
                _ => game.can_show(phrase).then(|| game.phrases[phrase].words.clone()),
            };
            Some((format!("TEXT_{}", phrase.key().to_uppercase()), words))
        },
    );
    texts.collect()
}

/// The story's texts, which are numbered after the tables' and the engine's. 0 is none.
pub struct TextNumbers {
    first: usize,
    /// Each with the columns that it is wrapped to.
    texts: Vec<(String, i32)>,
    pub room_names: Vec<usize>,
    pub room_texts: Vec<usize>,
    pub endings: Vec<[usize; 2]>,
}

impl TextNumbers {
    pub fn of(game: &Game) -> Self {
        let first =
            1 + game.texts.len() + engine_texts(game).iter().filter(|it| it.1.is_some()).count();
        let mut texts = Vec::from_iter(game.story.lines.iter().map(|(form, text)| match form {
            Form::Speaker => (format!("{}:", text.words), panel::SCROLL_COLUMNS),
            Form::Answer => (text.words.clone(), panel::ANSWER_COLUMNS),
            _ => (text.words.clone(), panel::SCROLL_COLUMNS),
        }));
        let mut number = |words: String| match words.is_empty() {
            true => 0,
            false => first + intern(&mut texts, (words, panel::SCROLL_COLUMNS), |text| text),
        };
        let words =
            |text: &Option<Text>| text.as_ref().map(|it| it.words.clone()).unwrap_or_default();
        let sites = || game.rooms.iter().take(game.sites());
        let room_names = sites().map(|room| number(words(&room.label))).collect();
        let room_texts = sites().map(|room| number(words(&room.text))).collect();
        let endings =
            game.story.endings.iter().map(|it| banner::ending_pages(game, it).map(&mut number));
        Self { first, room_names, room_texts, endings: endings.collect(), texts }
    }

    pub fn line(&self, line: LineId) -> usize {
        self.first + line.0
    }
}

fn labels(game: &Game) -> Vec<&str> {
    let spells =
        game.spells.iter().map(|spell| if spell.can_be_known { &*spell.label.words } else { "" });
    let own = LABELS
        .map(|(_, phrase)| if game.can_show(phrase) { &*game.phrases[phrase].words } else { "" });
    [""].into_iter()
        .chain(spells)
        .chain(own)
        .chain(game.ranks.iter().map(|rank| &*rank.name.words))
        .chain(
            LAST_LABELS
                .into_iter()
                .filter(|&it| game.can_show(it))
                .map(|it| &*game.phrases[it].words),
        )
        .collect()
}

impl Words {
    pub fn new(game: &Game, yarn: &[u8]) -> Self {
        let own = game.texts.iter().map(|text| text.words.clone());
        let plain = own.chain(engine_texts(game).into_iter().filter_map(|text| text.1));
        let all =
            plain.map(|text| (text, panel::SCROLL_COLUMNS)).chain(TextNumbers::of(game).texts);
        let (texts, widths): (Vec<_>, Vec<_>) = all.unzip();
        let mut letters: BTreeSet<_> =
            [texts.concat(), panel::verbs(game).concat(), labels(game).concat()]
                .concat()
                .chars()
                .collect();
        letters.extend(
            banner::title_and_ending(game)
                .into_iter()
                .flat_map(|banner| banner.letters)
                .map(|letter| letter.0),
        );
        if game.parts.menu {
            letters.insert(panel::CURSOR);
        }
        if game.story.lines.iter().any(|line| line.0 == Form::Answer) {
            letters.extend([panel::CURSOR, panel::BULLET, panel::MORE]);
        }
        let counters = Vec::from_iter(letters.iter().copied().filter_map(marked_counter));
        let counts = panel::counts(game).unwrap_or_default();
        if !counters.is_empty()
            || !counts.is_empty()
            || game.parts.score
            || game.regions.vary()
            || game.spells.iter().any(|spell| spell.uses.is_some())
        {
            letters.extend(DIGITS.chars());
        }
        if game.options.map {
            letters.extend(map_letters().chars());
        }
        if game.parts.energy {
            letters.extend(panel::GAUGE.into_iter().chain([panel::HEART]));
        }
        let mut glyphs = Vec::new();
        let numbers: BTreeMap<_, _> = letters
            .into_iter()
            .filter_map(|letter| {
                Some((letter, intern(&mut glyphs, game.font.glyph(letter)?, |glyph| glyph)))
            })
            .collect();
        let count_glyphs =
            counts.iter().map(|it| intern(&mut glyphs, it.glyph, |glyph| glyph)).collect();
        let (mut symbols, first_glyph) = (Vec::new(), FIRST_NUMBER + counters.len());
        for (text, width) in texts.iter().zip(widths) {
            let lines = panel::wrap(text, width).join("\n").replace(SPARE_DIGIT, "");
            symbols.extend(lines.chars().map(|letter| match marked_counter(letter) {
                _ if letter == '\n' => END_OF_LINE,
                Some(counter) => {
                    (FIRST_NUMBER + counters.partition_point(|it| *it < counter)) as u8
                }
                None => (first_glyph + numbers[&letter]) as u8,
            }));
            symbols.push(END_OF_TEXT);
        }
        let (mut symbols, pairs) = packed(symbols, first_glyph + glyphs.len());
        let first_node = symbols.len();
        symbols.extend(yarn);
        let starts = Vec::from_iter(starts(&symbols[..first_node]));
        let (index, group) = grouped(&starts);
        let is_far =
            2 * starts.len() > LONGEST_NEAR_INDEX && symbols.len() + index.len() <= MOST_SYMBOLS;
        let far_index = is_far.then_some((symbols.len(), group));
        symbols.extend(index.into_iter().filter(|_| is_far));
        Self { glyphs, numbers, symbols, first_node, far_index, counters, count_glyphs, pairs }
    }

    /// The glyph of a character, which is never drawn if the game has none for it.
    pub fn number(&self, letter: char) -> usize {
        self.numbers.get(&letter).copied().unwrap_or(0)
    }

    pub(super) fn write(&self, game: &Game, module: &mut Module) {
        module.table("TEXT_START", "u16", starts(&self.symbols[..self.first_node]));
        module.constant("HAS_FAR_INDEX", self.far_index.is_some());
        let (far_index, group) = self.far_index.unwrap_or((0, 1));
        module.constants([("FAR_INDEX", far_index), ("TEXTS_IN_A_GROUP", group)]);
        module.table("PAIR_FIRST", "u8", self.pairs.iter().map(|pair| pair[0]));
        module.table("PAIR_SECOND", "u8", self.pairs.iter().map(|pair| pair[1]));
        let mut count = game.texts.len();
        for (name, words) in engine_texts(game) {
            count += usize::from(words.is_some());
            module.constant(&name, words.map_or(0, |_| count));
        }
        let labels = labels(game);
        for (name, letters) in [
            ("VERB_GLYPHS", panel::verbs(game).concat()),
            ("LABEL_GLYPHS", labels.concat()),
            ("DIGIT_GLYPHS", DIGITS.into()),
            ("MAP_GLYPHS", map_letters()),
            ("GAUGE_GLYPHS", panel::GAUGE.iter().collect()),
        ] {
            module.table(name, "u8", letters.chars().map(|letter| self.number(letter)));
        }
        module.table(
            "LABEL_START",
            "u16",
            (0..=labels.len()).map(|count| labels[..count].concat().chars().count()),
        );
        module.constants(
            (game.spells.len() + 1..).zip(LABELS).map(|(number, (name, _))| (name, number)),
        );
        let (first_glyph, has_numbers) =
            (FIRST_NUMBER + self.counters.len(), !self.counters.is_empty());
        module.constant("HAS_NUMBERS_IN_TALK", has_numbers);
        module.table("COUNT_GLYPHS", "u8", &self.count_glyphs);
        module.constants([
            ("END_OF_TEXT", END_OF_TEXT.into()),
            ("END_OF_LINE", END_OF_LINE.into()),
            ("FIRST_NUMBER", FIRST_NUMBER),
            ("FIRST_GLYPH", first_glyph),
            ("FIRST_PAIR", first_glyph + self.glyphs.len()),
            // A number leaves up to two digits.
            ("MOST_UNREAD", usize::from(PAIR_DEPTH) + 2 * usize::from(has_numbers)),
            ("MAP_ITEM", map_item(game)),
            ("WORLD_ITEM", map_item(game) + usize::from(game.options.map)),
            ("TALK_LABEL", panel::verbs(game).len() - 1),
            ("BULLET_GLYPH", self.number(panel::BULLET)),
            ("MORE_GLYPH", self.number(panel::MORE)),
            ("SPACE_GLYPH", self.number(' ')),
            ("CURSOR_GLYPH", self.number(panel::CURSOR)),
            ("HEART_GLYPH", self.number(panel::HEART)),
        ]);
    }
}

/// The texts, and what each pair in them stands for.
type Packed = (Vec<u8>, Vec<[u8; 2]>);

fn packed(mut symbols: Vec<u8>, first_unused: usize) -> Packed {
    static PACKED: Memo<Packed> = Memo::new(2);
    let packed = PACKED.get(Key::of((&symbols, first_unused)), || {
        let pairs = replace_pairs(&mut symbols, first_unused);
        (symbols, pairs)
    });
    (*packed).clone()
}

/// Gives each unused symbol to the commonest pair, for as long as that saves memory.
fn replace_pairs(symbols: &mut Vec<u8>, first_unused: usize) -> Vec<[u8; 2]> {
    let mut pairs = Vec::new();
    let mut depths = [0; 256];
    let mut counts = vec![0_u32; 0x10000];
    let key = |pair: &[u8; 2]| usize::from(u16::from_be_bytes(*pair));
    for symbol in first_unused..256 {
        let may_pair: [bool; 256] =
            std::array::from_fn(|it| it != usize::from(END_OF_TEXT) && depths[it] < PAIR_DEPTH);
        let (mut best, mut most) = ([0; 2], 0);
        for pair in symbols.array_windows() {
            let count = &mut counts[key(pair)];
            *count += u32::from(may_pair[usize::from(pair[0])] & may_pair[usize::from(pair[1])]);
            if *count > most {
                (best, most) = (*pair, *count);
            }
        }
        counts.fill(0);
        // The pair itself takes two bytes.
        if most <= 2 {
            break;
        }
        depths[symbol] = 1 + depths[usize::from(best[0])].max(depths[usize::from(best[1])]);
        pairs.push(best);
        let (mut read, mut kept) = (0, 0);
        while read < symbols.len() {
            let is_pair = symbols[read..].first_chunk() == Some(&best);
            symbols[kept] = if is_pair { symbol as u8 } else { symbols[read] };
            (read, kept) = (read + 1 + usize::from(is_pair), kept + 1);
        }
        symbols.truncate(kept);
    }
    pairs
}
