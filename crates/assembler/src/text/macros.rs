//! Defining macros, and taking the bodies of macros and repeats.

use std::sync::Arc;

use romancer_base::Span;

use super::{Parser, Syntax};
use crate::reading::{NameId, Parsed, Token, error, limits, mark, name_of};

#[derive(Default)]
pub struct Macro {
    pub parameters: Vec<NameId>,
    /// The labels that each use gets afresh.
    pub labels: Vec<NameId>,
    pub body: Arc<Vec<Token>>,
    /// It tests for missing arguments, or moves on to further ones.
    pub takes_any_number: bool,
}

const OPENERS: [&str; 4] = ["macro", "rept", "repeat", "irp"];
pub const CLOSERS: [&str; 5] = ["endm", "endmacro", "endr", "endrep", "endrepeat"];

impl Parser<'_, '_> {
    /// `name: macro a` usually defines `name`. It is a label and then a macro if only `a` is called.
    pub(super) fn names_macro(&self, name: Token) -> bool {
        let is_called = |wanted: Token| {
            self.lines[self.next_line - 1..].windows(3).take(20_000).any(|it| {
                it[1].kind == wanted.kind
                    && (it[0].ends_line() || it[0].kind == mark(b':'))
                    && !(it[2].kind == mark(b':') || self.assigns(it[2]))
            })
        };
        let after = self.input.peek_after();
        after.ends_line() || is_called(name) || !is_called(after)
    }

    pub(super) fn define_macro(&mut self, name: Token) -> Parsed<()> {
        self.input.eat(b',');
        let mut parameters = Vec::new();
        while !self.input.at_end() {
            parameters.push(name_of(self.input.name("a parameter")?));
            self.input.eat(b',');
        }
        let is_pasmo = self.syntax == Syntax::Pasmo;
        let body = self.body(name.span, parameters, !is_pasmo)?;
        match self.macros.insert(name_of(name), body) {
            Some(old) if is_pasmo => self.held -= old.body.len(),
            Some(_) => return Err(error("this macro is defined twice", name.span)),
            None => {}
        }
        Ok(())
    }

    /// Passes over any label, and gives the directive that comes next.
    fn directive_of_line(&mut self) -> Option<&'static str> {
        let (first, second) = (self.input.peek(), self.input.peek_after());
        self.input.word(first)?;
        if second.kind == mark(b':') {
            self.input.at += 2;
        } else if self.directive_of(second) == Some("macro") || self.is_bare_label(first, second) {
            self.input.at += 1;
            // An indented name may be a macro that is not defined yet, with its argument.
            let is_sure = first.in_first_column || self.syntax == Syntax::Pasmo;
            return self.directive_of(second).filter(|word| is_sure || *word == "macro");
        }
        let found = self.input.peek();
        self.directive_of(found).filter(|_| !self.macros.contains_key(&name_of(found)))
    }

    /// Takes the lines up to the matching `endm`.
    pub(super) fn body(
        &mut self,
        opening: Span,
        parameters: Vec<NameId>,
        substitutes: bool,
    ) -> Parsed<Arc<Macro>> {
        let is_own = self.syntax != Syntax::Pasmo;
        let mut found = Macro { parameters, takes_any_number: !is_own, ..Macro::default() };
        let (mut body, mut depth) = (Vec::new(), 0);
        while self.next_line < self.lines.len() {
            self.take_line()?;
            if substitutes {
                self.substitute()?;
            }
            let (start, first, second) =
                (self.input.at, self.input.peek(), self.input.peek_after());
            let directive = self.directive_of_line().unwrap_or_default();
            let (statement, rest) = (self.input.at, self.input.rest().len());
            let line = &Arc::clone(&self.input.tokens)[start..=statement + rest];
            let has_label = statement > start && directive != "macro";
            let is_label = second.kind == mark(b':') || (has_label && !self.assigns(second));
            if is_own && is_label && self.is_local(first) {
                found.labels.push(name_of(first));
            }
            found.takes_any_number |= directive == "shift"
                || (matches!(directive, "if" | "elif" | "elseif")
                    && line.iter().any(|token| self.input.word(*token) == Some("nul")));
            if CLOSERS.contains(&directive) && depth == 0 {
                // Some assemblers repeat the macro's name here.
                let after = &line[statement - start + 1..];
                if rest > 2 || self.is_statement(after[0]) {
                    self.report
                        .warn("this comes after the macro's end, so it is not read", after[0].span);
                }
                body.extend(line[..statement - start].iter().chain(line.last()));
                self.hold(statement - start + 1, opening)?;
                limits::PARAMETERS.check(found.parameters.len() + found.labels.len(), opening)?;
                return Ok(Arc::new(Macro { body: Arc::new(body), ..found }));
            } else if directive == "local" && depth == 0 && is_own && statement == start {
                let names = line[1..].iter().filter(|token| self.input.word(**token).is_some());
                found.labels.extend(names.map(|token| name_of(*token)));
                continue;
            }
            depth +=
                i32::from(OPENERS.contains(&directive)) - i32::from(CLOSERS.contains(&directive));
            body.extend(line);
            self.hold(line.len(), opening)?;
        }
        Err(error("this has no `endm` or `endr`", opening))
    }

    /// pasmo passes over a whole macro, whose `endm` closes any `if` in it.
    pub(super) fn skip_block(&mut self) -> Parsed<()> {
        let span = self.input.peek().span;
        if self.syntax == Syntax::Pasmo
            && self.directive_of_line().is_some_and(|it| OPENERS.contains(&it))
        {
            self.held -= self.body(span, Vec::new(), false)?.body.len();
        }
        Ok(())
    }
}
