//! Finds the statements that cannot run more often than those of some `seldom fn`.
//!
//! A run of statements with no way in or out is as rare as its rarest. So is one that only rare ones
//! lead to, or that can only go on to a rare one. That never takes in a loop which is not rare itself.

use std::ops::Range;

use crate::flow;
use crate::ir::{FunctionId, Program, Stmt};

/// The runs of statements that are entered only at the start, and left only at the end.
pub fn blocks(body: &[Stmt]) -> Vec<Range<usize>> {
    let is_label = |at: usize| matches!(body[at], Stmt::Label(_));
    let leaves = |at: usize| !body[at].falls_through() || !body[at].targets().is_empty();
    let is_start = |&at: &usize| at == 0 || leaves(at - 1) || is_label(at) && !is_label(at - 1);
    let starts = Vec::from_iter((0..body.len()).filter(is_start).chain([body.len()]));
    starts.array_windows().map(|&[start, end]| start..end).collect()
}

/// For each function, whether each of its statements is rare.
pub fn statements(program: &Program, also: &[&str]) -> Vec<Vec<bool>> {
    let marks = program.functions.iter().map(|it| it.is_seldom || also.contains(&&*it.name));
    let is_marked = Vec::from_iter(marks);
    let mut rare = vec![Vec::new(); program.functions.len()];
    let mut is_often_called = vec![false; program.functions.len()];
    program.function("main").into_iter().for_each(|main| is_often_called[main] = true);
    for id in flow::used_callers_first(program) {
        let function = &program.functions[id];
        // The minds' statements have authors of their own.
        rare[id] = match is_marked[id] && function.name == "resume_mind" {
            true => vec![true; function.statements().len()],
            false => within(program, id, &is_marked, is_marked[id] || !is_often_called[id]),
        };
        let often = function.statements().iter().zip(&rare[id]).filter(|it| !it.1);
        often.filter_map(|it| it.0.callee()).for_each(|callee| is_often_called[callee] = true);
    }
    rare
}

fn within(
    program: &Program,
    id: FunctionId,
    is_marked: &[bool],
    is_rarely_entered: bool,
) -> Vec<bool> {
    let body = program.functions[id].statements();
    let (blocks, successors) = (blocks(body), flow::successors(body));
    let block_of = |at: &usize| blocks.partition_point(|block| block.end <= *at);
    let after = blocks.iter().map(|it| Vec::from_iter(successors[it.end - 1].iter().map(block_of)));
    let (after, mut before) = (Vec::from_iter(after), vec![Vec::new(); blocks.len() + 1]);
    for (block, nexts) in after.iter().enumerate() {
        nexts.iter().for_each(|&next| before[next].push(block));
    }
    let is_seldom = |stmt: &Stmt| {
        let author = stmt.origin().0.map(|origin| program.origins[origin as usize].author);
        author.into_iter().chain(stmt.callee()).any(|id| is_marked[id])
    };
    let mut rare = Vec::from_iter(blocks.iter().map(|it| body[it.clone()].iter().any(is_seldom)));
    while let Some(block) = (0..blocks.len()).find(|&block| {
        let all_rare = |others: &[usize]| others.iter().all(|&it| rare.get(it) == Some(&true));
        let follows = (block > 0 || is_rarely_entered) && all_rare(&before[block]);
        let leads = !after[block].is_empty() && all_rare(&after[block]);
        let is_last = after[block].is_empty() && is_rarely_entered;
        !rare[block] && (follows || leads || is_last)
    }) {
        rare[block] = true;
    }
    blocks.into_iter().zip(rare).flat_map(|(block, is_rare)| block.map(move |_| is_rare)).collect()
}
