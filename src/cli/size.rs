//! `romancer size`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use romancer_hardware::Target;
use romancer_rom::memory::{Account, Item, Purpose};
use romancer_rom::spectrum;
use serde_json::{Map, Value};

use super::console::Console;
use super::project::{Project, link};
use super::{Verdict, choices};

/// For each purpose, unless all are asked for.
const MOST_ITEMS: usize = 5;
const BAR: usize = 24;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    /// Show this machine only
    #[arg(long, ignore_case = true, value_parser = choices::target())]
    target: Option<Target>,
    /// Measure this translation
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// List every item, and not only the largest of each kind
    #[arg(long)]
    all: bool,
    /// Print every item, as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn size(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let Some(mut project) =
        Project::open(&arguments.game, arguments.language.as_deref(), &[], console)?
    else {
        return Ok(Verdict::Failed);
    };
    let (mut machines, mut faults) = (Map::new(), Vec::new());
    let targets = Target::chosen(&arguments.target);
    let linked = link(&mut project.compiled, targets, &mut console.sources, &mut faults);
    let fits = linked.iter().all(Result::is_ok);
    for (&target, rom) in targets.iter().zip(linked) {
        // A game that does not fit is the one whose author most wants to know.
        let (machine, memory) = match rom {
            Ok(rom) if target == Target::Spectrum => (
                format!("{target} {}K", if spectrum::is_128k(&rom) { 128 } else { 48 }),
                rom.memory,
            ),
            Ok(rom) => (target.to_string(), rom.memory),
            Err(refusal) => {
                faults.extend(refusal.diagnostics);
                (target.to_string(), refusal.memory)
            }
        };
        machines.insert(target.name().into(), memory.iter().map(Account::to_json).collect());
        for account in memory.iter().filter(|_| !arguments.json) {
            console.say(describe(
                &machine,
                account,
                if arguments.all { usize::MAX } else { MOST_ITEMS },
            ));
        }
    }
    if arguments.json {
        console.say(Value::Object(machines));
    }
    console.report(&faults);
    Ok(Verdict::passed_if(fits))
}

fn items(account: &Account, purpose: Purpose) -> impl Iterator<Item = &Item> {
    account.items.iter().filter(move |item| item.purpose == purpose)
}

fn describe(machine: &str, account: &Account, most_items: usize) -> String {
    let (used, Account { name, size, .. }) = (account.used(), account);
    let left = if used > *size { "over" } else { "free" };
    let mut text =
        format!("{machine}, {name}: {used} of {size} bytes, {} {left}\n", size.abs_diff(used));
    for (purpose, bytes) in account.purposes() {
        let bar = "#".repeat((BAR * bytes).div_ceil(used));
        let _ = writeln!(
            text,
            "{bytes:8}  {:10} {:3}%  {bar}",
            purpose.name(),
            (100 * bytes + used / 2) / used
        );
        for item in items(account, purpose).take(most_items) {
            let _ = writeln!(text, "{:16}  {}", item.bytes, item.name);
        }
        let rest = Vec::from_iter(items(account, purpose).skip(most_items).map(|item| item.bytes));
        if !rest.is_empty() {
            let _ = writeln!(text, "{:16}  and {} more", rest.iter().sum::<usize>(), rest.len());
        }
    }
    if let spare @ 1.. = items(account, Purpose::Spare).map(|item| item.bytes).sum::<usize>() {
        let _ = writeln!(
            text,
            "  Until they are needed, {spare} of the free bytes make sprites quicker to draw."
        );
    }
    text
}
