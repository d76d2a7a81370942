//! The layout of the largest games, whose rules have a bank of their own.

use romancer_emulator::Model;
use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_play::{Rig, load_spectrum};

use crate::fixture::{self, Built, try_build};

/// On machines that have no space for any other layout.
pub fn build_split(files: &Files) -> Built {
    let padding = " if !IS_SPLIT\n section code, keep\n ds 30000\n endif\n";
    let engine = fixture::altered(|path, text| {
        path.ends_with("memory.asm").then(|| format!("{text}{padding}"))
    });
    let (built, messages) = try_build(files, &engine);
    let built = built.unwrap_or_else(|| panic!("{messages}"));
    assert_eq!(Target::ALL.map(|target| built.address(target, "IS_SPLIT")), [1, 1]);
    built
}

#[test]
#[ignore = "slow"]
fn every_part_works_with_the_rules_in_their_own_bank() {
    let mut spells = fixture::spells();
    fixture::edit(&mut spells, "play", |steps| format!("save\nload\n{steps}"));
    let mut wonders = fixture::wonders();
    let tune = "[tunes.play]\nvoices = ['c4*4 e4']\ninstruments = ['flute']\ndrums = 'hat'";
    wonders.0.insert("sounds.toml".into(), tune.into());
    for files in [spells, wonders, fixture::imports()] {
        let built = build_split(&files);
        assert!(built.lockstep().ticks() > 0);
    }
}

#[test]
#[ignore = "slow"]
fn tor_is_split_and_its_saves_load() {
    let built = fixture::build(&fixture::first_tor());
    assert_eq!(Target::ALL.map(|target| built.address(target, "IS_SPLIT")), [1, 1]);
    let mut rig = Rig::start(&built.compiled, &built.roms).and_then(Rig::in_lockstep).unwrap();
    let steps = "enter root_hall\nsave\nenter hermitage\nload\nexpect room root_hall";
    assert_eq!(built.play(&mut rig, steps), Ok(()));
    // It fills the banks, which a +3 does not leave alone.
    let mut plus_3 =
        built.rig_on(Target::Spectrum, Box::new(load_spectrum(&built.roms[0], Model::Plus3)));
    assert_eq!(built.play(&mut plus_3, "enter root_hall"), Ok(()));
}
