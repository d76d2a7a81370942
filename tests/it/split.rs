//! The layout of the largest games, whose rules have a bank of their own.

use fastrand::Rng;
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

/// A gate that is opened while it scrolls by, and a creature too large to be unpacked in the buffer.
fn gated_hall() -> Files {
    let rng = &mut Rng::with_seed(1);
    let mut frame = || String::from_iter((0..4 * 48).map(|_| format!("${:02X} ", rng.u8(..))));
    let frames =
        String::from_iter((0..8).map(|_| format!("frame\n{}\nmask\n{}\n", frame(), frame())));
    fixture::files(&format!(
        "== gfx/art.hex\nsprite blob 32x48\n{frames}== objects.csv
object,state,graphic,trigger,next
gate,shut,gate_oak,after 150,
,barred,gate_bars,after 60,
,open,,after 200,shut
post,still,box,,
blob,still,blob,,
== rooms.toml
[hall]
sections = 14
features = [{{ graphic = 'banner', at = [240, 0, 22] }}]
objects = [{{ name = 'gate', at = [256, 0] }}, {{ name = 'post', at = [200, 0] }}]
doors = [{{ wall = 'back', at = 256, to = 'cave' }}]
[cave]
objects = [{{ name = 'blob', at = [100, 10] }}]
== play
{}enter cave\nwait 60",
        "hold right 190\nhold left 190\n".repeat(2)
    ))
}

#[test]
#[ignore = "slow"]
fn a_gate_scrolls_with_the_scenery_and_a_huge_look_keeps_its_masks() {
    let built = build_split(&gated_hall());
    assert_eq!(built.address(Target::Spectrum, "WIDEST_FIXTURE"), 32);
    assert!(built.address(Target::Spectrum, "BUFFER_BYTES") < 2 * 8 * 4 * 48);
    assert_eq!(built.lockstep().sessions[0].timing.late_ticks, 0);
}
