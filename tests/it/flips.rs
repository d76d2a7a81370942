//! A camera that jumps a screen at a time.

use std::fmt::Write;

use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_rom::spectrum::Squeeze;

use crate::fixture::{self, build, faulty, try_build};
use crate::kit::costs::timing;
use crate::lean::squeezed;

/// Each flip changes far more than can be shown between two passings of the beam.
pub fn crowded(room: &str) -> Files {
    let mut features = String::new();
    for x in (24..384).step_by(48) {
        let (graphic, y) = if x < 170 { ("pit_props", 0) } else { ("apple_tree", 47) };
        let _ = write!(features, "{{ graphic = '{graphic}', at = [{x}, {y}] }},");
        let _ = write!(features, "{{ graphic = 'dolmen', at = [{x}, 0, 52] }},");
    }
    fixture::files(&format!(
        "== objects.csv\nobject,state,graphic,movement,flags\nbat,awake,ball,wander,\nlamp,lit,box,,take light
== rooms.toml\n[hall]\nsections = 12\ncamera = 'flip'\n{room}\nfeatures = [{features}]
objects = [{{ name = 'bat', at = [200, 30] }}, {{ name = 'lamp', at = [170, 24] }}]
== play\ngo 250 24\ntake lamp\ngo 100 24\nwait 10"
    ))
}

#[test]
#[ignore = "slow"]
fn a_flip_does_not_tear_however_much_changes() {
    for built in [
        build(&crowded("theme = 'castle'")),
        squeezed(&crowded("dark = true"), (Squeeze::PackedSprites, 0)),
    ] {
        assert_eq!(built.lockstep().sessions[0].timing.late_ticks, 0);
    }
    let unveiled = faulty("asm/spectrum/veil.asm", "ld   a,VEIL_STEPS", "ld   a,0");
    let built = try_build(&crowded(""), &unveiled).0.unwrap();
    assert!(timing(&built, Target::Spectrum).late_ticks > 0, "the room is not full enough");
}
