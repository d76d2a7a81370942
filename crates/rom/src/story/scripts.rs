//! The plot's guards and effects, as instructions.

use std::collections::{BTreeMap, BTreeSet};

use romancer_base::intern;
use romancer_game::plot::{Effect, Guard, Next, Rule, Variable, When};
use romancer_game::{EventId, Game, List, NodeId, ObjectId, PointId, Position, StateId, Sum};
use romancer_stage::panel;

use super::instructions::{Code, Label, Op};
use super::values::Values;
use crate::module::{NO_OBJECT, packed_place};
use crate::rows::{self, ROW_SIZE};
use crate::words::TextNumbers;

/// An object's room, while it is carried.
const CARRIED: i32 = 255;

pub struct Scripts {
    /// The tables' `if` and `do`.
    pub near: Vec<u8>,
    /// Where that starts for each way out that has any, by its place among its state's.
    pub addresses: BTreeMap<(ObjectId, StateId, usize), usize>,
    /// The Yarn.
    pub far: Vec<u8>,
    /// Where each starts in that.
    pub nodes: List<NodeId, usize>,
    pub emitted: Vec<EventId>,
    pub ops: BTreeSet<Op>,
}

struct Writer<'a> {
    game: &'a Game,
    values: Values,
    texts: TextNumbers,
    first_rows: List<ObjectId, List<StateId, usize>>,
    code: Code,
    emitted: Vec<EventId>,
    /// Where each starts in the Yarn's code.
    nodes: List<NodeId, usize>,
    ops: BTreeSet<Op>,
}

impl Scripts {
    pub fn new(game: &Game) -> Self {
        let mut writer = Writer {
            game,
            values: Values::of(game),
            texts: TextNumbers::of(game),
            first_rows: rows::first_rows(game),
            code: Code::default(),
            emitted: Vec::new(),
            nodes: List::new(),
            ops: BTreeSet::new(),
        };
        let far = writer.talk();
        let (mut near, mut addresses, mut known) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for (object, states) in game.plot.steps.iter_enumerated() {
            for (state, rules) in states.iter_enumerated() {
                for (index, rule) in rules.iter().enumerate().filter(|it| rows::has_script(it.1)) {
                    let address = *known.entry(writer.step(rule)).or_insert_with_key(|bytes| {
                        near.extend(bytes);
                        near.len() - bytes.len()
                    });
                    addresses.insert((object, state, index), address);
                }
            }
        }
        Self { near, addresses, far, nodes: writer.nodes, emitted: writer.emitted, ops: writer.ops }
    }
}

impl Writer<'_> {
    fn finish(&mut self, wanted: &[Label]) -> (Vec<u8>, Vec<usize>) {
        let code = std::mem::take(&mut self.code);
        self.ops.extend(code.ops());
        code.bytes(wanted)
    }

    fn step(&mut self, rule: &Rule) -> Vec<u8> {
        let end = self.code.label();
        if rule.guard != Guard::ALWAYS {
            self.branch(&rule.guard, false, end);
            self.code.push(Op::Then, 0);
        }
        rule.commands.iter().for_each(|effect| self.effect(effect));
        self.code.place(end);
        self.code.push(Op::Stop, 0);
        self.finish(&[]).0
    }

    fn talk(&mut self) -> Vec<u8> {
        let plot = &self.game.plot;
        let labels: List<PointId, Label> = plot.talk.iter().map(|_| self.code.label()).collect();
        for (point, rules) in plot.talk.iter_enumerated() {
            self.code.place(labels[point]);
            let (answers, others): (Vec<_>, Vec<_>) =
                rules.iter().partition(|rule| matches!(rule.when, When::Answer(..)));
            answers.iter().for_each(|rule| self.talk_rule(rule, &labels, None));
            if !answers.is_empty() {
                self.code.push(Op::Ask, 0);
            }
            for (index, rule) in others.iter().enumerate() {
                let below = (index + 1 == others.len()).then_some(PointId(point.0 + 1));
                self.talk_rule(rule, &labels, below);
            }
        }
        let (bytes, starts) =
            self.finish(&Vec::from_iter(plot.entries.iter().map(|&it| labels[it])));
        self.nodes = starts.into();
        bytes
    }

    /// `below` is the point whose code comes next, if any does.
    fn talk_rule(&mut self, rule: &Rule, labels: &List<PointId, Label>, below: Option<PointId>) {
        let otherwise = self.code.label();
        self.branch(&rule.guard, false, otherwise);
        if let When::Answer(_, line) = rule.when {
            let rows = panel::wrap(&self.game.story.lines[line].1.words, panel::ANSWER_COLUMNS);
            self.code.push(Op::Constant, rows.len());
            self.code.push(Op::Answer, self.texts.line(line));
        }
        for effect in &rule.effects {
            match *effect {
                Effect::Then(Next::Point(next)) if Some(next) == below => {}
                Effect::Then(Next::Point(next)) => self.code.branch(Op::IfZero, true, labels[next]),
                Effect::Then(Next::Node(node)) => {
                    self.code.branch(Op::Jump, true, labels[self.game.plot.entries[node]])
                }
                Effect::Then(next) => self.code.push(Op::Stop, (next == Next::StopAll).into()),
                _ => self.effect(effect),
            }
        }
        self.code.place(otherwise);
    }

    /// Goes to the label if the guard is as wanted, and otherwise carries on.
    fn branch(&mut self, guard: &Guard, wanted: bool, to: Label) {
        match guard {
            Guard::Not(inner) => self.branch(inner, !wanted, to),
            Guard::Is(variable, value) => {
                let stored = match *variable {
                    Variable::State(object) => {
                        (self.first_rows[object][StateId(*value as usize)] * ROW_SIZE) as i32
                    }
                    Variable::Place(_) if *value as usize == self.game.in_hands() => CARRIED,
                    _ => *value,
                };
                self.add(&Sum::of(*variable).offset(-stored));
                self.code.branch(Op::IfZero, wanted, to);
            }
            Guard::NotNegative(sum) => {
                self.add(sum);
                self.code.branch(Op::IfNegative, !wanted, to);
            }
            Guard::All(parts) | Guard::Any(parts) => {
                // One part that is like this settles the whole.
                let decisive = matches!(guard, Guard::Any(_));
                let end = self.code.label();
                match parts.split_last() {
                    Some((last, others)) => {
                        let settled = if wanted == decisive { to } else { end };
                        others.iter().for_each(|part| self.branch(part, decisive, settled));
                        self.branch(last, wanted, to);
                    }
                    None if wanted != decisive => self.code.branch(Op::IfZero, true, to),
                    None => {}
                }
                self.code.place(end);
            }
        }
    }

    fn add(&mut self, sum: &Sum<Variable>) {
        for &(factor, variable) in &sum.terms {
            let (op, operand) = match variable {
                Variable::Counter(counter) => (Op::Value, self.values.counter(counter)),
                Variable::State(object) => (Op::Row, object.0),
                Variable::Place(object) => (Op::Place, object.0),
                Variable::Room => (Op::Room, 0),
                Variable::Knows(spell) => (Op::Known, spell.0 + 1),
                Variable::Uses(_) | Variable::Outcome => {
                    unreachable!("no author can read {variable:?}")
                }
            };
            (0..factor.abs()).for_each(|_| self.code.add(op, factor < 0, operand));
        }
        if sum.constant != 0 {
            self.code.add(Op::Constant, sum.constant < 0, sum.constant.unsigned_abs() as usize);
        }
    }

    fn at(&mut self, (x, y): (i32, i32), op: Op, operand: usize) {
        self.code.push(Op::Constant, packed_place(Position { x, y, height: 0 }) as usize);
        self.code.push(op, operand);
    }

    fn effect(&mut self, effect: &Effect) {
        match *effect {
            Effect::Set(variable @ Variable::Counter(counter), ref sum) => {
                self.add(sum);
                let (range, most) = (sum.range(|it| self.game.most(it)), self.game.most(variable));
                if *range.start() < 0 || *range.end() > most {
                    self.code.push(Op::Limit, most as usize);
                }
                self.code.push(Op::Store, self.values.counter(counter));
            }
            Effect::Set(Variable::Outcome, ref sum) => {
                self.code.push(Op::End, sum.constant as usize - 1)
            }
            Effect::Give(object) => self.code.push(Op::Give, object.0),
            Effect::Go(room, spot) => self.at(spot, Op::Go, room.0),
            Effect::Walk(who, spot) => self.at(spot, Op::Walk, who.unwrap_or(NO_OBJECT).0),
            Effect::Emit(event) => {
                self.code.push(Op::Emit, intern(&mut self.emitted, event, |it| it))
            }
            Effect::Start(node) => self.code.push(Op::Start, self.nodes[node]),
            Effect::Speak(speech) => {
                speech.speaker.inspect(|&name| self.code.push(Op::Speaker, self.texts.line(name)));
                self.code.push(Op::Say, self.texts.line(speech.line));
            }
            Effect::Wait(ticks) => self.code.push(Op::Wait, ticks.into()),
            Effect::Sound(effect) => self.code.push(Op::Sound, effect + 1),
            Effect::Set(..) | Effect::Show(_) | Effect::Then(_) => {
                unreachable!("a row or a branch holds {effect:?}")
            }
        }
    }
}
