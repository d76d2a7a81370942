//! `objects.csv`.

use super::art::Art;
use super::game::{EventId, Exit, Flags, MindName, Object, Position, State, Text, TextId, Trigger};
use super::names::{OrReport, Word, defined_twice};
use super::{cells, limits, texts};
use crate::diagnostic::{Diagnostic, FileId, Span};

const COLUMNS: [&str; 10] = [
    "object", "state", "graphic", "text", "movement", "event", "trigger", "next", "flags", "notes",
];
const FLAGS: [&str; 7] = ["take", "push", "gravity", "solid", "roomwide", "worldwide", "win"];
const PLAYER_EVENTS: [&str; 3] = ["touch", "presence", "use"];

/// The table, before the rooms have given its objects their places.
#[derive(Default)]
pub struct Plot {
    pub objects: Vec<Object>,
    /// With where each is first named.
    pub events: Vec<(String, Span)>,
    pub texts: Vec<Text>,
    pub minds: Vec<MindName>,
}

/// One row's cells that have something in them, in the order of [`COLUMNS`].
struct Row {
    cells: [Option<Word>; COLUMNS.len()],
    span: Span,
}

impl Row {
    fn get(&self, column: &str) -> Option<&Word> {
        self.cells[COLUMNS.iter().position(|name| *name == column)?].as_ref()
    }

    fn is_or(&self) -> bool {
        self.get("state").is_some_and(|state| state.lower() == "or")
    }
}

struct Reader<'a> {
    plot: Plot,
    art: &'a mut Art,
    report: &'a mut Vec<Diagnostic>,
}

/// Gives nothing if the file cannot be read as a table at all.
pub fn read(text: &str, file: FileId, art: &mut Art, report: &mut Vec<Diagnostic>) -> Option<Plot> {
    let rows = rows(text, file, report)?;
    if let Some(error) = limits::ROWS.check(rows.iter().map(|row| row.span)) {
        report.push(error);
        return None;
    }
    let events = PLAYER_EVENTS.map(|name| (name.to_owned(), Span::new(file, 0..0))).to_vec();
    let mut reader = Reader { plot: Plot { events, ..Plot::default() }, art, report };
    // A spreadsheet may repeat an object's name on each of its rows.
    let mut current = rows.first().and_then(|row| row.get("object")).map(Word::lower);
    let mut starts: Vec<_> = (0..rows.len())
        .filter(|&at| {
            let name = rows[at].get("object").map(Word::lower);
            at == 0 || (name.is_some() && std::mem::replace(&mut current, name.clone()) != name)
        })
        .collect();
    starts.push(rows.len());
    for &[start, end] in starts.array_windows() {
        reader.object(&rows[start..end]);
    }
    let plot = reader.plot;
    report.extend(limits::OBJECTS.check(plot.objects.iter().map(|object| object.span)));
    report.extend(
        limits::EVENTS.check(plot.events[PLAYER_EVENTS.len()..].iter().map(|event| event.1)),
    );
    report.extend(limits::TEXTS.check(plot.texts.iter().map(|text| text.span)));
    report.extend(limits::MINDS.check(plot.minds.iter().map(|mind| mind.span)));
    Some(plot)
}

fn rows(text: &str, file: FileId, report: &mut Vec<Diagnostic>) -> Option<Vec<Row>> {
    // The header, and with it the separator, is found by its column names: a title may come first.
    let score = |line: &str, separator: char| {
        let names =
            line.split(separator).map(|cell| cell.trim().trim_matches('"').trim().to_lowercase());
        COLUMNS.iter().filter(|column| names.clone().any(|name| name == **column)).count()
    };
    let candidates = text.lines().filter(|line| !line.trim().is_empty()).take(20);
    let mut candidates =
        candidates.flat_map(|line| [',', ';', '\t'].map(|separator| (line, separator)));
    let first_with =
        |least| candidates.clone().find(|&(line, separator)| score(line, separator) >= least);
    let Some((line, separator)) = first_with(2).or_else(|| first_with(1)) else {
        let first = candidates.next().map_or(0, |(line, _)| line.len());
        let error = Diagnostic::error("the table has no header").at(Span::new(file, 0..first), "");
        report.push(
            error.help(format!(
                "start it with the names of its columns, from: {}",
                COLUMNS.join(",")
            )),
        );
        return None;
    };
    let header_start = line.as_ptr().addr() - text.as_ptr().addr();
    let mut rows = cells::read(text, file, separator)
        .or_report(report)?
        .into_iter()
        .skip_while(|row| row[0].span.start < header_start);
    let header = rows.next()?;
    let columns = columns(&header, report)?;
    let rows = rows.map(|cells| {
        let mut row = Row {
            cells: Default::default(),
            span: Span { end: cells[cells.len() - 1].span.end, ..cells[0].span },
        };
        for (at, cell) in cells.into_iter().enumerate().filter(|(_, cell)| !cell.text.is_empty()) {
            let Some(&Some(column)) = columns.get(at) else {
                let help = format!("put quotes round a text that has a {separator:?} in it");
                report.push(cell.error("this cell has no column name above it").help(help));
                break;
            };
            row.cells[column] = (COLUMNS[column] != "notes").then_some(cell);
        }
        row
    });
    Some(rows.filter(|row| row.cells.iter().any(Option::is_some)).collect())
}

/// What each column holds. One that is not understood is reported, then treated as notes.
fn columns(header: &[Word], report: &mut Vec<Diagnostic>) -> Option<Vec<Option<usize>>> {
    let notes = COLUMNS.len() - 1;
    let faults = report.len();
    let mut columns = Vec::new();
    for cell in header {
        let column = (!cell.text.is_empty()).then(|| {
            let meant = crate::diagnostic::nearest(&cell.text, COLUMNS)
                .and_then(|name| COLUMNS.iter().position(|c| *c == name));
            cell.find("column", COLUMNS).or_report(report).or(meant).unwrap_or(notes)
        });
        if column.is_some_and(|column| column != notes) && columns.contains(&column) {
            report.push(cell.error(format!("there are two `{}` columns", cell.lower())));
        }
        columns.push(column);
    }
    let missing = (0..2).find(|&needed| !columns.contains(&Some(needed)));
    if let Some(missing) = missing.filter(|_| report.len() == faults) {
        report.push(header[0].error(format!("the table has no `{}` column", COLUMNS[missing])));
    }
    missing.is_none().then_some(columns)
}

impl Reader<'_> {
    fn object(&mut self, rows: &[Row]) {
        let Some(word) = rows[0].get("object") else {
            return self
                .report
                .push(Diagnostic::error("the first row must name an object").at(rows[0].span, ""));
        };
        let name = word.unreserved_name(self.report);
        if let Some(first) = self.plot.objects.iter().find(|object| object.name == name) {
            let error = defined_twice("object", &name, word.span, first.span);
            return self.report.push(error.help("keep an object's rows together"));
        }
        let groups: Vec<_> = rows.chunk_by(|_, next| next.is_or()).collect();
        let mut states: Vec<State> = Vec::new();
        for group in &groups {
            let state = self.state(&group[0]);
            if let Some(first) =
                states.iter().find(|other| other.name == state.name && !state.name.is_empty())
            {
                self.report.push(defined_twice("state", &state.name, state.span, first.span));
            }
            states.push(state);
        }
        for (index, group) in groups.iter().enumerate() {
            let exits =
                group.iter().filter_map(|row| self.exit(row, &name, &states, index)).collect();
            states[index].exits = exits;
        }
        self.plot.objects.push(Object {
            name,
            span: word.span,
            states,
            room: 0,
            at: Position::default(),
            door: None,
        });
    }

    fn state(&mut self, row: &Row) -> State {
        let (name, span) = match row.get("state") {
            Some(word) if row.is_or() => {
                self.report.push(word.error("this `or` has no state above it"));
                (String::new(), word.span)
            }
            Some(word) => (word.unreserved_name(self.report), word.span),
            None => {
                let error = Diagnostic::error("this row has no state").at(row.span, "");
                self.report.push(
                    error.help("name it, or write `or` for another way out of the state above"),
                );
                (String::new(), row.span)
            }
        };
        State {
            name,
            span,
            graphic: row.get("graphic").and_then(|word| self.art.find(word).or_report(self.report)),
            text: row.get("text").map(|word| self.text(word)),
            mind: row.get("movement").map(|word| self.mind(word)),
            event: row.get("event").map(|word| {
                let name = word.unreserved_name(self.report);
                self.event(name, word.span)
            }),
            flags: row.get("flags").map(|word| self.flags(word)).unwrap_or_default(),
            exits: Vec::new(),
        }
    }

    fn exit(&mut self, row: &Row, object: &str, states: &[State], index: usize) -> Option<Exit> {
        if row.is_or() {
            for word in ["graphic", "movement", "event", "flags"]
                .into_iter()
                .filter_map(|column| row.get(column))
            {
                self.report.push(word.error("an `or` row fills only `trigger`, `next` and `text`"));
            }
        }
        let next = row.get("next").map(|word| {
            let what = format!("state of `{object}` named");
            word.find(&what, states.iter().map(|state| &*state.name)).or_report(self.report)
        });
        let Some(word) = row.get("trigger") else {
            if row.is_or() {
                self.report
                    .push(Diagnostic::error("this `or` row has no trigger").at(row.span, ""));
            } else if let Some(next) = row.get("next") {
                self.report.push(
                    Diagnostic::warning("`next` does nothing without a trigger").at(next.span, ""),
                );
            }
            return None;
        };
        let trigger = self.trigger(word);
        if next.is_none() && index + 1 == states.len() {
            let state = &states[index].name;
            let error =
                Diagnostic::error(format!("`{state}` has a trigger, but no state to go to"));
            let error = error.at(word.span, format!("this is the last state of `{object}`"));
            self.report.push(error.help("name a state in the `next` column, or add a row below"));
        }
        let text = row.get("text").filter(|_| row.is_or()).map(|word| self.text(word));
        let next = next.flatten().unwrap_or((index + 1) % states.len());
        Some(Exit { trigger: trigger?, next, text, span: word.span })
    }

    fn trigger(&mut self, word: &Word) -> Option<Trigger> {
        let lower = word.lower();
        let parts: Vec<_> = lower.split_whitespace().collect();
        if parts[0] != "after" {
            let faults = self.report.len();
            let name = if PLAYER_EVENTS.contains(&&*lower) {
                lower
            } else {
                word.unreserved_name(self.report)
            };
            return (self.report.len() == faults)
                .then(|| Trigger::Event(self.event(name, word.span)));
        }
        let ticks = parts[1..].join(" ");
        let legal = ticks.parse().ok().filter(|ticks| *ticks > 0);
        let message = format!("`after` takes 1 to 255 ticks, not `{ticks}`");
        let error = || word.error(message).help("for a longer wait, go through several states");
        legal.map(Trigger::After).ok_or_else(error).or_report(self.report)
    }

    fn flags(&mut self, cell: &Word) -> Flags {
        let mut set = [false; FLAGS.len()];
        for word in cell.split(|c| c.is_whitespace() || c == ',') {
            if let Some(flag) = word.find("flag", FLAGS).or_report(self.report) {
                set[flag] = true;
            }
        }
        let [take, push, gravity, solid, roomwide, worldwide, win] = set;
        Flags { take, push, gravity, solid, roomwide, worldwide, win }
    }

    fn event(&mut self, name: String, span: Span) -> EventId {
        intern(&mut self.plot.events, (name, span), |event| &event.0)
    }

    fn text(&mut self, word: &Word) -> TextId {
        let text = texts::text(word, self.report);
        self.report.extend(limits::TEXT_LENGTH.check_count(text.words.chars().count(), word.span));
        intern(&mut self.plot.texts, text, |text| &text.words)
    }

    fn mind(&mut self, word: &Word) -> usize {
        intern(&mut self.plot.minds, MindName { name: word.lower(), span: word.span }, |mind| {
            &mind.name
        })
    }
}

fn intern<T>(list: &mut Vec<T>, item: T, key: fn(&T) -> &String) -> usize {
    list.iter().position(|known| key(known) == key(&item)).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
