//! Where a game's bytes go, in the author's terms.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use romancer_assembler::{Failure, Placed, Program};
use romancer_base::{Diagnostic, Sources};
use romancer_game::Game;
use romancer_hardware::Target;
use romancer_ogham::ir::GAME;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::topics::Topic;
use crate::{Compiled, slots};

pub use crate::topics::{Purpose, Topics};

const LARGEST_SHOWN: usize = 6;
/// Packing is greedy, so a game that is smaller by just the excess can leave a few more gaps.
const PACKING_SLACK: usize = 16;
/// What the engine keeps outside any region.
const KEPT: &str = "screen buffer";

#[derive(Clone, Debug)]
pub struct Item {
    pub purpose: Purpose,
    pub name: String,
    pub bytes: usize,
}

/// Variables that grow with something in the game, by what their sections' names start with.
const OWNERS: [(&str, &[&str]); 10] = [
    (
        "the objects in the fullest room",
        &["records", "slots", "jobs", "sprite_pose", "piece_y", "patches"],
    ),
    ("each object's place and state", &["object_"]),
    ("events", &["first_emitter", "wide_emitters"]),
    (
        "each creature's journey",
        &["journey", "chase_doors", "travel_periods", "stop_number", "memories"],
    ),
    ("creatures finding their way", &["reached_", "arrows", "ripple"]),
    ("counters and flags", &["values", "doer"]),
    ("the region that exists", &["chamber_", "gate_", "block_parts"]),
    ("what lasts of each region", &["lasting"]),
    ("saved games", &["battery"]),
    ("the widest room's map", &["map"]),
];

fn owner_of(section: &str) -> Option<&'static str> {
    let name = section.trim_start_matches("ogham_");
    let owns = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    OWNERS.iter().find(|owner| owns(owner.1)).map(|owner| owner.0)
}

/// One kind of memory.
#[derive(Clone, Debug)]
pub struct Account {
    pub name: &'static str,
    pub size: usize,
    /// The largest first.
    pub items: Vec<Item>,
}

impl Account {
    pub fn used(&self) -> usize {
        self.items.iter().filter(|item| item.purpose != Purpose::Spare).map(|item| item.bytes).sum()
    }

    /// About what a smaller `crowd` would save here.
    pub(crate) fn saved_by_crowd(&self, game: &Game, crowd: usize) -> usize {
        let objects = self.items.iter().filter(|item| item.name == OWNERS[0].0);
        let (now, then) = (slots::actors(game), slots::actors_with_crowd(game, crowd));
        // The slots that come before the objects' are about half the size.
        let whole_slots = now - slots::Slots::of(game).first_object / 2;
        objects.map(|item| item.bytes).sum::<usize>() * now.saturating_sub(then) / whole_slots
    }

    pub fn to_json(&self) -> Value {
        let items = self.items.iter().filter(|item| item.purpose != Purpose::Spare);
        let items = items
            .map(|it| json!({ "kind": it.purpose.name(), "name": it.name, "bytes": it.bytes }));
        json!({
            "memory": self.name,
            "size": self.size,
            "used": self.used(),
            "free": self.size as i64 - self.used() as i64,
            "items": Vec::from_iter(items),
        })
    }

    /// Each purpose that has any bytes, with how many, the largest first.
    pub fn purposes(&self) -> Vec<(Purpose, usize)> {
        let mut totals = BTreeMap::new();
        for item in self.items.iter().filter(|item| item.purpose != Purpose::Spare) {
            *totals.entry(item.purpose).or_default() += item.bytes;
        }
        let mut totals = Vec::from_iter(totals);
        totals.sort_by_key(|total| Reverse(total.1));
        totals
    }
}

/// A kind of memory: its name, its regions, and the bytes that the engine keeps outside them.
pub struct MemoryKind<'a>(pub &'static str, pub &'a [&'a str], pub usize);

/// Why a game has no ROM for a machine.
#[derive(Debug)]
pub struct Refusal {
    pub diagnostics: Vec<Diagnostic>,
    /// Where its bytes would go, if the reason is that there are too many.
    pub memory: Vec<Account>,
}

impl From<Vec<Diagnostic>> for Refusal {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, memory: Vec::new() }
    }
}

pub struct Accountant<'a> {
    pub compiled: &'a Compiled,
    pub topics: &'a Topics,
    pub kinds: &'a [MemoryKind<'a>],
    pub sources: &'a Sources,
}

impl Accountant<'_> {
    pub fn accounts(&self, program: &Program, unplaced: &[Placed]) -> Vec<Account> {
        let functions = self.compiled.engine.functions.iter().filter(|it| it.is_compiled());
        let files = functions.map(|it| (&*it.name, self.sources.name(it.span.file))).collect();
        let accounts = self.kinds.iter().map(|&MemoryKind(name, regions, kept)| {
            let is_in = |region: usize| regions.contains(&&*program.regions[region].name);
            let mut totals = BTreeMap::from([((Purpose::Variables, KEPT.into()), kept)]);
            for section in program.sections.iter().chain(unplaced).filter(|it| is_in(it.region)) {
                let whole = vec![(self.topic(section, &files), section.size)];
                for (topic, bytes) in self.topics.shares.get(&*section.name).unwrap_or(&whole) {
                    *totals.entry(topic.clone()).or_default() += bytes;
                }
            }
            let items =
                totals.into_iter().map(|((purpose, name), bytes)| Item { purpose, name, bytes });
            let mut items = Vec::from_iter(items.filter(|item| item.bytes > 0));
            items.sort_by_key(|item| Reverse(item.bytes));
            let sizes = (0..program.regions.len()).filter(|&region| is_in(region));
            let size = kept + sizes.map(|region| program.regions[region].size).sum::<usize>();
            Account { name, size, items }
        });
        accounts.filter(|account| account.size > 0).collect()
    }

    /// `files` has the source of each compiled function.
    fn topic(&self, section: &Placed, files: &FxHashMap<&str, &str>) -> Topic {
        let name = &*section.name;
        if let Some(topic) = self.topics.labels.get(name).or(self.compiled.topics.labels.get(name))
        {
            return topic.clone();
        }
        let file = files.get(name).copied().unwrap_or(self.sources.name(section.span.file));
        let (purpose, name) = match (name, file.strip_prefix("(stock) ")) {
            _ if let Some(owner) = owner_of(name).filter(|_| section.is_reserve) => {
                (Purpose::Variables, owner)
            }
            _ if name.starts_with("ogham_vars") => {
                (Purpose::Variables, "the engine's and the minds' variables")
            }
            (_, Some(file)) if section.is_reserve => (Purpose::Variables, file),
            _ if section.is_reserve => {
                (Purpose::Variables, name.trim_start_matches("ogham_").trim_start_matches(GAME))
            }
            ("resume_mind" | "start_mind", _) => (Purpose::Minds, "all that can yield"),
            (_, Some(file)) if file.contains("/creatures/") || file.contains("/minds/") => {
                (Purpose::Minds, file)
            }
            (_, Some(file)) => (Purpose::Engine, file),
            _ if !file.starts_with('(') => (Purpose::Minds, file),
            _ if name.starts_with(GAME) => (Purpose::Minds, &name[GAME.len()..]),
            _ => (Purpose::Engine, "shared code and tables"),
        };
        (purpose, name.into())
    }

    /// What a smaller `crowd` would save in this memory, if anything.
    fn crowd_advice(&self, account: &Account, target: Target) -> Option<String> {
        let game = &self.compiled.game;
        let (most, crowd) = (game.options.crowd, slots::modest_crowd(game));
        let for_minds =
            if target == Target::Spectrum { self.compiled.saved_with_crowd() } else { 0 };
        let saved = account.saved_by_crowd(game, crowd) + for_minds;
        (saved > 0).then(|| {
            format!(
                "there is room for {most} objects to gather in one place. \
                 `crowd = {crowd}` in game.toml would save about {saved} bytes"
            )
        })
    }

    /// Speaks of the game, where the linker would speak of generated code.
    pub fn explain(&self, failure: Failure, target: Target) -> Refusal {
        let Some(first) = failure.unplaced.first() else { return failure.diagnostics.into() };
        let mut memory = self.accounts(&failure.placed, &failure.unplaced);
        let region = &*failure.placed.regions[first.region].name;
        let kind = self.kinds.iter().find(|kind| kind.1.contains(&region));
        let full = memory.iter().position(|it| Some(it.name) == kind.map(|kind| kind.0));
        let full = &mut memory[full.unwrap_or(0)];
        if let bytes @ 1.. =
            (full.size + failure.excess + PACKING_SLACK).saturating_sub(full.used())
        {
            full.items.push(Item {
                purpose: Purpose::Engine,
                name: "gaps that nothing fits".into(),
                bytes,
            });
        }
        let over = full.used() - full.size;
        let mut error = Diagnostic::error(format!(
            "the game is too large for the {target}'s memory: it is {over} bytes over, in the {}",
            full.name
        ));
        let is_authors = |item: &&Item| match item.purpose {
            Purpose::Variables => item.name != KEPT && !item.name.starts_with("asm/"),
            other => other.advice().is_some(),
        };
        let largest = full.items.iter().filter(is_authors).take(LARGEST_SHOWN);
        let lines =
            largest.map(|it| format!("\n{:6}  {}: {}", it.bytes, it.purpose.name(), it.name));
        error.help.push(format!("the largest things there are{}", String::from_iter(lines)));
        let advice = full.purposes().into_iter().filter_map(|(purpose, bytes)| {
            Some(format!("{} take {bytes} bytes: {}", purpose.name(), purpose.advice()?))
        });
        error.help.extend(advice.take(2));
        error.help.extend(self.crowd_advice(full, target));
        if target == Target::Spectrum && self.compiled.game.options.needs_128k == Some(false) {
            error
                .help
                .push("without `spectrum = 48` in game.toml, it would be built for a 128K".into());
        }
        let error = error.help("`romancer size` shows where every byte goes");
        Refusal { diagnostics: vec![error], memory }
    }
}
