//! Makes each function all tokens or none, by moving runs of its statements into new ones.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::rarity::blocks;
use crate::flow::{self, Liveness};
use crate::ir::{
    Expr, Function, FunctionId, Label, Operation, Place, Program, Shape, Speed, Stmt, Test, VarId,
    Width,
};

// Gains and costs are in units of `weight`, each of which is about half a byte less as tokens.
/// A call, a return, and the way into the interpreter.
const CALL: isize = 14;
const WAY_IN: isize = 6;
/// Each way out after the first, and each local that is handed in or out.
const EXIT: isize = 14;
const HANDING: isize = 14;

/// Statements that are entered only at the first.
struct Region {
    range: Range<usize>,
    /// What is to be done after each way out, unless they all return.
    exits: Vec<Exit>,
    /// The locals that it needs, and those that it sets for what follows.
    given: Vec<VarId>,
    left: Vec<VarId>,
}

#[derive(Clone, PartialEq)]
enum Exit {
    Onward,
    By(Stmt),
}

struct Host<'a> {
    body: &'a [Stmt],
    own: BTreeSet<VarId>,
    live: Liveness,
    positions: FxHashMap<Label, usize>,
}

/// Globals that carry locals over a call, by width. Nothing else happens while they are in use.
#[derive(Default)]
struct Carriers(FxHashMap<Width, Vec<VarId>>);

pub fn separate(program: &mut Program, rare: Vec<Vec<bool>>) {
    let mut carriers = Carriers::default();
    let mut pending =
        Vec::from_iter(rare.into_iter().enumerate().filter(|it| it.1.contains(&true)));
    while let Some((id, rare)) = pending.pop() {
        let (is_tokens, regions) = Host::of(program, id).plan(&rare);
        program.functions[id].is_tokens = is_tokens;
        for region in regions.iter().rev() {
            let (new, added) = move_out(program, id, region, &mut carriers);
            program.functions[new].is_tokens = !is_tokens;
            if is_tokens {
                let mut its = vec![false; program.functions[new].statements().len()];
                its[added..][..region.range.len()].copy_from_slice(&rare[region.range.clone()]);
                its[0] = false;
                pending.push((new, its));
            }
        }
    }
}

fn weight(statements: &[Stmt]) -> isize {
    statements.iter().map(Stmt::weight).sum::<usize>() as isize
}

impl<'a> Host<'a> {
    fn of(program: &'a Program, id: FunctionId) -> Self {
        let body = program.functions[id].statements();
        let own = flow::own_locals(program, id).into_iter().collect();
        Self {
            body,
            own,
            live: Liveness::of(program, body),
            positions: flow::label_positions(body),
        }
    }

    /// Whether it is better as tokens, and what then has to be moved out of it.
    fn plan(&self, rare: &[bool]) -> (bool, Vec<Region>) {
        let gain = |region: &Region| weight(&self.body[region.range.clone()]) - region.cost();
        let rare_regions = self.runs(rare).into_iter().filter_map(|run| self.region(run));
        let rare_regions = Vec::from_iter(rare_regions.filter(|it| gain(it) > 0));
        let busy = self.with_loops(rare.iter().map(|is_rare| !is_rare).collect());
        let busy_regions =
            Option::<Vec<_>>::from_iter(self.runs(&busy).into_iter().map(|run| self.region(run)));
        let loss = |region: &Region| weight(&self.body[region.range.clone()]) + region.cost();
        match busy_regions.filter(|_| !busy[0]) {
            Some(regions)
                if weight(self.body) - WAY_IN - regions.iter().map(loss).sum::<isize>()
                    > rare_regions.iter().map(gain).sum()
                    || regions.is_empty() =>
            {
                (true, regions)
            }
            _ => (false, rare_regions),
        }
    }

    /// Adds the whole of each loop that has one of these.
    fn with_loops(&self, mut chosen: Vec<bool>) -> Vec<bool> {
        for (at, stmt) in self.body.iter().enumerate() {
            for top in stmt.targets().iter().map(|label| self.positions[label]) {
                if top <= at && chosen[top..=at].contains(&true) {
                    chosen[top..=at].fill(true);
                }
            }
        }
        chosen
    }

    /// Cuts the chosen blocks into the longest runs that have one way in. The first block, which
    /// takes the argument, is in none.
    fn runs(&self, chosen: &[bool]) -> Vec<Range<usize>> {
        let jumps = self.body.iter().enumerate().flat_map(|(from, stmt)| {
            stmt.targets().iter().map(move |label| (from, self.positions[label]))
        });
        let (jumps, blocks) = (Vec::from_iter(jumps), blocks(self.body));
        let is_chosen = |block: &&Range<usize>| chosen[block.end - 1];
        let (mut runs, mut next) = (Vec::new(), 1);
        while let Some(first) = blocks.get(next) {
            let has_one_way_in = |end: &usize| {
                let is_inside = |from| (first.start..*end).contains(from);
                jumps.iter().all(|(from, to)| is_inside(from) || !(first.end..*end).contains(to))
            };
            let ends = Vec::from_iter(blocks[next..].iter().take_while(is_chosen).map(|it| it.end));
            let count = ends.iter().rposition(has_one_way_in);
            runs.extend(count.map(|count| first.start..ends[count]));
            next += count.unwrap_or(0) + 1;
        }
        runs
    }

    /// Nothing, if it has more to tell its caller than one result can.
    fn region(&self, range: Range<usize>) -> Option<Region> {
        let inside = &self.body[range.clone()];
        let is_outside = |label: &&Label| !range.contains(&self.positions[label]);
        let (mut exits, mut wanted) = (Vec::new(), BTreeSet::new());
        for (at, stmt) in range.clone().zip(inside) {
            let jumps = stmt.targets().iter().filter(is_outside).map(|&label| {
                let is_next = flow::first_action(self.body, self.positions[&label])
                    == flow::first_action(self.body, range.end);
                if is_next { Exit::Onward } else { Exit::By(Stmt::Jump(label)) }
            });
            let onward = (at + 1 == range.end && stmt.falls_through()).then_some(Exit::Onward);
            let returns = matches!(stmt, Stmt::Return(_)).then(|| Exit::By(stmt.clone()));
            for exit in jumps.chain(onward).chain(returns) {
                wanted.extend(self.live.after(at));
                exits.extend((!exits.contains(&exit)).then_some(exit));
            }
        }
        if exits.iter().all(|exit| matches!(exit, Exit::By(Stmt::Return(_)))) {
            exits.clear();
        }
        let is_awkward = |exit: &Exit| matches!(exit, Exit::By(Stmt::Return(Some(value))) if value.value().is_none());
        if exits.iter().any(is_awkward) || exits.len() > usize::from(u8::MAX) {
            return None;
        }
        // The one that needs no jump is tested for last.
        exits.sort_by_key(|exit| *exit == Exit::Onward);
        let needed = BTreeSet::from_iter(self.live.before(self.body, range.start));
        let mentioned = BTreeSet::from_iter(inside.iter().flat_map(Stmt::mentions));
        let written = BTreeSet::from_iter(inside.iter().filter_map(Stmt::writes));
        let own_in = |one: &BTreeSet<VarId>, other: &BTreeSet<VarId>| {
            Vec::from_iter(one.intersection(other).copied().filter(|var| self.own.contains(var)))
        };
        let (given, left) = (own_in(&needed, &mentioned), own_in(&wanted, &written));
        Some(Region { range, exits, given, left })
    }
}

impl Region {
    fn cost(&self) -> isize {
        let handed = self.given.len() + self.left.len();
        CALL + EXIT * self.exits.len().saturating_sub(1) as isize + HANDING * handed as isize
    }

    /// The local that is the call's result, if the way out need not be.
    fn returned(&self) -> Option<VarId> {
        self.left.last().copied().filter(|_| self.exits.len() == 1)
    }
}

impl Carriers {
    /// Each of these locals, with one to carry it.
    fn carry(&mut self, program: &mut Program, vars: &[VarId]) -> Vec<(VarId, VarId)> {
        let mut taken = FxHashMap::<Width, usize>::default();
        let pair = |&var: &VarId| {
            let width = program.vars[var].width;
            let (all, count) = (self.0.entry(width).or_default(), taken.entry(width).or_default());
            if all.len() == *count {
                let name = format!("ogham_carrier_{}", program.vars.len());
                all.push(program.add_var(name, width, Shape::Global));
                program.vars[all[*count]].is_used = true;
            }
            *count += 1;
            (var, all[*count - 1])
        };
        vars.iter().map(pair).collect()
    }
}

fn copy(program: &Program, to: VarId, from: VarId) -> Stmt {
    Stmt::Set(Place::of(to), program.load(from))
}

/// Puts a call in the region's place. Gives the new function, and how many statements it has before
/// the region's.
fn move_out(
    program: &mut Program,
    host: FunctionId,
    region: &Region,
    carriers: &mut Carriers,
) -> (FunctionId, usize) {
    let (id, Region { range, exits, given, left, .. }) = (program.functions.len(), region);
    let inside = program.functions[host].statements()[range.clone()].to_vec();
    let origin = inside.iter().map(Stmt::origin).find(|it| it.0.is_some()).unwrap_or_default();
    let result = match (exits.len(), region.returned()) {
        (0, _) => program.functions[host].result,
        (1, returned) => returned.map(|var| program.vars[var].width),
        _ => Some(Width::Byte),
    };
    let (passed, given) = given.split_last().map_or((None, &[][..]), |it| (Some(*it.0), it.1));
    let given = carriers.carry(program, given);
    let left = &left[..left.len() - usize::from(region.returned().is_some())];
    let left = carriers.carry(program, left);

    let take = |var: VarId| Stmt::Set(Place::of(var), outcome(program.vars[var].width));
    let mut body = Vec::from_iter(passed.map(take));
    body.extend(given.iter().map(|&(var, carrier)| copy(program, var, carrier)));
    let added = body.len();
    body.extend(with_exits(program, host, region, &left));
    give_own_names(program, host, &mut body);

    let labels = inside.iter().take_while(|stmt| matches!(stmt, Stmt::Label(_)));
    let mut call = Vec::from_iter(labels.cloned());
    call.extend(given.iter().map(|&(var, carrier)| copy(program, carrier, var)));
    call.extend(passed.map(|var| Stmt::Pass(program.load(var))));
    call.push(Stmt::Call(id, origin));
    call.extend(after_call(program, region, result, &left));
    let function = &mut program.functions[host];
    function.body.get_or_insert_default().splice(range.clone(), call);

    let is_cold = !function.is_tokens || function.speed == Speed::Cold;
    let new = Function {
        name: format!("{}__{id}", function.name),
        span: origin.0.map_or(function.span, |it| program.origins[it as usize].span),
        parameters: Vec::new(),
        result,
        body: Some(body),
        speed: if is_cold { Speed::Cold } else { Speed::Normal },
        is_seldom: false,
        is_tokens: false,
        is_used: true,
    };
    program.functions.push(new);
    (id, added)
}

fn outcome(width: Width) -> Expr {
    Expr::new(width, Operation::Result)
}

/// The region's statements, with a return in place of each way out.
fn with_exits(
    program: &mut Program,
    host: FunctionId,
    region: &Region,
    left: &[(VarId, VarId)],
) -> Vec<Stmt> {
    let mut body = program.functions[host].statements()[region.range.clone()].to_vec();
    let inner = flow::label_positions(&body);
    let ends = Vec::from_iter(region.exits.iter().map(|_| program.label()));
    let end_of = |stmt: Stmt| {
        let position = region.exits.iter().position(|exit| *exit == Exit::By(stmt.clone()));
        ends[position.unwrap_or(ends.len() - 1)]
    };
    for stmt in body.iter_mut().filter(|_| !ends.is_empty()) {
        if let Stmt::Return(_) = stmt {
            *stmt = Stmt::Jump(end_of(stmt.clone()));
            continue;
        }
        let outer = stmt.labels_mut().iter_mut().filter(|label| !inner.contains_key(label));
        outer.for_each(|label| *label = end_of(Stmt::Jump(*label)));
    }
    for (number, &end) in ends.iter().enumerate().rev() {
        body.push(Stmt::Label(end));
        body.extend(left.iter().map(|&(var, carrier)| copy(program, carrier, var)));
        let way = (ends.len() > 1).then(|| Expr::constant(Width::Byte, number as u16));
        body.push(Stmt::Return(way.or(region.returned().map(|var| program.load(var)))));
    }
    body
}

fn give_own_names(program: &mut Program, host: FunctionId, body: &mut [Stmt]) {
    let mentioned = BTreeSet::from_iter(body.iter().flat_map(Stmt::mentions));
    let own = flow::own_locals(program, host).into_iter().filter(|var| mentioned.contains(var));
    let renamed: FxHashMap<_, _> =
        own.map(|var| (var, program.used_temporary(program.vars[var].width))).collect();
    let rename = |place: &mut Place| place.var = *renamed.get(&place.var).unwrap_or(&place.var);
    body.iter_mut().for_each(|stmt| stmt.move_places(&rename));
}

fn after_call(
    program: &mut Program,
    region: &Region,
    result: Option<Width>,
    left: &[(VarId, VarId)],
) -> Vec<Stmt> {
    let Some((last, others)) = region.exits.split_last() else {
        return vec![Stmt::Return(result.map(outcome))];
    };
    let is_kept = others.len() > 1 || !others.is_empty() && !left.is_empty();
    let kept = region.returned().or_else(|| is_kept.then(|| program.used_temporary(Width::Byte)));
    let keep = |var: VarId| Stmt::Set(Place::of(var), outcome(program.vars[var].width));
    let mut after = Vec::from_iter(kept.map(keep));
    after.extend(left.iter().map(|&(var, carrier)| copy(program, var, carrier)));
    for (number, exit) in others.iter().enumerate() {
        let way = kept.map_or(outcome(Width::Byte), |var| program.load(var));
        let number = Expr::constant(Width::Byte, number as u16);
        match exit {
            &Exit::By(Stmt::Jump(to)) => after.push(Stmt::Branch(Test::Equal, way, number, to)),
            Exit::By(leave) => {
                let over = program.label();
                let test = Stmt::Branch(Test::NotEqual, way, number, over);
                after.extend([test, leave.clone(), Stmt::Label(over)]);
            }
            Exit::Onward => unreachable!("it is the last"),
        }
    }
    after.extend(if let Exit::By(leave) = last { Some(leave.clone()) } else { None });
    after
}
