//! Fonts, long texts and translations.

use romancer::stock;
use romancer_formats::Files;
use romancer_game::{Font, TextId};
use romancer_hardware::Target;

use crate::fixture::{self, build, try_build, try_build_in};
use crate::title::check_golden;

fn with_text(settings: &str, text: &str, more: &str) -> Files {
    fixture::files(&format!(
        "== game.toml\nformat = 1\ntitle = 'Test'\nplayer = {{ sprite = 'wizard', room = 'hall', at = [32, 24] }}\n{settings}
== objects.csv\nobject,state,graphic,text,flags\nsign,plain,box,\"{text}\",take\n,never,,,win
== rooms.toml\n[hall]\nobjects = [{{ name = 'sign', at = [40, 24] }}]\n== play\ntake sign\nwait 20\nshot page\n{more}"
    ))
}

fn stock_font() -> Font {
    fixture::compile(&with_text("", "Hm.", ""), &mut Default::default()).game.font
}

#[test]
fn each_letter_of_the_european_alphabets_has_a_glyph_of_its_own() {
    let font = stock_font();
    for alphabet in [
        "aàáâãäåāăąæcçćčdďđðeèéêëēėęěgğģiìíîïīįıkķlĺļľłnñńņňoòóôõöőøœrŕřsśşšßtţťþuùúûüūůűųyýÿzźżž",
        "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґўђјљњћџѓќѕ",
    ] {
        for letters in [alphabet.to_owned(), alphabet.replace(['ß', 'ı', 'ð'], "").to_uppercase()]
        {
            let mut seen = std::collections::BTreeMap::new();
            for letter in letters.chars() {
                let glyph = font.glyph(letter).unwrap_or_else(|| panic!("no {letter}"));
                assert_eq!(seen.insert(glyph, letter), None, "{letter}");
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn accents_and_cyrillic_are_written_on_the_scroll() {
    let text = "Ça brûle, Señor! Žluťoučký Ärger żółć Съешь же ещё этих Мягких Булок.";
    let built = build(&with_text("", text, ""));
    for (_, target, picture) in built.lockstep().outcome.shots {
        check_golden(&picture, &format!("alphabets.{}.png", target.name()));
    }
}

#[test]
#[ignore = "slow"]
fn only_the_glyphs_in_use_are_stored() {
    let bytes = |text| {
        let built = build(&with_text("", text, ""));
        built.roms[0].program.sections.iter().find(|section| section.name == "glyphs").unwrap().size
    };
    // The Cyrillic o is the Latin one, and an e with its accent typed apart is the same as é.
    assert_eq!(
        [bytes("жщ"), bytes("жщж о"), bytes("é e\u{301}")].map(|more| more - bytes("o")),
        [16, 16, 8]
    );
}

#[test]
#[ignore = "slow"]
fn a_games_own_font_replaces_letters_and_adds_them() {
    let sheet = "== gfx/font.hex\nsprite runes 8x8\nframe e\n00 00 FF 81 81 81 FF 00\nframe E\nFF FF FF FF FF FF FF 00\nframe u7adc\n18 FF 18 7E 7E 18 1F 00";
    let built = build(&with_text("font = 'runes'", "eEé竜a", sheet));
    let game = &built.compiled.game;
    let (font, stock) = (&game.font, Font::new(None, game.stage_graphic("font")));
    assert_eq!(font.glyph('e'), Some([0, 0, 0xFF, 0x81, 0x81, 0x81, 0xFF, 0]));
    assert_eq!(font.glyph('é').unwrap()[1..], [0x18, 0xFF, 0x81, 0x81, 0x81, 0xFF, 0]);
    assert_eq!((font.glyph('E').unwrap()[1], font.glyph('a')), (0xFF, stock.glyph('a')));
    assert_eq!(built.lockstep().outcome.shots.len(), 2);
}

#[test]
#[ignore = "slow"]
fn a_text_of_several_pages_of_memory_is_read_to_its_end() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let text: String =
        (0..2600).map(|at| if at % 20 == 19 { ' ' } else { rng.alphabetic() }).collect();
    let built = build(&with_text("", &text, "wait 3500"));
    assert!(built.compiled.packed_text().len() > 2048);
    let rig = built.lockstep();
    assert_eq!(rig.sessions[0].machine.peek(built.address(Target::Spectrum, "is_writing")), 0);
}

#[test]
#[ignore = "slow"]
fn one_game_is_built_in_several_languages() {
    let table = "== translations.csv\ntext,ru,de\nHello.,Привет.,Grüß Gott.\nTake,Взять,Nehmen\nTest,Проба,";
    let files = with_text("", "Hello.", table);
    let shots = [None, Some("ru"), Some("DE")].map(|language| {
        let (built, messages) = try_build_in(language, &files, stock());
        assert_eq!(
            messages.contains("for: Your hands are full."),
            language.is_some(),
            "{messages}"
        );
        let built = built.unwrap();
        let game = &built.compiled.game;
        (
            game.title.words.clone(),
            game.texts[TextId(0)].words.clone(),
            built.lockstep().outcome.shots.remove(0).2,
        )
    });
    assert_eq!(
        shots.each_ref().map(|shot| format!("{} {}", shot.0, shot.1)),
        ["Test Hello.", "Проба Привет.", "Test Grüß Gott."]
    );
    assert!(shots[0].2 != shots[1].2 && shots[1].2 != shots[2].2);
    assert!(try_build_in(Some("fr"), &files, stock()).1.contains("the choice is `ru` or `de`"));
    let missing = with_text("", "Hello.", &table.replace("Gott", "神"));
    assert!(try_build(&missing, stock()).0.is_some());
    assert!(try_build_in(Some("de"), &missing, stock()).1.contains("translations.csv:2:21"));
}
