//! The plot's variables in a situation, and what its commands do to them.

use romancer_game::feel::{FOOTPRINT_DEPTH, PLAYER_HALF_WIDTH};
use romancer_game::plot::{self, Effect, Guard, Variable};
use romancer_game::{CounterId, DoorId, EventId, Game, List, ObjectId, Outcome, RoomId, Spot, Sum};

use super::guards::{literals, may};
use super::{
    CellId, Cue, Model, Note, PLAYER, Place, Situation, Trail, Transition, home_spots,
    nodes_started,
};

/// What is added to a variable, if that is all that the sum does to it.
pub fn increase(variable: Variable, sum: &Sum<Variable>) -> Option<i32> {
    (sum.terms == [(1, variable)]).then_some(sum.constant)
}

/// If the effect is an ending.
pub fn outcome(effect: &Effect) -> Option<Outcome> {
    let Effect::Set(Variable::Outcome, number) = effect else { return None };
    Outcome::numbered(number.constant as usize)
}

/// For each counter, the value beyond which nothing could tell the difference.
pub fn ceilings(game: &Game) -> List<CounterId, u8> {
    let ceiling = |counter| {
        let (own, most) = (Variable::Counter(counter), game.story.counters[counter].max);
        let only_rises = game.plot.effects().all(|effect| match effect {
            Effect::Set(it, sum) if sum.variables().any(|it| it == own) => {
                *it == own && increase(own, sum).is_some_and(|it| it >= 0)
            }
            _ => true,
        });
        let tests = game.plot.rules().flat_map(|rule| literals((&rule.guard, true)));
        let marks =
            tests.filter(|it| it.0.variables().contains(&own)).map(|(test, _)| match test {
                Guard::Is(_, value) => value.saturating_add(1),
                Guard::NotNegative(sum) if sum.terms == [(1, own)] => sum.constant.saturating_neg(),
                Guard::NotNegative(sum) if sum.terms == [(-1, own)] => {
                    sum.constant.saturating_add(1)
                }
                _ => most.into(),
            });
        if only_rises { marks.max().unwrap_or(0).clamp(0, most.into()) as u8 } else { most }
    };
    game.story.counters.keys().map(ceiling).collect()
}

impl<'a> Model<'a> {
    /// The step as the plot has it.
    pub fn written(&self, step: Transition) -> &'a plot::Rule {
        &self.game.plot.steps[step.object][step.from][step.index]
    }

    /// All that a step commands, and all that its talk may.
    pub fn effects_of(&self, step: Transition) -> impl Iterator<Item = &'a Effect> + use<'a> {
        let rule = self.written(step);
        let talk = step.has_commands.then(|| self.talk_of(rule));
        talk.into_iter().flatten().flat_map(|it| &it.effects).chain(&rule.commands)
    }

    pub fn is_win(&self, effect: &Effect) -> bool {
        outcome(effect).is_some_and(|it| self.game.story.is_win(it))
    }

    pub fn is_loss(&self, effect: &Effect) -> bool {
        outcome(effect).is_some() && !self.is_win(effect)
    }

    pub fn may_win(&self, step: Transition) -> bool {
        self.rules[step.object][step.next].state.flags.win
            || self.effects_of(step).any(|it| self.is_win(it))
    }

    /// Some state, door or spell is marked as a dead end that is meant.
    pub fn has_marks(&self) -> bool {
        self.game.states().any(|it| it.is_dead_end)
            || self.game.doors.iter().any(|it| it.is_dead_end)
            || self.game.spells.iter().any(|it| it.is_dead_end)
    }

    pub fn ceiling(&self, counter: CounterId) -> u8 {
        self.ceilings[counter]
    }

    /// Absent if it has been forgotten. Of a place, only whether it is the hands can be told.
    pub fn value(&self, now: &Situation, variable: Variable) -> Option<i32> {
        let is_known = |object| now.place(object) != Place::Forgotten;
        let value = match variable {
            Variable::State(object) => is_known(object).then(|| now.state(object).0)?,
            Variable::Place(object) if now.place(object) == Place::Hand => self.game.in_hands(),
            Variable::Place(object) => is_known(object).then_some(0)?,
            Variable::Room => self.room(now).0,
            Variable::Counter(counter) => now.counters[counter]?.into(),
            Variable::Knows(spell) if !now.minds(spell) => return None,
            Variable::Knows(spell) => now.spells[spell].is_some().into(),
            Variable::Uses(spell) => now.spells[spell]?.into(),
            Variable::Outcome => 0,
        };
        Some(value as i32)
    }

    /// A guard reads what has been forgotten only if its step can never be taken.
    pub fn is_allowed(&self, now: &Situation, step: Transition) -> bool {
        !step.is_guarded || !may((&self.written(step).guard, false), |it| self.value(now, it))
    }

    /// The counter's value after it has been set to this, unless it is forgotten.
    fn result(&self, now: &Situation, counter: CounterId, sum: &Sum<Variable>) -> Option<u8> {
        let total = sum.value(|it| self.value(now, it).unwrap_or(0));
        now.counters[counter].map(|_| total.clamp(0, self.ceilings[counter].into()) as u8)
    }

    /// By some state of something that has not been forgotten.
    pub fn is_listened_for(&self, now: &Situation, event: EventId) -> bool {
        now.objects().flat_map(|it| &self.rules[it]).any(|rule| rule.hears(Cue::Event(event)))
    }

    pub fn would_change(&self, now: &Situation, effect: &Effect) -> bool {
        match *effect {
            Effect::Set(Variable::Counter(it), ref sum) => {
                self.result(now, it, sum) != now.counters[it]
            }
            Effect::Give(object) => ![Place::Hand, Place::Forgotten].contains(&now.place(object)),
            _ => true,
        }
    }

    /// Each door whose middle a solid thing would cover from here, with the cell there.
    pub fn doorways_under(
        &self,
        object: ObjectId,
        room: RoomId,
        (x, y): Spot,
    ) -> impl Iterator<Item = (DoorId, CellId)> {
        let span = self.rules[object]
            .iter()
            .filter_map(|it| it.solid)
            .max()
            .map_or(0, |it| it + PLAYER_HALF_WIDTH);
        let sides = self
            .game
            .doors
            .iter_enumerated()
            .flat_map(|(id, it)| it.sides(&self.game.rooms).map(move |it| (id, it)));
        let covered = sides.filter(move |(_, (own, _, at))| {
            *own == room && (at.x - x).abs() < span && (at.y - y).abs() < FOOTPRINT_DEPTH
        });
        covered.map(move |(id, (_, _, at))| (id, self.floors.cell_at(room, (at.x, at.y))))
    }

    pub(super) fn lodge(&self, now: &mut Situation, object: ObjectId, room: RoomId, spot: Spot) {
        self.doorways_under(object, room, spot)
            .for_each(|(door, cell)| now.block(object, door, cell));
    }

    fn give(&self, now: &mut Situation, object: ObjectId, is_laden: bool) {
        let has_free_hand = !is_laden && now.hands().count() < self.game.player.carry.into();
        now.part(object);
        now.things[object].place = Place::Hand;
        if !has_free_hand || !self.rule(now, object).can_be_held {
            self.put_down(now, object);
        }
    }

    /// It stays where it is if it turns out to have been left in another room.
    fn walk(&self, mut trail: Trail, object: ObjectId, spot: Spot) -> Vec<Trail> {
        let (floors, room, place) = (&self.floors, self.room(&trail.now), trail.now.place(object));
        if place == Place::Hand || !self.may_be_live(&trail.now, object) {
            return vec![trail];
        }
        let here = floors.sites(
            floors.rooms[room].clone().chain(floors.home_in(object, room).map(|_| floors.home)),
        );
        let inside = &*self.sites(place) & &here;
        let outside = &*self.sites(place) ^ &inside;
        let elsewhere = (!outside.is_clear()).then(|| {
            let mut elsewhere = trail.clone();
            elsewhere.narrow(object, self.place_among(outside));
            elsewhere
        });
        trail.narrow(object, self.place_among(inside));
        trail.now.part(object);
        let (cell, is_home) =
            (floors.cell_at(room, spot), home_spots(self.game, object) == [(room, spot)]);
        trail.now.things[object].place = if is_home { self.home } else { Place::at(cell) };
        if !is_home {
            self.lodge(&mut trail.now, object, room, spot);
        }
        trail.notes.push(Note::Moved(object, cell));
        [trail].into_iter().chain(elsewhere).collect()
    }

    pub(super) fn obey(&self, mut trail: Trail, effect: &Effect) -> Vec<Trail> {
        let now = &mut trail.now;
        let note = match *effect {
            _ if !self.would_change(now, effect) => None,
            Effect::Set(Variable::Counter(counter), ref sum) => {
                now.counters[counter] = self.result(now, counter, sum);
                None
            }
            Effect::Set(Variable::Outcome, _) => outcome(effect).map(|it| {
                now.is_won = self.game.story.is_win(it);
                now.is_lost = !now.is_won;
                trail.is_intended |= now.is_lost;
                Note::Ended(it)
            }),
            Effect::Give(object) => {
                self.give(now, object, trail.is_laden);
                Some(Note::Given(object))
            }
            Effect::Walk(Some(object), spot) => return self.walk(trail, object, spot),
            Effect::Go(_, spot) | Effect::Walk(None, spot) => {
                let room = if let Effect::Go(room, _) = *effect { room } else { self.room(now) };
                now.part(PLAYER);
                (now.at, now.is_served) = (self.floors.cell_at(room, spot), false);
                Some(Note::Moved(PLAYER, now.at))
            }
            Effect::Emit(event) => {
                let is_new = self.is_listened_for(now, event) && !now.echoes.contains(&event);
                now.echoes.extend(is_new.then_some(event));
                now.echoes.sort_unstable();
                is_new.then_some(Note::Emitted(event))
            }
            _ => None,
        };
        trail.notes.extend(note);
        vec![trail]
    }

    pub(super) fn obey_all<'e>(
        &self,
        trail: Trail,
        effects: impl Iterator<Item = &'e Effect>,
    ) -> Vec<Trail> {
        effects.fold(vec![trail], |trails, effect| {
            trails.into_iter().flat_map(|trail| self.obey(trail, effect)).collect()
        })
    }

    /// Every way in which the commands of these steps, and the talk that they start, can go.
    pub(super) fn command(&self, trail: Trail, steps: &[Transition]) -> Vec<Trail> {
        let rules = steps.iter().map(|&step| self.written(step));
        let nodes = rules.clone().flat_map(nodes_started);
        let entries: Vec<_> = nodes.map(|node| self.game.plot.entries[node]).collect();
        let trails = self.obey_all(trail, rules.flat_map(|it| &it.commands));
        match entries.is_empty() {
            true => trails,
            false => trails.into_iter().flat_map(|trail| self.converse(trail, &entries)).collect(),
        }
    }
}
