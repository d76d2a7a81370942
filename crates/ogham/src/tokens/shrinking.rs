//! Makes tokens fewer, mostly with the passes that do so for the processors' own code.

use std::collections::BTreeSet;

use romancer_assembler::typed::{Name, Symbol};

use super::dictionary::Dictionary;
use super::instructions::{Action, Line, Routine, Token, tokens, tokens_mut};
use crate::code::{Output, Step};
use crate::ir::Speed;
use crate::machine::{Flow, Instruction as _};
use crate::{names, shrink};

/// With more lines put into its caller, too many branches would be out of reach.
const LONGEST_MOVED: usize = 70;

/// The processor calls those that are `entered`.
pub fn shrink(out: &mut Output<'_>, routines: &mut Vec<Routine>, entered: &BTreeSet<Name>) {
    move_into_callers(routines, entered);
    let dictionary = Dictionary::of(routines);
    // A jump or a call has to stay equal to one that a pass makes.
    let is_plain =
        |token: &&mut Token| token.flow() == Flow::Straight || token.flow().condition().is_some();
    tokens_mut(routines).filter(is_plain).for_each(|token| token.bytes = dictionary.bytes(*token));
    for Routine { lines, .. } in routines.iter_mut() {
        shrink::straighten(lines);
        shrink::merge_tails(out.program, Speed::Cold, lines);
        shrink::reorder(lines);
    }
    let stem = format!("{}tokens_", names::SHARED);
    shrink::outline(out.program, (&mut out.names, &stem), routines);
    routines.iter_mut().for_each(|routine| join_returns(&mut routine.lines));
}

/// Puts each short routine that is called only once in place of that call.
fn move_into_callers(routines: &mut Vec<Routine>, entered: &BTreeSet<Name>) {
    for name in Vec::from_iter(routines.iter().map(|it| it.name).filter(|it| !entered.contains(it)))
    {
        let call = Step::Do(Token::always(Flow::Call(None, Symbol::Name(name))));
        let is_once = tokens(routines).filter(|it| it.callee() == Some(name)).count() == 1;
        let is_movable =
            |it: &Routine| is_once && it.name == name && it.lines.len() <= LONGEST_MOVED;
        let Some(moved) = routines.iter().position(is_movable) else { continue };
        let end = Symbol::Local(names::OVER, name.0);
        let mut lines = routines.remove(moved).lines;
        for line in lines.iter_mut().filter(|line| line.step.flow() == Flow::Return(None)) {
            line.step = Step::Do(Token::always(Flow::Jump(None, end)));
        }
        lines.push(Step::Label(end).into());
        for caller in routines.iter_mut() {
            if let Some(at) = caller.lines.iter().position(|line| line.step == call) {
                caller.lines.splice(at..=at, std::mem::take(&mut lines));
            }
        }
    }
}

/// A return can load its result, and a call out can be left to return by itself.
fn join_returns(lines: &mut Vec<Line>) {
    lines.dedup_by(|next, line| {
        let (Step::Do(token), Flow::Return(None)) = (&mut line.step, next.step.flow()) else {
            return false;
        };
        token.action = match token.action {
            Action::Load => Action::Return,
            Action::CallOut => Action::GoOut,
            _ => return false,
        };
        true
    });
}
