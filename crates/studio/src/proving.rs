//! The proof of each build, made while the game goes on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use romancer_game::{Moment, ObjectId, Playthrough};
use romancer_play::Rig;
use romancer_prover::{Budget, Unreachable, Verdict, map};

use crate::building::Build;
use crate::event::{Event, Steering, Ticket};
use crate::messages::{self, Message, Script};

const TIME: Duration = Duration::from_secs(30);
const BYTES: usize = 512 << 20;

/// Dropping it stops the work.
pub struct Prover {
    cancelled: Arc<AtomicBool>,
    requests: Sender<(Script, Ticket)>,
    _wanted: Arc<()>,
}

impl Prover {
    pub fn start(build: Arc<Build>, events: Sender<Event>) -> Self {
        let (cancelled, (requests, inbox)) = (Arc::new(AtomicBool::new(false)), channel());
        let (wanted, flag) = (Arc::new(()), Arc::clone(&cancelled));
        let ticket = Arc::downgrade(&wanted);
        std::thread::spawn(move || prove(&build, &flag, &ticket, &events, &inbox));
        Self { cancelled, requests, _wanted: wanted }
    }

    pub fn ask_for_script(&self, script: Script, ticket: Ticket) {
        _ = self.requests.send((script, ticket));
    }
}

impl Drop for Prover {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

fn prove(
    Build { compiled, roms, sources, .. }: &Build,
    cancelled: &AtomicBool,
    ticket: &Ticket,
    events: &Sender<Event>,
    requests: &Receiver<(Script, Ticket)>,
) {
    let (game, budget) = (&compiled.game, || Budget::new(TIME, BYTES).until(cancelled));
    let tell = |message| _ = events.send(Event::Found(ticket.clone(), message));
    tell(Message::Map { svg: map(game, &Unreachable::default()) });
    let prover = romancer_prover::Prover::new(game);
    tell(Message::Chart { svg: prover.chart() });
    let mut proof = prover.prove(budget());
    tell(Message::Proof(messages::Proof {
        complaint: proof.complaint().map(|complaint| complaint.render(sources, false)),
        verdict: Some(match proof.verdict {
            Verdict::Safe => messages::Verdict::Safe,
            Verdict::DeadEnd => messages::Verdict::DeadEnd,
            Verdict::Unwinnable => messages::Verdict::Unwinnable,
            Verdict::Unknown(_) => messages::Verdict::Unknown,
        }),
        assumptions: proof.assumptions.clone(),
    }));
    if cancelled.load(Ordering::Relaxed) {
        return;
    }
    tell(Message::Chart { svg: proof.chart() });
    std::thread::scope(|scope| {
        // This can take as long as the proof, and a walkthrough should not wait for it.
        scope.spawn(|| {
            let unreachable = romancer_prover::Prover::new(game).unreachable(budget());
            tell(Message::Map { svg: map(game, &unreachable) });
        });
        for (script, ticket) in requests {
            let steer = |steering| match ticket.upgrade() {
                Some(_) => events
                    .send(Event::Steered(ticket.clone(), steering))
                    .map_err(|it| it.to_string()),
                None => Err("it is no longer wanted".into()),
            };
            let start = || {
                steer(Steering::Begun)?;
                // Both machines keep the same rules, so one is enough.
                Ok(Relay { rig: Rig::start(compiled, &roms[..1])?, sent: 0, steer: &steer })
            };
            let walkthrough = match script {
                Script::Win => proof.play_win(start, budget()),
                Script::DeadEnd => proof.play_dead_end(start, budget()),
            };
            _ = steer(Steering::Ended(
                walkthrough.map_or(Some("no sure way is known".into()), |it| it.fault),
            ));
        }
    });
}

/// Passes on each step's controls as soon as they are known, so that a long game starts at once.
struct Relay<'a> {
    rig: Rig<'a>,
    sent: usize,
    steer: &'a dyn Fn(Steering) -> Result<(), String>,
}

impl Relay<'_> {
    fn pass_on(&mut self, outcome: Result<(), String>) -> Result<(), String> {
        let sent = std::mem::replace(&mut self.sent, self.rig.controls.len());
        (self.steer)(Steering::Controls(self.rig.controls[sent..].into())).and(outcome)
    }
}

impl Playthrough for Relay<'_> {
    fn moment(&self) -> Moment {
        self.rig.moment()
    }

    fn perform(&mut self, line: &str) -> Result<(), String> {
        let outcome = self.rig.perform(line);
        self.pass_on(outcome)
    }

    fn wait(&mut self) -> Result<(), String> {
        let outcome = self.rig.wait();
        self.pass_on(outcome)
    }

    fn ticks(&self) -> usize {
        self.rig.ticks()
    }

    fn avoided(&self) -> &[ObjectId] {
        self.rig.avoided()
    }
}
