//! The build that squeezes a game into a 48K: small code, packed tables and packed sprites.

use romancer::stock;
use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_rom::memory::Purpose;
use romancer_rom::{Rom, spectrum};

use crate::fixture::{self, Built, build, edit};
use crate::kit::hall::Hall;
use crate::realm::Realm;
use crate::support::seeds;

/// With so many bytes for further views of scenery.
pub fn lean(files: &Files, spare: usize) -> Built {
    let mut built = build(files);
    built.roms[0] =
        spectrum::link_lean(&built.compiled, spare, stock(), &mut built.sources).unwrap();
    built
}

fn bytes(rom: &Rom, purposes: &[Purpose]) -> usize {
    let items = rom.memory[0].items.iter();
    items.filter(|item| purposes.contains(&item.purpose)).map(|item| item.bytes).sum()
}

/// The Spectrum's late ticks and skipped pictures, and all its ticks.
fn pace(built: &Built) -> [usize; 3] {
    let rig = built.lockstep();
    let timing = &rig.sessions[0].timing;
    [timing.late_ticks, timing.skipped_pictures, rig.ticks()]
}

#[test]
fn packed_sprites_are_drawn_as_they_were_given() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut sheet, mut rows, mut places) = (String::new(), String::new(), String::new());
    for (number, (width, height)) in [(8, 1), (16, 15), (48, 64), (24, 5)].into_iter().enumerate() {
        // The right half mirrors the left, and some lines repeat.
        let mut plane = || {
            let mut line = Vec::new();
            String::from_iter((0..height).map(|y| {
                if y == 0 || rng.bool() {
                    line = Vec::from_iter((0..width / 8).map(|_| rng.u8(..)));
                    (0..width / 16).for_each(|x| line[width / 8 - 1 - x] = line[x].reverse_bits());
                }
                String::from_iter(line.iter().map(|byte| format!("${byte:02X} "))) + "\n"
            }))
        };
        sheet += &format!("sprite art{number} {width}x{height}\n{}", plane());
        rows += &format!("thing{number},plain,art{number},take\n");
        places += &format!("{{ name = 'thing{number}', at = [{}, 24] }},", 42 + 62 * number);
    }
    let built = lean(
        &fixture::files(&format!(
            "== gfx/art.hex\n{sheet}== objects.csv\nobject,state,graphic,flags\n{rows}
== rooms.toml\n[hall]\nsections = 14\nobjects = [{places}]\n== play\nhold right 110\ntake thing1"
        )),
        usize::MAX,
    );
    assert!(spectrum::is_lean(&built.roms[0]));
    assert_eq!(pace(&built)[0], 0);
}

#[test]
#[ignore = "slow"]
fn the_short_games_play_the_same_when_lean() {
    let hall = Hall { has_magic: true, ..Hall::new(1, 2) }.files();
    for files in [fixture::spells(), fixture::ferry(), hall] {
        let (plain, built) = (build(&files), lean(&files, 3500));
        assert_eq!(pace(&built)[0], 0);
        let [before, after] = [&plain, &built].map(|it| bytes(&it.roms[0], &[Purpose::Sprites]));
        assert!(after < before * 2 / 3, "{before} to {after}");
    }
}

#[test]
#[ignore = "slow"]
fn minds_runs_on_a_48k() {
    let mut files = fixture::minds();
    edit(&mut files, "game.toml", |text| format!("spectrum = 48\n{text}"));
    assert_eq!(pace(&build(&files))[0], 0);
}

/// The player's own sprite and what a room takes to show are counted as the engine's.
#[test]
#[ignore = "slow"]
fn spells_saves_and_thinking_leave_12k_for_the_author() {
    let realm = Realm { rooms: 25, locks: 0, creatures: 5, ..Realm::avalon(0) };
    let mut files = realm.files();
    edit(&mut files, "rooms.toml", |text| text.replace("features = [", "features = []\n# ["));
    let rom = &lean(&files, 0).roms[Target::Spectrum as usize];
    let free = rom.memory[0].size - rom.memory[0].used();
    assert!(free >= 12 * 1024, "{free}");
}

#[test]
#[ignore = "slow"]
fn a_game_that_asks_for_a_48k_is_squeezed_until_it_shows_every_other_picture() {
    for seed in seeds(1) {
        let mut files = Realm { rooms: 25, locks: 3, creatures: 5, ..Realm::avalon(seed) }.files();
        edit(&mut files, "play", |_| "enter r1\nenter r2\ntake key0\nwait 50".into());
        let built = build(&files);
        let [late, skipped, ticks] = pace(&built);
        assert!(
            spectrum::is_lean(&built.roms[0]) && late == 0 && 2 * skipped <= ticks,
            "{skipped}"
        );
    }
}
