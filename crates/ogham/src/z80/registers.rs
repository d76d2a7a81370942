//! Chooses the locals that live in registers.

use std::cmp::Reverse;

use romancer_assembler::typed::z80::Operand::{self, B, Bc, C, D, De, E, Iy};
use rustc_hash::FxHashMap;

use super::effects::{self, Registers, named};
use crate::flow::{self, Liveness};
use crate::ir::{Expr, FunctionId, ME, Place, Program, Shape, Speed, Stmt, VarId, Width};

#[derive(Default)]
pub struct Homes {
    pub of: FxHashMap<VarId, Operand>,
    /// For each call, by its statement, the pairs that are kept on the stack meanwhile.
    pub saved: FxHashMap<usize, Registers>,
}

/// Those that can be kept on the stack, and the bytes of a push and a pop.
pub const PAIRS: [(Operand, usize); 3] = [(Bc, 2), (De, 2), (Iy, 4)];

/// Only so many of a function's locals are considered, the busiest first.
const MOST_CANDIDATES: usize = 256;

struct Candidate {
    var: VarId,
    /// How often it is named, and the same with more for each time in a loop.
    uses: [usize; 2],
    /// The statements that read it, or that it must last through.
    wanted: Vec<usize>,
    /// Those that set it, or after which it is live.
    held: Vec<usize>,
    /// Whether IY is needed for another actor while it is wanted.
    lacks_iy: bool,
}

pub struct Allocator<'a> {
    program: &'a Program,
    body: &'a [Stmt],
    /// How often each statement is taken to run.
    weights: Vec<usize>,
    is_fast: bool,
    candidates: Vec<Candidate>,
}

impl<'a> Allocator<'a> {
    pub fn new(program: &'a Program, id: FunctionId) -> Self {
        let function = &program.functions[id];
        let body = function.statements();
        let weights = Vec::from_iter(
            flow::loop_depths(body).into_iter().map(|depth| 4_usize.pow(depth.min(4))),
        );
        let mut uses = FxHashMap::<VarId, [usize; 2]>::default();
        for (stmt, weight) in body.iter().zip(&weights) {
            for var in stmt.mentions() {
                let [plain, weighted] = uses.entry(var).or_default();
                (*plain, *weighted) = (*plain + 1, *weighted + weight);
            }
        }
        let mut vars = flow::own_locals(program, id).split_off(function.parameters.len());
        vars.sort_by_key(|var| Reverse(uses[var][1]));
        vars.truncate(MOST_CANDIDATES);
        let numbers: FxHashMap<_, usize> = vars.iter().copied().zip(0..).collect();
        let candidate = |var| Candidate {
            var,
            uses: uses[&var],
            wanted: vec![],
            held: vec![],
            lacks_iy: false,
        };
        let mut candidates = Vec::from_iter(vars.into_iter().map(candidate));
        let live = Liveness::of(program, body);
        for (at, stmt) in body.iter().enumerate() {
            let lasting = live.after(at).filter(|&var| stmt.writes() != Some(var));
            for &number in lasting.chain(stmt.reads()).filter_map(|var| numbers.get(&var)) {
                let Candidate { var, wanted, lacks_iy, .. } = &mut candidates[number];
                wanted.push(at);
                let is_actor = program.vars[*var].width == Width::Actor;
                *lacks_iy |= is_actor && needs_iy_besides(program, stmt, *var);
            }
            for &number in live.after(at).chain(stmt.writes()).filter_map(|var| numbers.get(&var)) {
                candidates[number].held.push(at);
            }
        }
        Self { program, body, weights, is_fast: function.speed == Speed::Fast, candidates }
    }

    /// `borrowed` has the registers that each statement, or what it calls, takes for itself.
    pub fn allocate(&self, borrowed: &[Registers]) -> Homes {
        let (mut homes, mut occupied) = (Homes::default(), vec![0; self.body.len()]);
        // A register that needs no saving comes first, for every local.
        let round = |may_save| self.candidates.iter().map(move |it| (may_save, it));
        for (may_save, candidate) in round(false).chain(round(true)) {
            let Candidate { var, held, wanted, .. } = candidate;
            if homes.of.contains_key(var) {
                continue;
            }
            let is_call = |at: usize| may_save && self.body[at].callee().is_some();
            let barred = candidate.barred(|at| if is_call(at) { 0 } else { borrowed[at] });
            let taken = held.iter().fold(barred, |all, &at| all | occupied[at]);
            let choices: &[Operand] = match self.program.vars[*var].width {
                Width::Byte => &[E, D, C, B],
                Width::Word => &[Bc],
                Width::Actor => &[Iy],
            };
            let unsaved = |home: Operand| {
                let is_spoilt = |at: &usize| homes.spoilt(borrowed, *at) & named(home) != 0;
                Vec::from_iter(wanted.iter().copied().filter(is_spoilt))
            };
            let free = choices.iter().filter(|it| named(**it) & taken == 0);
            if let Some((home, calls)) =
                free.map(|&it| (it, unsaved(it))).min_by_key(|it| it.1.len())
                && let Some(&(pair, bytes)) = PAIRS.iter().find(|it| named(it.0) & named(home) != 0)
                && self.is_worth_saving(candidate, bytes, &calls)
            {
                held.iter().for_each(|&at| occupied[at] |= named(home));
                calls.into_iter().for_each(|at| *homes.saved.entry(at).or_default() |= named(pair));
                homes.of.insert(*var, home);
            }
        }
        homes
    }

    /// Whether a register gains more than it costs to push and pop it round these calls.
    fn is_worth_saving(&self, candidate: &Candidate, bytes: usize, calls: &[usize]) -> bool {
        // One push and pop serve for calls that have only plain statements between them.
        let is_plain = |stmt: &Stmt| {
            matches!(stmt, Stmt::Set(..) | Stmt::Pass(_) | Stmt::Call(..))
                && stmt.mentions().all(|var| var != candidate.var)
        };
        let joined =
            calls.array_windows().filter(|&&[one, next]| self.body[one..next].iter().all(is_plain));
        let pushes = calls.len() - joined.count();
        let gain = if self.program.vars[candidate.var].width == Width::Word { 1 } else { 2 };
        // A push and a pop take about as long as two or three uses save.
        let time: usize = calls.iter().map(|&at| 2 * self.weights[at]).sum();
        calls.is_empty()
            || gain * candidate.uses[0] > bytes * pushes
                && (!self.is_fast || candidate.uses[1] >= time)
    }

    /// Whether nothing borrows a register from under a local.
    pub fn is_sound(&self, homes: &Homes, borrowed: &[Registers]) -> bool {
        let home = |it: &Candidate| homes.of.get(&it.var).map_or(0, |&home| named(home));
        self.candidates.iter().all(|it| home(it) & it.barred(|at| homes.spoilt(borrowed, at)) == 0)
    }
}

impl Homes {
    /// The registers that a statement takes and does not put back.
    fn spoilt(&self, borrowed: &[Registers], at: usize) -> Registers {
        borrowed[at] & !self.saved.get(&at).unwrap_or(&0)
    }
}

impl Candidate {
    /// The registers that it cannot have, as a statement spoils them while it is wanted.
    fn barred(&self, spoilt: impl Fn(usize) -> Registers) -> Registers {
        let iy = if self.lacks_iy { effects::IY } else { 0 };
        self.wanted.iter().fold(iy, |all, &at| all | spoilt(at))
    }
}

/// Whether the statement reaches a field through any actor but `me`, a fixed one and this.
fn needs_iy_besides(program: &Program, stmt: &Stmt, var: VarId) -> bool {
    let mut found = false;
    let mut look = |place: &Place| {
        let is_free = |actor: &Expr| {
            actor.value().is_some() || actor.place().is_some_and(|it| [ME, var].contains(&it.var))
        };
        let is_field = matches!(program.vars[place.var].shape, Shape::Field(_));
        found |= is_field && !place.index.as_deref().is_some_and(is_free);
    };
    stmt.expressions().for_each(|expression| expression.visit(&mut look));
    if let Stmt::Set(place, _) = stmt {
        look(place);
    }
    found
}
