//! The bytes and the cycles that music takes.

use std::collections::BTreeSet;

use fastrand::Rng;
use romancer_emulator::{Machine, Model};
use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_play::{load_spectrum, power_on};
use romancer_rom::Rom;

use super::smf::{BEAT, file, part};
use super::{IMPORT, game};
use crate::fixture::{self, Built, build};
use crate::support::seeds;

fn bytes(rom: &Rom, is_counted: impl Fn(&str) -> bool) -> usize {
    let items = rom.memory.iter().flat_map(|account| &account.items);
    items.filter(|item| is_counted(&item.name)).map(|item| item.bytes).sum()
}

fn is_driver(name: &str) -> bool {
    ["sound.asm", "music.asm", "sound.og"].iter().any(|file| name.ends_with(file))
}

/// Its voices change on nearly every tick, all at once, with vibrato, noises and drums.
pub fn busy_game(seed: u64, spectrum: u8) -> Files {
    let mut rng = Rng::with_seed(seed);
    let mut line = |words: &[&str]| {
        let bars = [(); 2].map(|()| [(); 8].map(|()| *rng.choice(words).unwrap()).join(" "));
        [(); 6].map(|()| &*bars[rng.usize(..2)]).join(" ")
    };
    let words: &[_] = if seed.is_multiple_of(2) { &["c4", "g5", ".", "x2"] } else { &["x1", "x4"] };
    let voices = [(); 3].map(|()| format!("x3 {} x3*{}", line(words), 1 + seed % 4 / 2 * 33));
    let drums = line(&["hat", "-", "-"]);
    let tune = format!(
        "step = 1\nvoices = {voices:?}\ninstruments = ['it', 'it', 'it']\ndrums = '- {drums} -*{}'",
        1 + seed % 4 / 2 * 33
    );
    let text = format!(
        "[effects]\n'@take' = 'lament'\n'@use' = 'x1 x2'\n[instruments.it]\nvibrato.depth = 2
[tunes.title]\n{tune}\n[tunes.play]\n{tune}"
    );
    let mut files = game(&text, &[]);
    fixture::edit(&mut files, "game.toml", |settings| format!("spectrum = {spectrum}\n{settings}"));
    files
}

/// The cycles until the routine that has just been called returns.
fn finish_call(machine: &mut dyn Machine) -> u64 {
    let (start, stack) = (machine.cycles(), machine.registers()[0].1);
    while machine.registers()[0].1 <= stack {
        machine.step();
    }
    machine.cycles() - start
}

/// Holds a Spectrum where it is until so long after the next interrupt.
fn stall(machine: &mut dyn Machine, delay: u64) {
    const JUMP_TO_ITSELF: [u8; 2] = [0x18, 0xFE];
    let here = machine.program_counter();
    let code = [here, here + 1].map(|at| machine.peek(at));
    (here..).zip(JUMP_TO_ITSELF).for_each(|(at, byte)| machine.poke(at, byte));
    machine.run_frame();
    let until = machine.cycles() + delay;
    while machine.cycles() < until {
        machine.step();
    }
    assert_eq!(machine.program_counter(), here);
    (here..).zip(code).for_each(|(at, byte)| machine.poke(at, byte));
}

/// The most that one call of the driver takes in play, if each starts an effect. On the Spectrum each
/// is also made while the beam is in the picture, where all of it meets contention.
fn worst_tick(built: &Built, target: Target, machine: Box<dyn Machine>) -> u64 {
    const IN_THE_PICTURE: u64 = 20_000;
    let mut machine = built.rig_on(target, machine).sessions.remove(0).machine;
    let entry = built.roms[target as usize].program.place("play_music").unwrap();
    let effect = built.address(target, "play_music_effect");
    let costs = (0..170).map(|tick| {
        while machine.program_counter() != entry.1 || machine.bank_at(entry.1) != entry.0 {
            machine.step();
        }
        machine.poke(effect, 1 + tick % 3 / 2);
        let contended = (target == Target::Spectrum).then(|| {
            let mut twin = machine.duplicate();
            stall(&mut *twin, IN_THE_PICTURE + 37 * u64::from(tick));
            finish_call(&mut *twin)
        });
        finish_call(&mut *machine).max(contended.unwrap_or(0))
    });
    costs.max().unwrap()
}

#[test]
#[ignore = "slow"]
fn the_driver_takes_at_most_3000_t_states_a_tick() {
    for seed in seeds(4) {
        let [small, large] = [48, 128].map(|spectrum| build(&busy_game(seed, spectrum)));
        let spectrums = [
            (&small, Model::K48),
            (&small, Model::K128),
            (&large, Model::K128),
            (&large, Model::Plus3),
        ];
        let costs = spectrums.map(|(built, model)| {
            worst_tick(built, Target::Spectrum, Box::new(load_spectrum(&built.roms[0], model)))
        });
        let nes = worst_tick(&small, Target::Nes, power_on(&small.roms[1]));
        println!("seed {seed}: {costs:?} T-states, and {nes} cycles on the NES");
        assert!(costs.iter().all(|cost| *cost <= 3000) && nes <= 3000, "{costs:?}, {nes}");
    }
}

#[test]
fn the_driver_takes_at_most_1k() {
    let roms = [48, 128].into_iter().flat_map(|spectrum| build(&busy_game(0, spectrum)).roms);
    let sizes = Vec::from_iter(roms.map(|rom| bytes(&rom, is_driver)));
    println!("with instruments: {sizes:?} bytes");
    assert!(sizes.iter().all(|size| (500..=1024).contains(size)), "{sizes:?}");
}

#[test]
fn plain_tunes_take_no_more_than_in_the_first_release() {
    // The least data gives the least saving to pay for any new code.
    let [silent, plain] = ["", "[tunes.title]\nvoices = ['c4']\n[effects]\n'@take' = 'c4'"]
        .map(|sounds| build(&game(sounds, &[])));
    let is_sound = |name: &str| is_driver(name) || ["pitches", "tunes and effects"].contains(&name);
    let controls = |rom| bytes(rom, |name| name.ends_with("controls.asm"));
    for ((rom, silent), before) in plain.roms.iter().zip(&silent.roms).zip([733, 616]) {
        let now = bytes(rom, is_sound) + controls(rom) - controls(silent);
        assert!(now <= before, "{}: {now}", rom.target);
    }

    // Any other routine would cost time on each machine, and an entrance in a game that is split.
    let routines = |built: &Built| {
        let used = built.compiled.engine.functions.iter().filter(|it| it.is_used);
        BTreeSet::from_iter(used.filter(|it| !it.is_compiled()).map(|it| it.name.clone()))
    };
    assert_eq!(Vec::from_iter(&routines(&plain) - &routines(&silent)), ["beep", "sound"]);
}

#[test]
fn repeats_are_stored_once() {
    let size = |form: &str| {
        let notes = (0..).zip(form.bytes()).flat_map(|(phrase, letter)| {
            let mut rng = Rng::with_seed(letter.into());
            (0..32).map(move |at| ((32 * phrase + at) * BEAT / 2, BEAT / 2, rng.u8(60..84)))
        });
        let built = build(&game(IMPORT, &file(0, &[part("", 0, notes)], true)));
        built.roms.iter().map(|rom| bytes(rom, |name| name == "tune title")).max().unwrap()
    };
    let (twice, often, never) = (size("ab"), size("aababbab"), size("abcdefgh"));
    // A phrase's own notes take 64 bytes.
    assert!(often < twice + 64 && never >= twice + 6 * 64, "{twice}, {often}, {never}");
}

#[test]
fn a_tune_that_fits_no_bank_is_refused() {
    let mut rng = Rng::with_seed(0);
    let notes = (0..4500).map(|at| (at * BEAT / 4, BEAT / 4, rng.u8(40..100)));
    let messages = fixture::messages(&game(IMPORT, &file(0, &[part("", 0, notes)], true)));
    assert!(messages.contains("the limit is 8192 bytes in a tune"), "{messages}");
}
