//! A table in an `.xlsx` or an `.ods` gives the same ROM as the same table in a `.csv`.

use std::io::{Cursor, Write};

use romancer_formats::Files;
use zip::write::SimpleFileOptions;

use crate::fixture::{self, image, messages};

/// Cells are parted by `|`. Besides numbers and texts there are `50%`, `£5`, `=3` for a formula
/// with that result, `=` for one with none, `#REF!`, `@` for a date, and `^` for a cell that is
/// merged with the one above. A sheet whose name starts with `.` is hidden.
type Sheets<'a> = &'a [(&'a str, &'a str)];
type Kind = (&'static str, fn(Sheets) -> Vec<u8>);

const KINDS: [Kind; 2] = [("xlsx", xlsx), ("ods", ods)];

fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        writer.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Each cell in XML's spelling, with its row, its column, and how many rows it is merged over.
fn rows(sheet: &str, write: impl Fn(&str, usize, usize, usize) -> String) -> Vec<String> {
    let sheet = sheet.replace('&', "&amp;").replace('<', "&lt;");
    let rows = Vec::from_iter(sheet.lines().map(|row| Vec::from_iter(row.split('|'))));
    let cell = |y: usize, x: usize| {
        let under = rows[y + 1..].iter().take_while(|row| row.get(x) == Some(&"^"));
        write(rows[y][x], y, x, 1 + under.count())
    };
    (0..rows.len()).map(|y| (0..rows[y].len()).map(|x| cell(y, x)).collect()).collect()
}

fn hundredths(text: &str) -> f64 {
    text.trim_end_matches('%').parse::<f64>().unwrap() / 100.0
}

pub fn xlsx(sheets: Sheets) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut parts, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for (n, (name, sheet)) in sheets.iter().enumerate() {
        let letter = |x: usize| char::from(b'A' + x as u8);
        let cells = rows(sheet, |text, y, x, _| {
            let rest = match text {
                "" | "^" => ">".into(),
                "@" => "s='2'><v>46000</v>".into(),
                "=" => "><f>1+2</f>".into(),
                _ if text.starts_with('=') => format!("><f>1+2</f><v>{}</v>", &text[1..]),
                _ if text.starts_with('#') => format!("t='e'><v>{text}</v>"),
                _ if text.starts_with('£') => format!("s='3'><v>{}</v>", &text[2..]),
                _ if text.ends_with('%') => format!("s='1'><v>{}</v>", hundredths(text)),
                _ if text.parse::<f64>().is_ok() => format!("><v>{text}</v>"),
                _ => format!("t='inlineStr'><is><t>{}</t></is>", text.replace('¶', "\n")),
            };
            format!("<c r='{}{}' {rest}</c>", letter(x), y + 1)
        });
        let merges = rows(sheet, |text, y, x, down| match down > 1 && text != "^" {
            true => format!("<mergeCell ref='{0}{1}:{0}{2}'/>", letter(x), y + 1, y + down),
            false => String::new(),
        });
        let (cells, merges) = (cells.join("</row><row>"), merges.concat());
        let xml = format!(
            "<worksheet><sheetData><row>{cells}</row></sheetData><mergeCells>{merges}</mergeCells></worksheet>"
        );
        parts.push((format!("xl/worksheets/{n}.xml"), xml));
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        listed += &format!("<sheet name='{name}' state='{state}' sheetId='{n}' r:id='s{n}'/>");
        links += &format!(
            "<Relationship Id='s{n}' Type='{TYPES}/worksheet' Target='worksheets/{n}.xml'/>"
        );
    }
    let formats = String::from_iter([0, 9, 14, 164].map(|id| format!("<xf numFmtId='{id}'/>")));
    let others = [
        (
            "_rels/.rels",
            format!(
                "<Relationships><Relationship Id='b' Type='{TYPES}/officeDocument' Target='xl/workbook.xml'/></Relationships>"
            ),
        ),
        (
            "xl/workbook.xml",
            format!("<workbook xmlns:r='{TYPES}'><sheets>{listed}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml",
            format!(
                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[$£-809]0'/></numFmts><cellXfs>{formats}</cellXfs></styleSheet>"
            ),
        ),
    ];
    parts.extend(others.map(|(name, xml)| (name.into(), xml)));
    archive(&parts)
}

fn ods_of(tables: &str) -> Vec<u8> {
    let hiding =
        "<style:style style:name='.'><style:table-properties table:display='false'/></style:style>";
    let content = format!(
        "<office:document-content>{hiding}<office:body>{tables}</office:body></office:document-content>"
    );
    archive(&[("content.xml".into(), content)])
}

fn ods(sheets: Sheets) -> Vec<u8> {
    let tables = sheets.iter().map(|(name, sheet)| {
        let cells = rows(sheet, |text, _, _, down| {
            let typed = |kind, value: &str| format!("office:value-type='{kind}' office:value='{value}'>");
            let rest = match text {
                "^" => return "<table:covered-table-cell><text:p>old</text:p></table:covered-table-cell>".into(),
                "" => ">".into(),
                "@" => "office:value-type='date' office:date-value='2025-12-09'>".into(),
                "=" => "table:formula='of:=1+2'>".into(),
                _ if text.starts_with('=') => typed("float", &text[1..]),
                _ if text.starts_with('#') => format!("calcext:value-type='error'><text:p>{text}</text:p>"),
                _ if text.starts_with('£') => typed("currency", &text[2..]),
                _ if text.ends_with('%') => typed("percentage", &hundredths(text).to_string()),
                _ if text.parse::<f64>().is_ok() => typed("float", text),
                _ => format!(
                    "office:value-type='string'><office:annotation><text:p>later</text:p></office:annotation><text:p>{}</text:p>",
                    text.replace(' ', "<text:s/>").replace('¶', "</text:p><text:p>")
                ),
            };
            format!("<table:table-cell table:number-rows-spanned='{down}' {rest}</table:table-cell>")
        });
        // LibreOffice fills each sheet out to its edges.
        let end = "<table:table-cell table:number-columns-repeated='16000'/></table:table-row>";
        let cells = cells.join(&format!("{end}<table:table-row>"));
        format!(
            "<table:table table:name='{name}' table:style-name='{}'><table:table-row>{cells}{end}<table:table-row table:number-rows-repeated='1048000'>{end}</table:table>",
            &name[..1]
        )
    });
    ods_of(&String::from_iter(tables))
}

const AS_CSV: &str = "== rooms.toml
[hall]
objects = [{ name = 'cup', at = [90, 24] }]
== objects.csv
object,state,graphic,text,movement,trigger,score,flags
cup,full,ball,\"\"\"Déjà vu,\"\" it's <here> & now\",timid,use,1000,take
,half,ball,1984,,use,3,
,drunk,ball,\"One\nand two; or three\",,,,win
== creatures.csv
kind,mind,temperament
timid,fighter,meek
== temperaments.csv
temperament,mood,stop,retire
meek,peaceful,100,
,wary,29,71";
const OBJECTS: &str = "|My game, by me|||@

|Object|state|graphic|text|movement|trigger|score|flags|notes
|cup|full|ball|\"Déjà vu,\" it's <here> & now|timid|use|1000|take|@
|^|half|^|1984||use|=2.9999999999999996||#REF!

|cup|drunk|ball|One¶and two; or three||||win";
const CREATURES: &str = "kind|mind|temperament\ntimid|fighter|meek";
const TEMPERAMENTS: &str = "temperament|mood|stop|retire\nmeek|peaceful|100%\n|wary|29%|71";

/// The game, with workbooks in place of the tables that they are named for.
fn with(workbooks: &[(String, Vec<u8>)]) -> Files {
    let mut files = fixture::files(AS_CSV);
    for (name, bytes) in workbooks {
        files.0.remove(&format!("{}.csv", name.split('.').next().unwrap()));
        files.0.insert(name.clone(), bytes.clone());
    }
    files
}

#[test]
#[ignore = "slow"]
fn a_workbook_gives_the_same_images_as_its_csv() {
    let expected = image(&with(&[]));
    assert!(image(&fixture::files(&AS_CSV.replace("29,71", "30,70"))) != expected);
    for (ending, write) in KINDS {
        let apart = with(&[
            (
                format!("objects.{ending}"),
                write(&[("Cover", "Hello"), (".old", "object|state"), ("Sheet1", OBJECTS)]),
            ),
            (format!("creatures.{ending}"), write(&[("Sheet1", CREATURES)])),
            (format!("temperaments.{ending}"), write(&[("Sheet1", TEMPERAMENTS)])),
        ]);
        let folder = tempfile::tempdir().unwrap();
        fixture::save(&apart, folder.path());
        assert!(image(&Files::read(folder.path()).unwrap()) == expected, "{ending}");

        let sheets =
            [("Creatures", CREATURES), ("objects", OBJECTS), ("temperaments", TEMPERAMENTS)];
        let mut together = with(&[(format!("objects.{ending}"), write(&sheets))]);
        together.0.retain(|name, _| !name.ends_with(".csv"));
        assert!(image(&together) == expected, "{ending}");
    }
}

#[test]
fn a_fault_in_a_workbook_names_its_sheet_and_cell() {
    let faulty = "object|state|text|trigger|score|flags
cup|full|One, two¶and three|use|2.5|tkae

|a|@|use|=
|b|#NAME?|use
|c|£5|||win";
    let sheets = [("Plot", faulty), ("Copy of Plot", faulty), ("creatures", CREATURES)];
    let [first, second] = KINDS.map(|(_, write)| with(&[("objects.xlsx".into(), write(&sheets))]));
    assert_eq!(messages(&first), messages(&second));
    insta::assert_snapshot!(messages(&first));

    let (mut sources, mut report) = (Default::default(), Vec::new());
    romancer_formats::load(&first, None, romancer::stock(), &mut sources, &mut report);
    let json = report.iter().find(|it| it.message.contains("tkae")).unwrap().to_json(&sources);
    let place = ["file", "sheet", "cell", "line", "column"].map(|key| json[key].to_string());
    assert_eq!(place.join(" "), r#""objects.xlsx" "Plot" "F2" 2 6"#);
}

#[test]
#[ignore = "slow"]
fn a_damaged_or_vast_workbook_is_refused() {
    let sound = xlsx(&[("Sheet1", OBJECTS)]);
    let mut flipped = sound.clone();
    flipped[200] ^= 1;
    let bomb = archive(&[("content.xml".into(), " ".repeat(17 << 20))]);
    // The same, with the size that the archive states made small.
    let (mut liar, size) = (bomb.clone(), (17_u32 << 20).to_le_bytes());
    while let Some(at) = liar.windows(4).position(|it| it == size) {
        liar[at + 3] = 0;
    }
    let one_cell = |row: &str, cell: &str| {
        ods_of(&format!(
            "<table:table><table:table-row {row}><table:table-cell {cell}><text:p>x</text:p></table:table-cell></table:table-row></table:table>"
        ))
    };
    let many = Vec::from_iter((0..51).map(|_| ("Sheet", "a")));
    for (bytes, cause) in [
        (Vec::new(), "it is not an .xlsx or .ods workbook"),
        (b"\xD0\xCF\x11\xE0".into(), "it has a password, or is in Excel's old .xls format"),
        (sound[..sound.len() / 2].into(), "it is damaged"),
        (flipped, "it is damaged"),
        (archive(&[("word/document.xml".into(), String::new())]), "it is damaged"),
        (archive(&[("content.xml".into(), "<office:body>".into())]), "it is damaged"),
        (bomb, "the limit is 16777216 bytes once it is unpacked"),
        (liar, ""),
        (
            one_cell(
                "table:number-rows-repeated='1000000'",
                "table:number-columns-repeated='16000'",
            ),
            "the limit is 250000",
        ),
        (one_cell("", "table:number-rows-spanned='4000000000'"), "the limit is 250000"),
        (ods(&many), "the limit is 50 sheets"),
    ] {
        let said = messages(&with(&[("objects.ods".into(), bytes)]));
        assert!(said.starts_with(&format!("error: cannot read objects.ods: {cause}")), "{said}");
    }
}
