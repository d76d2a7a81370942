//! The `if`s that are open.

use romancer_base::Span;

use super::{Parsed, error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    If,
    ElseIf,
    Else,
    End,
}

#[derive(Clone)]
struct Conditional {
    span: Span,
    is_active: bool,
    /// No later branch may be taken.
    is_settled: bool,
    is_else: bool,
}

#[derive(Clone, Default)]
pub struct Conditionals(Vec<Conditional>);

impl Conditionals {
    pub fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|last| !last.is_active)
    }

    /// Says whether the branch has to be decided. Until it is, it and the rest are skipped.
    pub fn begin(&mut self, branch: Branch, word: &str, span: Span) -> Parsed<bool> {
        let is_settled = match branch {
            Branch::If => self.is_skipping(),
            _ => {
                self.0.pop().ok_or_else(|| error(format!("`{word}` has no `if`"), span))?.is_settled
            }
        };
        if branch != Branch::End {
            self.0.push(Conditional {
                span,
                is_active: false,
                is_settled: true,
                is_else: branch == Branch::Else,
            });
        }
        Ok(branch != Branch::End && !is_settled)
    }

    /// Whether this branch can never be taken, as it comes after an `else`.
    pub fn is_unreachable(&self, branch: Branch) -> bool {
        matches!(branch, Branch::ElseIf | Branch::Else)
            && self.0.last().is_some_and(|it| it.is_else)
    }

    pub fn decide(&mut self, is_taken: bool) {
        if let Some(last) = self.0.last_mut() {
            (last.is_active, last.is_settled) = (is_taken, is_taken);
        }
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn close_to(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    pub fn check_closed(&self) -> Parsed<()> {
        self.0.last().map_or(Ok(()), |open| Err(error("this `if` has no `endif`", open.span)))
    }
}
