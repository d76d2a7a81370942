//! Play scripts.

use super::game::{Game, ObjectId, RoomId, StateId};
use super::names::{self, OrReport, Word};
use crate::diagnostic::{Diagnostic, FileId, Sources, Span};
use crate::emulator::Buttons;

const MAX_TICKS: i32 = 1_000_000;

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Action {
    GoTo(ObjectId),
    GoToPlace { x: i32, y: i32 },
    Enter(RoomId),
    Take(ObjectId),
    Use(ObjectId),
    Drop(ObjectId),
    Hold(Buttons, u32),
    ExpectState(ObjectId, StateId),
    ExpectRoom(RoomId),
    ExpectWon,
    ExpectCarrying(Vec<ObjectId>),
    Shot(String),
}

const FORMS: [(&str, &str); 9] = [
    ("go", "`go OBJECT` or `go X Y`"),
    ("enter", "`enter ROOM`"),
    ("take", "`take OBJECT`"),
    ("use", "`use OBJECT`"),
    ("drop", "`drop OBJECT`"),
    ("hold", "`hold BUTTONS TICKS`"),
    ("wait", "`wait TICKS`"),
    (
        "expect",
        "`expect state OBJECT STATE`, `expect room ROOM`, `expect carrying OBJECT...` or `expect won`",
    ),
    ("shot", "`shot NAME`"),
];

pub fn parse(file: FileId, sources: &Sources, game: &Game) -> Result<Vec<Step>, Vec<Diagnostic>> {
    let (mut steps, mut report) = (Vec::new(), Vec::new());
    for line in names::lines(&sources.text(file), file, '#') {
        let words = line.split(char::is_whitespace);
        let span = Span { start: words[0].span.start, ..line.span };
        steps.extend(
            action(&words, span, game).or_report(&mut report).map(|action| Step { action, span }),
        );
    }
    if report.is_empty() { Ok(steps) } else { Err(report) }
}

fn action(words: &[Word], span: Span, game: &Game) -> Result<Action, Diagnostic> {
    let object = |word: &Word| word.find("object", game.objects.iter().map(|object| &*object.name));
    let room = |word: &Word| word.find("room", game.rooms.iter().map(|room| &*room.name));
    let ticks =
        |word: &Word| number(word, "a number of ticks", 0, MAX_TICKS).map(|ticks| ticks as u32);
    let (verb, form) = FORMS[words[0].find("step", FORMS.map(|form| form.0))?];
    let misshapen = || Diagnostic::error(format!("expected {form}")).at(span, "");
    Ok(match (verb, &words[1..]) {
        ("go", [name]) => Action::GoTo(object(name)?),
        ("go", [x, y]) => {
            Action::GoToPlace { x: number(x, "x", -1000, 1000)?, y: number(y, "y", -1000, 1000)? }
        }
        ("enter", [name]) => Action::Enter(room(name)?),
        ("take", [name]) => Action::Take(object(name)?),
        ("use", [name]) => Action::Use(object(name)?),
        ("drop", [name]) => Action::Drop(object(name)?),
        ("hold", [names @ .., count]) if !names.is_empty() => {
            Action::Hold(buttons(names)?, ticks(count)?)
        }
        ("wait", [count]) => Action::Hold(Buttons::NONE, ticks(count)?),
        ("shot", [name]) => {
            if !name.text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
                return Err(name.error("a shot's name is letters, digits, `_` and `-`"));
            }
            Action::Shot(name.lower())
        }
        ("expect", [kind, rest @ ..]) => {
            kind.find("expectation", ["state", "room", "carrying", "won"])?;
            match (&*kind.lower(), rest) {
                ("state", [name, state]) => {
                    let id = object(name)?;
                    let states = game.objects[id].states.iter().map(|state| &*state.name);
                    Action::ExpectState(
                        id,
                        state.find(&format!("state of `{}` named", name.lower()), states)?,
                    )
                }
                ("room", [name]) => Action::ExpectRoom(room(name)?),
                ("won", []) => Action::ExpectWon,
                // `none` is empty hands, unless the game has an object of that name.
                ("carrying", [only]) if only.lower() == "none" && object(only).is_err() => {
                    Action::ExpectCarrying(Vec::new())
                }
                ("carrying", names) => {
                    Action::ExpectCarrying(names.iter().map(object).collect::<Result<_, _>>()?)
                }
                _ => return Err(misshapen()),
            }
        }
        _ => return Err(misshapen()),
    })
}

fn number(word: &Word, what: &str, least: i32, most: i32) -> Result<i32, Diagnostic> {
    let number = word.text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| {
        word.error(format!("{what} must be {least} to {most}, not `{}`", word.text.escape_debug()))
    })
}

fn buttons(words: &[Word]) -> Result<Buttons, Diagnostic> {
    let mut held = Buttons::NONE;
    for name in
        words.iter().flat_map(|word| word.split(|c| c == '+')).filter(|name| name.text != "-")
    {
        held = held | Buttons::NAMED[name.find("button", Buttons::NAMED.map(|button| button.0))?].1;
    }
    Ok(held)
}
