//! Why a situation cannot be won: a chain from the win back to what is not to be had.

mod story;

use romancer_game::plot::Effect;
use romancer_game::{EventId, List, ObjectId, PointId, SpellId, SpellKind, StateId};
use rustc_hash::FxHashSet;

use super::words::{Line, listed, name, row};
use crate::future::Future;
use crate::model::{BRIEF, Cue, Model, Place, Situation, Transition};

struct Inquiry<'a> {
    model: &'a Model<'a>,
    now: &'a Situation,
    future: Future<'a>,
    asked: FxHashSet<Transition>,
    asked_points: FxHashSet<PointId>,
    lines: Vec<Line>,
}

/// What the steps to a win leave out of account, when each is taken alone.
fn constraints(model: &Model<'_>, now: &Situation, steps: &[Transition]) -> Vec<Line> {
    let brief = steps.iter().filter_map(|step| {
        let rule = &model.rules[step.object][step.next];
        let is_awaited =
            |it: &Transition| rule.event.is_some_and(|event| it.cue == Cue::Event(event.0));
        let ticks =
            rule.timer.filter(|&ticks| ticks <= BRIEF.into() && steps.iter().any(is_awaited))?;
        let words = format!(
            "{} is `{}` only until `after {ticks}`",
            name(model, step.object),
            rule.state.name
        );
        Some(Line { words, span: Some(rule.state.span) })
    });
    let forestalled = steps.iter().filter_map(|&step| {
        let (rule, Cue::After(ticks)) = (&model.rules[step.object][step.from], step.cue) else {
            return None;
        };
        let rival =
            rule.exits.iter().find(|it| it.next != step.next && matches!(it.cue, Cue::Event(_)))?;
        let (it, state, event) =
            (name(model, step.object), &rule.state.name, &model.written(*rival).label);
        Some(Line {
            words: format!(
                "{it} has to stay `{state}` for {ticks} ticks, and `{event}` may come sooner"
            ),
            span: Some(row(model, *rival)),
        })
    });
    let portables = now.objects().filter(|&it| {
        model.rules[it].iter().any(|rule| rule.is_portable() && rule.event.is_some())
    });
    let (carry, is_one_way) =
        (model.game.player.carry, model.game.doors.iter().any(|door| door.oneway));
    let words = format!("The player's hands hold only {carry}, and not every door leads back");
    let shields = now.objects().filter_map(|part| {
        let rule = model.rules[part].iter().find(|rule| rule.state.traits.shields > 0)?;
        let words = format!("{} shields {}", name(model, part), name(model, rule.shields()?));
        Some(Line { words, span: Some(rule.state.span) })
    });
    let (game, room) = (model.game, model.room(now));
    let is_full = !model.has_space(now, room) && now.hands().count() == usize::from(carry);
    let crowded = format!(
        "`{}` is too full for a drop, and the player has no hand free",
        game.rooms[room].name
    );
    let crowded = is_full.then_some(Line { words: crowded, span: Some(game.rooms[room].span) });
    brief
        .chain(crowded)
        .chain(forestalled)
        .chain(shields)
        .chain(
            (is_one_way && portables.count() > carry.into()).then_some(Line { words, span: None }),
        )
        .collect()
}

pub fn missing(model: &Model<'_>, now: &Situation) -> Vec<Line> {
    let mut inquiry = Inquiry {
        model,
        now,
        future: Future::of(model, now),
        asked: FxHashSet::default(),
        asked_points: FxHashSet::default(),
        lines: Vec::new(),
    };
    let wins = |object: ObjectId, state: StateId| model.rules[object][state].state.flags.win;
    let winner = now.objects().filter(|&it| model.rules[it].keys().any(|state| wins(it, state)));
    match (
        inquiry.future.plan(),
        winner.min_by_key(|&it| inquiry.first_stuck(it, &|state| wins(it, state)).is_none()),
    ) {
        (Some(plan), _) => {
            let steps = inquiry.future.steps_among(&plan);
            let names = steps.iter().take(8).map(|it| {
                format!(
                    "{} to `{}`",
                    name(model, it.object),
                    model.rules[it.object][it.next].state.name
                )
            });
            let words = format!(
                "Each step to the win looks possible alone, but no order has them all: {}",
                listed(names)
            );
            inquiry.lines.push(Line { words, span: steps.first().map(|&step| row(model, step)) });
            inquiry.lines.extend(constraints(model, now, &steps));
        }
        (None, Some(object)) => inquiry.why_not(object, &|state| wins(object, state)),
        (None, None) => {
            if !inquiry.why_not_done(&|it| model.is_win(it)) {
                inquiry.say("No state has the flag `win`, and nothing that is left leads to a winning ending".into());
            }
        }
    }
    inquiry.lines
}

impl Inquiry<'_> {
    fn state(&self, object: ObjectId, state: StateId) -> &str {
        &self.model.rules[object][state].state.name
    }

    /// The step that stands between an object and the states that are wanted.
    fn first_stuck(
        &self,
        object: ObjectId,
        is_wanted: &dyn Fn(StateId) -> bool,
    ) -> Option<Transition> {
        let rules = &self.model.rules[object];
        let mut leads: List<StateId, _> = rules.keys().map(is_wanted).collect();
        while let Some(step) =
            rules.iter().flat_map(|rule| &rule.exits).find(|it| leads[it.next] && !leads[it.from])
        {
            leads[step.from] = true;
        }
        self.future.stuck.iter().copied().find(|step| step.object == object && leads[step.next])
    }

    fn why_not(&mut self, object: ObjectId, is_wanted: &dyn Fn(StateId) -> bool) {
        let (model, it) = (self.model, name(self.model, object));
        let wanted = model.rules[object].keys().find(|&state| is_wanted(state));
        match (self.first_stuck(object, is_wanted), wanted) {
            (Some(step), _) => self.why_stuck(step),
            (None, wanted) => {
                let span = Some(model.rules[object][wanted.unwrap_or(StateId::FIRST)].state.span);
                let words = match wanted {
                    None => format!("{it} is always in the way"),
                    Some(_) if self.now.place(object) == Place::Forgotten => {
                        format!("{it} has been used up, or left behind")
                    }
                    Some(wanted) => format!(
                        "{it} is `{}`, and no row leads from there to `{}`",
                        self.state(object, self.now.state(object)),
                        self.state(object, wanted)
                    ),
                };
                self.lines.push(Line { words, span });
            }
        }
    }

    fn why_stuck(&mut self, step: Transition) {
        let (model, game) = (self.model, self.model.game);
        let is_heard = self.future.why_heard(step).is_some();
        let need = match step.cue {
            _ if is_heard && step.is_guarded => {
                let condition = game.objects[step.object].states[step.from].exits[step.index]
                    .condition
                    .as_ref();
                format!("`{}`", condition.map_or("", |it| &it.words))
            }
            Cue::Touch => "the player's touch".into(),
            Cue::Presence | Cue::After(_) | Cue::Always => "the player in its room".into(),
            Cue::Use => "to be used".into(),
            Cue::Struck => "to be struck".into(),
            Cue::Slain => "to be slain".into(),
            Cue::Visited => "a squad's visit".into(),
            Cue::Coupled => "to be coupled".into(),
            Cue::Event(event) => format!("`{}`", game.events[event]),
        };
        let is_new = self.asked.insert(step);
        let commands =
            game.objects[step.object].states[step.from].exits[step.index].commands.iter();
        let aim = match step.next == step.from && step.has_commands {
            true => format!("do {}", listed(commands.map(|it| format!("`{}`", it.words)))),
            false => format!("become `{}`", self.state(step.object, step.next)),
        };
        let words = format!("{} needs {need} to {aim}", name(model, step.object));
        let words =
            if is_new { words } else { format!("But {words}, which goes round in a circle") };
        self.lines.push(Line { words, span: Some(row(model, step)) });
        match step.cue {
            _ if !is_new => {}
            _ if self.future.is_left_behind(step) => self.why_too_late(step.object),
            _ if is_heard && step.is_guarded => self.why_false((&model.written(step).guard, true)),
            _ if !self.future.can_be_live(step.object) => self.why_far(step.object),
            _ if self.future.needs_stealth(step)
                && !game.spells.keys().any(|it| {
                    game.spells[it].kind == SpellKind::Unseen && self.future.has_spell(it)
                }) =>
            {
                self.say(
                    "Its row for `presence` always comes first, while the player can be seen"
                        .into(),
                );
                self.why_no_spell(
                    |spell| game.spells[spell].kind == SpellKind::Unseen,
                    "`unseen` spell",
                );
            }
            Cue::Event(event) => self.why_unheard(step, event),
            Cue::Struck | Cue::Slain => {
                self.why_no_spell(|spell| game.spells[spell].kind == SpellKind::Missile, "missile")
            }
            Cue::Use if self.future.is_in_the_dark(step.object) => {
                self.say("It cannot be found in the dark".into())
            }
            Cue::Use if self.future.can_be_touched(step.object) => self.say(format!(
                "It cannot be seen while it is `{}`",
                self.state(step.object, step.from)
            )),
            Cue::Coupled => self.say("No other cart can be brought to it".into()),
            Cue::Visited => self.say("No squad has that job still to do".into()),
            _ => self.why_far(step.object),
        }
    }

    fn why_too_late(&mut self, object: ObjectId) {
        let (depths, game) = (&self.model.depths, self.model.game);
        let room = self.model.rooms_of(self.now, object)[0];
        let doors = Vec::from_iter(game.doors.iter().filter(|it| {
            depths[it.from] == depths[room]
                && depths[it.to] > depths[room]
                && self.future.has_room(it.to)
        }));
        let (way, span) = match doors[..] {
            [door] => {
                (format!("the one-way door to `{}`", game.rooms[door.to].name), Some(door.span))
            }
            _ => ("a point of no return".into(), None),
        };
        let room = &game.rooms[room].name;
        let words = format!("That can be had only beyond {way}, and no way leads back to `{room}`");
        self.lines.push(Line { words, span });
    }

    fn say(&mut self, words: String) {
        self.lines.push(Line { words, span: None });
    }

    fn why_no_spell(&mut self, is_wanted: impl Fn(SpellId) -> bool, what: &str) {
        let (model, game) = (self.model, self.model.game);
        let Some(spell) =
            game.spells.keys().find(|&it| is_wanted(it) && game.spells[it].can_be_known)
        else {
            return self.say(format!("The player has no {what}"));
        };
        let lack = if self.now.spells[spell].is_some() { "is spent" } else { "is not known" };
        self.lines.push(Line {
            words: format!("`{}` {lack}", game.spells[spell].name),
            span: Some(game.spells[spell].span),
        });
        let teaches = |object: ObjectId, state: StateId| {
            model.rules[object][state].state.traits.teaches == Some(spell)
        };
        if let Some(step) =
            self.now.objects().find_map(|it| self.first_stuck(it, &|state| teaches(it, state)))
        {
            self.why_stuck(step);
        }
    }

    fn why_unheard(&mut self, step: Transition, event: EventId) {
        let model = self.model;
        let emits = |object: ObjectId, state: StateId| {
            model.rules[object][state].event.is_some_and(|it| it.0 == event)
        };
        let emitters = model.partners[step.object]
            .iter()
            .copied()
            .filter(|&it| model.rules[it].keys().any(|state| emits(it, state)));
        let is_ready = |&it: &ObjectId| self.future.states(it).any(|state| emits(it, state));
        let emitter =
            emitters.min_by_key(|it| (!is_ready(it), self.now.place(*it) == Place::Forgotten));
        let Some(emitter) = emitter else {
            if self.why_not_done(&|it| *it == Effect::Emit(event)) {
                return;
            }
            return self.why_no_spell(
                |spell| model.game.spells[spell].event == Some(event),
                "spell that emits it",
            );
        };
        let (it, listener) = (name(model, emitter), name(model, step.object));
        let can_be_taken = |state: StateId| model.rules[emitter][state].is_portable();
        if !is_ready(&emitter) {
            self.why_not(emitter, &|state| emits(emitter, state));
        } else if model.game.objects[emitter].is_given && !self.future.can_be_carried(emitter) {
            self.say(format!("{it} emits that, and has to be given"));
            self.why_not_done(&|effect| *effect == Effect::Give(emitter));
        } else if !self.future.can_be_touched(emitter) {
            self.say(format!("{it} emits that"));
            self.why_far(emitter);
        } else if !self.future.can_be_touched(step.object) {
            self.why_far(step.object);
        } else {
            let lack = |object: ObjectId, other: ObjectId| {
                let wall = self
                    .future
                    .lane(object)
                    .filter(|&lane| {
                        model.floors.zones[other]
                            .ones()
                            .all(|it| model.floors.cells[it].lane != Some(lane))
                    })
                    .map(|_| "cannot be pushed away from the wall")
                    .or(self
                        .future
                        .is_only_pushed(object)
                        .then_some("cannot be pushed there from where it is"));
                let dark = (self.future.is_in_the_dark(object)
                    && model.rule(self.now, object).is_portable())
                .then_some("cannot be found in the dark");
                Some(format!(": {} {}", name(model, object), wall.or(dark)?))
            };
            let lack = lack(emitter, step.object)
                .or_else(|| lack(step.object, emitter))
                .unwrap_or_default();
            let words =
                format!("{it} emits that, but cannot be brought together with {listener}{lack}");
            self.lines.push(Line { words, span: Some(model.rule(self.now, emitter).state.span) });
            if let Some(step) = self.first_stuck(emitter, &can_be_taken) {
                self.why_stuck(step);
            }
        }
    }

    fn why_far(&mut self, object: ObjectId) {
        let (model, floors) = (self.model, &self.model.floors);
        let sites = model.sites(self.now.place(object));
        let Some(cell) = sites[floors.home].then(|| floors.homes[object][0]).or(sites.minimum())
        else {
            return;
        };
        let approaches = floors.flood(cell, true, |way| !self.future.has_cell(way.from));
        let ways = self.future.barred.clone();
        let barred = ways.iter().filter(|way| approaches[way.to] && !self.future.has_cell(way.to));
        let lodger = barred.clone().find_map(|way| model.lodgers(self.now, way).next());
        let barriers = barred.flat_map(|way| model.blockers(self.now, way));
        let is_clear =
            |barrier: ObjectId, state: StateId| model.rules[barrier][state].solid.is_none();
        let barrier =
            barriers.min_by_key(|&it| self.first_stuck(it, &|state| is_clear(it, state)).is_none());
        let place = format!(
            "{} is in `{}`",
            name(model, object),
            model.game.rooms[floors.cells[cell].room].name
        );
        let span = Some(model.game.objects[object].span);
        match barrier {
            None => {
                let lack = lodger.map_or("no way leads there".into(), |it| {
                    format!("{} is in the doorway, and cannot be moved", name(model, it))
                });
                self.lines.push(Line { words: format!("{place}, and {lack}"), span });
                self.why_not_done(&|it| matches!(*it, Effect::Go(room, spot) if approaches[floors.cell_at(room, spot)]));
            }
            Some(barrier) if model.game.objects[barrier].is_scenery => {
                self.lines.push(Line { words: format!("{place}, behind solid features"), span })
            }
            Some(barrier) => {
                self.lines.push(Line {
                    words: format!("{place}, behind {}", name(model, barrier)),
                    span,
                });
                self.why_not(barrier, &|state| is_clear(barrier, state));
            }
        }
    }
}
