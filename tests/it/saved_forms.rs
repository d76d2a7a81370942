//! Files as editors and spreadsheets save them give the same ROM as clean ones.

use romancer_formats::Files;

use crate::fixture::{self, build, image, messages};

const CLEAN: &str = "== game.toml
format = 1
title = \"Café\"
[player]
sprite = \"wizard\"
room = \"hall\"
at = [32, 24]
== objects.csv
object,state,graphic,text,movement,trigger,flags
cup,full,cup,\"Déjà vu, it's here\",timid,use,take
,drunk,cup,\"One\nand two\",,,take win
== spells.csv
spell,kind,uses,flags
flame,missile,3,known
== creatures.csv
kind,mind,temperament
timid,fighter,meek
== temperaments.csv
temperament,mood,stop,retire
meek,peaceful,50,50
== translations.csv
text,fr
Take,Prends-ça
== rooms.toml
[hall]
colour = \"red\"
objects = [{ name = \"cup\", at = [90, 24] }]
== sounds.toml
[effects]
\"@take\" = \"c4 e4\"
== gfx/cup.hex
sprite cup 8x2 ; é
frame east
3c fa
frame west mirrors east
== minds/own.og
mind idle { yield }
== play
hold right+down 3
expect state cup full
shot end";

type Form = (&'static str, fn(&str) -> Vec<u8>);

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

const ANY_TEXT: [Form; 10] = [
    ("a byte-order mark", |text| format!("\u{FEFF}{text}").into()),
    ("UTF-16", |text| utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes)),
    ("big-endian UTF-16", |text| utf16(&format!("\u{FEFF}{text}"), u16::to_be_bytes)),
    ("UTF-16 with no mark", |text| utf16(text, u16::to_le_bytes)),
    ("Windows-1252", |text| text.chars().map(|c| u8::try_from(c).unwrap()).collect()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("no last line end", |text| text.trim_end().into()),
    ("DOS's end mark", |text| format!("{text}\u{1A}").into()),
    ("a Mac's accents", |text| text.replace('é', "e\u{301}").replace('ç', "c\u{327}").into()),
];

/// Changes what is outside quotes.
fn unquoted(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    let pieces = text.split('"').enumerate();
    let pieces = pieces.map(|(at, piece)| if at % 2 == 0 { change(piece) } else { piece.into() });
    Vec::from_iter(pieces).join("\"").into()
}

const TABLES: [Form; 10] = [
    ("semicolons", |text| unquoted(text, |cells| cells.replace(',', ";"))),
    ("tabs", |text| unquoted(text, |cells| cells.replace(',', "\t"))),
    ("Excel's hint", |text| {
        [b"sep=;\n".into(), unquoted(text, |it| it.replace(',', ";"))].concat()
    }),
    ("a title", |text| format!("My \"best\" game, by me,,\n\"12 inch\n,,\n{text}").into()),
    ("blank rows", |text| unquoted(text, |cells| cells.replace('\n', "\n\n,,\n"))),
    ("empty columns", |text| unquoted(text, |cells| cells.replace('\n', ",,,\n"))),
    ("padding", |text| {
        unquoted(text, |cells| cells.replace(',', " ,\u{A0} ").replace('\n', " \n "))
    }),
    ("capitals", |text| match text.split_once('\n') {
        Some((header @ "text,fr", rest)) => format!("{}\n{rest}", header.to_uppercase()).into(),
        _ => unquoted(text, str::to_uppercase),
    }),
    ("notes", |text| {
        unquoted(&format!("notes,{}", text.trim_end()), |it| it.replace('\n', "\nlater,"))
    }),
    ("whole numbers as fractions", |text| {
        text.replace(",3,", ",3.0,").replace("50\n", "50%\n").into()
    }),
];

const LINES: [Form; 3] = [
    ("blank lines", |text| text.replace('\n', "\n\n \n").into()),
    ("padding", |text| text.replace('\n', " \t\n\t").replace(" = ", "\t=  ").into()),
    ("capitals", |text| text.to_uppercase().replace("CAFÉ", "Café").into()),
];

fn in_form(clean: &Files, form: &Form, endings: &[&str]) -> Files {
    let mut files = clean.clone();
    for (_, bytes) in
        files.0.iter_mut().filter(|file| endings.iter().any(|it| file.0.ends_with(it)))
    {
        *bytes = form.1(std::str::from_utf8(bytes).unwrap());
    }
    assert!(files.0 != clean.0, "{} changes nothing", form.0);
    files
}

#[test]
#[ignore = "slow"]
fn every_form_of_every_file_gives_the_same_images_and_steps() {
    let clean = fixture::files(CLEAN);
    let steps = |files: &Files| {
        let mut sources = Default::default();
        let script = files.open("play", &mut sources).unwrap();
        romancer_formats::script::parse(script, &sources, &GAME.compiled.game)
            .map(|steps| Vec::from_iter(steps.iter().map(|step| format!("{:?}", step.action))))
    };
    static GAME: std::sync::LazyLock<fixture::Built> =
        std::sync::LazyLock::new(|| build(&fixture::files(CLEAN)));
    let expected = (image(&clean), steps(&clean).unwrap());
    let groups: [(&[Form], &[&str]); 3] =
        [(&ANY_TEXT, &[""]), (&TABLES, &[".csv"]), (&LINES, &[".toml", ".hex", "play"])];
    for (forms, endings) in groups {
        for form in forms {
            let files = in_form(&clean, form, endings);
            // A code page is a guess, and is said to be.
            let (built, said) = fixture::try_build(&files, romancer::stock());
            let guesses = if form.0 == "Windows-1252" { 2 } else { 0 };
            assert_eq!(said.matches("warning:").count(), guesses, "{said}");
            assert_eq!(said.matches("is read as windows-1252").count(), guesses, "{said}");
            assert!(
                (built.expect(&said).image(), steps(&files).unwrap()) == expected,
                "{}",
                form.0
            );
        }
    }
    for (right, wrong) in [("Déjà", "Deja"), ("One\nand", "One and"), (",3,", ",4,"), ("3c", "3d")]
    {
        assert!(image(&fixture::files(&CLEAN.replace(right, wrong))) != expected.0, "{wrong}");
    }
}

fn with_cup(name: &str, bytes: Vec<u8>) -> Files {
    let mut files = fixture::with_sprite("sprite art 8x1\nFF");
    fixture::edit(&mut files, "rooms.toml", |text| text.replace("thing", "cup"));
    fixture::edit(&mut files, "objects.csv", |text| text.replace("thing", "cup"));
    files.0.insert(name.into(), bytes);
    files
}

#[test]
fn even_one_word_in_windows_1252_is_read_as_that() {
    let words = "£5 ¡Hola! Ø œil Œuf naïve fête Ñu lunedì Maçã hý It’s «ça»… „Fuß“ Þjóð jäääär col·legi 20°C—fin";
    for word in words.split(' ').chain([words]) {
        let text = format!("object,state,text\ncup,full,{word}\n");
        assert_eq!(romancer_base::decode(&encoding_rs::WINDOWS_1252.encode(&text).0), text);
    }
    assert_eq!(romancer_base::decode(b"title = 'a stray \0'"), "title = 'a stray \0'");
    let russian = "Таблица предметов\nobject,state";
    assert_eq!(romancer_base::decode(&encoding_rs::WINDOWS_1251.encode(russian).0), russian);
    assert_eq!(romancer_base::decode(&utf16(russian, u16::to_le_bytes)), russian);
}

#[test]
fn a_code_page_is_mentioned_once_and_only_if_a_text_depends_on_it() {
    let said = |text: &[u8]| {
        let start = b"object,state,trigger,flags,notes,text\ncup,full,use,,d\xE9j\xE0,";
        let table = [start, text, b"\n,drunk,,win,,", text, b"!"].concat();
        messages(&with_cup("objects.csv", table))
    };
    assert_eq!(said(b"Tea"), "");
    assert_eq!(said(b"Caf\xE9").matches("is read as windows-1252").count(), 1);
}

#[test]
#[ignore = "slow"]
fn a_cell_that_a_spreadsheet_has_changed_is_never_misread() {
    let said = |column: &str, cell: &str| {
        let table =
            format!("object;state;trigger;flags;{column}\ncup;full;use;;{cell}\n;drunk;;win");
        messages(&with_cup("objects.csv", table.into())).lines().next().unwrap_or("").to_owned()
    };
    for (column, cell, expected) in [
        ("score", "1.000", "error: `1.000` could be 1 or 1000"),
        ("score", "2,000", "error: `2,000` could be 2 or 2000"),
        ("score", "1.500", "error: `score` must be 0 to 9999, not `1.500`"),
        ("score", "1 000", "error: `score` must be 0 to 9999, not `1 000`"),
        ("score", "1E+03", "error: `score` must be 0 to 9999, not `1E+03`"),
        ("score", "10.000", "warning: `10.000` is read as 10, and not as 10000"),
        ("score", "10,000", "error: `score` must be 0 to 9999, not `10,000`"),
        ("harm", "2.560E+02", "error: `harm` must be 0 to 255, not `2.560E+02`"),
        ("harm", "2.55E+02", ""),
        ("Remarks", "later", ""),
        ("score", "0.000", ""),
        ("score", "7,00", ""),
        ("text", "#NAME?", "error: `#NAME?` is a spreadsheet's error value"),
        ("text", "#¿NOMBRE?", "error: `#¿NOMBRE?` is a spreadsheet's error value"),
        ("text", "Err:509", "error: `Err:509` is a spreadsheet's error value"),
        ("harm", "#N/A", "error: `#N/A` is a spreadsheet's error value"),
        ("text", "#NAMN?", "warning: this looks like a spreadsheet's error value"),
        (
            "text",
            "####",
            "warning: this looks like what a spreadsheet shows for a value that does not fit its cell",
        ),
        ("text", "#1!", ""),
        ("text", "=1+2", ""),
        ("notes", "#REF!", ""),
    ] {
        assert_eq!(said(column, cell), expected, "{cell}");
    }
}

#[test]
fn the_tune_named_play_is_unused_only_if_every_room_has_another() {
    let tunes = "[tunes]\nplay.voices = ['c4']\ntitle.voices = ['d4']";
    let mut files = with_cup("sounds.toml", tunes.into());
    assert_eq!(messages(&files), "");
    fixture::edit(&mut files, "rooms.toml", |text| format!("{text}tune = 'title'"));
    assert!(messages(&files).starts_with("warning: nothing plays `play`"));
}

#[test]
#[ignore = "slow"]
fn a_file_that_could_be_misread_names_the_cause() {
    let table = |text: &[u8]| {
        [b"object,state,trigger,flags,text\ncup,full,use,,", text, b"\n,drunk,,win,\n"].concat()
    };
    let cases: [(&str, Vec<u8>); 14] = [
        ("objects.csv", table(b"Ci\xEA\xBFki klucz")),
        ("objects.csv", table(b"T\xEC\x9Ek\xFD kl\xED\xE8")),
        ("objects.csv", table(b"Une cl\x8E")),
        ("objects.csv", b"object,state,text,trigger,flags\ncup,full,Hail, good, friend,use,take\n,drunk,,,win\n".into()),
        ("objects.csv", b"object,state,graphic,trigger,flags\ncup,full,art.png,afer 10,\n,drunk,,,win\n".into()),
        ("objects.csv", table(b"Caf\xC3\xA9 cr\xE8me")),
        ("objects.csv", table(b"\xCF\xF0\xE8\xE2\xE5\xF2")),
        ("objects.csv", [b"\xEF\xBB\xBF".into(), table(b"Caf\xE9")].concat()),
        ("objects.csv", b"PK\x03\x04\x14\0\x06\0".into()),
        ("objects.csv", b"object,state,trigger,flags\ncup,full,use,\n;drunk;;win\n".into()),
        (
            "objects.csv",
            b"object,state,text,event,trigger,flags\ncup,full,Hail, friend,,,\n,drunk,,,,win\n"
                .into(),
        ),
        (
            "objects.csv",
            b"apple,ripe,,take\nobject,state,trigger,flags\ncup,full,use,\n,drunk,,win\n".into(),
        ),
        ("rooms.toml", b"{\\rtf1\\ansi [hall]}".into()),
        (
            "rooms.toml",
            "[hall]\ncolour = “red”\ndark = TRUE\n; later\nsections\u{A0}= 8\ntune = \"a\\b\\c\""
                .into(),
        ),
    ];
    let said = cases.map(|(name, bytes)| messages(&with_cup(name, bytes)));
    insta::assert_snapshot!(said.join("----\n"));
}
