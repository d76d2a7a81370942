//! Makes the best code for one function.

use romancer_assembler::typed::z80::Condition;
use romancer_base::{Key, Memo};

use super::effects::{self, Registers};
use super::liveness::{Callee, Context, Liveness};
use super::registers::{Allocator, Homes};
use super::{Generator, Line, choices, peephole, reuse, spills};
use crate::code::Step;
use crate::ir::{
    Expr, Function, FunctionId, MOST_REMEMBERED, Operation, Program, Setting, Speed, Stmt, Test,
    Width,
};
use crate::machine::Flow;
use crate::{flow, shrink, storage};

/// Each round of improvement can uncover more.
const MOST_ROUNDS: usize = 4;
const ANSWERS: [Option<Condition>; 4] = [
    Some(Condition::NotZero),
    Some(Condition::Zero),
    Some(Condition::Carry),
    Some(Condition::NoCarry),
];

/// Whether each function has a result of which its callers only ask whether it is 0.
pub fn predicates(program: &Program) -> Vec<bool> {
    let is_candidate = |it: &Function| {
        it.body.is_some() && !it.is_tokens && matches!(it.result, Some(Width::Byte | Width::Word))
    };
    let mut is_predicate = Vec::from_iter(program.functions.iter().map(is_candidate));
    for id in flow::used_callers_first(program) {
        for [call, next] in program.functions[id].statements().array_windows() {
            let Some(callee) = call.callee() else { continue };
            let is_result = |value: &Expr| value.kind == Operation::Result;
            is_predicate[callee] &= match next {
                Stmt::Branch(Test::Equal | Test::NotEqual, _, right, _)
                    if right.value() == Some(0) =>
                {
                    true
                }
                Stmt::Return(_) if is_predicate[id] => true,
                other => !other.expressions().any(is_result),
            };
        }
    }
    is_predicate
}

/// The conditions that a function could give its result as. The interpreter knows only the first.
pub fn answers(is_predicate: bool, is_called_by_tokens: bool) -> &'static [Option<Condition>] {
    match (is_predicate, is_called_by_tokens) {
        (true, true) => &ANSWERS[..1],
        (true, false) => &ANSWERS,
        (false, _) => &[None],
    }
}

pub fn compile(
    program: &Program,
    id: FunctionId,
    answers: &[Option<Condition>],
    callees: &[Callee],
) -> (Vec<Line>, Callee) {
    static COMPILED: Memo<(Vec<Line>, Callee)> = Memo::new(MOST_REMEMBERED);
    let theirs = Vec::from_iter(program.functions[id].callees().map(|callee| callees[callee]));
    let key = Key::of((Setting(program, id), answers, theirs, storage::Records::of(program)));
    (*COMPILED.get(key, || compile_afresh(program, id, answers, callees))).clone()
}

/// A predicate answers with whichever condition makes it smallest.
fn compile_afresh(
    program: &Program,
    id: FunctionId,
    answers: &[Option<Condition>],
    callees: &[Callee],
) -> (Vec<Line>, Callee) {
    let function = &program.functions[id];
    let allocator = Allocator::new(program, id);
    let attempt = |homes: &Homes, answer| Generator::run(program, id, homes, callees, answer);
    // Only making the code shows where DE is free, so it is made again with what that allows.
    let mut borrowed = attempt(&Homes::default(), answers[0]).1;
    let (homes, first) = loop {
        let homes = allocator.allocate(&borrowed);
        let (lines, now) = attempt(&homes, answers[0]);
        if allocator.is_sound(&homes, &now) {
            break (homes, lines);
        }
        borrowed.iter_mut().zip(now).for_each(|(all, more)| *all |= more);
    };
    let mut context = Context::new(program, callees, id, |var| !homes.of.contains_key(&var));
    let mut first = Some(first);
    let versions = answers.iter().map(|&answer| {
        context.result = match function.result {
            _ if answer.is_some() => effects::tested(answer),
            Some(Width::Byte) => effects::A,
            Some(_) => effects::HL,
            None => 0,
        };
        let mut lines = first.take().unwrap_or_else(|| attempt(&homes, answer).0);
        let reads = improve(&context, function.speed, &mut lines);
        let clobbers = lines.iter().fold(0, |all, line| all | clobbered(&context, line));
        (lines, Callee { reads, clobbers, answer })
    });
    let bytes = |lines: &[Line]| lines.iter().map(|line| line.step.bytes()).sum::<usize>();
    versions.min_by_key(|version| bytes(&version.0)).expect("there is an answer, or none")
}

fn clobbered(context: &Context<'_>, line: &Line) -> Registers {
    match (line.step, line.step.flow()) {
        (_, Flow::Call(_, to) | Flow::Jump(_, to)) => {
            context.callee(to).map_or(0, |it| it.clobbers)
        }
        (Step::Do(instruction), _) => effects::effects(instruction).1,
        _ => 0,
    }
}

/// Gives the registers that the code reads from its caller.
fn improve(context: &Context<'_>, speed: Speed, lines: &mut Vec<Line>) -> Registers {
    let settle = |lines: &mut Vec<Line>| {
        for _ in 0..MOST_ROUNDS {
            let before = lines.len();
            reuse::reuse(context, lines);
            peephole::apply(context, lines, peephole::shorter);
            shrink::straighten(lines);
            if lines.len() == before {
                break;
            }
        }
    };
    shrink::straighten(lines);
    settle(lines);
    let before = lines.len();
    shrink::merge_tails(context.program, speed, lines);
    choices::hoist(context, lines);
    shrink::straighten(lines);
    if lines.len() != before {
        choices::choose_in_a(context, lines);
        settle(lines);
    }
    spills::stay_pushed(context, lines);
    spills::stack(context, lines);
    peephole::apply(context, lines, peephole::shortest);
    let reads = Liveness::of(context, lines).before[0] as Registers;
    peephole::apply(context, lines, peephole::overreach);
    shrink::reorder(lines);
    reads
}
