//! What can live in the bank that is in place while a `paged fn` runs, and what must stay in reach.

use std::collections::BTreeSet;

use crate::ir::{FunctionId, Program, Shape, Speed, Stmt, VarId};

/// Which bank is in place when a thing is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Residence {
    Home,
    /// What is home to a split program.
    Rules,
    Paged,
    Annexed,
    /// More than one, so it has to be in memory that none hides.
    Pinned,
}

impl Residence {
    pub fn with(self, other: Self) -> Self {
        if self == other { self } else { Self::Pinned }
    }

    pub fn group(self, usual: &str) -> String {
        match self {
            Self::Home => usual.into(),
            Self::Rules => format!("rules_{usual}"),
            Self::Paged => "paged".into(),
            Self::Annexed => "annexed".into(),
            Self::Pinned => format!("pinned_{usual}"),
        }
    }
}

pub struct Paging {
    pub home: Residence,
    functions: Vec<Option<Residence>>,
    vars: Vec<Option<Residence>>,
}

impl Paging {
    pub fn of(program: &Program) -> Self {
        let home = if program.is_split { Residence::Rules } else { Residence::Home };
        let mut paging = Self {
            home,
            functions: vec![None; program.functions.len()],
            vars: vec![None; program.vars.len()],
        };
        let mut seen = BTreeSet::new();
        let mut pending = Vec::from_iter(program.function("main").map(|main| (main, home)));
        while let Some((id, callers)) = pending.pop() {
            let function = &program.functions[id];
            let here = match function.speed {
                Speed::Annexed if program.is_split => Residence::Annexed,
                speed if speed.has_bank() => Residence::Paged,
                _ => callers,
            };
            if !seen.insert((id, here)) {
                continue;
            }
            let note =
                |known: &mut Option<Residence>| *known = Some(here.with(known.unwrap_or(here)));
            note(&mut paging.functions[id]);
            // Whatever calls a `paged fn` changes the bank under its own feet.
            if function.callees().any(|callee| program.functions[callee].speed.has_bank()) {
                paging.functions[id] = Some(Residence::Pinned);
            }
            for var in function.statements().iter().flat_map(Stmt::mentions) {
                note(&mut paging.vars[var]);
            }
            pending.extend(function.callees().map(|callee| (callee, here)));
        }
        // Only what is loaded can be paged. Variables are cleared from home, and assembly reads them.
        for (var, residence) in program.vars.iter().zip(&mut paging.vars) {
            let is_banked = residence.unwrap_or(home) != Residence::Home;
            if is_banked && !matches!(var.shape, Shape::Table(_)) {
                *residence = Some(Residence::Pinned);
            }
        }
        paging
    }

    pub fn function(&self, id: FunctionId) -> Residence {
        self.functions[id].unwrap_or(self.home)
    }

    pub fn var(&self, id: VarId) -> Residence {
        self.vars[id].unwrap_or(self.home)
    }

    /// For the blocks that hold many variables.
    pub fn shared(&self) -> Residence {
        match self.functions.contains(&Some(Residence::Paged)) {
            true => Residence::Pinned,
            false if self.home == Residence::Rules => Residence::Pinned,
            false => Residence::Home,
        }
    }
}
