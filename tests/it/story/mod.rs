//! Counters, talk and endings, beyond the rules that `tests/games` plays.

mod random;

use romancer::stock;
use romancer_formats::Files;
use romancer_game::Form;
use romancer_hardware::Target;
use romancer_play::{Bookmark, Rig, Session, power_on};
use romancer_rom::memory::Purpose;

use crate::fixture::{self, build, edit, try_build_in};
use crate::title::check_golden;

fn z80_engine_bytes(files: &Files) -> usize {
    let built = build(files);
    let items = built.roms[0].memory[0].items.iter();
    let kinds = [Purpose::Engine, Purpose::Minds, Purpose::Variables];
    let engine = items.filter(|it| kinds.contains(&it.purpose));
    engine.map(|item| item.bytes).sum()
}

#[test]
#[ignore = "slow"]
fn every_part_of_a_story_together_adds_at_most_2560_bytes() {
    let plain = "== game.toml\nformat = 1\ntitle = 'T'\nsave = true\nplayer = { sprite = 'wizard', room = 'hall', at = [32, 24] }
== sounds.toml\n[effects]\n'@use' = 'c4'
== objects.csv\nobject,state,graphic,trigger,if,do,flags\nkey,a,ball,after 200,,,take\n,b,ball,,,,win
sage,a,box,use,,,\n,b,box,,,,\nother,a,box,use,,,\n,b,box,,,,
== rooms.toml\n[hall]\nobjects = [{ name = 'key', at = [0, 0] }, { name = 'sage', at = [0, 0] }, { name = 'other', at = [0, 0] }]";
    let story = plain
        .replace("24] }", "24] }\n[counters]\nn = { start = 1, show = 'ball' }\n[endings.e]\ntext = 'E'")
        .replace("200", "2000")
        .replace("sage,a,box,use,,,", "sage,a,box,use,carrying key and key is a and in hall,n += 1; talk A,")
        .replace("\nother,a,box,use,,,\n,b,box,,,,", "")
        .replace("name = 'other'", "like = 'sage'")
        .replace("[hall]", "[hall]\nname = 'Hall'\ntext = 'A hall.'")
        + "\n== talk/a.yarn\ntitle: A\n---\nA: {$n}\n-> B\n  <<give key>>\n  <<go hall 0 0>>\n-> C\n  <<jump A>>
<<emit e>>\n<<walk player 9 9>>\n<<wait 1>>\n<<sound @use>>\n<<end e>>\n===";
    let [plain, story] = [plain, &story].map(|text| z80_engine_bytes(&fixture::files(text)));
    assert!((1000..=2560).contains(&(story - plain)), "{}", story - plain);
}

#[test]
fn copies_share_their_rows() {
    let rows = |count: usize| {
        let copies = "{ like = 'coin', at = [0, 0] },".repeat(count);
        let built = build(&fixture::files(&format!(
            "== objects.csv\nobject,state,graphic,trigger,do\ncoin,lying,ball,touch,rich = true\n,taken,,,
== rooms.toml\n[hall]\nobjects = [{copies}]"
        )));
        let mut items = built.roms[0].memory[0].items.iter();
        items.find(|item| item.name == "rows of objects.csv").unwrap().bytes
    };
    // Each has only where its rows start.
    assert_eq!(rows(20) - rows(2), 18 * 2);
}

#[test]
#[ignore = "slow"]
fn each_ending_has_its_own_words_and_picture() {
    for (script, name) in [("walkthrough.play", "rescued"), ("wrecked.play", "wrecked")] {
        let built = build(&fixture::folder("roms/ferry", script));
        for target in Target::ALL {
            let mut rig = built.rig_on(target, power_on(&built.roms[target as usize]));
            romancer_play::play(&mut rig, &built.steps).unwrap();
            assert_eq!(rig.sessions[0].timing.late_ticks, 0);
            let picture = rig.sessions[0].show_ending(10).unwrap();
            check_golden(&picture, &format!("{name}.{}.png", target.name()));
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_line_is_translated_whole_or_in_parts_and_keeps_its_numbers() {
    let mut files = fixture::ferry();
    edit(&mut files, "translations.csv", |_| {
        "text,de\nPedlar: You have {$coins} to spend.,Krämer: Noch {$coins} übrig.
Wrecker,Strandräuber\nNever.,Niemals.\n"
            .into()
    });
    let (built, messages) = try_build_in(Some("de"), &files, stock());
    assert!(!messages.contains("no such text"), "{messages}");
    let story = built.unwrap().compiled.game.story;
    let lines =
        Vec::from_iter(story.lines.keys().map(|it| (story.lines[it].0, story.as_written(it))));
    for (form, words) in [
        (Form::Speaker, "Krämer"),
        (Form::Scroll, "Noch {$coins} übrig."),
        (Form::Speaker, "Strandräuber"),
        (Form::Answer, "Niemals."),
    ] {
        assert!(lines.contains(&(form, words.into())), "{words}");
    }
}

#[test]
#[ignore = "slow"]
fn counters_survive_a_rebuild_in_a_save_and_in_the_studio() {
    let old = build(&fixture::ferry());
    let mut files = fixture::ferry();
    edit(&mut files, "game.toml", |it| it.replace("[counters]", "[counters]\nage = { start = 7 }"));
    let new = build(&files);
    for target in Target::ALL {
        let mut rig = old.rig_on(target, power_on(&old.roms[target as usize]));
        old.play(&mut rig, "go coin_1\ngo coin_2\nsave").unwrap();
        let (rom, expected) =
            (&new.roms[target as usize], "expect count coins 2\nexpect count age 7");

        let mut machine = power_on(rom);
        machine.insert(&rig.sessions[0].machine.storage());
        new.play(&mut new.rig_on(target, machine), &format!("load\n{expected}")).unwrap();

        let mut session = Session::at_title(&new.compiled, rom, power_on(rom)).unwrap();
        let mark = Bookmark::of(&old.compiled.game, &rig.world);
        Bookmark::resume(Some(&mark), &mut session, &new.compiled, rom).unwrap();
        new.play(&mut Rig::with_sessions(&new.compiled, vec![session]).unwrap(), expected).unwrap();
    }
}

/// How many texts a script has led to, and whether any is still to be written.
fn queued_after(rows: &str, script: &str) -> (u16, bool) {
    let built = build(&fixture::files(&format!(
        "== objects.csv\nobject,state,graphic,text,trigger,harm\n{rows}
== rooms.toml\n[hall]\nsections = 4\nobjects = [{{ name = 'man', at = [40, 24] }}]\ndoors = [{{ wall = 'back', at = 32, to = 'a', arrive = 32 }}]
[a]\ndoors = [{{ wall = 'front', at = 80, to = 'b', arrive = 32 }}]\n[b]\n== play\n{script}"
    )));
    let rig = built.lockstep();
    let [queued, head, is_writing] =
        ["queued", "queue_head", "is_writing"].map(|it| rig.variable(it).unwrap()[0]);
    (head + queued, queued + is_writing > 0)
}

#[test]
#[ignore = "slow"]
fn a_use_that_brings_a_new_text_does_not_repeat_the_old() {
    let rows = "man,a,box,,use,\n,b,box,First.,use,\n,c,box,Second.,,";
    assert_eq!(queued_after(rows, "use man\nuse man").0, 2);
    assert_eq!(queued_after(rows, "use man\nuse man\nwait 60\nuse man").0, 3);
}

#[test]
#[ignore = "slow"]
fn a_text_lasts_only_into_the_next_room() {
    let rows = format!("man,a,box,,use,\n,b,box,{},,", "and on ".repeat(200));
    assert!(queued_after(&rows, "use man\nenter a").1);
    assert!(!queued_after(&rows, "use man\nenter a\nenter b").1);
}

#[test]
#[ignore = "slow"]
fn fire_offers_only_what_does_something_and_select_offers_the_rest() {
    for (row, is_offered) in [
        ("box,,,", false),
        ("box,Grr.,,1", false),
        ("box,Hello.,,", true),
        ("box,,use,1\n,b,box,,,", true),
    ] {
        let built = build(&fixture::files(&format!(
            "== objects.csv\nobject,state,graphic,text,trigger,harm\nman,a,{row}
== rooms.toml\n[hall]\nobjects = [{{ name = 'man', at = [40, 24] }}]\n== play\nwait 2"
        )));
        assert_eq!(built.lockstep().world.motion.offer.is_some(), is_offered, "{row}");
        let mut rig = Rig::start(&built.compiled, &built.roms).unwrap().in_lockstep().unwrap();
        built.play(&mut rig, "use man").unwrap();
    }
}
