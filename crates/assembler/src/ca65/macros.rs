//! Where lines come from: files, macros and repeats, each within the last.

use std::sync::Arc;

use romancer_base::{FileId, Span};

use super::reader::Reader;
use super::scanner::Scanner;
use crate::reading::{Parsed, Token, TokenKind, error, limits, name_of};

#[derive(Default)]
pub struct Macro {
    parameters: Vec<TokenKind>,
    /// The names that each use gets afresh.
    locals: Vec<TokenKind>,
    lines: Vec<Vec<Token>>,
}

impl Macro {
    fn size(&self) -> usize {
        self.lines.iter().map(Vec::len).sum()
    }
}

pub enum Frame {
    File(Scanner),
    Macro(Call),
    Repeat { lines: Vec<Vec<Token>>, counter: Option<Token>, count: usize, read: usize },
}

pub struct Call {
    called: Arc<Macro>,
    pub span: Span,
    arguments: Vec<Vec<Token>>,
    expansion: u32,
    /// How many `.if`s were open. A macro's end closes its own.
    conditionals: usize,
    read: usize,
}

impl Reader<'_, '_> {
    fn enter(&mut self, frame: Frame, span: Span) -> Parsed<()> {
        self.frames.push(frame);
        self.report.within(limits::DEPTH, self.frames.len(), span)
    }

    pub fn enter_file(&mut self, file: FileId, span: Span) -> Parsed<()> {
        self.enter(Frame::File(Scanner::new(file, self.files)), span)
    }

    pub fn hold(&mut self, tokens: usize, span: Span) -> Parsed<()> {
        self.held += tokens;
        self.report.within(limits::HELD_TOKENS, self.held, span)
    }

    /// The next line of the innermost frame, with any arguments put in.
    pub fn frame_line(&mut self) -> Parsed<Option<Vec<Token>>> {
        let line = match self.frames.last_mut() {
            None => None,
            Some(Frame::File(scanner)) => scanner.line(&self.features, &mut self.input.names),
            Some(Frame::Repeat { lines, counter, count, read }) => {
                let turn = read.checked_div(lines.len()).filter(|turn| turn < count);
                *read += 1;
                turn.map(|turn| {
                    let line = lines[(*read - 1) % lines.len()].iter();
                    Vec::from_iter(line.map(|&token| match counter {
                        Some(it) if (it.kind, it.expansion) == (token.kind, token.expansion) => {
                            Token::new(TokenKind::Number(turn as i32), token.span)
                        }
                        _ => token,
                    }))
                })
            }
            Some(Frame::Macro(call)) => {
                let Some(written) = call.called.lines.get(call.read) else { return Ok(None) };
                call.read += 1;
                let names = call.called.parameters.len() + call.called.locals.len();
                self.report.count_tokens(written.len() * (names / 16), call.span)?;
                let mut line = Vec::with_capacity(written.len());
                for &token in written {
                    if let Some(at) = call.called.parameters.iter().position(|it| *it == token.kind)
                    {
                        line.extend(call.arguments.get(at).into_iter().flatten());
                        self.report.within(limits::LINE, line.len(), token.span)?;
                    } else if call.called.locals.contains(&token.kind) {
                        line.push(Token { expansion: call.expansion, ..token });
                    } else if self.input.word(token) == Some(".paramcount") {
                        let count = TokenKind::Number(call.arguments.len() as i32);
                        line.push(Token::new(count, token.span));
                    } else {
                        line.push(token);
                    }
                }
                Some(line)
            }
        };
        if let Some(line) = &line {
            self.report.within(limits::HELD_TOKENS, self.held + line.len(), line[0].span)?;
            self.report.count_tokens(line.len() + self.input.names.take_work(), line[0].span)?;
        }
        Ok(line)
    }

    pub fn leave_frame(&mut self) {
        match self.frames.pop() {
            Some(Frame::Macro(call)) => {
                self.held -= call.arguments.iter().map(Vec::len).sum::<usize>();
                self.conditionals.close_to(call.conditionals);
            }
            Some(Frame::Repeat { lines, .. }) => {
                self.held -= lines.iter().map(Vec::len).sum::<usize>()
            }
            _ => {}
        }
    }

    /// Takes the lines up to one of `closing`, passing over pairs that start with `opening`.
    fn body(&mut self, span: Span, opening: &str, closing: [&str; 2]) -> Parsed<Vec<Vec<Token>>> {
        let (mut lines, mut depth) = (Vec::new(), 0);
        while let Some(line) = self.frame_line()? {
            let mut line = self.replace_defines(line)?;
            let has = |words: &[&str]| {
                line.iter()
                    .position(|it| self.input.word(*it).is_some_and(|it| words.contains(&it)))
            };
            depth += usize::from(has(&[opening]).is_some());
            let end = has(&closing);
            if let (Some(end), 0) = (end, depth) {
                if !line[end + 1].ends_line() {
                    self.report.add(error("expected the end of the line", line[end + 1].span));
                }
                line.drain(end..line.len() - 1);
            }
            if line.len() > 1 {
                self.hold(line.len(), span)?;
                lines.push(line);
            }
            match end {
                Some(_) if depth == 0 => return Ok(lines),
                Some(_) => depth -= 1,
                None => {}
            }
        }
        Err(error(format!("this has no `{}`", closing[0]), span))
    }

    pub fn parameters(&mut self) -> Parsed<Vec<TokenKind>> {
        let mut names = vec![self.plain_name("a name")?.kind];
        while self.input.eat(b',') {
            names.push(self.plain_name("a name")?.kind);
        }
        limits::PARAMETERS.check(names.len(), self.input.peek().span).map(|()| names)
    }

    pub fn define_macro(&mut self, span: Span) -> Parsed<()> {
        // The body is taken even if this line is at fault, or it would be read as code.
        let header = self.plain_name("the macro's name").and_then(|name| {
            let parameters = if self.input.at_end() { Vec::new() } else { self.parameters()? };
            self.input.expect_end().map(|()| (name, parameters))
        });
        let lines = self.body(span, "", [".endmacro", ".endmac"])?;
        let (name, parameters) = header?;
        let mut found = Macro { parameters, ..Macro::default() };
        for line in lines {
            if self.input.word(line[0]) != Some(".local") {
                found.lines.push(line);
                continue;
            }
            self.input.start(line);
            self.input.advance();
            found.locals.extend(self.parameters()?);
            self.input.expect_end()?;
        }
        limits::PARAMETERS.check(found.parameters.len() + found.locals.len(), name.span)?;
        if self.is_mnemonic(name) && !self.features.ubiquitous_idents {
            return Err(error("a macro cannot have an instruction's name", name.span));
        }
        match self.macros.insert(name_of(name), Arc::new(found)) {
            Some(_) => Err(error("this macro is defined twice", name.span)),
            None => Ok(()),
        }
    }

    pub fn delete_macro(&mut self) -> Parsed<()> {
        let name = self.plain_name("a macro's name")?;
        let deleted = self.macros.remove(&name_of(name));
        let deleted = deleted.ok_or_else(|| error("no macro has this name", name.span))?;
        if Arc::strong_count(&deleted) > 1 {
            return Err(error("a macro cannot be deleted while it is in use", name.span));
        }
        self.held -= deleted.size();
        Ok(())
    }

    pub fn call(&mut self, called: Arc<Macro>, span: Span) -> Parsed<()> {
        let mut arguments = Vec::new();
        while !self.input.at_end() && (arguments.is_empty() || self.input.eat(b',')) {
            let mut argument = self.token_list(b',')?;
            argument.iter_mut().for_each(|token| token.in_first_column = false);
            arguments.push(argument);
        }
        self.input.expect_end()?;
        let (most, given) = (called.parameters.len(), arguments.len());
        if given > most {
            let fault =
                error(format!("this macro takes up to {most} arguments, not {given}"), span);
            return Err(fault.help("an argument with a comma in it goes in braces"));
        }
        self.hold(arguments.iter().map(Vec::len).sum(), span)?;
        self.expansions += 1;
        let (expansion, conditionals) = (self.expansions, self.conditionals.depth());
        let call = Call { called, span, arguments, expansion, conditionals, read: 0 };
        self.enter(Frame::Macro(call), span)
    }

    pub fn exit_macro(&mut self, span: Span) -> Parsed<()> {
        for frame in self.frames.iter_mut().rev() {
            if let Frame::Macro(call) = frame {
                call.read = call.called.lines.len();
                return Ok(());
            }
        }
        Err(error("this is in no macro", span))
    }

    pub fn repeat(&mut self, span: Span) -> Parsed<()> {
        let header =
            self.bounded("a repeat count", 0..=limits::REPEATS.most as i64).and_then(|count| {
                let counter =
                    self.input.eat(b',').then(|| self.plain_name("a name for the counter"));
                let counter = counter.transpose()?;
                self.input.expect_end().map(|()| (count as usize, counter))
            });
        let lines = self.body(span, ".repeat", [".endrepeat", ".endrep"])?;
        let (count, counter) = header?;
        self.enter(Frame::Repeat { lines, counter, count, read: 0 }, span)
    }
}
