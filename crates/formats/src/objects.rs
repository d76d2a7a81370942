//! `objects.csv`.

use std::collections::BTreeMap;

use romancer_base::{Diagnostic, FileId, nearest};
use romancer_game::{
    Exit, Flags, List, OWN_EVENTS, Object, Position, RoomId, SLAIN, Slice, SpellId, SpellKind,
    State, StateId, Traits, Trigger, limits,
};

use crate::art::Art;
use crate::names::{OrReport, Word, defined_twice};
use crate::rigging::{self, Membership};
use crate::table::{self, Columns, Row};
use crate::tables::{PLAYER_EVENTS, Tables};

pub const COLUMNS: Columns<'_> = Columns {
    known: &[
        "object",
        "state",
        "graphic",
        "text",
        "movement",
        "event",
        "trigger",
        "next",
        "if",
        "do",
        "flags",
        "harm",
        "strength",
        "shoots",
        "teaches",
        "heals",
        "score",
        "mass",
        "core",
        "generates",
        "shields",
        "notes",
    ],
    needed: 2,
    takes_others: false,
};
pub const FLAGS: [&str; 12] = [
    "take",
    "push",
    "gravity",
    "solid",
    "roomwide",
    "worldwide",
    "win",
    "light",
    "stack",
    "dead_end",
    "cart",
    "chained",
];
/// Where a creature goes when its strength is gone, unless the table says.
const DEAD: &str = "dead";
const CART_MASS: i32 = 5;

fn is_or(row: &Row) -> bool {
    row.get("state").is_some_and(|state| state.lower() == "or")
}

struct Reader<'a> {
    tables: Tables,
    members: Vec<Membership>,
    art: &'a mut Art,
    report: &'a mut Vec<Diagnostic>,
}

/// Gives nothing if the file cannot be read as a table at all.
pub fn read(
    text: &str,
    file: FileId,
    tables: Tables,
    art: &mut Art,
    report: &mut Vec<Diagnostic>,
) -> Option<Tables> {
    let rows = table::read(text, file, &COLUMNS, report)?.rows;
    let mut reader = Reader { tables, members: Vec::new(), art, report };
    // A spreadsheet may repeat an object's name on each of its rows.
    let mut current = rows.first().and_then(|row| row.get("object")).map(Word::lower);
    let mut starts: Vec<_> = (0..rows.len())
        .filter(|&at| {
            let name = rows[at].get("object").map(Word::lower);
            at == 0 || (name.is_some() && std::mem::replace(&mut current, name.clone()) != name)
        })
        .collect();
    starts.push(rows.len());
    for &[start, end] in starts.array_windows() {
        reader.object(&rows[start..end]);
    }
    let Reader { mut tables, members, .. } = reader;
    rigging::join_guardians(&mut tables.objects, &members, report);
    report.extend(limits::OBJECTS.check(tables.objects.iter().map(|object| object.span)));
    report.extend(
        limits::EVENTS.check(tables.events.iter().skip(PLAYER_EVENTS.len()).map(|event| event.1)),
    );
    report.extend(limits::TEXTS.check(tables.texts.iter().map(|text| text.span)));
    let states = || tables.objects.iter().flat_map(|object| &object.states);
    let with_traits = states().filter(|state| state.traits != Traits::default());
    report.extend(limits::TRAITS.check(with_traits.map(|state| state.span)));
    if let Some(last) = states().rfind(|state| state.traits.score > 0) {
        let total = states().map(|state| usize::from(state.traits.score)).sum();
        report.extend(limits::SCORE.check_count(total, last.span));
    }
    let clocks = states().flat_map(|state| &state.exits).filter_map(|exit| match exit.trigger {
        Trigger::After(ticks) => Some((ticks, exit.span)),
        _ => None,
    });
    report.extend(limits::DURATIONS.check(BTreeMap::from_iter(clocks).into_values()));
    report.extend(limits::MINDS.check(tables.movements.iter().map(|mind| mind.span)));
    Some(tables)
}

impl Reader<'_> {
    fn object(&mut self, rows: &[Row]) {
        let Some(word) = rows[0].get("object") else {
            return self
                .report
                .push(Diagnostic::error("the first row must name an object").at(rows[0].span, ""));
        };
        let name = word.unreserved_name(self.report);
        if let Some(first) = self.tables.objects.iter().find(|object| object.name == name) {
            let error = defined_twice("object", &name, word.span, first.span);
            return self.report.push(error.help("keep an object's rows together"));
        }
        let groups: Vec<_> = rows.chunk_by(|_, next| is_or(next)).collect();
        let mut states: List<StateId, State> = List::new();
        for group in &groups {
            let state = self.state(&group[0]);
            if let Some(first) =
                states.iter().find(|other| other.name == state.name && !state.name.is_empty())
            {
                self.report.push(defined_twice("state", &state.name, state.span, first.span));
            }
            let core = group[0].get("core").cloned();
            self.members
                .extend(core.map(|core| (self.tables.objects.next_key(), states.next_key(), core)));
            states.push(state);
        }
        for (index, group) in states.keys().zip(&groups) {
            let exits =
                group.iter().filter_map(|row| self.exit(row, &name, &states, index)).collect();
            states[index].exits = exits;
        }
        self.add_deaths(&mut states);
        self.tables.objects.push(Object {
            name,
            span: word.span,
            states,
            room: RoomId::default(),
            at: Position::default(),
            door: None,
            path: Vec::new(),
            is_scenery: false,
            is_given: false,
            like: None,
            is_in_region: false,
        });
    }

    fn state(&mut self, row: &Row) -> State {
        let (name, span) = match row.get("state") {
            Some(word) if is_or(row) => {
                self.report.push(word.error("this `or` has no state above it"));
                (String::new(), word.span)
            }
            Some(word) => (word.unreserved_name(self.report), word.span),
            None => {
                let error = Diagnostic::error("this row has no state").at(row.span, "");
                self.report.push(
                    error.help("name it, or write `or` for another way out of the state above"),
                );
                (String::new(), row.span)
            }
        };
        let [
            take,
            push,
            gravity,
            solid,
            roomwide,
            worldwide,
            win,
            light,
            stack,
            is_dead_end,
            cart,
            chained,
        ] = row.flags(FLAGS, self.report);
        let (push, stack) = (push || cart, stack || cart);
        let mass =
            row.number("mass", 0..=255, self.report).unwrap_or(CART_MASS * i32::from(cart)) as u8;
        let mut number = |column, most| row.number(column, 0..=most, self.report).unwrap_or(0);
        let [harm, strength, heals, generates, shields] =
            ["harm", "strength", "heals", "generates", "shields"]
                .map(|name| number(name, 255) as u8);
        let score = number("score", limits::SCORE.most as i32) as u16;
        let [shoots, teaches] = ["shoots", "teaches"].map(|column| self.spell(row, column));
        State {
            name,
            span,
            graphic: row.get("graphic").and_then(|word| self.art.find(word).or_report(self.report)),
            text: row.get("text").map(|word| self.tables.text(word)),
            mind: row.get("movement").map(|word| self.tables.movement(word)),
            event: row.get("event").map(|word| self.tables.emitted(word, self.report)),
            flags: Flags { take, push, gravity: gravity || stack, solid, roomwide, worldwide, win },
            traits: Traits {
                harm,
                strength,
                shoots,
                light,
                stack,
                teaches,
                heals,
                score,
                mass,
                cart,
                chained,
                core: None,
                generates,
                shields,
            },
            is_dead_end,
            is_walked: false,
            exits: Vec::new(),
        }
    }

    fn spell(&mut self, row: &Row, column: &str) -> Option<SpellId> {
        let word = row.get(column)?;
        let found = word.id("spell", &self.tables.spells, |spell| &spell.name);
        let id = found
            .map_err(|error| error.help("spells are listed in spells.csv"))
            .or_report(self.report)?;
        let spell = &mut self.tables.spells[id];
        spell.can_be_known |= column == "teaches";
        if column == "shoots" && spell.kind != SpellKind::Missile {
            let error =
                word.error(format!("`{}` is not a missile, so it cannot be shot", spell.name));
            self.report.push(error.at(spell.span, "its kind is given here"));
        }
        Some(id)
    }

    fn add_deaths(&mut self, states: &mut List<StateId, State>) {
        for index in states.keys() {
            if states[index].traits.strength == 0 {
                continue;
            }
            let span = states[index].span;
            let slain = self.tables.event(SLAIN.into(), span);
            if states[index].listens_for(Some(slain)) {
                continue;
            }
            let dead = states.position(|state| state.name == DEAD);
            let next = dead.unwrap_or_else(|| states.push_and_get_key(State::bare(DEAD, span)));
            // It comes first, so that a creature which flinches when struck can still be killed.
            let death = Exit::new(Trigger::Event(slain), next, span);
            states[index].exits.insert(0, death);
        }
    }

    fn exit(
        &mut self,
        row: &Row,
        object: &str,
        states: &Slice<StateId, State>,
        index: StateId,
    ) -> Option<Exit> {
        if is_or(row) {
            let shared = ["object", "state", "trigger", "next", "text", "if", "do", "notes"];
            let columns = COLUMNS.known.iter().filter(|column| !shared.contains(column));
            for word in columns.filter_map(|column| row.get(column)) {
                self.report.push(
                    word.error("an `or` row fills only `trigger`, `if`, `next`, `do` and `text`"),
                );
            }
        }
        let next = row.get("next").map(|word| {
            let what = format!("state of `{object}` named");
            word.id(&what, states, |state| &state.name).or_report(self.report)
        });
        let Some(word) = row.get("trigger").or(row.get("if")) else {
            let help = "give it a `trigger`, an `if`, or both";
            if let Some(commands) = row.get("do") {
                self.report.push(commands.error("nothing sets off this `do`").help(help));
            } else if is_or(row) {
                self.report
                    .push(Diagnostic::error("this `or` row has no trigger").at(row.span, ""));
            } else if let Some(next) = row.get("next") {
                self.report.push(
                    Diagnostic::warning("`next` does nothing without a trigger").at(next.span, ""),
                );
            }
            return None;
        };
        let trigger = row.get("trigger").map_or(Some(Trigger::Always), |word| self.trigger(word));
        self.tables.cells.insert(word.span, ["if", "do"].map(|column| row.get(column).cloned()));
        let is_last = states.last_key() == Some(index);
        if next.is_none() && is_last && row.get("do").is_none() {
            let state = &states[index].name;
            let error =
                Diagnostic::error(format!("`{state}` has a trigger, but no state to go to"));
            let error = error.at(word.span, format!("this is the last state of `{object}`"));
            self.report.push(error.help("name a state in the `next` column, or add a row below"));
        }
        let text = row.get("text").filter(|_| is_or(row)).map(|word| self.tables.text(word));
        let next = next.flatten().unwrap_or(StateId(index.0 + usize::from(!is_last)));
        Some(Exit { text, ..Exit::new(trigger?, next, word.span) })
    }

    fn trigger(&mut self, word: &Word) -> Option<Trigger> {
        let lower = word.lower();
        let parts: Vec<_> = lower.split_whitespace().collect();
        let is_sign = |part: &&str| ["and", "or", "not", "is", "if"].contains(part);
        if parts.len() > 1 && (parts.iter().any(is_sign) || lower.contains(['<', '>', '='])) {
            let error = word.error("a trigger is one event, or `after` and a number of ticks");
            let help = "put what else must be true in the `if` column, as in `carrying key and lamp is lit`";
            let other = "for either of two triggers, add an `or` row";
            self.report.push(error.help(if parts.contains(&"or") { other } else { help }));
            return None;
        }
        if parts[0] != "after" {
            let faults = self.report.len();
            let name = if PLAYER_EVENTS.contains(&&*lower) {
                lower
            } else if parts.len() > 1 && nearest(parts[0], ["after"]).is_some() {
                self.report.push(
                    word.error(format!("`{lower}` is not a trigger")).suggest(parts[0], ["after"]),
                );
                lower
            } else if lower.starts_with('@') {
                word.find("built-in event", OWN_EVENTS).or_report(self.report);
                lower
            } else {
                word.unreserved_name(self.report)
            };
            return (self.report.len() == faults)
                .then(|| Trigger::Event(self.tables.event(name, word.span)));
        }
        let ticks = parts[1..].join(" ");
        let legal = ticks.parse().ok().filter(|ticks| *ticks > 0);
        let message = format!("`after` takes 1 to 65535 ticks, not `{ticks}`");
        let error = || word.error(message).help("for a longer wait, go through several states");
        legal.map(Trigger::After).ok_or_else(error).or_report(self.report)
    }
}
