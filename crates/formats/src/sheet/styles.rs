//! The lines of a hex sheet that say how a sprite plays, and what colours it has.

use romancer_base::{Diagnostic, Span};
use romancer_game::{Animation, Graphic, NES_BLACK, Play, TICKS_PER_FRAME};

use super::listing::Radix;
use crate::names::{Word, whole};

pub const KEYWORDS: [&str; 4] = ["ticks", "play", "colours", "numbers"];
const PLAYS: [(&str, Play); 4] = [
    ("loop", Play::Loop),
    ("once", Play::Once),
    ("moving", Play::Moving),
    ("walking", Play::Walking),
];
/// Each as the NES's number for an ink, and for a shade that goes with it.
const COLOURS: [(&str, [u8; 2]); 12] = [
    ("white", [0x30, 0x10]),
    ("grey", [0x10, 0x00]),
    ("red", [0x16, 0x06]),
    ("orange", [0x27, 0x16]),
    ("brown", [0x17, 0x07]),
    ("yellow", [0x38, 0x28]),
    ("green", [0x2A, 0x1A]),
    ("cyan", [0x3C, 0x1C]),
    ("blue", [0x21, 0x12]),
    ("purple", [0x23, 0x13]),
    ("magenta", [0x24, 0x14]),
    ("pink", [0x35, 0x25]),
];

/// What those lines say of how the rest of the sprite is to be read.
#[derive(Default)]
pub struct Wishes {
    pub has_ticks: bool,
    /// Where it asks for the colours of its drawing.
    pub drawn_colours: Option<Span>,
    pub radix: Option<Radix>,
}

pub fn apply(line: &[Word], graphic: &mut Graphic, wishes: &mut Wishes) -> Result<(), Diagnostic> {
    let so_far =
        graphic.animation.unwrap_or(Animation { ticks: TICKS_PER_FRAME, play: Play::Loop });
    match (&*line[0].lower(), &line[1..]) {
        ("ticks", [count]) => {
            let ticks = count.number("`ticks`", 1..=255)? as u8;
            graphic.animation = Some(Animation { ticks, ..so_far });
            wishes.has_ticks = true;
        }
        ("play", [how]) => {
            graphic.animation =
                Some(Animation { play: how.choose("way to play", &PLAYS)?, ..so_far })
        }
        ("colours", [word]) if word.lower() == "drawn" => wishes.drawn_colours = Some(word.span),
        ("colours", [both]) => {
            let [ink, shade] = nes_colour(both)?;
            graphic.colours = Some([ink, shade, NES_BLACK]);
        }
        ("colours", [ink, shade, dark @ ..]) if dark.len() <= 1 => {
            let dark = dark.first().map_or(Ok([NES_BLACK; 2]), nes_colour)?;
            graphic.colours = Some([nes_colour(ink)?[0], nes_colour(shade)?[0], dark[0]]);
        }
        ("numbers", [radix]) => {
            let choices = [("hex", Radix::Hex), ("decimal", Radix::Decimal)];
            wishes.radix = Some(radix.choose("kind of number", &choices)?);
        }
        _ => {
            let message = "expected `ticks N`, `play loop`, `once`, `moving` or `walking`, `colours INK [SHADE [DARK]]`, or `numbers hex` or `decimal`";
            return Err(Diagnostic::error(message).at(whole(line), ""));
        }
    }
    Ok(())
}

/// The lines that would give a sprite its animation and colours.
pub fn style_lines(graphic: &Graphic) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(Animation { ticks, play }) = graphic.animation {
        if ticks != TICKS_PER_FRAME || play == Play::Loop {
            lines.push(format!("ticks {ticks}"));
        }
        let ways = PLAYS[1..].iter().filter(|way| way.1 == play);
        lines.extend(ways.map(|way| format!("play {}", way.0)));
    }
    let written = |number: u8| match COLOURS.iter().find(|named| named.1[0] == number) {
        Some((name, _)) => name.to_string(),
        None => format!("{number:02X}"),
    };
    lines.extend(graphic.colours.map(|[ink, shade, dark]| {
        match (COLOURS.iter().find(|named| named.1 == [ink, shade]), dark) {
            (Some((name, _)), NES_BLACK) => format!("colours {name}"),
            (None, NES_BLACK) => format!("colours {} {}", written(ink), written(shade)),
            _ => format!("colours {}", [ink, shade, dark].map(written).join(" ")),
        }
    }));
    lines
}

/// A name, or one of the NES's numbers in hex.
pub fn nes_colour(word: &Word) -> Result<[u8; 2], Diagnostic> {
    match u8::from_str_radix(word.text.trim_start_matches('$'), 16) {
        Ok(0x0D) => Err(word
            .error("`0D` is darker than black, and upsets some televisions")
            .help("black is `0F`")),
        Ok(number @ ..0x40) => Ok([
            number,
            if number & 15 < 13 { number.checked_sub(0x10).unwrap_or(number) } else { number },
        ]),
        _ => word
            .choose("colour", &COLOURS)
            .map_err(|error| error.help("or give an NES colour, from `00` to `3F`")),
    }
}
