//! Plays a proof on the ROMs, by the controls alone, and keeps the script.

mod arranging;
mod dragging;
mod errand;
mod gates;
mod pushing;
mod talking;
mod writer;

use romancer_game::{CounterKind, ObjectId, Outcome, Playthrough};

use crate::budget::Limit;
use crate::future::Future;
use crate::graph::{Graph, Player, WON};
use crate::itinerary::{Errand, errands, shorten};
use crate::model::{Move, Place, Situation};
use crate::report::tell;
use crate::search::{Path, Wins, find_dead_end};
use crate::shortcuts::Latch;
use errand::Runner;
use writer::ScriptWriter;

/// Creatures and clocks do not keep to a plan, so it is made again from wherever they leave things.
const MOST_DETOURS: usize = 12;
/// With creatures about, starting a little later may go better.
const DELAYS: [usize; 8] = [0, 23, 61, 140, 200, 37, 310, 95];
const SETTLING_TICKS: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Win,
    DeadEnd,
}

pub struct Walkthrough<P> {
    /// As far as it got.
    pub script: String,
    /// The game that it was played on, unless that would not start.
    pub played: Option<P>,
    /// Each time that the ROM took another turn than the plan, though one that the model allows.
    pub detours: Vec<String>,
    /// Why it did not do what the model said that it would.
    pub fault: Option<String>,
}

/// All that is needed to play a path.
pub struct Performance<'a, 'b> {
    pub graph: &'b mut Graph<'a>,
    pub wins: &'b mut Wins,
    pub latches: &'a [Latch],
    pub aim: Aim,
}

struct Attempt<'a, 'b, 'c> {
    graph: &'c mut Graph<'a>,
    wins: &'c mut Wins,
    aim: Aim,
    writer: ScriptWriter<'a, 'b>,
    detours: Vec<String>,
    fewest_left: usize,
}

impl Performance<'_, '_> {
    pub fn play<P: Playthrough>(
        self,
        path: &Path,
        start: impl Fn() -> Result<P, String>,
    ) -> Walkthrough<P> {
        let Self { graph, wins, latches, aim } = self;
        let model = graph.model;
        let has_creatures = model.rules.iter().flatten().any(|rule| rule.roams);
        let mut fewest_left = usize::MAX;
        let delays = DELAYS.into_iter().take(if has_creatures { DELAYS.len() } else { 1 });
        let mut tried =
            delays.map(|it| (it, false)).chain([(0, true)]).map(|(delay, is_careful)| {
                let mut played = match start() {
                    Ok(played) => played,
                    Err(fault) => {
                        return Walkthrough {
                            script: String::new(),
                            played: None,
                            detours: Vec::new(),
                            fault: Some(fault),
                        };
                    }
                };
                let heading =
                    if aim == Aim::Win { "# A way to win." } else { "# A way into a dead end." };
                let writer = ScriptWriter {
                    model,
                    moment: played.moment(),
                    play: &mut played,
                    budget: graph.budget,
                    lines: vec![heading.into()],
                    minded: vec![true; model.rules.len()].into(),
                    latches,
                    planned: Vec::new(),
                    is_careful,
                };
                let mut attempt = Attempt {
                    graph: &mut *graph,
                    wins: &mut *wins,
                    aim,
                    writer,
                    detours: Vec::new(),
                    fewest_left,
                };
                let fault = attempt
                    .writer
                    .wait_until(Some(delay), |_| false)
                    .and_then(|_| attempt.follow(path.clone()))
                    .err();
                fewest_left = attempt.fewest_left;
                let Attempt { writer, detours, .. } = attempt;
                Walkthrough {
                    script: writer.lines.join("\n") + "\n",
                    played: Some(played),
                    detours,
                    fault,
                }
            });
        let first = tried.next().expect("there is always one delay");
        if first.fault.is_none() {
            first
        } else {
            tried.find(|it| it.fault.is_none()).unwrap_or(first)
        }
    }
}

fn out_of(limit: Limit) -> String {
    format!(
        "it ran out of {} before it got any further",
        if limit == Limit::Memory { "memory" } else { "time" }
    )
}

impl Attempt<'_, '_, '_> {
    /// How the ROM differs from where the errand should have led.
    fn difference(&self, errand: &Errand, now: &Situation) -> Option<String> {
        let (model, game, expected) = (self.graph.model, self.graph.model.game, &errand.after.now);
        if now.is_won || expected.is_won {
            return (now.is_won != expected.is_won)
                .then(|| format!("the game was {}won", if now.is_won { "" } else { "not " }));
        }
        // What is forgotten afterwards must have stepped all the same, unless it has gone on since.
        let forgotten =
            errand.class.now.objects().filter(|&it| expected.place(it) == Place::Forgotten);
        let stepped =
            forgotten.filter_map(|it| errand.link.steps().filter(|step| step.object == it).last());
        let stepped = stepped.filter(|step| model.rules[step.object][step.next].exits.is_empty());
        let states = expected
            .objects()
            .map(|it| (it, expected.state(it)))
            .chain(stepped.map(|it| (it.object, it.next)))
            .filter(|it| !self.writer.is_on_a_clock(it.0));
        let state = { states }.find(|&(it, state)| now.state(it) != state).map(|(it, state)| {
            let object = &game.objects[it];
            format!(
                "`{}` was `{}`, and not `{}`",
                object.name,
                object.states[now.state(it)].name,
                object.states[state].name
            )
        });
        let spell = now
            .spells
            .keys()
            .find(|&it| expected.spells[it].is_some() && expected.spells[it] != now.spells[it]);
        let counter = now.counters.keys().find(|&it| {
            expected.counters[it].is_some() && expected.counters[it] != now.counters[it]
        });
        let counter = counter.map(|it| {
            format!("`{}` was {}", game.story.counters[it].name, self.writer.moment.counters[it])
        });
        state
            .or(counter)
            .or(spell
                .map(|it| format!("`{}` had another number of uses left", game.spells[it].name)))
    }

    fn write_checks(&mut self, errand: &Errand, now: &Situation) -> Result<(), String> {
        let model = self.graph.model;
        let steps = errand.link.steps().filter(|it| it.next != it.from || !it.has_commands);
        let mut changed: Vec<_> = steps.map(|step| step.object).collect();
        changed.sort_unstable();
        changed.dedup();
        changed.retain(|&it| model.rule(now, it).timer.is_none() && !self.writer.is_on_a_clock(it));
        let state = |it: ObjectId| {
            format!(
                "expect state {} {}",
                model.game.objects[it].name,
                model.rule(now, it).state.name
            )
        };
        let counters = model.game.story.counters.iter_enumerated().filter(|&(id, it)| {
            it.kind == CounterKind::Number
                && errand.class.now.counters[id].is_some_and(|old| Some(old) != now.counters[id])
        });
        let counts = counters.map(|(id, it)| {
            format!("expect count {} {}", it.name, self.writer.moment.counters[id])
        });
        Vec::from_iter(changed.into_iter().map(state).chain(counts))
            .into_iter()
            .try_for_each(|line| self.writer.write(line))
    }

    /// Says whether it went to plan.
    fn run(&mut self, errand: &Errand) -> Result<bool, String> {
        let (model, before) = (self.graph.model, &errand.class.now);
        let words = tell(model, errand).words;
        if errand.link.choice.action != Move::Wait {
            self.writer.lines.push(format!("\n# {}", words.replace('`', "")));
        }
        let is_minded = |it| before.place(it) != Place::Forgotten && !self.writer.is_on_a_clock(it);
        self.writer.minded = before.things.keys().map(is_minded).collect();
        self.writer.expect_talk(errand);
        // If things go round, a step that has gone amiss may go better a tick later.
        let misses = self.detours.iter().filter(|it| it.contains(&words)).count();
        self.writer.wait_until(Some(misses), |_| false)?;
        let played = Runner { writer: &mut self.writer, errand, shut: Vec::new() }.run();
        played.map_err(|reason| format!("{reason}, at the step \"{words}\""))?;
        let is_settled = |writer: &ScriptWriter<'_, '_>| {
            let mut now = writer.now();
            now.things
                .keys()
                .filter(|&it| !writer.minded[it])
                .for_each(|it| now.things[it].place = Place::Forgotten);
            let expected = &errand.after.now;
            model.is_still(&now)
                || (writer.is_in_phase(expected) && !expected.is_won && !model.is_still(expected))
        };
        self.writer.wait_until(Some(SETTLING_TICKS), is_settled)?;
        let now = self.writer.now();
        let is_won_early = now.is_won && self.aim == Aim::Win;
        let Some(difference) = self.difference(errand, &now).filter(|_| !is_won_early) else {
            if !now.is_over() && self.writer.moment.answers.is_empty() {
                self.write_checks(errand, &now)?;
            }
            // What cannot be carried back may have been shoved in passing.
            let is_astray = |it: ObjectId| {
                let (rule, planned) = (model.rule(&now, it), errand.after.now.place(it));
                rule.state.flags.push
                    && !rule.is_portable()
                    && !rule.roams
                    && model.sites(now.place(it)).is_disjoint(&model.sites(planned))
            };
            let is_as_planned =
                errand.after.domain[now.at] && !errand.after.now.objects().any(is_astray);
            return Ok(is_as_planned && !now.is_won);
        };
        let (future, account) =
            (Future::of(model, before), format!("{difference}, after the step \"{words}\""));
        if before
            .objects()
            .filter(|&it| self.writer.minded[it])
            .any(|it| future.states(it).all(|state| state != now.state(it)))
            || self.detours.len() == MOST_DETOURS
        {
            return Err(account);
        }
        self.writer.lines.push(format!("# But {}.", difference.replace('`', "")));
        self.detours.push(account);
        Ok(false)
    }

    /// The path from where the ROM now is, which is empty if the aim has been met.
    fn plan(&mut self) -> Result<Option<Path>, Limit> {
        let (graph, wins) = (&mut *self.graph, &mut *self.wins);
        let root = graph.root(self.writer.now())?;
        let path = match self.aim {
            Aim::Win => wins.can_win(graph, root, Player::Calm)?.then(|| wins.path(root)),
            Aim::DeadEnd if root == WON => None,
            Aim::DeadEnd if wins.is_lost(graph, root)? => Some(Vec::new()),
            Aim::DeadEnd => find_dead_end(graph, wins, root)?,
        };
        Ok(path.map(|path| if self.aim == Aim::Win { path } else { shorten(graph, wins, path) }))
    }

    fn follow(&mut self, mut path: Path) -> Result<(), String> {
        let (mut idle_plans, mut starts) = (0, Vec::new());
        while let Some(first) = path.first() {
            starts.push(first.from);
            if starts.iter().filter(|&&it| it == first.from).count() > MOST_DETOURS {
                return Err(format!(
                    "the plan went round in circles, at the step \"{}\"",
                    tell(self.graph.model, &errands(self.graph, &path)[0]).words
                ));
            }
            let ticks = self.writer.play.ticks();
            for (done, errand) in errands(self.graph, &path).into_iter().enumerate() {
                // The limit on time is for getting nowhere, as a long game takes long to play.
                if path.len() - done < self.fewest_left {
                    self.fewest_left = path.len() - done;
                    self.graph.budget = self.graph.budget.renewed();
                    self.writer.budget = self.graph.budget;
                }
                self.writer.budget.check_time(0).map_err(out_of)?;
                if !self.run(&errand)? {
                    break;
                }
                idle_plans = 0;
            }
            if !self.writer.moment.answers.is_empty() && self.aim == Aim::DeadEnd {
                break;
            }
            // A plan that only waits for things to settle has yet to let a tick pass.
            self.writer.wait_until(Some(1), |it| it.play.ticks() > ticks)?;
            let lost =
                || self.detours.last().cloned().unwrap_or("the plan ended somewhere else".into());
            let (lost, next) = (lost(), self.plan().map_err(out_of)?);
            idle_plans += 1;
            path = next
                .filter(|_| idle_plans <= MOST_DETOURS && self.writer.lines.len() < 100_000)
                .ok_or(lost)?;
        }
        let moment = &self.writer.moment;
        let hands = moment.hands.iter().fold("expect carrying".into(), |line: String, &it| {
            format!("{line} {}", self.writer.name(it))
        });
        let last = match self.aim {
            Aim::Win => {
                let endings = &self.graph.model.game.story.endings;
                let ending = if let Some(Outcome::Ending(it)) = moment.outcome {
                    Some(&endings[it].name)
                } else {
                    None
                };
                ending
                    .map(|it| format!("expect ending {it}"))
                    .into_iter()
                    .chain(["expect won".into()])
                    .collect()
            }
            Aim::DeadEnd => vec![
                format!("expect room {}", self.graph.model.game.rooms[moment.player.room].name),
                hands,
            ],
        };
        last.into_iter().try_for_each(|line| self.writer.write(line))
    }
}
