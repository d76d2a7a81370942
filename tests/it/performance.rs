//! The exact figures of docs/performance.md. The snapshots catch any change, and the limits stand
//! whatever is blessed.

use romancer_formats::Files;
use romancer_hardware::Target;

use crate::fixture::{self, build};
use crate::kit::compilers::{self, PEERS, ROUTINES};
use crate::kit::costs::{code_bytes, crowd, quiet_room, sprite_costs, timing, with_side_doors};
use crate::machines::changes_room_in_time;
use crate::support::has_tool;

#[test]
#[ignore = "slow"]
fn oghams_code_is_quicker_and_no_larger_than_that_of_sdcc_and_cc65() {
    let mut figures = Vec::new();
    for (cpu, peer, compile, limit) in PEERS {
        let ours = compilers::ogham(cpu);
        figures.extend(
            ROUTINES.iter().zip(&ours.cycles).map(|(name, it)| format!("{cpu:?} {name} {it}")),
        );
        figures.push(format!("{cpu:?} bytes {}", ours.bytes));
        assert!(ours.digests.array_windows().all(|[before, after]| before != after));
        if has_tool(peer) {
            let theirs = compile();
            assert_eq!(ours.digests, theirs.digests, "{peer}");
            assert!(
                ours.against(&theirs) <= limit && ours.bytes <= theirs.bytes,
                "{ours:?} {theirs:?}"
            );
        }
    }
    insta::assert_snapshot!(figures.join("\n"));
}

#[test]
#[ignore = "slow"]
fn the_crowded_scenes_cost_no_more_than_they_did() {
    let (six, eight) = (build(&crowd(6)), build(&crowd(8)));
    let timings = [
        ("six", timing(&six, Target::Spectrum)),
        ("eight on the NES", timing(&eight, Target::Nes)),
        ("eight", timing(&eight, Target::Spectrum)),
        ("six, with side doors", timing(&build(&with_side_doors(crowd(6))), Target::Spectrum)),
    ];
    assert_eq!(timings.map(|(_, it)| it.late_ticks), [0; 4]);
    let figures = timings.map(|(name, it)| {
        format!("{name}: worst {}, {} skipped", it.worst_cycles, it.skipped_pictures)
    });
    insta::assert_snapshot!(format!("{}\nan empty room: {:?}", figures.join("\n"), quiet_room()));
}

#[test]
#[ignore = "slow"]
fn a_masked_sprite_is_drawn_in_50_t_states_a_byte() {
    let costs = sprite_costs();
    for cost in &costs {
        assert!((36.0..=50.0).contains(&cost.drawn), "{}: {}", cost.place, cost.drawn);
    }
    let figures = costs
        .iter()
        .map(|it| format!("{}: {:.1}, {:.1}\n", it.place, it.drawn, it.queued_and_drawn));
    insta::assert_snapshot!(String::from_iter(figures));
}

#[test]
fn mouse_has_no_more_than_10k_of_z80_code() {
    let bytes = code_bytes(&build(&fixture::mouse()));
    assert!(bytes <= 10 * 1024, "{bytes}");
    insta::assert_snapshot!(bytes);
}

#[test]
#[ignore = "slow"]
fn a_banked_game_changes_room_in_time() {
    let built = build(&fixture::minds());
    for target in Target::ALL {
        let timing = timing(&built, target);
        assert_eq!(timing.late_ticks, 0, "{target}");
        changes_room_in_time(timing, "minds");
    }
}

/// A door into the widest room, with as many objects as a room can hold, each of four states.
fn fullest_room(spectrum: u8, movement: &str) -> Files {
    let row = |it| format!("imp{},s{},box,{movement},use,s0,\n", it / 4, it % 4);
    let place = |it| format!("at = [{}, {}]", 20 * it + 10, it % 3 * 12);
    let rows = String::from_iter((0..4 * 24).map(row));
    let imps =
        String::from_iter((0..24).map(|it| format!("{{ name = 'imp{it}', {} }},", place(it))));
    let features =
        String::from_iter((0..16).map(|it| format!("{{ graphic = 'ball', {} }},", place(it))));
    let mut files = fixture::files(&format!(
        "== objects.csv\nobject,state,graphic,movement,trigger,next,flags\n{rows}
== rooms.toml\n[hall]\ndoors = [{{ wall = 'back', at = 32, to = 'den' }}]
[den]\nsections = 16\nobjects = [{imps}]\nfeatures = [{features}]
== play\nenter den\nwait 2"
    ));
    fixture::edit(&mut files, "game.toml", |text| format!("spectrum = {spectrum}\n{text}"));
    files
}

#[test]
#[ignore = "slow"]
fn the_fullest_room_is_entered_in_20_frames_on_the_spectrum_and_12_on_the_nes() {
    let cases = [48, 128].into_iter().flat_map(|model| [(model, "wander"), (model, "fighter")]);
    let figures = cases.map(|(model, movement)| {
        let built = build(&fullest_room(model, movement));
        let timings = Target::ALL.map(|target| timing(&built, target));
        assert_eq!(timings.map(|it| it.late_set_ups), [0, 0], "{model}K, {movement}");
        let frames @ [spectrum, nes] = timings.map(|it| it.door_frames);
        assert!(spectrum <= 20 && nes <= 12, "{model}K, {movement}: {frames:?}");
        format!("{model}K, {movement}: {frames:?}\n")
    });
    insta::assert_snapshot!(String::from_iter(figures));
}

#[test]
fn a_room_that_is_set_up_late_is_noticed() {
    let hasty = fixture::faulty(
        "asm/spectrum/picture.asm",
        "call allow_for_objects",
        "ld a,3\n ld (deadline),a",
    );
    let built = fixture::try_build(&fullest_room(48, "wander"), &hasty).0.unwrap();
    assert_eq!(timing(&built, Target::Spectrum).late_set_ups, 1);
}
