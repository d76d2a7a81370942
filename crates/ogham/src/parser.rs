//! Tokens to items. After an error it carries on from the next statement or item.

use romancer_base::{Diagnostic, FileId, Span};

use crate::ast::{Block, Expr, ExprKind, Item, ItemKind, Name, Operator, Statement};
use crate::lexer::{Token, TokenKind, lex};

type Parsed<T> = Result<T, Diagnostic>;

const KEYWORDS: [&str; 22] = [
    "as", "break", "const", "continue", "else", "enum", "extern", "false", "field", "fn", "for",
    "if", "in", "let", "loop", "match", "mind", "return", "true", "var", "while", "yield",
];
/// Blocks, brackets and operators within each other.
const MAX_DEPTH: usize = 64;
const MAX_ERRORS: usize = 100;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    errors: &'a mut Vec<Diagnostic>,
}

pub fn parse(text: &str, file: FileId, errors: &mut Vec<Diagnostic>) -> Vec<Item> {
    let mut parser = Parser { tokens: lex(text, file, errors), at: 0, depth: 0, errors };
    let items = parser.sequence("", Parser::item);
    errors.truncate(MAX_ERRORS);
    items
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.at]
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.at += usize::from(found);
        found
    }

    fn skip_newlines(&mut self) {
        while self.eat("\n") {}
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.peek().kind {
            TokenKind::Newline => "the end of the line".into(),
            TokenKind::End => "the end of the file".into(),
            _ => format!("`{}`", self.peek().text.escape_debug()),
        };
        Diagnostic::error(format!("expected {what}, found {found}")).at(self.peek().span, "")
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn name(&mut self, what: &str) -> Parsed<Name> {
        let Token { kind, text, span } = self.peek();
        if kind != TokenKind::Word || KEYWORDS.contains(&text) {
            return Err(self.expected(what));
        }
        self.at += 1;
        Ok(Name { text: text.to_owned(), span })
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let error = Diagnostic::error(format!("the limit is {MAX_DEPTH} levels of nesting"));
            return Err(error.at(self.peek().span, "split this up"));
        }
        Ok(())
    }

    /// Things on lines of their own, up to `closer` or the end of the file.
    fn sequence<T>(&mut self, closer: &str, read: fn(&mut Self) -> Parsed<T>) -> Vec<T> {
        let (mut found, depth) = (Vec::new(), self.depth);
        loop {
            while self.eat("\n") || self.eat(";") {}
            if self.peek().text == closer || self.peek().kind == TokenKind::End {
                return found;
            }
            let ended = |parser: &Self| ["\n", ";", "", closer].contains(&parser.peek().text);
            match read(self) {
                Ok(thing) if ended(self) => found.push(thing),
                other => {
                    let error = other.err().unwrap_or_else(|| self.expected("the end of the line"));
                    if self.errors.last().map(|last| &last.labels) != Some(&error.labels) {
                        self.errors.push(error);
                    }
                    let mut braces = 0;
                    while self.peek().kind != TokenKind::End && (braces > 0 || !ended(self)) {
                        braces +=
                            i32::from(self.peek().text == "{") - i32::from(self.peek().text == "}");
                        self.at += 1;
                    }
                }
            }
            self.depth = depth;
        }
    }

    /// Things with commas between, up to and including `closer`.
    fn list<T>(&mut self, closer: &str, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut found = Vec::new();
        self.skip_newlines();
        while !self.eat(closer) {
            found.push(read(self)?);
            let separated = self.eat(",") || self.peek().kind == TokenKind::Newline;
            self.skip_newlines();
            if !separated && self.peek().text != closer {
                return Err(self.expected(&format!("`,` or `{closer}`")));
            }
        }
        Ok(found)
    }

    fn annotation(&mut self) -> Parsed<Name> {
        self.expect(":")?;
        self.name("a type")
    }

    fn item(&mut self) -> Parsed<Item> {
        let is_public = self.eat("pub");
        let seldom = Some(self.peek().span).filter(|_| self.eat("seldom"));
        let Token { text, span, .. } = self.peek();
        let is_qualified =
            ["fast", "cold", "paged", "annexed", "extern"].iter().any(|word| self.eat(word));
        let qualifier = is_qualified.then(|| Name { text: text.to_owned(), span });
        let Some(keyword) =
            ["const", "enum", "var", "field", "fn", "mind"].into_iter().find(|word| self.eat(word))
        else {
            return Err(self.expected("`mind`, `fn`, `const`, `enum`, `var` or `field`"));
        };
        let name = self.name("a name")?;
        let is_array = self.tokens.get(self.at + 1).is_some_and(|next| next.text == "[");
        let kind = match keyword {
            "const" | "var" if is_array => {
                self.expect(":")?;
                self.expect("[")?;
                let ty = self.name("a type")?;
                if keyword == "var" {
                    self.expect(";")?;
                    let length = self.expression()?;
                    self.expect("]")?;
                    ItemKind::Array(ty, length)
                } else {
                    ["]", "=", "["].into_iter().try_for_each(|mark| self.expect(mark))?;
                    ItemKind::Table(ty, self.list("]", Self::expression)?)
                }
            }
            "const" => {
                let (ty, value) = self.initialiser()?;
                ItemKind::Const(ty, value)
            }
            "var" => ItemKind::Var(self.annotation()?),
            "field" => {
                let ty = self.annotation()?;
                ItemKind::Field(ty, self.eat("in").then(|| self.name("a field")).transpose()?)
            }
            "enum" => {
                self.expect("{")?;
                ItemKind::Enum(self.list("}", |parser| parser.name("a name"))?)
            }
            "mind" => ItemKind::Mind(self.block()?),
            _ => {
                self.expect("(")?;
                let parameters = self
                    .list(")", |parser| Ok((parser.name("a parameter")?, parser.annotation()?)))?;
                let result = self.eat("->").then(|| self.name("a type")).transpose()?;
                let body = (text != "extern").then(|| self.block()).transpose()?;
                ItemKind::Function { parameters, result, body }
            }
        };
        if self.peek().text == "=" {
            return Err(self
                .expected("the end of the line")
                .help("outside a function, a `var` or `field` starts at 0"));
        }
        Ok(Item { name, is_public, seldom, qualifier, kind })
    }

    fn initialiser(&mut self) -> Parsed<(Option<Name>, Expr)> {
        let ty = (self.peek().text == ":").then(|| self.annotation()).transpose()?;
        self.expect("=")?;
        Ok((ty, self.expression()?))
    }

    fn block(&mut self) -> Parsed<Block> {
        self.descend()?;
        self.expect("{")?;
        let statements = self.sequence("}", Self::statement);
        self.depth -= 1;
        self.expect("}").map(|()| statements)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let Token { text, span, .. } = self.peek();
        self.at += 1;
        Ok(match text {
            "let" | "var" => {
                let name = self.name("a name")?;
                let (ty, value) = self.initialiser()?;
                Statement::Let { name, is_mutable: text == "var", ty, value }
            }
            "if" => {
                let (condition, then) = (self.expression()?, self.block()?);
                let otherwise = match self.eat_else() {
                    true if self.peek().text == "if" => {
                        self.descend().and_then(|()| self.statement()).map(|next| vec![next])?
                    }
                    true => self.block()?,
                    false => Vec::new(),
                };
                Statement::If(condition, then, otherwise)
            }
            "while" => Statement::While(span, Some(self.expression()?), self.block()?),
            "loop" => Statement::While(span, None, self.block()?),
            "for" => self.for_loop()?,
            "match" => {
                let subject = self.expression()?;
                self.expect("{")?;
                Statement::Match(subject, self.list("}", Self::arm)?)
            }
            "break" => Statement::Break(span),
            "continue" => Statement::Continue(span),
            "yield" => Statement::Yield(span),
            "when" if let Some((condition, handler)) = self.watch()? => {
                Statement::When(condition, handler)
            }
            "return" => {
                let has_value = !["\n", ";", "}", ","].contains(&self.peek().text);
                Statement::Return(span, has_value.then(|| self.expression()).transpose()?)
            }
            _ => {
                self.at -= 1;
                let target = self.expression()?;
                let operator = match self.peek().text.strip_suffix('=') {
                    Some(mark) => Operator::parse(mark).map(|(operator, _)| operator),
                    None => return Ok(Statement::Expr(target)),
                };
                self.at += 1;
                Statement::Assign(target, operator, self.expression()?)
            }
        })
    }

    /// `when` is no keyword, so it may be the name of something that is being set or called.
    fn watch(&mut self) -> Parsed<Option<(Expr, Block)>> {
        let (start, next) = (self.at, self.peek());
        let is_sure = next.kind == TokenKind::Word || next.text == "!";
        match self.expression() {
            Ok(condition) if is_sure || self.peek().text == "{" => {
                Ok(Some((condition, self.block()?)))
            }
            Err(error) if is_sure => Err(error),
            _ => {
                self.at = start;
                Ok(None)
            }
        }
    }

    /// An `else` may start a line.
    fn eat_else(&mut self) -> bool {
        let before = self.at;
        self.skip_newlines();
        self.eat("else") || {
            self.at = before;
            false
        }
    }

    fn for_loop(&mut self) -> Parsed<Statement> {
        let name = self.name("a name")?;
        self.expect("in")?;
        let over_actors = self.tokens.get(self.at + 1).is_some_and(|next| next.text == "(")
            && self.eat("actors")
            && self.eat("(");
        let from = self.expression()?;
        self.expect("..")?;
        let to = self.expression()?;
        if over_actors {
            self.expect(")")?;
        }
        Ok(Statement::For { name, over_actors, from, to, body: self.block()? })
    }

    fn arm(&mut self) -> Parsed<(Vec<Expr>, Block)> {
        let mut patterns = Vec::new();
        if !self.eat("_") {
            patterns.push(self.unary()?);
            while self.eat("|") {
                patterns.push(self.unary()?);
            }
        }
        self.expect("=>")?;
        self.descend()?;
        let body = if self.peek().text == "{" { self.block()? } else { vec![self.statement()?] };
        self.depth -= 1;
        Ok((patterns, body))
    }

    fn expression(&mut self) -> Parsed<Expr> {
        self.binary(0)
    }

    fn spanned(&self, kind: ExprKind, start: Span) -> Expr {
        Expr { kind, span: Span { end: self.tokens[self.at - 1].span.end, ..start } }
    }

    fn binary(&mut self, weakest: u8) -> Parsed<Expr> {
        let (start, depth) = (self.peek().span, self.depth);
        let mut left = self.unary()?;
        loop {
            self.descend()?;
            let kind = if self.eat("as") {
                ExprKind::Cast(Box::new(left), self.name("a type")?)
            } else if let Some((operator, strength)) =
                Operator::parse(self.peek().text).filter(|found| found.1 > weakest)
            {
                self.at += 1;
                self.skip_newlines();
                ExprKind::Binary(operator, Box::new([left, self.binary(strength)?]))
            } else {
                self.depth = depth;
                return Ok(left);
            };
            left = self.spanned(kind, start);
        }
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let (start, depth) = (self.peek().span, self.depth);
        self.descend()?;
        let kind = self.primary()?;
        let mut expression = self.spanned(kind, start);
        while self.eat(".") {
            self.descend()?;
            let kind = ExprKind::Member(Box::new(expression), self.name("a name")?);
            expression = self.spanned(kind, start);
        }
        self.depth = depth;
        Ok(expression)
    }

    fn primary(&mut self) -> Parsed<ExprKind> {
        let token = self.peek();
        self.at += 1;
        Ok(match (token.kind, token.text) {
            (TokenKind::Number(value), _) => ExprKind::Number(value),
            (_, "true" | "false") => ExprKind::Bool(token.text == "true"),
            (_, "-") => ExprKind::Negate(Box::new(self.unary()?)),
            (_, "!") => ExprKind::Not(Box::new(self.unary()?)),
            (_, "(") => self.closed_by(")")?.kind,
            (_, "if") => {
                let condition = self.closed_by("{")?;
                let then = self.closed_by("}")?;
                if !self.eat_else() {
                    return Err(self.expected("`else`"));
                }
                let otherwise = if self.eat("{") { self.closed_by("}")? } else { self.unary()? };
                ExprKind::If(Box::new([condition, then, otherwise]))
            }
            _ => {
                self.at -= 1;
                let name = self.name("a value")?;
                if self.eat("(") {
                    ExprKind::Call(name, self.list(")", Self::expression)?)
                } else if self.eat("[") {
                    ExprKind::Index(name, Box::new(self.closed_by("]")?))
                } else {
                    ExprKind::Name(name)
                }
            }
        })
    }

    fn closed_by(&mut self, closer: &str) -> Parsed<Expr> {
        self.skip_newlines();
        let inner = self.expression()?;
        self.skip_newlines();
        self.expect(closer).map(|()| inner)
    }
}
