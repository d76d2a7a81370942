//! A guess at how much the speed of each instruction matters.

use romancer_assembler::typed::Symbol;
use rustc_hash::FxHashMap;

use crate::code::{Line, Step};
use crate::ir::{Program, Speed};
use crate::machine::{Flow, Instruction};

/// The price of a call, in bytes, in a function of each speed.
const FAST: f32 = 8.0;
const NORMAL: f32 = 0.5;
const COLD: f32 = 0.1;
/// What is left of those in a program that has to be small.
const THRIFT: f32 = 0.125;
/// What a jump costs, as a share of the time of a call and its return.
pub const JUMP: f32 = 0.4;
/// How often a loop is taken to go round.
const ROUNDS: f32 = 4.0;
/// No path is taken to be rarer than this.
const RAREST: f32 = 1.0 / 16.0;
const HURRIED: f32 = 1.0 / 2.0;

/// For each line, how many bytes have to be saved to make up for one more call there. It is the
/// price for its function's speed, times how often it runs if each branch is as likely as not.
pub fn prices<I: Instruction>(program: &Program, speed: Speed, lines: &[Line<I>]) -> Vec<f32> {
    let (mut seen, mut arriving) = (FxHashMap::default(), FxHashMap::<Symbol, f32>::default());
    let (mut chance, mut loop_ends) = (1.0_f32, vec![0; lines.len()]);
    let mut chances = Vec::with_capacity(lines.len());
    for (at, line) in lines.iter().enumerate() {
        if let Step::Label(label) = line.step {
            seen.insert(label, at);
            chance += arriving.get(&label).unwrap_or(&0.0);
        }
        chances.push(chance.clamp(RAREST, 1.0));
        let flow = line.step.flow();
        match flow {
            Flow::Jump(_, top) if let Some(&top) = seen.get(&top) => loop_ends[top] = at,
            Flow::Jump(condition, _) | Flow::Return(condition) => {
                chance /= if condition.is_some() { 2.0 } else { 1.0 };
                if let Flow::Jump(_, label) = flow {
                    *arriving.entry(label).or_default() += chance;
                }
            }
            _ => {}
        }
        chance = if flow.stops() { 0.0 } else { chance };
    }
    let thrift = if program.is_small && (speed == Speed::Cold || !program.is_hurried) {
        THRIFT
    } else {
        1.0
    };
    let (mut written_in, mut loop_end) = (speed, 0);
    let price = |((at, line), chance): ((usize, &Line<I>), f32)| {
        written_in = program.speed_at(line.origin).unwrap_or(written_in);
        loop_end = loop_end.max(loop_ends[at]);
        let price = match (speed, written_in) {
            (Speed::Cold, _) => COLD,
            (_, Speed::Fast) => FAST,
            _ => NORMAL,
        };
        // Most of what a hurried program's fast code tests for is so.
        let chance = if program.is_hurried && price == FAST { chance.max(HURRIED) } else { chance };
        thrift * price * chance * if at < loop_end { ROUNDS } else { 1.0 }
    };
    lines.iter().enumerate().zip(chances).map(price).collect()
}
