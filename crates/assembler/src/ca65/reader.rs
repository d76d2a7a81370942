//! One source, line by line: the choice between label, instruction, directive and macro.

use std::sync::Arc;

use romancer_base::{FileId, Span};
use rustc_hash::FxHashMap;

use super::data::Segments;
use super::defines::Define;
use super::directives::is_directive;
use super::macros::{Frame, Macro};
use super::object::Object;
use super::records::Record;
use super::scanner::Features;
use super::scopes::Scopes;
use super::value::Node;
use crate::reading::{
    Branch, Conditionals, Cursor, Files, NameId, Parsed, Report, Token, TokenKind, error, limits,
    mark, name_of,
};

pub struct Reader<'a, 'b> {
    pub object: &'a mut Object,
    pub files: &'a mut Files<'b>,
    pub report: &'a mut Report,
    pub input: Cursor,
    pub features: Features,
    /// Whether `.setcpu "6502X"` has allowed the undocumented instructions.
    pub has_undocumented: bool,
    pub saved_cpus: Vec<bool>,
    pub charmap: [u8; 256],
    pub frames: Vec<Frame>,
    pub conditionals: Conditionals,
    pub macros: FxHashMap<NameId, Arc<Macro>>,
    pub defines: FxHashMap<(NameId, u32), Arc<Define>>,
    pub expansions: u32,
    /// The tokens in macros, defines, arguments and repeats.
    pub held: usize,
    /// Of the expression that is being read.
    pub nesting: usize,
    pub scopes: Scopes,
    pub segments: Segments,
    /// The structs, unions and enums that are open.
    pub records: Vec<Record>,
}

pub fn read(file: FileId, object: &mut Object, files: &mut Files<'_>, report: &mut Report) {
    let start = Span::new(file, 0..0);
    let mut reader = Reader {
        segments: Segments::new(object, start),
        scopes: Scopes::new(start),
        object,
        files,
        report,
        input: Cursor::default(),
        features: Features::default(),
        has_undocumented: false,
        saved_cpus: Vec::new(),
        charmap: std::array::from_fn(|byte| byte as u8),
        frames: Vec::new(),
        conditionals: Conditionals::default(),
        macros: FxHashMap::default(),
        defines: FxHashMap::default(),
        expansions: 0,
        held: 0,
        nesting: 0,
        records: Vec::new(),
    };
    if let Err(fault) = reader.enter_file(file, start).and_then(|()| reader.read_all()) {
        reader.report.add(fault);
    }
}

impl Reader<'_, '_> {
    fn read_all(&mut self) -> Parsed<()> {
        while !self.frames.is_empty() {
            let Some(line) = self.frame_line()? else {
                self.leave_frame();
                continue;
            };
            let span = line[0].span;
            let call = self.frames.iter().find_map(|frame| match frame {
                Frame::Macro(call) => Some(call.span),
                _ => None,
            });
            if let Err(fault) = self.line(line) {
                self.report
                    .add(call.into_iter().fold(fault, |it, call| it.at(call, "in this macro")));
            }
            if self.report.is_abandoned {
                return Ok(());
            }
            self.report.within(
                limits::PIECES,
                self.object.pieces() + self.input.names.count(),
                span,
            )?;
        }
        self.conditionals.check_closed()?;
        self.check_records_closed()?;
        self.resolve_symbols()
    }

    fn line(&mut self, mut line: Vec<Token>) -> Parsed<()> {
        if self.conditionals.is_skipping() {
            let Some(start) = line.iter().position(|token| self.branch(*token).is_some()) else {
                return Ok(());
            };
            line.drain(..start);
            self.input.start(line);
            return self.conditional();
        }
        let line = self.replace_defines(line)?;
        self.input.start(line);
        if self.branch(self.input.peek()).is_some() {
            return self.conditional();
        } else if self.input.word(self.input.peek()) != Some(".define") {
            self.apply_functions()?;
        }
        match self.records.is_empty() {
            true => self.labelled_statement()?,
            false => self.member()?,
        }
        self.input.expect_end()
    }

    fn branch(&self, token: Token) -> Option<Branch> {
        match self.input.word(token)? {
            ".elseif" => Some(Branch::ElseIf),
            ".else" => Some(Branch::Else),
            ".endif" => Some(Branch::End),
            word => (word.starts_with(".if") && is_directive(word)).then_some(Branch::If),
        }
    }

    fn conditional(&mut self) -> Parsed<()> {
        let (was_skipping, first) = (self.conditionals.is_skipping(), self.input.advance());
        let word = Arc::clone(self.input.names.lower(name_of(first)));
        let branch = self.branch(first).unwrap_or(Branch::If);
        if self.conditionals.is_unreachable(branch) {
            self.report.add(error("this comes after an `.else`", first.span));
        }
        if !self.conditionals.begin(branch, &word, first.span)? {
            return match branch {
                Branch::Else | Branch::End => self.input.expect_end(),
                Branch::If | Branch::ElseIf => Ok(_ = self.input.rest()),
            };
        }
        let mut test = self.input.tokens[self.input.at..].to_vec();
        if was_skipping {
            test = self.replace_defines(test)?;
        }
        self.input.start(test);
        self.apply_functions()?;
        let is_taken = match &*word {
            ".if" | ".elseif" => self.constant()? != 0,
            ".else" => true,
            ".ifblank" => self.input.rest().is_empty(),
            ".ifnblank" => !self.input.rest().is_empty(),
            ".ifp02" => !self.has_undocumented,
            other if other.starts_with(".ifp") => false,
            other => match other.strip_prefix(".ifn") {
                Some(question) => self.question(question)? == Some(false),
                None => self.question(&other[3..])? == Some(true),
            },
        };
        self.conditionals.decide(is_taken);
        self.input.expect_end()
    }

    fn labelled_statement(&mut self) -> Parsed<()> {
        if self.input.eat(b':') {
            self.place_unnamed_label()?;
        }
        let first = self.input.peek();
        let is_defined = matches!(self.input.peek_after().kind, TokenKind::Mark([b':' | b'=', _]));
        let is_instruction =
            self.is_mnemonic(first) && !(is_defined && self.features.ubiquitous_idents);
        if !self.is_at_symbol() || is_instruction || self.macro_named(first).is_some() {
            return self.statement();
        }
        let symbol = self.mentioned_symbol()?;
        if self.input.eat(b'=') || self.input.eat_pair(b":=") {
            let value = self.operand()?;
            return self.define_symbol(symbol, value, first.span);
        } else if self.input.eat_word(".set") {
            let value = self.constant()?;
            return self.set_variable(symbol, value, first);
        }
        let may_be_bare = first.in_first_column && self.features.labels_without_colons;
        if !self.input.eat(b':') && !may_be_bare {
            return Err(self.unknown_statement(first));
        }
        self.place_label(symbol, first.span)?;
        let (section, start) = self.position();
        self.statement()?;
        self.object.symbols[symbol].size =
            Some((self.object.sections[section].bytes.len() - start) as i64);
        Ok(())
    }

    pub fn macro_named(&self, token: Token) -> Option<Arc<Macro>> {
        let TokenKind::Name(name) = token.kind else { return None };
        self.macros.get(&name).cloned()
    }

    fn statement(&mut self) -> Parsed<()> {
        let first = self.input.peek();
        if self.input.at_end() {
            return Ok(());
        } else if self.branch(first).is_some() {
            return self.conditional();
        } else if first.kind == mark(b'*') && self.input.peek_after().kind == mark(b'=') {
            if !self.features.pc_assignment {
                return Err(error(
                    "`* =` needs `.feature pc_assignment`, or use `.org`",
                    first.span,
                ));
            }
            self.input.at += 2;
            return self.org();
        }
        self.input.name("a label or an instruction")?;
        if let Some(called) = self.macro_named(first) {
            self.call(called, first.span)
        } else if self.is_mnemonic(first) {
            self.instruction(first)
        } else if self.is_directive(first) {
            self.directive(first)
        } else {
            Err(self.unknown_statement(first))
        }
    }

    /// Whether it is written as one. It may still be unknown.
    pub fn is_directive(&self, token: Token) -> bool {
        self.input.word(token).is_some_and(|word| {
            word.starts_with('.')
                && (!self.features.leading_dot_in_identifiers || is_directive(word))
        })
    }

    pub fn is_reserved(&self, token: Token) -> bool {
        matches!(self.input.word(token), Some("a" | "x" | "y")) || self.is_directive(token)
    }

    pub fn is_cheap(&self, token: Token) -> bool {
        self.input.word(token).is_some_and(|word| word.starts_with(['@', '?']))
    }

    pub fn is_at_symbol(&self) -> bool {
        match self.input.peek().kind {
            TokenKind::Name(_) => !self.is_reserved(self.input.peek()),
            other => other == TokenKind::Mark(*b"::"),
        }
    }

    /// A name with no scope, which is not a register's or a directive's.
    pub fn plain_name(&mut self, what: &str) -> Parsed<Token> {
        match self.is_reserved(self.input.peek()) {
            true => Err(self.input.expected(what)),
            false => self.input.name(what),
        }
    }

    pub fn here(&self) -> Node {
        let (section, offset) = self.position();
        self.origin().map_or(Node::Place(section, offset as i64), Node::Number)
    }
}
