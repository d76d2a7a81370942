//! The fields in which each actor keeps what its mind must not forget between ticks.
//!
//! An actor is in only one chain of calls at a time, so different chains share fields. A callee's
//! come before its caller's.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::flow;
use crate::ir::{FunctionId, MIND_STAGE, Program, Shape, Speed, Stmt, VarId, Watch, Width};

const WIDTHS: [(Width, &str); 3] =
    [(Width::Byte, "byte"), (Width::Word, "word"), (Width::Actor, "actor")];

/// How many fields are taken of each width, and how many ranks.
#[derive(Clone, Copy, Default)]
struct Extent {
    fields: [usize; 3],
    ranks: usize,
}

pub struct Interruption {
    /// Its place in [`Frames::watches`].
    pub rank: usize,
    /// Each field that its handler could spoil, and where that is kept meanwhile.
    pub saved: Vec<(VarId, VarId)>,
}

#[derive(Default)]
pub struct Frames {
    /// The field of each local that outlives a yield.
    pub homes: FxHashMap<VarId, VarId>,
    /// For each rank, from the least urgent, the field that says which `when` is armed there.
    pub watches: Vec<VarId>,
    /// By function and number.
    pub interruptions: FxHashMap<(FunctionId, usize), Interruption>,
    fields: [Vec<VarId>; 3],
    extents: FxHashMap<FunctionId, Extent>,
}

impl Frames {
    /// `locals` has each function's, with callers first.
    pub fn new(
        program: &mut Program,
        locals: &[(FunctionId, Vec<VarId>)],
        kept: &BTreeSet<VarId>,
    ) -> Self {
        let mut frames = Self::default();
        for (id, own) in locals.iter().rev() {
            let body = program.functions[*id].statements().to_vec();
            let mut extent = frames.extent_of(&body);
            for &var in own.iter().filter(|var| kept.contains(var)) {
                let field = frames.claim(program, program.vars[var].width, &mut extent);
                frames.homes.insert(var, field);
            }
            frames.add_interruptions(program, *id, &body, &mut extent);
            frames.extents.insert(*id, extent);
        }
        frames
    }

    /// What is taken by whatever these statements call.
    fn extent_of(&self, statements: &[Stmt]) -> Extent {
        let callees = statements.iter().filter_map(|stmt| self.extents.get(&stmt.callee()?));
        callees.fold(Extent::default(), |most, other| Extent {
            fields: std::array::from_fn(|kind| most.fields[kind].max(other.fields[kind])),
            ranks: most.ranks.max(other.ranks),
        })
    }

    fn claim(&mut self, program: &mut Program, width: Width, extent: &mut Extent) -> VarId {
        let kind = WIDTHS.iter().take_while(|known| known.0 != width).count();
        let (fields, index) = (&mut self.fields[kind], extent.fields[kind]);
        if fields.len() == index {
            let name = format!("actor_mind_{}_{index}", WIDTHS[kind].1);
            fields.push(add_field(program, name, width, false));
        }
        extent.fields[kind] += 1;
        fields[index]
    }

    fn add_interruptions(
        &mut self,
        program: &mut Program,
        id: FunctionId,
        body: &[Stmt],
        extent: &mut Extent,
    ) {
        let reached = flow::reachable(body);
        let find = |number, watch| body.iter().position(|stmt| *stmt == Stmt::When(number, watch));
        let handlers = (0..).map_while(|n| Some(find(n, Watch::Fire)?..find(n, Watch::Resume)?));
        for (number, handler) in handlers.enumerate().collect::<Vec<_>>().into_iter().rev() {
            let rank = extent.ranks;
            extent.ranks += 1;
            if self.watches.len() == rank {
                let name = format!("actor_mind_watch_{rank}");
                self.watches.push(add_field(program, name, Width::Byte, true));
            }
            let mut spoilt = Vec::new();
            if reached[handler.end] {
                let used = self.extent_of(&body[handler]).fields;
                spoilt.extend(self.fields.iter().zip(used).flat_map(|(all, used)| &all[..used]));
                spoilt.extend(self.watches[..rank].iter().chain([&MIND_STAGE]));
            }
            let saved = spoilt.into_iter().map(|field: VarId| {
                (field, self.claim(program, program.vars[field].width, extent))
            });
            let interruption = Interruption { rank, saved: saved.collect() };
            self.interruptions.insert((id, number), interruption);
        }
    }
}

/// Only an object has a mind.
fn add_field(program: &mut Program, name: String, width: Width, is_cleared: bool) -> VarId {
    let field = program.add_var(name, width, Shape::Field(is_cleared));
    program.vars[field].speed = Speed::Cold;
    field
}
