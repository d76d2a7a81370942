//! The tables and the Yarn, lowered into the plot.

use romancer_base::Span;

use super::Game;
use crate::ids::{NodeId, ObjectId, PointId, StateId};
use crate::objects::{Exit, State, Trigger};
use crate::plot::{Effect, Guard, Next, Plot, Rule, Variable, When};
use crate::spells::SpellKind;
use crate::story::{Act, Branch, Command, Comparison, Condition, Outcome, Statement};
use crate::sum::Sum;

fn set(variable: Variable, value: usize) -> Effect {
    Effect::Set(variable, Sum::constant(value as i32))
}

fn add(variable: Variable, amount: i32) -> Effect {
    Effect::Set(variable, Sum::of(variable).offset(amount))
}

fn is(variable: Variable, value: usize) -> Guard {
    Guard::Is(variable, value as i32)
}

impl Game {
    /// The [`Variable::Place`] of something carried.
    pub fn in_hands(&self) -> usize {
        self.rooms.len()
    }

    pub fn most(&self, variable: Variable) -> i32 {
        let most = match variable {
            Variable::State(object) => self.objects[object].states.len() - 1,
            Variable::Place(_) => self.in_hands(),
            Variable::Room => self.rooms.len() - 1,
            Variable::Counter(counter) => self.story.counters[counter].max.into(),
            Variable::Knows(_) => 1,
            Variable::Uses(spell) => self.spells[spell].uses.unwrap_or(0).into(),
            Variable::Outcome => 1 + self.story.endings.len(),
        };
        most as i32
    }

    /// In a new game.
    pub fn start(&self, variable: Variable) -> i32 {
        match variable {
            Variable::State(_) | Variable::Outcome => 0,
            Variable::Place(object) => self.objects[object].room.0 as i32,
            Variable::Room => self.player.room.0 as i32,
            Variable::Counter(counter) => self.story.counters[counter].start.into(),
            Variable::Knows(spell) => self.spells[spell].known.into(),
            Variable::Uses(spell) => i32::from(self.spells[spell].known) * self.most(variable),
        }
    }

    pub fn lower(&self) -> Plot {
        let steps = self.objects.iter_enumerated().map(|(id, object)| {
            let rules = |(from, state): (StateId, &State)| {
                state.exits.iter().map(|exit| self.step(id, from, exit)).collect()
            };
            object.states.iter_enumerated().map(rules).collect()
        });
        let mut plot = Plot { steps: steps.collect(), deeds: self.deeds(), ..Plot::default() };
        for (id, node) in self.story.nodes.iter_enumerated() {
            plot.entries.push(plot.talk.next_key());
            let last = Statement { act: Act::Stop, span: node.span };
            self.lower_block(&[&node.body[..], &[last]].concat(), id, Next::Stop, &mut plot);
        }
        plot
    }

    fn step(&self, object: ObjectId, from: StateId, exit: &Exit) -> Rule {
        let next = &self.objects[object].states[exit.next];
        let mut effects = vec![set(Variable::State(object), exit.next.0)];
        if let Some(spell) = next.traits.teaches {
            let uses = Variable::Uses(spell);
            effects.extend([set(Variable::Knows(spell), 1), set(uses, self.most(uses) as usize)]);
        }
        effects.extend(next.flags.win.then(|| set(Variable::Outcome, Outcome::Won.number())));
        effects.extend(exit.text.map(Effect::Show));
        let trigger = match exit.trigger {
            Trigger::Event(event) => Some(self.events[event].clone()),
            Trigger::After(ticks) => Some(format!("after {ticks}")),
            Trigger::Always => None,
        };
        let condition = exit.condition.as_ref();
        let words = trigger.into_iter().chain(condition.map(|it| format!("if {}", it.words)));
        Rule::new(
            When::Step(object, from, exit.trigger),
            condition.map_or(Guard::ALWAYS, |it| self.guard(&it.meaning)),
            [effects, exit.commands.iter().map(|it| effect(&it.meaning)).collect()],
            Vec::from_iter(words).join(", "),
            exit.span,
        )
    }

    fn deeds(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        let mut deed = |when, guard, effects, label: String, span| {
            rules.push(Rule::new(when, Guard::All(guard), [effects, Vec::new()], label, span))
        };
        let in_state = |object: ObjectId, test: fn(&State) -> bool| {
            let states = self.objects[object].states.iter_enumerated().filter(|it| test(it.1));
            Guard::Any(states.map(|(id, _)| is(Variable::State(object), id.0)).collect())
        };
        for (id, object) in self.objects.iter_enumerated().filter(|it| it.1.is_ever_portable()) {
            let (place, name, span) = (Variable::Place(id), &object.name, object.span);
            let is_here = equal(Sum::of(place).plus(-1, &Sum::of(Variable::Room)));
            let guard = vec![in_state(id, |state| state.flags.take), is_here];
            let taken = vec![set(place, self.in_hands())];
            deed(When::Take(id), guard, taken, format!("take {name}"), span);
            let dropped = vec![Effect::Set(place, Sum::of(Variable::Room))];
            let guard = vec![is(place, self.in_hands())];
            deed(When::Drop(id), guard, dropped, format!("drop {name}"), span);
        }
        for (id, spell) in self.spells.iter_enumerated().filter(|it| it.1.can_be_known) {
            let (mut guard, mut effects) = (vec![is(Variable::Knows(id), 1)], Vec::new());
            if spell.uses.is_some() {
                guard.push(is(Variable::Uses(id), 0).negated());
                effects.push(add(Variable::Uses(id), -1));
            }
            let spoken = spell.event.filter(|_| spell.kind != SpellKind::Missile);
            effects.extend(spoken.map(Effect::Emit));
            deed(When::Cast(id), guard, effects, format!("cast {}", spell.name), spell.span);
        }
        let is_open =
            |object: Option<_>| object.map(|it| in_state(it, |state| state.flags.solid).negated());
        for (id, door) in self.doors.iter_enumerated() {
            let landings =
                door.landing.iter().flat_map(|_| self.landings()).filter(|it| it.0 != id);
            let flights = landings.map(|it| (door.from, self.doors[it.0].from, Some(it.0)));
            let sides = door.doorways().filter(|_| door.landing.is_none());
            let ways = sides.filter_map(|(from, side)| Some((from, side.leads_to?, None)));
            for (from, to, landing) in ways.chain(flights) {
                let far_object = landing.and_then(|it| self.doors[it].object);
                let mut guard = vec![is(Variable::Room, from.0)];
                guard.extend([door.object, far_object].into_iter().filter_map(is_open));
                let label = format!("enter {}", self.rooms[to].name);
                deed(
                    When::Pass(id, from),
                    guard,
                    vec![set(Variable::Room, to.0)],
                    label,
                    door.span,
                );
            }
        }
        rules
    }

    fn guard(&self, condition: &Condition) -> Guard {
        let each = |parts: &[Condition]| parts.iter().map(|part| self.guard(part)).collect();
        match condition {
            Condition::Compare(left, comparison, right) => {
                let gap = left.clone().plus(-1, right).map(Variable::Counter);
                match comparison {
                    Comparison::Equal => equal(gap),
                    Comparison::Unequal => equal(gap).negated(),
                    Comparison::AtLeast => Guard::NotNegative(gap),
                    Comparison::Less => Guard::NotNegative(gap).negated(),
                    Comparison::Greater => Guard::NotNegative(gap.offset(-1)),
                    Comparison::AtMost => Guard::NotNegative(gap.offset(-1)).negated(),
                }
            }
            Condition::Is(object, state) => is(Variable::State(*object), state.0),
            Condition::Carrying(object) => is(Variable::Place(*object), self.in_hands()),
            Condition::Knows(spell) => is(Variable::Knows(*spell), 1),
            Condition::In(room) => is(Variable::Room, room.0),
            Condition::Within(region) => {
                let rooms = self.rooms.iter().enumerate();
                let own = rooms.filter(|(_, room)| room.origin.region() == Some(*region));
                Guard::Any(own.map(|(room, _)| is(Variable::Room, room)).collect())
            }
            Condition::Not(inner) => self.guard(inner).negated(),
            Condition::All(parts) => Guard::All(each(parts)),
            Condition::Any(parts) => Guard::Any(each(parts)),
        }
    }

    /// Each statement is a point, and is followed by those inside it. Gives where the block starts.
    fn lower_block(&self, block: &[Statement], node: NodeId, after: Next, plot: &mut Plot) -> Next {
        let start = if block.is_empty() { after } else { Next::Point(plot.talk.next_key()) };
        for (index, statement) in block.iter().enumerate() {
            let point = plot.talk.push_and_get_key(Vec::new());
            let next = match index + 1 == block.len() {
                true => after,
                false => Next::Point(PointId(point.0 + points_in(statement))),
            };
            plot.talk[point] = self.lower_statement(statement, (node, point), next, plot);
        }
        start
    }

    fn lower_statement(
        &self,
        statement: &Statement,
        (node, point): (NodeId, PointId),
        next: Next,
        plot: &mut Plot,
    ) -> Vec<Rule> {
        let rule = |when, guard, effect: Option<Effect>, next, label, span: Span| {
            let effects = effect.into_iter().chain([Effect::Then(next)]).collect();
            Rule::new(when, guard, [effects, Vec::new()], label, span)
        };
        let plain = |effect, next| {
            rule(When::Talk(point), Guard::ALWAYS, effect, next, String::new(), statement.span)
        };
        let mut branch = |when, branch: &Branch, label| {
            let start = self.lower_block(&branch.body, node, next, plot);
            rule(when, self.guard(&branch.condition), None, start, label, branch.span)
        };
        let visit = self.story.nodes[node].visits.map(|it| add(Variable::Counter(it), 1));
        let mut rules: Vec<_> = match &statement.act {
            Act::Speak(speech) => vec![plain(Some(Effect::Speak(*speech)), next)],
            Act::Do(end @ Command::End(_)) => vec![plain(Some(effect(end)), Next::StopAll)],
            Act::Do(command) => vec![plain(Some(effect(command)), next)],
            Act::Jump(other) => vec![plain(visit, Next::Node(*other))],
            Act::Stop => vec![plain(visit, Next::Stop)],
            Act::If(branches) => {
                branches.iter().map(|it| branch(When::Talk(point), it, String::new())).collect()
            }
            Act::Ask(options) => Vec::from_iter(options.iter().map(|(line, option)| {
                branch(When::Answer(point, *line), option, self.story.as_written(*line))
            })),
        };
        if rules.iter().all(|rule| rule.guard != Guard::ALWAYS) {
            rules.push(plain(None, next));
        }
        rules
    }
}

fn points_in(statement: &Statement) -> usize {
    1 + statement.branches().into_iter().flat_map(|it| &it.body).map(points_in).sum::<usize>()
}

fn equal(gap: Sum<Variable>) -> Guard {
    match gap.terms[..] {
        [(factor @ (1 | -1), variable)] => Guard::Is(variable, -factor * gap.constant),
        _ => {
            let opposite = Sum::constant(0).plus(-1, &gap);
            Guard::All(vec![Guard::NotNegative(gap), Guard::NotNegative(opposite)])
        }
    }
}

fn effect(command: &Command) -> Effect {
    match *command {
        Command::Set(counter, ref sum) => {
            Effect::Set(Variable::Counter(counter), sum.map(Variable::Counter))
        }
        Command::Give(object) => Effect::Give(object),
        Command::Go(room, spot) => Effect::Go(room, spot),
        Command::Talk(node) => Effect::Start(node),
        Command::End(ending) => set(Variable::Outcome, Outcome::Ending(ending).number()),
        Command::Emit(event) => Effect::Emit(event),
        Command::Walk(who, spot) => Effect::Walk(who, spot),
        Command::Wait(ticks) => Effect::Wait(ticks),
        Command::Sound(effect) => Effect::Sound(effect),
    }
}
