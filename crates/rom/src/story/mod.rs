//! What the engine needs for counters, conditions, talk and endings.

mod instructions;
mod scripts;
mod values;

use romancer_base::{Diagnostic, Span};
use romancer_game::plot::{Effect, Rule, When};
use romancer_game::{Form, Game};
use romancer_stage::{banner, panel};

use crate::module::{Module, numbered};
use crate::rows::EventNumbers;
use crate::words::{TextNumbers, Words};
use instructions::Op;

pub use scripts::Scripts;
pub use values::Values;

pub fn write(game: &Game, scripts: &Scripts, words: &Words, module: &mut Module) {
    let (values, events, texts) =
        (Values::of(game), EventNumbers::new(game), TextNumbers::of(game));
    values.write(game, module);
    instructions::constants().for_each(|(name, code)| module.constant(&name, code));
    for op in Op::ALL {
        module.constant(&format!("USES_{}", op.name()), scripts.ops.contains(op));
    }
    module.table("IS_GIVEN", "bool", game.objects.iter().map(|object| object.is_given));
    module.table("SCRIPTS", "u8", &scripts.near);
    module.table("EMITTED_EVENT", "u8", scripts.emitted.iter().map(|&it| events.of(Some(it))));
    let objects_that = |test: fn(&Rule) -> bool| {
        game.plot.steps.iter().filter(|states| states.iter().flatten().any(test)).count()
    };
    let doers = objects_that(|rule| !rule.commands.is_empty());
    let talkers =
        objects_that(|rule| rule.commands.iter().any(|it| matches!(it, Effect::Start(_))));
    let answers =
        |rules: &Vec<Rule>| rules.iter().filter(|it| matches!(it.when, When::Answer(..))).count();
    module.constants([
        ("DOERS", doers.max(1)),
        ("TALKERS", talkers.max(1)),
        ("MOST_ANSWERS", game.plot.talk.iter().map(answers).fold(1, usize::max)),
        ("FIRST_NODE", words.first_node),
    ]);
    let counts = panel::counts(game).unwrap_or_default();
    module.constants([
        ("HAS_SCRIPTS", !scripts.near.is_empty()),
        ("HAS_DOING", doers > 0),
        ("HAS_VALUES", values.count > 0),
        ("HAS_STARTS", game.story.counters.iter().any(|counter| counter.start > 0)),
        ("HAS_COUNTERS", !game.story.counters.is_empty()),
        ("HAS_COUNTS", !counts.is_empty()),
        ("HAS_ROOM_NAMES", game.rooms.iter().any(|room| room.label.is_some())),
        ("HAS_ROOM_TEXTS", game.options.map || game.rooms.iter().any(|room| room.text.is_some())),
    ]);
    module.table("COUNT_VALUE", "u16", counts.iter().map(|count| values.counter(count.counter)));
    module.table("COUNT_COLUMN", "u8", counts.iter().map(|count| count.column));
    module.table("COUNT_ROW", "u8", counts.iter().map(|count| count.row));
    module.table("COUNT_DIGITS", "u8", counts.iter().map(|count| count.digits));
    module.table("NUMBER_VALUE", "u16", words.counters.iter().map(|&it| values.counter(it)));
    module.table("ROOM_NAME", "u16", texts.room_names.iter());
    module.table("ROOM_TEXT", "u16", texts.room_texts.iter());
    write_endings(game, &texts, module);
}

/// The usual one is first.
fn write_endings(game: &Game, texts: &TextNumbers, module: &mut Module) {
    let endings = || [None].into_iter().chain(game.story.endings.iter().map(Some));
    let usual_tune = game.sounds.tune_named("ending");
    let tunes = endings().map(|ending| {
        let usual = usual_tune.filter(|_| ending.is_none_or(|it| it.is_win));
        numbered(ending.and_then(|it| it.tune).or(usual))
    });
    module.table("ENDING_TUNE", "u8", tunes);
    module.table(
        "ENDING_PICTURE",
        "u8",
        endings().map(|it| banner::picture(game, it).unwrap_or(0)),
    );
    for (name, part) in [("ENDING_LEAD", 0), ("ENDING_TEXT", 1)] {
        module.table(name, "u16", [0].into_iter().chain(texts.endings.iter().map(|it| it[part])));
    }
}

/// Finds what has no space on the panel.
pub fn check(game: &Game, report: &mut Vec<Diagnostic>) {
    let mut fit = |words: &str, columns, span: Span, what: &str| {
        let (lines, rows) = (panel::wrap(words, columns), panel::SCROLL_ROWS);
        if lines.len() > rows as usize {
            let message = format!(
                "{what} has up to {rows} lines of {columns} letters, and this needs {}",
                lines.len()
            );
            report.push(Diagnostic::error(message).at(span, ""));
        }
    };
    for (_, text) in game.story.lines.iter().filter(|line| line.0 == Form::Answer) {
        fit(&text.words, panel::ANSWER_COLUMNS, text.span, "an option");
    }
    for name in game.rooms.iter().filter_map(|room| room.label.as_ref()) {
        fit(&name.words, panel::SCROLL_COLUMNS, name.span, "a room's name");
    }
    if let Err(counter) = panel::counts(game) {
        let counter = &game.story.counters[counter];
        let error =
            Diagnostic::error(format!("the panel has no space left to show `{}`", counter.name));
        let help = "show fewer counters, give them a smaller `max`, or lower the player's `carry`";
        report.push(error.at(counter.span, "").help(help));
    }
}
