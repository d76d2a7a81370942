//! Where the bytes go, and what is said when there are too many.

use romancer::stock;
use romancer_base::Sources;
use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_rom::Rom;
use romancer_rom::memory::{Purpose, Refusal};

use crate::fixture::{self, build, edit, messages};
use crate::realm::Realm;
use crate::support::seeds;

#[test]
#[ignore = "slow"]
fn every_byte_is_counted_once_under_the_authors_names() {
    for files in [fixture::spells(), fixture::minds()] {
        for rom in build(&files).roms {
            let items = || rom.memory.iter().flat_map(|account| &account.items);
            let (program, is_nes) = (&rom.program, rom.target == Target::Nes);
            // Start-up's own code is in the screen buffer.
            let linked =
                program.sections.iter().filter(|it| program.regions[it.region].name != "start_up");
            let counted =
                items().filter(|item| item.name != "screen buffer").map(|item| item.bytes);
            assert_eq!(counted.sum::<usize>(), linked.map(|section| section.size).sum::<usize>());
            assert_eq!(rom.memory[0].size == 0x10000 - 0x5B00, !is_nes);
            assert!(items().all(|item| !item.name.is_empty()));
            assert!(items().any(|item| item.purpose == Purpose::Sprites && item.name == "wizard"));
        }
    }
}

#[test]
fn a_sprite_costs_what_its_frames_take() {
    let roms =
        build(&fixture::with_sprite(&format!("sprite art 16x20\n{}", "FF0F ".repeat(20)))).roms;
    let cost = |rom: &Rom, account: usize| {
        let mut items = rom.memory[account].items.iter();
        items.find(|item| item.name == "art" && item.purpose == Purpose::Sprites).unwrap().bytes
    };
    // Its size, three addresses, and a mask and ink; and four different tiles of 8x16.
    assert_eq!([cost(&roms[0], 0), cost(&roms[1], 1)], [2 + 6 + 2 * 40, 4 * 32]);
}

fn hoarding(bytes: usize) -> Files {
    let mut files = fixture::with_sprite("sprite art 8x1\nFF");
    edit(&mut files, "game.toml", |text| format!("spectrum = 48\n{text}"));
    edit(&mut files, "objects.csv", |text| {
        text.replace("graphic,", "graphic,movement,").replace("art,", "art,hoard,")
    });
    let values = String::from_iter((0..100).map(|value| format!("{},", value * 37 % 100)));
    let tables = (0..bytes / 100).map(|n| format!("const T{n}: [u8] = [{values}]\n"));
    let uses = (0..bytes / 100).map(|n| format!("at = T{n}[at]\n"));
    let mind = format!(
        "{}var at: u8\nmind hoard {{\n{}}}",
        String::from_iter(tables),
        String::from_iter(uses)
    );
    files.0.insert("minds/hoard.og".into(), mind.into());
    files
}

/// With so many bytes more on the Spectrum.
fn weighted(realm: Realm, bytes: usize) -> Files {
    let mut files = realm.files();
    fixture::add_ballast(&mut files, bytes);
    files
}

fn link(files: &Files, target: Target) -> Result<Rom, Refusal> {
    let sources = &mut Sources::default();
    let compiled = fixture::compile(files, sources);
    compiled.link(target, stock(), sources)
}

#[test]
fn an_overflow_and_its_account_agree() {
    for target in Target::ALL {
        let Err(refusal) = link(&hoarding(34_000), target) else { panic!("it fits") };
        let message = &refusal.diagnostics[0].message;
        let over: usize = message.split(' ').find_map(|word| word.parse().ok()).unwrap();
        let account = &refusal.memory[0];
        assert_eq!(
            (over, account.purposes()[0].0),
            (account.used() - account.size, Purpose::Minds)
        );
    }
}

#[test]
#[ignore = "slow"]
fn taking_away_just_what_is_over_makes_a_game_fit() {
    for (target, leave) in [(Target::Spectrum, "ret"), (Target::Nes, "rts")] {
        let padded = |bytes: usize| {
            let mut files = fixture::imports();
            edit(&mut files, "game.toml", |text| format!("spectrum = 48\n{text}"));
            files.0.insert(
                format!("asm/{}/effects.asm", target.name()),
                format!("flash: {leave}\n ds {bytes}").into(),
            );
            link(&files, target)
                .err()
                .map(|refusal| refusal.memory[0].used() - refusal.memory[0].size)
        };
        let over = padded(28_000).unwrap();
        // The packing is greedy, so a few bytes more may happen to fit.
        assert!(padded(28_000 - over).is_none() && padded(28_200 - over).is_some(), "{target}");
    }
}

#[test]
#[ignore = "slow"]
fn an_overflow_lists_the_largest_things_and_what_to_do() {
    let mut files = fixture::mouse();
    edit(&mut files, "game.toml", |text| format!("spectrum = 48\n{text}"));
    let mut rng = fastrand::Rng::with_seed(1);
    for (name, count) in [("mouse", 32), ("cheese", 20)] {
        let mut frame = |_| {
            format!(
                "frame\n{}\n",
                String::from_iter((0..6 * 64).map(|_| format!("${:02X} ", rng.u8(..))))
            )
        };
        edit(&mut files, "gfx/things.hex", |text| {
            text.replace(&format!("sprite {name} "), &format!("sprite old_{name} "))
        });
        let sheet =
            format!("sprite {name} 48x64\n{}", String::from_iter((0..count).map(&mut frame)));
        files.0.insert(format!("gfx/{name}.hex"), sheet.into());
    }
    // The figures change with the engine.
    let said = messages(&files).replace(char::is_numeric, "#");
    insta::assert_snapshot!(said.split("\n\n").find(|it| it.contains("too large")).unwrap());
}

#[test]
#[ignore = "slow"]
fn what_a_room_must_fetch_is_charged_to_its_sprites() {
    let frame = |number: u8| format!("frame\n{}\n", format!("${number:02X} ").repeat(6 * 64));
    let frames = String::from_iter((1..=32).map(frame));
    let mut files = fixture::with_sprite(&format!("sprite art 48x64\n{frames}"));
    edit(&mut files, "game.toml", |text| format!("spectrum = 128\n{text}"));
    let Err(refusal) = link(&files, Target::Spectrum) else { panic!("it fits") };
    let largest = &refusal.memory[0].items[0];
    assert_eq!((largest.purpose, &*largest.name), (Purpose::Sprites, "art"));
    assert!(refusal.diagnostics[0].help[0].lines().nth(1).unwrap().ends_with("sprites: art"));
}

#[test]
#[ignore = "slow"]
fn an_overflow_says_what_a_smaller_crowd_would_save() {
    let mut files = weighted(Realm::avalon(0), 5000);
    let refusal = |files: &Files| link(files, Target::Spectrum).err().unwrap();
    let before = refusal(&files);
    let advice = before.diagnostics[0].help.iter().find(|it| it.contains("`crowd")).unwrap();
    let promised: usize = advice.rsplit(' ').nth(1).unwrap().parse().unwrap();
    let setting = advice.split('`').nth(1).unwrap();
    edit(&mut files, "game.toml", |text| format!("{setting}\n{text}"));
    let after = refusal(&files);
    let saved = before.memory[0].used() - after.memory[0].used();
    assert!(promised > 1000 && saved.abs_diff(promised) < promised / 5, "{saved}: {advice}");
    assert!(after.diagnostics[0].help.iter().all(|it| !it.contains("`crowd")));
}

#[test]
#[ignore = "slow"]
fn games_of_avalons_size_fit_the_nes() {
    for seed in seeds(1) {
        let refusal = link(&Realm::avalon(seed).files(), Target::Nes).err();
        assert_eq!(refusal.map(|it| it.diagnostics), None, "seed {seed}");
    }
}

#[test]
#[ignore = "slow"]
fn taking_things_out_of_a_game_that_only_just_fits_leaves_it_fitting() {
    for seed in seeds(1) {
        let with_rooms = |rooms| Realm { rooms, locks: 5, creatures: 6, ..Realm::avalon(seed) };
        let fits = |realm: Realm| link(&weighted(realm, 4500), Target::Spectrum).is_ok();
        let sizes = Vec::from_iter(30..222);
        let fullest = with_rooms(sizes[sizes.partition_point(|&it| fits(with_rooms(it))) - 1]);
        assert!(fullest.rooms < 221, "it should be near the limit");
        let smaller = [Realm { locks: 0, ..fullest }, Realm { creatures: 0, ..fullest }];
        for realm in (1..4).map(|fewer| with_rooms(fullest.rooms - fewer)).chain(smaller) {
            assert!(fits(realm), "{realm:?}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_nes_has_room_however_its_variables_divide_up() {
    for things in [1, 3, 5] {
        let mut files = fixture::folder("roms/wonders", "walkthrough.play");
        let mut rows = String::from("foe,x,goblin,,tracker,,,,,3,20\npal,x,imp,,companion,,,,,5\n");
        rows.extend((0..things).map(|it| format!("thing{it},x,lantern,,,,,,take\n")));
        edit(&mut files, "objects.csv", |text| format!("{text}{rows}"));
        let names = ["foe".into(), "pal".into()]
            .into_iter()
            .chain((0..things).map(|it| format!("thing{it}")));
        let places =
            String::from_iter(names.map(|it| format!("{{ name = '{it}', at = [9, 40] }}, ")));
        edit(&mut files, "rooms.toml", |text| {
            text.replacen("objects = [", &format!("objects = [{places}"), 1)
        });
        assert_eq!(link(&files, Target::Nes).err().map(|it| it.diagnostics), None, "{things}");
    }
}
