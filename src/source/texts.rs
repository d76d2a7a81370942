//! Words for the scroll, made ready for the font.

use super::art::font;
use super::game::Text;
use super::names::Word;
use crate::diagnostic::Diagnostic;

pub fn text(word: &Word, report: &mut Vec<Diagnostic>) -> Text {
    let lines = word.text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let tidy = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    // Spreadsheets and word processors make these by themselves.
    let words = tidy
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"")
        .replace(['–', '—'], "-")
        .replace('…', "...");
    if let Some(missing) = words.chars().find(|&c| c != '\n' && font(c).is_none()) {
        let error = word.error(format!("the font has no {missing:?}"));
        report.push(error.help("it has the printable ASCII characters"));
    }
    Text { words, span: word.span }
}
