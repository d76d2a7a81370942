//! The machines, as a game that the prover can play its answers on.

use romancer_base::Sources;
use romancer_formats::script::{self, Action};
use romancer_game::{Moment, ObjectId, Playthrough, Position, Whereabouts};
use romancer_hardware::Buttons;
use romancer_rom::Slots;

use crate::pilot::perform;
use crate::rig::Rig;
use crate::variables::Variable;

impl Playthrough for Rig<'_> {
    fn moment(&self) -> Moment {
        let (game, world, motion) = (&self.compiled.game, &self.world, &self.world.motion);
        let whereabouts = |room, at: Position| Whereabouts { room, spot: (at.x, at.y) };
        let objects = motion.rooms.iter().zip(&motion.objects);
        let memory = self.sessions[0].numbered_memory(self.compiled);
        let slots = Slots::of(game).first_object..memory.number(Variable::ActorCount);
        let clock = |object: ObjectId| {
            let is_in =
                |&slot: &usize| usize::from(memory[Variable::ActorObject][slot]) == object.0;
            let kept = memory[Variable::ObjectClock].get(object.0).copied().unwrap_or(0);
            let high = self
                .compiled
                .values
                .clock(self.compiled.stored_object(object).id)
                .map_or(0, |at| memory[Variable::Values][at]);
            high << 8
                | slots.clone().find(is_in).map_or(kept, |slot| memory[Variable::ActorClock][slot])
        };
        let jobs_done = memory.get(Variable::JobsDone).filter(|_| !game.squads.is_empty());
        Moment {
            player: whereabouts(motion.room, motion.wizard.at),
            objects: objects.map(|(&room, body)| whereabouts(room, body.at)).collect(),
            states: world.states.clone(),
            clocks: game.objects.keys().map(clock).collect(),
            hands: world.hands.clone(),
            spells: world.progress.spells.clone(),
            effects: world.progress.effects,
            jobs_done: jobs_done.map(|jobs| jobs[1..].iter().map(|&done| done as u8).collect()),
            energy: world.progress.energy,
            is_dark: world.is_dark,
            is_won: world.won,
            outcome: world.outcome,
            counters: world.counters.clone(),
            answers: world.talk.iter().flat_map(|talk| talk.answers.clone()).collect(),
        }
    }

    fn perform(&mut self, line: &str) -> Result<(), String> {
        let mut sources = Sources::default();
        let steps = script::parse(sources.add("step", line), &sources, &self.compiled.game);
        let steps = steps.map_err(|errors| errors[0].message.clone())?;
        steps.iter().try_for_each(|step| perform(self, &step.action))
    }

    fn wait(&mut self) -> Result<(), String> {
        perform(self, &Action::Hold(Buttons::NONE, 1))
    }

    fn ticks(&self) -> usize {
        self.controls.len()
    }

    fn avoided(&self) -> &[ObjectId] {
        &self.avoided
    }
}
