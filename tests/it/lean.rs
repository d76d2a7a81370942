//! The builds that squeeze a game into a 48K.

use romancer::stock;
use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_rom::Rom;
use romancer_rom::memory::{Item, Purpose};
use romancer_rom::spectrum::{self, Squeeze};

use crate::fixture::{self, Built, build, edit};
use crate::kit::hall::{Hall, STANDING};
use crate::realm::Realm;
use crate::support::seeds;

/// With so many bytes for further views of scenery.
pub fn squeezed(files: &Files, how: (Squeeze, usize)) -> Built {
    let mut built = build(files);
    built.roms[0] =
        spectrum::link_squeezed(&built.compiled, how, stock(), &mut built.sources).unwrap();
    built
}

pub fn for_48k(mut files: Files) -> Files {
    let asks = |text: &str| format!("spectrum = 48\n{}", text.replace("spectrum = 128", ""));
    edit(&mut files, "game.toml", asks);
    files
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
#[ignore = "slow"]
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
    let built = squeezed(
        &fixture::files(&format!(
            "== gfx/art.hex\n{sheet}== objects.csv\nobject,state,graphic,flags\n{rows}
== rooms.toml\n[hall]\nsections = 14\nobjects = [{places}]\n== play\nhold right 110\ntake thing1"
        )),
        (Squeeze::PackedSprites, 3500),
    );
    assert_eq!(spectrum::squeeze(&built.roms[0]), Some(Squeeze::PackedSprites));
    assert_eq!(pace(&built)[0], 0);
}

#[test]
fn a_small_build_keeps_overlapping_features_in_their_order() {
    let rng = &mut fastrand::Rng::with_seed(2);
    let mut rooms = String::new();
    for (number, theme) in ["plain", "castle", "cave"].into_iter().enumerate() {
        let features = String::from_iter((0..12).map(|_| {
            let (graphic, at) =
                (STANDING[rng.usize(..10)], [100, 40, 20].map(|most| rng.u8(..most)));
            format!("{{ graphic = '{graphic}', at = [{}, {}, {}] }},", at[0] + 14, at[1], at[2])
        }));
        let name = if number == 0 { "hall".into() } else { format!("room{number}") };
        let door = format!("doors = [{{ wall = 'back', to = 'room{}' }}]\n", number + 1);
        rooms += &format!("[{name}]\nsections = 4\ntheme = '{theme}'\nfeatures = [{features}]\n");
        rooms += if number < 2 { &door } else { "" };
    }
    let text = format!(
        "== objects.csv\nobject,state\n== rooms.toml\n{rooms}== play\nenter room1\nenter room2\nwait 2"
    );
    assert_eq!(pace(&squeezed(&fixture::files(&text), (Squeeze::SmallCode, 0)))[0], 0);
}

#[test]
#[ignore = "slow"]
fn one_view_scrolls_by_columns_and_skips_fewer_than_half_the_pictures() {
    let files = Hall { crossings: 2, ..Hall::new(3, 2) }.files();
    for squeeze in [Squeeze::SmallCode, Squeeze::PackedSprites] {
        let built = squeezed(&files, (squeeze, 250));
        assert_eq!(built.address(Target::Spectrum, "IS_STEPPED"), 1);
        let [late, skipped, ticks] = pace(&built);
        println!("{squeeze:?}: {skipped} of {ticks}");
        assert!(late == 0 && 2 * skipped < ticks, "{squeeze:?}: {late}, {skipped} of {ticks}");
    }
}

#[test]
#[ignore = "slow"]
fn the_short_games_play_the_same_however_they_are_squeezed() {
    let hall = Hall { has_magic: true, crossings: 1, ..Hall::new(1, 2) }.files();
    for (files, squeeze) in [
        (fixture::spells(), Squeeze::PackedSprites),
        (fixture::ferry(), Squeeze::LeanRenderer),
        (hall.clone(), Squeeze::SmallCode),
        (hall, Squeeze::Tokens),
    ] {
        let (plain, built) = (build(&files), squeezed(&files, (squeeze, 3500)));
        assert_eq!(pace(&built)[0], 0, "{squeeze:?}");
        let [before, after] = [&plain, &built].map(|it| bytes(&it.roms[0], &[Purpose::Sprites]));
        assert!(squeeze != Squeeze::PackedSprites || after < before * 2 / 3, "{before} to {after}");
    }
}

#[test]
#[ignore = "slow"]
fn minds_and_wonders_run_on_a_48k() {
    for files in [fixture::minds(), fixture::wonders()] {
        assert_eq!(pace(&build(&for_48k(files)))[0], 0);
    }
}

/// The stock player and spells, and the font, are counted as the engine's.
#[test]
#[ignore = "slow"]
fn spells_saves_and_thinking_leave_12k_for_the_author() {
    let mut files = Realm { rooms: 25, locks: 0, creatures: 5, ..Realm::avalon(0) }.files();
    let ram =
        &squeezed(&files, (Squeeze::PackedSprites, 0)).roms[Target::Spectrum as usize].memory[0];
    let stock = ["wizard", "shadow", "servant", "shimmer", "burst", "bolt", "lists of frames"];
    let is_own = |item: &&Item| match item.purpose {
        Purpose::Sprites => !stock.contains(&&*item.name),
        Purpose::Texts => item.name != "font and panel",
        Purpose::Rooms | Purpose::Objects => true,
        _ => false,
    };
    let own: usize = ram.items.iter().filter(is_own).map(|item| item.bytes).sum();
    fixture::add_ballast(&mut files, 12 * 1024 - own);
    let ram = &build(&files).roms[Target::Spectrum as usize].memory[0];
    println!("{} bytes are left", 12 * 1024 + ram.size - ram.used());
    assert!(ram.items.iter().any(|item| item.bytes == 12 * 1024 - own), "it has the ballast");
}

#[test]
#[ignore = "slow"]
fn a_game_that_asks_for_a_48k_is_squeezed_until_it_shows_every_other_picture() {
    for seed in seeds(1) {
        let mut files = Realm { rooms: 60, locks: 8, creatures: 5, ..Realm::avalon(seed) }.files();
        edit(&mut files, "play", |_| "enter r1\nenter r2\ntake key0\nwait 50".into());
        let built = build(&files);
        let [late, skipped, ticks] = pace(&built);
        assert!(
            spectrum::squeeze(&built.roms[0]).is_some() && late == 0 && 2 * skipped <= ticks,
            "{skipped}"
        );
    }
}
