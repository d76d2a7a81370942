//! What can be heard, from each sound chip.

use std::process::Command;

use romancer_emulator::{Machine, Model, Nes, SAMPLE_RATE, Television};
use romancer_hardware::Target;
use romancer_play::{load_spectrum, play, power_on};
use romancer_rom::nes;

use crate::fixture::{self, build};
use crate::listening::{assert_is_the_tune, game, is_near, pitches};
use crate::music;
use crate::support::succeed;

fn heard(samples: &[i16]) -> Vec<f64> {
    pitches(&Vec::from_iter(samples.iter().map(|&sample| f64::from(sample))), SAMPLE_RATE.into())
}

#[test]
#[ignore = "slow"]
fn the_wav_of_a_tune_has_its_pitches_on_each_chip() {
    for (chip, options, voices) in [
        ("beeper", "--target spectrum --model 48", 1),
        ("AY", "--target spectrum --model 128", 3),
        ("APU", "--target nes", 3),
    ] {
        for voice in 0..voices {
            let folder = tempfile::tempdir().unwrap();
            fixture::save(&game(voice), folder.path());
            let arguments =
                format!("run . --script tests/script.play --title 100 --wav tune.wav {options}");
            let mut command = Command::new(env!("CARGO_BIN_EXE_romancer"));
            succeed(command.args(arguments.split(' ')).current_dir(&folder));
            let wav = hound::WavReader::open(folder.path().join("tune.wav")).unwrap();
            assert_eq!(wav.spec().sample_rate, SAMPLE_RATE);
            let samples: Vec<i16> = wav.into_samples().map(Result::unwrap).collect();
            assert_is_the_tune(&heard(&samples), &format!("{chip}, voice {voice}"));
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_pal_nes_and_a_dendy_are_in_tune() {
    let image = nes::image(&build(&game(0)).roms[1]);
    // A Dendy plays NTSC's periods, with a slightly slower clock.
    for (television, flatness) in [(Television::Pal, 1.0), (Television::Dendy, 1.0092)] {
        let mut machine = Nes::new(&image, television).unwrap();
        machine.record_sound();
        (0..220).for_each(|_| machine.run_frame());
        let pitches = Vec::from_iter(heard(&machine.sound()).iter().map(|pitch| pitch * flatness));
        assert_is_the_tune(&pitches, &format!("{television:?}"));
    }
}

#[test]
#[ignore = "slow"]
fn in_play_an_event_sounds_everywhere_and_the_tune_not_on_a_48k() {
    let built = build(&game(0));
    for (model, has_tune) in [(Some(Model::K48), false), (Some(Model::K128), true), (None, true)] {
        let target = if model.is_some() { Target::Spectrum } else { Target::Nes };
        let mut machine = match model {
            Some(model) => Box::new(load_spectrum(&built.roms[0], model)),
            None => power_on(&built.roms[1]),
        };
        machine.record_sound();
        let mut rig = built.rig_on(target, machine);
        let mut listen = |steps| {
            rig.sessions[0].machine.skip_sound();
            built.play(&mut rig, steps).unwrap();
            rig.sessions[0].machine.sound()
        };
        listen("wait 5");
        let (quiet, rung) = (listen("wait 20"), listen("use bell"));
        assert_eq!(
            heard(&quiet).iter().any(|pitch| is_near(*pitch, 261.63)),
            has_tune,
            "{model:?}"
        );
        assert!(strength(&rung, 1174.66) > 20.0 * strength(&quiet, 1174.66).max(1.0), "{model:?}");
    }
}

/// How much there is of one frequency, in the twentieth of a second that has the most.
fn strength(samples: &[i16], frequency: f64) -> f64 {
    samples.chunks_exact(2048).map(|part| music::strength(part, frequency)).fold(0.0, f64::max)
}

#[test]
#[ignore = "slow"]
fn sound_makes_no_tick_late_in_the_hardest_scene() {
    let mut files = fixture::scrolling();
    let sounds = "[effects]\n'@choose' = 'b7*255 x4*255 c7*255'\n[tunes.play]\nstep = 1\nvoices = ['c4 x1', 'e4 g4', 'c3 d3']";
    files.0.insert("sounds.toml".into(), sounds.into());
    fixture::edit(&mut files, "game.toml", |settings| format!("pause = true\n{settings}"));
    fixture::edit(&mut files, "play", |steps| {
        format!("wait 1\nhold start 1\nwait 1\nhold start 1\n{steps}")
    });
    let built = build(&files);
    for model in [Model::K48, Model::K128] {
        let mut machine = Box::new(load_spectrum(&built.roms[0], model));
        machine.record_sound();
        let mut rig = built.rig_on(Target::Spectrum, machine);
        play(&mut rig, &built.steps).unwrap();
        let (sound, session) = (rig.sessions[0].machine.sound(), &rig.sessions[0]);
        assert_eq!(session.timing.late_ticks, 0, "{model:?}");
        assert!(
            sound[sound.len() / 2..].iter().filter(|sample| sample.abs() > 2000).count() > 10_000
        );
    }
}
