//! The state record: a state and one of its rules in 8 bytes. The engine's offsets and masks are
//! generated from the fields here.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use bitvec::prelude::*;
use romancer_game::plot::{Effect, Guard, Rule};
use romancer_game::{
    Cause, EventId, Flags, Game, List, ObjectId, PRESENCE, SLAIN, Slice, State, StateId, TOUCH,
    TextId, Trigger, USE,
};

use crate::module::{Module, numbered};

pub const ROW_SIZE: usize = 8;
/// About the most that sharing rows adds to the code, and to the tables for each object.
const SHARING_CODE: usize = 60;
const SHARING_BYTES: usize = 4;

/// Each is a range of bits. An index is stored plus 1, so that 0 can mean none.
const GRAPHIC: Range<usize> = 0..8;
const MIND: Range<usize> = 8..16;
const EVENT: Range<usize> = 16..24;
const TRIGGER: Range<usize> = 24..32;
const FLAGS: Range<usize> = 32..39;
const TRIGGER_IS_CLOCK: Range<usize> = 39..40;
const TEXT: Range<usize> = 40..50;
const HAS_ANOTHER_EXIT: Range<usize> = 50..51;
/// It starts at bit 3 of a byte, so that with the lower bits masked it is the row's offset.
const NEXT: Range<usize> = 51..62;
/// Using it does something, and that may be to start a node.
const ANSWERS_USE: Range<usize> = 62..63;
const TALKS: Range<usize> = 63..64;
/// In place of the mind and the event, in any row but a state's first.
const SCRIPT: Range<usize> = 8..24;

fn named(flags: Flags) -> [(&'static str, bool); 7] {
    let Flags { take, push, gravity, solid, roomwide, worldwide, win } = flags;
    [
        ("TAKE", take),
        ("PUSH", push),
        ("GRAVITY", gravity),
        ("SOLID", solid),
        ("ROOMWIDE", roomwide),
        ("WORLDWIDE", worldwide),
        ("WIN", win),
    ]
}

/// In the flags of any row but a state's first.
const IS_GUARDED: usize = 1;
const HAS_DO: usize = 2;
const IS_UNTRIGGERED: usize = 4;
/// It is the state's one way out, and waits only for an event.
const IS_SOLE: usize = 8;

pub(crate) fn has_script(rule: &Rule) -> bool {
    rule.guard != Guard::ALWAYS || !rule.commands.is_empty() || trigger(rule) == Trigger::Always
}

fn trigger(rule: &Rule) -> Trigger {
    rule.step().map_or(Trigger::Always, |step| step.0)
}

fn own_text(rule: &Rule) -> Option<TextId> {
    rule.effects.iter().find_map(|it| if let Effect::Show(text) = it { Some(*text) } else { None })
}

/// Which of a state's rules each of its rows holds. The first row has the state's own text, mind
/// and event, so a rule that needs those bytes cannot go there.
fn exits(rules: &[Rule]) -> impl Iterator<Item = Option<usize>> + use<> {
    let starts_bare = rules.first().is_none_or(|rule| own_text(rule).is_some() || has_script(rule));
    starts_bare.then_some(None).into_iter().chain((0..rules.len()).map(Some))
}

/// Whether the engine keeps a clock for a state with these ways out.
pub(crate) fn counts_ticks(rules: &[Rule]) -> bool {
    exits(rules).count() > 1 || rules.iter().any(|rule| matches!(trigger(rule), Trigger::After(_)))
}

/// Every time that an `after` gives, if any is too long for a byte. A row then holds its place here.
pub(crate) fn long_clocks(game: &Game) -> Vec<u16> {
    let triggers = game.plot.steps.iter().flatten().flatten().map(trigger);
    let times =
        triggers.filter_map(|it| if let Trigger::After(ticks) = it { Some(ticks) } else { None });
    let times = Vec::from_iter(BTreeSet::from_iter(times));
    if times.last() > Some(&255) { times } else { Vec::new() }
}

/// Whether any object waits for an event that has to come from an emitter.
pub(crate) fn has_listeners(game: &Game) -> bool {
    let own = [
        Some(TOUCH),
        Some(PRESENCE),
        Some(USE),
        game.event_named(SLAIN).filter(|_| game.parts.strength),
    ];
    let mut triggers = game.plot.steps.iter().flatten().flatten().map(trigger);
    triggers.any(|it| matches!(it, Trigger::Event(event) if !own.contains(&Some(event))))
}

/// Each event's number in a record. Those with neither a listener nor a sound all share the last.
pub struct EventNumbers(List<EventId, usize>);

impl EventNumbers {
    pub fn new(game: &Game) -> Self {
        let triggers = game.plot.steps.iter().flatten().flatten().map(trigger);
        let triggers = triggers
            .filter_map(|it| if let Trigger::Event(event) = it { Some(event) } else { None });
        let sounded = game.sounds.effects.iter().filter_map(|effect| match effect.0 {
            Cause::Event(event) => Some(event),
            Cause::Cue(_) => None,
        });
        let heard: BTreeSet<_> = triggers.chain(sounded).chain([TOUCH, PRESENCE, USE]).collect();
        let number = |event| 1 + heard.iter().take_while(|other| **other != event).count();
        Self(game.events.keys().map(number).collect())
    }

    pub fn of(&self, event: Option<EventId>) -> usize {
        event.map_or(0, |event| self.0[event])
    }

    /// With the number for none.
    pub fn count(&self) -> usize {
        self.0.iter().fold(0, |most, &event| event.max(most)) + 1
    }
}

/// The first object whose rows will do for this one. Points are given once for each row, so an
/// object that has any keeps its own.
fn original(game: &Game, id: ObjectId) -> ObjectId {
    let (object, steps) = (&game.objects[id], &game.plot.steps);
    let Some(pattern) = object.like.as_ref() else { return id };
    let is_alike = |&other: &ObjectId| {
        let twin = &game.objects[other];
        let mut states = object.states.iter().zip(&twin.states);
        let mut rules = steps[id].iter().flatten().zip(steps[other].iter().flatten());
        twin.like.as_ref().unwrap_or(&twin.name) == pattern
            && states.all(|(a, b)| {
                (a.flags, a.traits, a.mind, a.event, a.traits.score)
                    == (b.flags, b.traits, b.mind, b.event, 0)
            })
            && rules.all(|(a, b)| {
                (trigger(a), &a.guard, &a.commands) == (trigger(b), &b.guard, &b.commands)
            })
    };
    game.objects.keys().take(id.0).find(is_alike).unwrap_or(id)
}

/// Whether two objects' rows would be the same in all but where they are, though neither is a copy.
fn are_twins(game: &Game, ids: [ObjectId; 2]) -> bool {
    let [one, other] = ids.map(|id| game.objects[id].states.iter().zip(&game.plot.steps[id]));
    let look = |it: &State| (it.graphic, it.text, it.mind, it.event, it.flags, it.traits);
    let way = |rule: &Rule| (rule.step(), own_text(rule), has_script(rule));
    one.len() == other.len()
        && one.zip(other).all(|((state, rules), (twin, theirs))| {
            look(state) == look(twin)
                && state.traits.score == 0
                && rules.iter().map(way).eq(theirs.iter().map(way))
                && !rules.iter().any(has_script)
        })
}

/// For each object, the one whose rows it has. Twins share only if that pays for the tables it needs.
fn owners(game: &Game) -> List<ObjectId, ObjectId> {
    let originals =
        List::<ObjectId, _>::from_iter(game.objects.keys().map(|id| original(game, id)));
    let (mut owners, mut distinct, mut saved) = (List::<ObjectId, ObjectId>::new(), Vec::new(), 0);
    for (id, &original) in originals.iter_enumerated() {
        let twin = || distinct.iter().copied().find(|&other| are_twins(game, [id, other]));
        let owner = owners.get(original).copied().or_else(twin).unwrap_or(id);
        distinct.extend((owner == id).then_some(id));
        saved += if owner != original && original == id { ROW_SIZE * rows_of(game, id) } else { 0 };
        owners.push(owner);
    }
    if saved > SHARING_CODE + SHARING_BYTES * owners.len() { owners } else { originals }
}

/// The objects that have rows of their own.
fn keepers(game: &Game) -> Vec<ObjectId> {
    owners(game).into_iter_enumerated().filter(|(id, owner)| id == owner).map(|it| it.0).collect()
}

pub(crate) fn are_shared(game: &Game) -> bool {
    keepers(game).len() < game.objects.len()
}

fn rows_of(game: &Game, object: ObjectId) -> usize {
    game.plot.steps[object].iter().map(|rules| exits(rules).count()).sum()
}

pub(crate) fn count(game: &Game) -> usize {
    keepers(game).into_iter().map(|id| rows_of(game, id)).sum()
}

/// For each object, the number of each of its states' first rows.
pub fn first_rows(game: &Game) -> List<ObjectId, List<StateId, usize>> {
    let (mut all, mut next) = (List::<ObjectId, List<StateId, usize>>::new(), 0);
    for (owner, states) in owners(game).into_iter().zip(&game.plot.steps) {
        let claim = |rules: &Vec<Rule>| {
            let first = next;
            next += exits(rules).count();
            first
        };
        all.push(all.get(owner).cloned().unwrap_or_else(|| states.iter().map(claim).collect()));
    }
    all
}

/// `scripts` has the address of each way out's code.
pub(crate) fn write(
    game: &Game,
    scripts: &BTreeMap<(ObjectId, StateId, usize), usize>,
    module: &mut Module,
) {
    let (first_rows, clocks) = (first_rows(game), long_clocks(game));
    let (events, mut bytes) = (EventNumbers::new(game), Vec::new());
    module.constant("EVENTS", events.count());
    for id in keepers(game) {
        for (number, state) in game.objects[id].states.iter_enumerated() {
            let rules = &game.plot.steps[id][number];
            let packer = Packer { rules, rows: &first_rows[id], events: &events, clocks: &clocks };
            for (index, exit) in exits(rules).enumerate() {
                let script = exit.and_then(|exit| scripts.get(&(id, number, exit)).copied());
                bytes.extend(packer.record((index == 0).then_some(state), exit, script));
            }
        }
    }
    let starts = first_rows.iter().map(|rows| rows[StateId::FIRST] * ROW_SIZE);
    let ends = starts
        .clone()
        .zip(game.objects.keys())
        .map(|(start, id)| start + rows_of(game, id) * ROW_SIZE);
    module.table("OBJECT_END_ROW", "u16", ends);
    module.table("OBJECT_FIRST_ROW", "u16", starts.chain([bytes.len()]));
    module.table("CLOCK_TICKS", "u16", [&0].into_iter().chain(&clocks));
    module.constants([("HAS_COPIES", are_shared(game)), ("HAS_LONG_CLOCKS", !clocks.is_empty())]);
    // It is the state of an actor whose object has left the room.
    module.constant("NOTHING_ROW", bytes.len());
    bytes.extend(game.travellers().take(1).flat_map(|_| [0; ROW_SIZE]));
    let anywhere: [u8; ROW_SIZE] = std::array::from_fn(|at| {
        bytes.iter().skip(at).step_by(ROW_SIZE).fold(0, |all, byte| all | byte)
    });
    module.table("ROWS", "u8", bytes);

    let mask = |field: &Range<usize>, byte: usize| {
        field.clone().filter(|bit| bit / 8 == byte).map(|bit| 1 << (bit % 8)).sum::<usize>()
    };
    // A test for what no row has folds away.
    let used = |field: &Range<usize>, byte: usize| {
        mask(field, byte) * usize::from(usize::from(anywhere[byte]) & mask(field, byte) != 0)
    };
    let links = NEXT.start / 8;
    let offsets = [
        ("GRAPHIC", GRAPHIC),
        ("MIND", MIND),
        ("EVENT", EVENT),
        ("TRIGGER", TRIGGER),
        ("FLAGS", FLAGS),
        ("TEXT", TEXT),
    ];
    for (name, field) in offsets {
        module.constant(&format!("ROW_{name}"), field.start / 8);
    }
    module.constants([
        ("ROW_SIZE", ROW_SIZE),
        ("ROW_LINKS", links),
        ("ROW_NEXT_HIGH", links + 1),
        ("TRIGGER_IS_CLOCK", used(&TRIGGER_IS_CLOCK, FLAGS.start / 8)),
        ("TEXT_HIGH_BITS", used(&TEXT, links)),
        ("HAS_ANOTHER_EXIT", used(&HAS_ANOTHER_EXIT, links)),
        ("NEXT_LOW_BITS", mask(&NEXT, links)),
        ("NEXT_HIGH_BITS", mask(&NEXT, links + 1)),
        ("ANSWERS_USE", mask(&ANSWERS_USE, links + 1)),
        ("TALKS", mask(&TALKS, links + 1)),
        ("IS_GUARDED", IS_GUARDED),
        ("HAS_DO", HAS_DO),
        ("IS_UNTRIGGERED", IS_UNTRIGGERED),
        ("IS_SOLE", IS_SOLE),
    ]);
    for (bit, (name, _)) in FLAGS.zip(named(Flags::default())) {
        module.constant(name, used(&(bit..bit + 1), FLAGS.start / 8));
    }
}

/// What it takes to pack one state.
struct Packer<'a> {
    rules: &'a [Rule],
    rows: &'a Slice<StateId, usize>,
    events: &'a EventNumbers,
    clocks: &'a [u16],
}

impl Packer<'_> {
    /// Only the first row is given the state.
    fn record(
        &self,
        state: Option<&State>,
        exit: Option<usize>,
        script: Option<usize>,
    ) -> [u8; ROW_SIZE] {
        let mut record = [0; ROW_SIZE];
        let mut put = |field: Range<usize>, value: usize| {
            record.view_bits_mut::<Lsb0>()[field].store_le(value)
        };
        let rule = exit.map(|exit| &self.rules[exit]);
        put(TEXT, numbered(state.map_or(rule.and_then(own_text), |state| state.text)));
        put(HAS_ANOTHER_EXIT, (exit.map_or(0, |exit| exit + 1) < self.rules.len()).into());
        if let Some(state) = state {
            put(GRAPHIC, numbered(state.graphic));
            put(MIND, numbered(state.mind));
            put(EVENT, self.events.of(state.event));
            put(
                FLAGS,
                (0..)
                    .zip(named(state.flags))
                    .map(|(bit, (_, is_set))| usize::from(is_set) << bit)
                    .sum(),
            );
            let uses = || self.rules.iter().filter(|rule| trigger(rule) == Trigger::Event(USE));
            put(
                ANSWERS_USE,
                (uses().next().is_some() || state.text.is_some() && !state.traits.is_foe()).into(),
            );
            put(
                TALKS,
                uses()
                    .flat_map(|rule| &rule.commands)
                    .any(|it| matches!(it, Effect::Start(_)))
                    .into(),
            );
        }
        let Some((rule, (trigger, next))) = rule.and_then(|rule| Some((rule, rule.step()?))) else {
            return record;
        };
        put(NEXT, self.rows[next]);
        put(TRIGGER_IS_CLOCK, matches!(trigger, Trigger::After(_)).into());
        put(
            TRIGGER,
            match trigger {
                Trigger::Event(event) => self.events.of(Some(event)),
                Trigger::After(ticks) if self.clocks.is_empty() => ticks.into(),
                Trigger::After(ticks) => self.clocks.partition_point(|it| *it <= ticks),
                Trigger::Always => 0,
            },
        );
        if let Some(address) = script {
            let is_guarded = rule.guard != Guard::ALWAYS;
            let marks = [
                (IS_GUARDED, is_guarded),
                (HAS_DO, !rule.commands.is_empty()),
                (IS_UNTRIGGERED, trigger == Trigger::Always),
                (
                    IS_SOLE,
                    self.rules.len() == 1 && !is_guarded && matches!(trigger, Trigger::Event(_)),
                ),
            ];
            put(SCRIPT, address);
            put(FLAGS, marks.into_iter().filter(|mark| mark.1).map(|mark| mark.0).sum());
        }
        record
    }
}
