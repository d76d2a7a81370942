//! Plays one tune or effect by itself. It is built into a game of one room, and what is heard is
//! that game's ROM in the emulator.

use std::time::Duration;

use romancer_base::{Sources, Stock};
use romancer_emulator::{Machine, Model, Nes, SAMPLE_RATE, Television};
use romancer_formats::{Files, load};
use romancer_game::{Cause, Game, SOUND_TICK, Sounds, Tune, TuneId, limits};
use romancer_hardware::{Buttons, Target};
use romancer_rom::{Compiled, Rom, nes};

use crate::power::load_spectrum;
use crate::session::Session;

/// The tune is its title's, and the effect is that of taking the thing.
const GAME: [(&str, &str); 3] = [
    (
        "game.toml",
        "format = 1\ntitle = 'Sound'\nplayer = { sprite = 'wizard', room = 'room', at = [16, 16] }",
    ),
    ("objects.csv", "object,state,graphic,flags\nthing,lying,wizard,take"),
    ("rooms.toml", "[room]\nobjects = [{ name = 'thing', at = [16, 16] }]"),
];
const LONGEST: Duration = Duration::from_secs(limits::TUNE_SECONDS.most as u64);
/// An effect begins late in its first tick, and is followed by silence.
const EFFECT_MARGIN: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Tune(TuneId),
    /// An index into `Sounds::effects`.
    Effect(usize),
}

impl Cut {
    /// Each tune and then each effect, with the name that it has in `sounds.toml`.
    pub fn all(game: &Game) -> Vec<(&str, Self)> {
        let tunes = game.sounds.tunes.iter_enumerated().map(|(id, it)| (&*it.name, Self::Tune(id)));
        let effects = game.sounds.effects.iter().enumerate().map(|(at, effect)| match effect.0 {
            Cause::Event(event) => (&*game.events[event], Self::Effect(at)),
            Cause::Cue(cue) => (cue, Self::Effect(at)),
        });
        tunes.chain(effects).collect()
    }

    /// How long it takes to play once, up to 20 minutes.
    pub fn length(self, sounds: &Sounds) -> Duration {
        match self {
            Self::Tune(id) => sounds.tunes[id].score.length.min(LONGEST),
            Self::Effect(at) => SOUND_TICK * (sounds.effects[at].1.ticks() as u32 + EFFECT_MARGIN),
        }
    }
}

/// What to hear it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hardware {
    /// A 48K has the beeper, and the others the AY chip.
    Spectrum(Model),
    Nes(Television),
}

/// Gives so long of it, from its start, as samples at [`SAMPLE_RATE`].
pub fn audition(
    sounds: &Sounds,
    cut: Cut,
    hardware: Hardware,
    length: Duration,
    stock: &Stock,
) -> Result<Vec<i16>, String> {
    let target = match hardware {
        Hardware::Spectrum(_) => Target::Spectrum,
        Hardware::Nes(_) => Target::Nes,
    };
    let (compiled, rom) = build(alone(sounds, cut), target, stock)?;
    let mut machine: Box<dyn Machine> = match hardware {
        Hardware::Spectrum(model) => Box::new(load_spectrum(&rom, model)),
        Hardware::Nes(television) => Box::new(Nes::new(&nes::image(&rom), television)?),
    };
    machine.record_sound();
    let mut machine = match cut {
        Cut::Tune(_) => {
            let mut machine = Session::at_title(&compiled, &rom, machine)?.machine;
            // The Spectrum plays its first tick in the next frame, and the NES at once.
            if target == Target::Spectrum {
                machine.run_frame();
            }
            machine.skip_sound();
            machine
        }
        Cut::Effect(_) => {
            let mut session = Session::start(&compiled, &rom, machine)?;
            session.tick(Buttons::NONE)?;
            session.machine.skip_sound();
            session.tick(Buttons::FIRE)?;
            session.machine
        }
    };
    let (mut samples, wanted) = (Vec::new(), length.as_secs_f64() * f64::from(SAMPLE_RATE));
    while samples.len() < wanted as usize {
        machine.run_frame();
        samples.extend(machine.sound());
    }
    samples.truncate(wanted as usize);
    machine.fault().map_or(Ok(samples), |fault| Err(fault.into()))
}

fn alone(sounds: &Sounds, cut: Cut) -> Sounds {
    let mut alone = Sounds { has_instruments: sounds.has_instruments, ..Sounds::default() };
    match cut {
        Cut::Tune(id) => {
            alone.tunes.push(Tune { name: "title".into(), ..sounds.tunes[id].clone() })
        }
        Cut::Effect(at) => alone.effects.push((Cause::Cue("@take"), sounds.effects[at].1.clone())),
    }
    alone
}

fn build(sounds: Sounds, target: Target, stock: &Stock) -> Result<(Compiled, Rom), String> {
    let (mut sources, mut report) = (Sources::default(), Vec::new());
    let files = Files(GAME.map(|(name, text)| (name.to_owned(), text.into())).into());
    let mut draft = load(&files, None, stock, &mut sources, &mut report);
    (draft.game.sounds, draft.game.parts.sound) = (sounds, true);
    let built =
        romancer_rom::compile(draft, stock, &mut sources, &mut report).and_then(|compiled| {
            let linked = compiled.link(target, stock, &mut sources);
            Some((compiled, linked.map_err(|refusal| report.extend(refusal.diagnostics)).ok()?))
        });
    let errors = report.into_iter().filter(|fault| fault.is_error());
    built.ok_or_else(|| errors.map(|error| error.message).collect::<Vec<_>>().join("; "))
}
