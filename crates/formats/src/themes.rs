//! `themes.toml`: the stock one, and the game's own.

use romancer_base::{Diagnostic, FileId, Sources, Stock, intern};
use romancer_game::{Colour, Graphic, List, Part, Patches, RoomId, Slice, Theme, ThemeId, limits};
use romancer_stage::{CEILING_LINE, FLOOR_LINE, WINDOW_HEIGHT};

use crate::art::{Art, misfit};
use crate::colours::COLOURS;
use crate::files::Files;
use crate::names::{OrReport, Word, defined_twice};
use crate::sheet::nes_colour;
use crate::toml_tree::{self, Table, Value};

const STOCK: &str = "gfx/themes/themes.toml";
const PLAIN: &str = "plain";
const BANDS: [&str; 3] = ["sky", "wall", "floor"];
const OTHER_KEYS: [&str; 7] =
    ["like", "corner_shift", "outdoors", "horizons", "nes", "spectrum", "patches"];
/// Where the NES can change its palette, between the ceiling's line and the floor's.
const HORIZON_STEP: i32 = 16;
const MOST_IN_A_LIST: usize = 8;

/// Each theme's name and table, with the stock ones first.
type Tables<'a> = Vec<(Word, Table<'a>)>;

/// Those that a game's rooms can have: the stock ones, and then its own.
pub fn theme_names(files: &Files, stock: &Stock) -> Vec<String> {
    let own = files.0.get("themes.toml").map(|bytes| romancer_base::decode(bytes));
    let texts = [stock.text(STOCK)].into_iter().chain(own.as_deref());
    let mut names = Vec::new();
    for (name, _) in texts.flat_map(|text| text.parse::<toml::Table>().unwrap_or_default()) {
        intern(&mut names, name.to_lowercase(), |name| name);
    }
    names
}

/// Gives the themes that the rooms name, and each room's. A room that names none has the game's.
pub fn read(
    own: Option<FileId>,
    (wanted, usual): (&Slice<RoomId, Option<Word>>, Option<&Word>),
    (stock, art): (&Stock, &mut Art),
    sources: &mut Sources,
    report: &mut Vec<Diagnostic>,
) -> (List<ThemeId, Theme>, List<RoomId, ThemeId>) {
    let files = Vec::from_iter([stock.open(STOCK, sources)].into_iter().chain(own));
    let texts = Vec::from_iter(files.iter().map(|&file| (file, sources.text(file))));
    let roots = texts
        .iter()
        .filter_map(|(file, text)| Some((*file, toml_tree::parse(text, *file, report)?)));
    let roots = Vec::from_iter(roots);
    let mut tables = Tables::new();
    roots.iter().for_each(|(file, root)| add_tables(Value::new(root, *file), &mut tables, report));
    let mut find = |word: Option<&Word>| {
        let name = word.and_then(|word| {
            let names = tables.iter().map(|table| &*table.0.text);
            word.find("theme", names).or_report(report).map(|_| word.lower())
        });
        last_named(&tables, name.as_deref().unwrap_or(PLAIN)).unwrap_or(0)
    };
    let (usual, mut used) = (find(usual), Vec::new());
    let chosen = wanted.iter().map(|word| word.as_ref().map_or(usual, |word| find(Some(word))));
    let chosen = chosen.map(|table| ThemeId(intern(&mut used, table, |it| it))).collect();
    // The game's own are checked even if no room has them.
    let unused =
        (0..tables.len()).filter(|it| Some(tables[*it].0.span.file) == own && !used.contains(it));
    unused.for_each(|number| _ = theme(&tables, number, art, report));
    (used.into_iter().map(|number| theme(&tables, number, art, report)).collect(), chosen)
}

fn add_tables<'a>(root: Value<'a>, tables: &mut Tables<'a>, report: &mut Vec<Diagnostic>) {
    let keys = [&Part::NAMED.map(|part| part.0)[..], &BANDS, &OTHER_KEYS].concat();
    let (entries, first) = (root.entries().or_report(report).unwrap_or_default(), tables.len());
    if let Some(error) = limits::THEMES.check(entries.iter().map(|entry| entry.0.span)) {
        return report.push(error);
    }
    for (word, value) in entries {
        let name = Word { text: word.name(report), span: word.span };
        if let Some((earlier, _)) = tables[first..].iter().find(|it| it.0.text == name.text) {
            report.push(defined_twice("theme", &name.text, name.span, earlier.span));
        }
        tables.extend(value.table(&keys, report).map(|table| (name, table)));
    }
}

fn last_named(tables: &[(Word, Table<'_>)], name: &str) -> Option<usize> {
    tables.iter().rposition(|table| table.0.text == name)
}

/// It starts as the one that it is `like`, or else the stock one of its name, or else the plain one.
fn theme(tables: &Tables<'_>, number: usize, art: &mut Art, report: &mut Vec<Diagnostic>) -> Theme {
    let ((name, table), earlier) = (&tables[number], &tables[..number]);
    let like = table.word("like", report).and_then(|word| {
        let found = word.find("theme", earlier.iter().map(|table| &*table.0.text));
        found
            .map_err(|error| error.help("a theme can be like a stock one, or one above it"))
            .or_report(report)?;
        last_named(earlier, &word.lower())
    });
    let base = like.or(last_named(earlier, &name.text)).or(last_named(earlier, PLAIN));
    let mut theme = base.map_or_else(Theme::default, |base| theme(tables, base, art, report));
    theme.name = name.text.clone();
    if table.get("outdoors").is_some() {
        theme.is_outdoors = table.flag("outdoors", report);
    }
    if let Some(lines) = table.get("horizons").and_then(|value| horizons(value).or_report(report)) {
        theme.horizons = lines;
    }
    for (key, part) in Part::NAMED {
        let Some(value) = table.get(key) else { continue };
        let found = if is_left_out(value) {
            None
        } else {
            part_art(value, (key, part), art).or_report(report)
        };
        theme.parts[part as usize] = found;
    }
    // It belongs to the corner's art.
    if table.get("corner").or(table.get("corner_shift")).is_some() {
        theme.corner_shift = table.number_or("corner_shift", -8..=8, 0, report) & !1;
    }
    let [nes, spectrum] = ["nes", "spectrum"].map(|key| table.get(key)?.table(&BANDS, report));
    for (key, band) in BANDS.into_iter().zip(&mut theme.bands) {
        if let Some(value) = table.get(key) {
            band.fill = sprites(value, art).or_report(report).unwrap_or_default();
        }
        if let Some(value) = nes.as_ref().and_then(|table| table.get(key)) {
            band.nes = unless_left_out(value, nes_colours).or_report(report).flatten();
        }
        if let Some(value) = spectrum.as_ref().and_then(|table| table.get(key)) {
            band.spectrum = unless_left_out(value, spectrum_colours).or_report(report).flatten();
        }
    }
    match table.get("patches") {
        Some(value) if is_left_out(value) => theme.patches.clear(),
        Some(value) => {
            let layers = table.tables("patches", &["sprites", "lines", "every", "nes"], report);
            report.extend(too_long(layers.len(), value));
            theme.patches = layers
                .iter()
                .take(MOST_IN_A_LIST)
                .filter_map(|it| patches(it, art, report))
                .collect();
        }
        None => {}
    }
    theme
}

fn is_left_out(value: Value<'_>) -> bool {
    value.flag().is_ok_and(|is_there| !is_there)
}

fn unless_left_out<T>(
    value: Value<'_>,
    read: fn(&Word) -> Result<T, Diagnostic>,
) -> Result<Option<T>, Diagnostic> {
    (!is_left_out(value)).then(|| read(&value.word()?)).transpose()
}

fn too_long(count: usize, list: Value<'_>) -> Option<Diagnostic> {
    let message = format!("the limit here is {MOST_IN_A_LIST}, and there are {count}");
    (count > MOST_IN_A_LIST).then(|| Diagnostic::error(message).at(list.span, ""))
}

fn horizons(value: Value<'_>) -> Result<[i32; 2], Diagnostic> {
    let lines =
        value.list()?.into_iter().map(|line| line.number("a horizon", CEILING_LINE..=FLOOR_LINE));
    let lines = <[i32; 2]>::try_from(lines.collect::<Result<Vec<_>, _>>()?).ok();
    let is_sound = |lines: &[i32; 2]| {
        lines.is_sorted() && lines.iter().all(|it| (it - CEILING_LINE) % HORIZON_STEP == 0)
    };
    lines.filter(is_sound).ok_or_else(|| {
        Diagnostic::error("expected the lines at which the wall and the floor begin")
            .at(value.span, "")
            .help("each is 24, 40, 56, 72 or 88, as in `[24, 88]`")
    })
}

fn part_art(
    value: Value<'_>,
    (key, part): (&str, Part),
    art: &mut Art,
) -> Result<Graphic, Diagnostic> {
    let word = value
        .word()
        .map_err(|error| error.help("name a sprite, or put `false` to leave it out"))?;
    let graphic = art.for_theme(&word)?;
    match misfit(part, &graphic) {
        Some(rule) => {
            Err(word.error(format!("`{key}` is {rule}, not {}x{}", graphic.width, graphic.height)))
        }
        None => Ok(graphic),
    }
}

/// One, a list, or none.
fn sprites(value: Value<'_>, art: &mut Art) -> Result<Vec<Graphic>, Diagnostic> {
    let values = if is_left_out(value) { Vec::new() } else { value.list().unwrap_or(vec![value]) };
    too_long(values.len(), value).map_or(Ok(()), Err)?;
    values.into_iter().map(|value| art.for_theme(&value.word()?)).collect()
}

fn nes_colours(word: &Word) -> Result<[u8; 3], Diagnostic> {
    let [ground, shade, ink] = &word.text.split_whitespace().collect::<Vec<_>>()[..] else {
        let help = "they are for the ground, the shade and the ink, as in \"0C 1C 2C\"";
        return Err(word.error("expected three of the NES's colours").help(help));
    };
    let colour = |text: &str| nes_colour(&Word { text: text.into(), span: word.span });
    Ok([colour(ground)?[0], colour(shade)?[0], colour(ink)?[0]])
}

fn spectrum_colours(word: &Word) -> Result<(Colour, Option<Colour>), Diagnostic> {
    let colour =
        |text: &str| Word { text: text.into(), span: word.span }.choose("colour", &COLOURS);
    match word.lower().split_whitespace().collect::<Vec<_>>()[..] {
        [ink] | [ink, "on", "black"] => Ok((colour(ink)?, None)),
        [ink, "on", paper] if ink != paper => Ok((colour(ink)?, Some(colour(paper)?))),
        _ => Err(word.error("expected a colour, or one on another, as in \"white on blue\"")),
    }
}

fn patches(table: &Table<'_>, art: &mut Art, report: &mut Vec<Diagnostic>) -> Option<Patches> {
    let sprites = sprites(table.need("sprites", report)?, art).or_report(report)?;
    let value = table.need("lines", report)?;
    let lines = value.list().unwrap_or(vec![value]).into_iter();
    let lines = lines.map(|line| line.number("a line", 0..=WINDOW_HEIGHT - 1));
    let lines = lines.collect::<Result<Vec<_>, _>>().or_report(report)?;
    let every = table.number_or("every", 1..=16, 3, report);
    let is_on_nes = table.get("nes").is_none() || table.flag("nes", report);
    (!sprites.is_empty() && !lines.is_empty()).then_some(Patches {
        sprites,
        lines,
        every,
        is_on_nes,
    })
}
