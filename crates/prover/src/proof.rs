//! A proof, from the choice of a model to its report and its scripts.

use romancer_base::Diagnostic;
use romancer_game::plot::{Effect, Variable};
use romancer_game::{Game, Moment, ObjectId, Playthrough, State};

use crate::budget::{Budget, Limit};
use crate::future::Future;
use crate::graph::{Graph, Player};
use crate::itinerary::{self, Errand};
use crate::model::{Model, Move, Note, Place, Situation, Transition};
use crate::obstacles;
use crate::report::{self, Line, Unreachable};
use crate::search::{self, Finding, Path, Wins};
use crate::shortcuts::{Latched, forget, is_assured};
use crate::verdict::{Doubt, Verdict};
use crate::walkthrough::{Aim, Performance, Walkthrough};

/// The work that may go on showing how far a game that cannot be won can be played.
const WANDERING: usize = 200_000;

/// A game, made ready for proofs.
pub struct Prover<'a> {
    /// From the simplest to the game itself.
    models: Vec<Latched<'a>>,
}

impl<'a> Prover<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { models: Latched::series(Model::new(game)) }
    }

    fn exact(&self) -> &Model<'a> {
        &self.models[self.models.len() - 1].model
    }

    /// Of a new game.
    pub fn prove<'p>(&'p self, budget: Budget<'p>) -> Proof<'p> {
        self.search(Model::start, budget).explained(budget)
    }

    /// That of a new game, with no way to win and no reasons, which is often far quicker.
    pub fn verdict(game: &'a Game, budget: Budget<'_>) -> Verdict {
        match is_plainly_safe(game) {
            true => Verdict::Safe,
            false => Self::new(game).search(Model::start, budget).verdict,
        }
    }

    /// Of a game in progress, which is not in the middle of a conversation.
    pub fn prove_after<'p>(&'p self, moment: &Moment, budget: Budget<'p>) -> Proof<'p> {
        self.search(|model| model.observe(moment), budget).explained(budget)
    }

    fn search<'p>(
        &'p self,
        start: impl Fn(&Model<'a>) -> Situation,
        budget: Budget<'p>,
    ) -> Proof<'p> {
        let mut proofs =
            self.models.iter().map(|it| Proof::search(self.exact(), it, start(&it.model), budget));
        let settles = |proof: &Proof<'_>| match proof.verdict {
            Verdict::Safe => proof.latched.keeps_dead_ends,
            Verdict::Unknown(Doubt::Win | Doubt::Loss) => proof.latched.is_exact,
            _ => true,
        };
        proofs.find(settles).expect("the last model is the game itself")
    }

    pub fn unreachable(&self, budget: Budget<'_>) -> Unreachable {
        report::unreachable(self.exact(), budget)
    }

    /// The plot, as SVG.
    pub fn chart(&self) -> String {
        report::chart(self.exact(), &[])
    }
}

pub struct Proof<'a> {
    pub verdict: Verdict,
    /// To the win, into the dead end, or as far as the player can get.
    pub steps: Vec<Line>,
    /// Which of those is the first after which there is no sure way to win.
    pub fatal: Option<usize>,
    /// Why it cannot be won from there.
    pub missing: Vec<Line>,
    /// Each race, fight, creature or obstacle that `safe` depends on.
    pub assumptions: Vec<String>,
    /// What changes on the fatal step.
    undoing: Vec<Transition>,
    exact: &'a Model<'a>,
    latched: &'a Latched<'a>,
    start: Situation,
    graph: Graph<'a>,
    wins: Wins,
    path: Path,
}

/// Whether a win is assured from the start, with no search.
fn is_plainly_safe(game: &Game) -> bool {
    // Most of a large game is often coins and creatures.
    let is_trivial = |state: &State| {
        !(state.flags.solid || state.flags.take || state.flags.push || state.flags.win)
            && state.event.is_none()
            && state.traits.teaches.is_none()
    };
    let is_extra = |&object: &ObjectId| {
        let mut commands = game.plot.steps[object].iter().flatten().flat_map(|it| &it.commands);
        game.objects[object].states.iter().all(is_trivial)
            && commands.all(|it| matches!(it, Effect::Set(Variable::Counter(_), _)))
    };
    let extras = Vec::from_iter(game.objects.keys().filter(is_extra));
    let model = &Model::with_extras(game, &extras);
    let start = &model.start();
    let future = &Future::of(model, start);
    let less = &forget(model, start, future);
    extras.iter().all(|&it| less.place(it) == Place::Forgotten)
        && is_assured(model, less, 3).0
        && obstacles::find(model, start, future).is_none()
}

fn is_told(errand: &Errand) -> bool {
    let is_news = |it: &Note| matches!(it, Note::Did(_) | Note::Stepped(_));
    errand.link.choice.action != Move::Wait || errand.link.notes.iter().any(is_news)
}

impl<'a> Proof<'a> {
    fn search(
        exact: &'a Model<'a>,
        latched: &'a Latched<'a>,
        start: Situation,
        budget: Budget<'a>,
    ) -> Self {
        let (mut graph, mut wins) = (Graph::new(&latched.model, budget, true), Wins::default());
        let found = graph
            .root(start.clone())
            .and_then(|root| Ok((root, search::decide(&mut graph, &mut wins, root)?)));
        let (verdict, path) = match found {
            Err(limit) => (Verdict::Unknown(Doubt::Limit(limit)), Vec::new()),
            Ok(_) if latched.model.is_overwhelmed.get() => {
                (Verdict::Unknown(Doubt::Limit(Limit::Memory)), Vec::new())
            }
            Ok((root, Finding::Safe)) => {
                let obstacle = obstacles::find(exact, &start, &Future::of(exact, &start));
                let doubt = obstacle.filter(|_| !start.is_won).map(Doubt::Obstacle);
                (doubt.map_or(Verdict::Safe, Verdict::Unknown), wins.path(root))
            }
            Ok((_, Finding::DeadEnd(path))) => (Verdict::DeadEnd, path),
            Ok((_, Finding::DoubtfulWin(path))) => (Verdict::Unknown(Doubt::Win), path),
            Ok((_, Finding::DoubtfulLoss(path))) => (Verdict::Unknown(Doubt::Loss), path),
            Ok((_, Finding::Unwinnable)) => (Verdict::Unwinnable, Vec::new()),
        };
        let (steps, missing, assumptions, undoing) = Default::default();
        Self {
            verdict,
            steps,
            fatal: None,
            missing,
            assumptions,
            undoing,
            exact,
            latched,
            start,
            graph,
            wins,
            path,
        }
    }

    fn explained(mut self, budget: Budget<'a>) -> Self {
        let model = &self.latched.model;
        // What a win has no need of would add to its assumptions.
        if [Verdict::Safe, Verdict::DeadEnd].contains(&self.verdict) {
            self.path = itinerary::shorten(&mut self.graph, &mut self.wins, self.path);
        } else if self.verdict == Verdict::Unwinnable {
            // What does not lead to a win is forgotten, which here is everything.
            (self.graph, self.wins) =
                (Graph::new(model, budget.with_work(WANDERING), false), Wins::default());
            let root = self.graph.root(self.start.clone());
            self.path = root.map(|root| search::wander(&mut self.graph, root)).unwrap_or_default();
        }
        let errands = itinerary::errands(&self.graph, &self.path);
        self.steps =
            errands.iter().filter(|it| is_told(it)).map(|it| report::tell(model, it)).collect();
        let end = errands.last().map_or(&self.start, |it| &it.after.now);
        match self.verdict {
            Verdict::Safe => {
                self.assumptions =
                    report::assumptions(self.exact, self.latched, &self.start, &errands, budget)
            }
            Verdict::DeadEnd | Verdict::Unknown(Doubt::Loss) => {
                let mut can_win = |it: &Errand| {
                    let search =
                        |graph: &mut Graph<'_>| self.wins.can_win(graph, it.link.to, Player::Calm);
                    self.graph.within(itinerary::BLAMING, search) != Ok(Some(false))
                };
                let earlier = &errands[..errands.len() - 1];
                let fatal = if earlier.last().is_none_or(&mut can_win) {
                    earlier.len()
                } else {
                    earlier.partition_point(can_win)
                };
                self.fatal =
                    errands[..=fatal].iter().filter(|it| is_told(it)).count().checked_sub(1);
                self.undoing = errands[fatal].link.steps().collect();
                self.missing = report::after_loss(model, &errands[fatal], end);
            }
            Verdict::Unwinnable => {
                self.missing = report::missing(model, &self.start);
                if Future::of(model, &self.start).win.is_some()
                    && Future::of(model, end).win.is_none()
                {
                    self.missing.extend(report::missing(model, end));
                }
            }
            Verdict::Unknown(_) => {}
        }
        self
    }

    /// Absent if the game is safe.
    pub fn complaint(&self) -> Option<Diagnostic> {
        report::complaint(
            &self.latched.model,
            self.verdict,
            (&self.steps, self.fatal),
            &self.missing,
        )
    }

    /// The plot, as SVG, with any fatal step marked.
    pub fn chart(&self) -> String {
        report::chart(self.exact, &self.undoing)
    }

    fn performance(&mut self, aim: Aim) -> Performance<'a, '_> {
        Performance {
            graph: &mut self.graph,
            wins: &mut self.wins,
            latches: &self.latched.latches,
            aim,
        }
    }

    /// Plays a win, unless none is known. `start` gives a game afresh, at where the proof began.
    pub fn play_win<P: Playthrough>(
        &mut self,
        start: impl Fn() -> Result<P, String>,
        budget: Budget<'a>,
    ) -> Option<Walkthrough<P>> {
        (self.verdict != Verdict::Unwinnable).then_some(())?;
        self.graph.budget = budget;
        let root = self.graph.root(self.start.clone()).ok()?;
        self.wins.can_win(&mut self.graph, root, Player::Calm).ok().filter(|&wins| wins)?;
        let path = self.wins.path(root);
        let path = itinerary::shorten(&mut self.graph, &mut self.wins, path);
        Some(self.performance(Aim::Win).play(&path, start))
    }

    pub fn play_dead_end<P: Playthrough>(
        &mut self,
        start: impl Fn() -> Result<P, String>,
        budget: Budget<'a>,
    ) -> Option<Walkthrough<P>> {
        self.graph.budget = budget;
        let path = (self.verdict == Verdict::DeadEnd).then(|| self.path.clone())?;
        Some(self.performance(Aim::DeadEnd).play(&path, start))
    }
}
