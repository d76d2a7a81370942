//! Play scripts.

use std::ops::RangeInclusive;

use romancer_base::{Diagnostic, FileId, Sources, Span};
use romancer_game::{
    CounterId, EndingId, Game, ObjectId, RoomId, SpellId, SpellKind, StateId, limits,
};
use romancer_hardware::Buttons;

use crate::names::{self, OrReport, Word};
use crate::portable;

const MAX_TICKS: i32 = 1_000_000;

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Action {
    GoTo(ObjectId),
    GoToPlace {
        x: i32,
        y: i32,
    },
    Stand {
        x: i32,
        y: i32,
    },
    Avoid(Vec<ObjectId>),
    Push {
        object: ObjectId,
        x: i32,
        y: i32,
    },
    Tow {
        object: ObjectId,
        x: i32,
        y: i32,
    },
    Couple(ObjectId, ObjectId),
    Enter(RoomId),
    Fly(RoomId),
    Take(ObjectId),
    Use(ObjectId),
    Drop(ObjectId),
    Choose(SpellId),
    Cast(SpellId, Option<ObjectId>),
    Fight(ObjectId, SpellId),
    Recall,
    /// The game has been started with the seed that it names, and so it does nothing.
    Seed,
    /// Opens the player's map.
    Map,
    /// From 1.
    Answer(usize),
    /// Whether a step that starts a node goes on to read it.
    Reading(bool),
    Save,
    Load,
    Hold(Buttons, u32),
    ExpectState(ObjectId, StateId),
    ExpectRoom(RoomId),
    ExpectWon,
    ExpectEnding(EndingId),
    ExpectCarrying(Vec<ObjectId>),
    ExpectSpells(Vec<SpellId>),
    ExpectEffects(Vec<SpellKind>),
    ExpectCount(Count, RangeInclusive<i32>),
    Shot(String),
}

/// A number that a script can check.
#[derive(Clone, Copy, Debug)]
pub enum Count {
    Energy,
    Score,
    Deaths,
    Uses(SpellId),
    Counter(CounterId),
}

const FORMS: [(&str, &str); 25] = [
    ("seed", "`seed N`"),
    ("map", "`map` alone"),
    ("go", "`go OBJECT` or `go X Y`"),
    ("stand", "`stand X Y`"),
    ("avoid", "`avoid OBJECT...`"),
    ("push", "`push OBJECT X Y`"),
    ("tow", "`tow OBJECT X Y`"),
    ("couple", "`couple CART CART`"),
    ("enter", "`enter ROOM`"),
    ("fly", "`fly ROOM`"),
    ("take", "`take OBJECT`"),
    ("use", "`use OBJECT`"),
    ("drop", "`drop OBJECT`"),
    ("hold", "`hold BUTTONS TICKS`"),
    ("wait", "`wait TICKS`"),
    ("choose", "`choose SPELL`"),
    ("cast", "`cast SPELL` or `cast SPELL OBJECT`"),
    ("fight", "`fight OBJECT SPELL`"),
    ("answer", "`answer N`"),
    ("reading", "`reading on` or `reading off`"),
    ("recall", "`recall` alone"),
    ("save", "`save` alone"),
    ("load", "`load` alone"),
    ("expect", "what to expect, as in `expect room ROOM`"),
    ("shot", "`shot NAME`"),
];

const EXPECTATIONS: [(&str, &str); 12] = [
    ("state", "OBJECT STATE"),
    ("room", "ROOM"),
    ("carrying", "OBJECT..."),
    ("won", ""),
    ("ending", "NAME"),
    ("count", "COUNTER [< or >] N"),
    ("spells", "SPELL..."),
    ("effects", "EFFECT..."),
    ("uses", "SPELL [< or >] N"),
    ("energy", "[< or >] N"),
    ("score", "[< or >] N"),
    ("deaths", "[< or >] N"),
];

pub fn parse(file: FileId, sources: &Sources, game: &Game) -> Result<Vec<Step>, Vec<Diagnostic>> {
    let (mut steps, mut report) = (Vec::new(), Vec::new());
    for line in names::lines(&sources.text(file), file, '#') {
        if names::is_flood(&report) {
            break;
        }
        let words = line.split(char::is_whitespace);
        let span = Span { start: words[0].span.start, ..line.span };
        let action = action(&words, span, game).and_then(|action| match action {
            Action::Seed if !steps.is_empty() => {
                Err(words[0].error("`seed` must be the first step"))
            }
            action => Ok(action),
        });
        steps.extend(action.or_report(&mut report).map(|action| Step { action, span }));
    }
    if report.is_empty() { Ok(steps) } else { Err(report) }
}

/// The seed that a script is for, counting from 0. Its names mean nothing without it.
pub fn seed(file: FileId, sources: &Sources, game: &Game) -> Option<usize> {
    let lines = names::lines(&sources.text(file), file, '#');
    match &lines.first()?.split(char::is_whitespace)[..] {
        [verb, number] if verb.lower() == "seed" => seed_number(number, game).ok(),
        _ => None,
    }
}

fn seed_number(word: &Word, game: &Game) -> Result<usize, Diagnostic> {
    let count = game.regions.seeds.len().max(1) as i32;
    word.number("the seed", 1..=count).map(|number| number as usize - 1)
}

/// Of shots whose files some computers could not have.
pub fn warnings(steps: &[Step]) -> Vec<Diagnostic> {
    let warnings = steps.iter().filter_map(|step| match &step.action {
        Action::Shot(name) => Some(portable::check(&format!("{name}.png"))?.at(step.span, "")),
        _ => None,
    });
    warnings.collect()
}

fn object(word: &Word, game: &Game) -> Result<ObjectId, Diagnostic> {
    word.id("object", game.named_objects(), |object| &object.name)
}

fn room(word: &Word, game: &Game) -> Result<RoomId, Diagnostic> {
    word.id("room", &game.rooms, |room| &room.name)
}

fn spell(word: &Word, game: &Game) -> Result<SpellId, Diagnostic> {
    word.id("spell", &game.spells, |spell| &spell.name)
}

fn action(words: &[Word], span: Span, game: &Game) -> Result<Action, Diagnostic> {
    let (object, spell) = (|word| object(word, game), |word| spell(word, game));
    let ticks =
        |word: &Word| word.number("a number of ticks", 0..=MAX_TICKS).map(|ticks| ticks as u32);
    let pixels = |word: &Word, axis| word.number(axis, -1000..=1000);
    let (verb, form) = FORMS[words[0].find("step", FORMS.map(|form| form.0))?];
    Ok(match (verb, &words[1..]) {
        ("seed", [number]) => seed_number(number, game).map(|_| Action::Seed)?,
        ("map", []) if game.options.map => Action::Map,
        ("map", []) => {
            return Err(words[0]
                .error("the game has no map")
                .help("put `map = true` in game.toml"));
        }
        ("go", [name]) => Action::GoTo(object(name)?),
        ("go", [x, y]) => Action::GoToPlace { x: pixels(x, "x")?, y: pixels(y, "y")? },
        ("stand", [x, y]) => Action::Stand { x: pixels(x, "x")?, y: pixels(y, "y")? },
        ("avoid", names) => Action::Avoid(each(names, |name| self::object(name, game))?),
        ("push", [name, x, y]) => {
            Action::Push { object: object(name)?, x: pixels(x, "x")?, y: pixels(y, "y")? }
        }
        ("tow", [name, x, y]) => {
            Action::Tow { object: object(name)?, x: pixels(x, "x")?, y: pixels(y, "y")? }
        }
        ("couple", [one, other]) => Action::Couple(object(one)?, object(other)?),
        ("fly", [name]) => Action::Fly(room(name, game)?),
        ("enter", [name]) => Action::Enter(room(name, game)?),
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
        ("choose", [name]) => Action::Choose(spell(name)?),
        ("cast", [name]) => Action::Cast(spell(name)?, None),
        ("cast", [name, target]) => Action::Cast(spell(name)?, Some(object(target)?)),
        ("fight", [_, name]) if game.spells[spell(name)?].kind != SpellKind::Missile => {
            return Err(name.error(format!("`{}` is not a missile", name.lower())));
        }
        ("fight", [foe, name]) => Action::Fight(object(foe)?, spell(name)?),
        ("answer", [number]) => {
            Action::Answer(number.number("an answer", 1..=limits::ANSWERS.most as i32)? as usize)
        }
        ("reading", [word]) => {
            Action::Reading(word.choose("setting", &[("on", true), ("off", false)])?)
        }
        ("recall", []) => Action::Recall,
        ("save" | "load", []) if !game.options.save => {
            return Err(words[0]
                .error("this game has no saves")
                .help("put `save = true` in game.toml"));
        }
        ("save", []) => Action::Save,
        ("load", []) => Action::Load,
        ("expect", [kind, rest @ ..]) => expectation(kind, rest, span, game)?,
        _ => return Err(Diagnostic::error(format!("expected {form}")).at(span, "")),
    })
}

fn expectation(kind: &Word, words: &[Word], span: Span, game: &Game) -> Result<Action, Diagnostic> {
    let (kind, form) = EXPECTATIONS[kind.find("expectation", EXPECTATIONS.map(|form| form.0))?];
    let misshapen = || {
        let form = format!("expect {kind} {form}");
        Diagnostic::error(format!("expected `{}`", form.trim_end())).at(span, "")
    };
    let count = |count: Count, words: &[Word]| {
        let (last, signs) = words.split_last().ok_or_else(misshapen)?;
        let number = last.number("the number", 0..=9999)?;
        let range = match signs {
            [] => number..=number,
            [sign] if sign.text == "<" => 0..=number - 1,
            [sign] if sign.text == ">" => number + 1..=i32::MAX,
            _ => return Err(misshapen()),
        };
        Ok(Action::ExpectCount(count, range))
    };
    Ok(match (kind, words) {
        ("state", [name, state]) => {
            let id = object(name, game)?;
            let what = format!("state of `{}` named", name.lower());
            Action::ExpectState(id, state.id(&what, &game.objects[id].states, |it| &it.name)?)
        }
        ("room", [name]) => Action::ExpectRoom(room(name, game)?),
        ("ending", [name]) => {
            Action::ExpectEnding(name.id("ending", &game.story.endings, |it| &it.name)?)
        }
        ("count", [name, rest @ ..]) => {
            count(Count::Counter(name.id("counter", &game.story.counters, |it| &it.name)?), rest)?
        }
        ("won", []) => Action::ExpectWon,
        ("carrying", names) => Action::ExpectCarrying(each(names, |name| object(name, game))?),
        ("spells", names) => Action::ExpectSpells(each(names, |name| spell(name, game))?),
        ("effects", names) => Action::ExpectEffects(each(names, |name| {
            name.choose("effect", &SpellKind::NAMED[..SpellKind::LASTING])
        })?),
        ("uses", [name, rest @ ..]) => count(Count::Uses(spell(name, game)?), rest)?,
        ("energy", rest) => count(Count::Energy, rest)?,
        ("score", rest) => count(Count::Score, rest)?,
        ("deaths", rest) => count(Count::Deaths, rest)?,
        _ => return Err(misshapen()),
    })
}

/// `none` is an empty list, unless the game has something of that name.
fn each<T>(
    names: &[Word],
    find: impl Fn(&Word) -> Result<T, Diagnostic>,
) -> Result<Vec<T>, Diagnostic> {
    match names {
        [only] if only.lower() == "none" && find(only).is_err() => Ok(Vec::new()),
        _ => names.iter().map(find).collect(),
    }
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
