//! The directives that make no bytes.

use std::sync::Arc;
use std::sync::LazyLock;

use romancer_base::{Diagnostic, Span};

use super::object::Assertion;
use super::packages;
use super::reader::Reader;
use crate::mos6502;
use crate::reading::{Parsed, Token, TokenKind, error, limits, name_of};

/// All of ca65's, with its functions and operators, whether they are supported or not.
const DIRECTIVES: &str = "
    .a16 .a8 .addr .addrsize .align .and .asciiz .asize .assert .autoimport .bank .bankbyte
    .bankbytes .bitand .bitnot .bitor .bitxor .blank .bss .byt .byte .case .charmap .code .concat
    .condes .const .constructor .cpu .data .dbg .dbyt .debuginfo .def .define .defined
    .definedmacro .delmac .delmacro .destructor .dword .else .elseif .end .endenum .endif .endmac
    .endmacro .endproc .endrep .endrepeat .endscope .endstruct .endunion .enum .error .exitmac
    .exitmacro .export .exportzp .faraddr .fatal .feature .fileopt .fopt .forceimport .global
    .globalzp .hibyte .hibytes .hiword .i16 .i8 .ident .if .ifblank .ifconst .ifdef .ifnblank
    .ifnconst .ifndef .ifnref .ifp02 .ifp4510 .ifp816 .ifpc02 .ifpsc02 .ifref .import .importzp
    .incbin .include .interruptor .isize .ismnem .ismnemonic .left .linecont .list .listbytes
    .lobyte .lobytes .local .localchar .loword .mac .macpack .macro .match .max .mid .min .mod
    .not .or .org .out .p02 .p4510 .p816 .pagelen .pagelength .paramcount .pc02 .popcpu .popseg
    .proc .psc02 .pushcpu .pushseg .ref .referenced .reloc .repeat .res .right .rodata .scope
    .segment .set .setcpu .shl .shr .sizeof .smart .sprintf .strat .string .strlen .struct .tag
    .tcount .time .undef .undefine .union .version .warning .word .xmatch .xor .zeropage";

static SORTED: LazyLock<Vec<&str>> = LazyLock::new(|| DIRECTIVES.split_whitespace().collect());

/// The word is in lower case, with its dot.
pub fn is_directive(word: &str) -> bool {
    SORTED.binary_search(&word).is_ok()
}

impl Reader<'_, '_> {
    pub fn directive(&mut self, token: Token) -> Parsed<()> {
        let (word, span) = (Arc::clone(self.input.names.lower(name_of(token))), token.span);
        match &*word {
            ".segment" => {
                let name = self.input.string()?;
                self.segment(&name, span)?;
            }
            ".code" | ".rodata" | ".data" | ".bss" | ".zeropage" => {
                self.segment(&word[1..].to_ascii_uppercase(), span)?;
            }
            ".pushseg" => {
                self.segments.pushed.push(self.position().0);
                self.report.within(limits::SECTIONS, self.segments.pushed.len(), span)?;
            }
            ".popseg" => self.pop_segment(span)?,
            ".org" => self.org()?,
            ".reloc" => self.reloc(),
            ".proc" => self.procedure(span)?,
            ".scope" => {
                let name = (!self.input.at_end()).then(|| self.plain_name("a name")).transpose()?;
                self.width()?;
                self.open_scope(name, ".endscope", span)?;
            }
            ".endproc" | ".endscope" => self.close_scope(&word, None, span)?,
            ".struct" | ".union" | ".enum" => self.open_record(&word, None, span)?,
            ".import" | ".importzp" | ".forceimport" | ".export" | ".exportzp" | ".global"
            | ".globalzp" => self.share(&word)?,
            ".autoimport" => self.scopes.imports_all = self.switch(),
            ".macro" | ".mac" => self.define_macro(span)?,
            ".delmacro" | ".delmac" => self.delete_macro()?,
            ".exitmacro" | ".exitmac" => self.exit_macro(span)?,
            ".repeat" => self.repeat(span)?,
            ".define" => self.define()?,
            ".undefine" | ".undef" => self.undefine()?,
            ".include" => {
                let (span, path) = (self.input.peek().span, self.input.string()?);
                let found = self.files.find(&path, span, self.report)?;
                let file = self.files.open(&found);
                self.enter_file(file, span)?;
            }
            ".macpack" => self.package()?,
            ".end" => {
                self.frames.clear();
                self.conditionals.close_to(0);
            }
            ".charmap" => {
                let from = self.bounded("a character", 0..=255)?;
                self.input.expect(b',')?;
                self.charmap[from as usize] = self.bounded("a byte", 0..=255)? as u8;
            }
            ".assert" => self.assertion()?,
            ".error" | ".fatal" => {
                self.report.is_abandoned |= &*word == ".fatal";
                return Err(error(self.input.string()?, span));
            }
            ".warning" => self.report.warn(self.input.string()?, span),
            ".out" => self.report.print(self.input.string()?),
            ".feature" => self.features()?,
            ".linecont" => self.features.continues_lines = self.switch(),
            ".case" => self.features.ignores_case = !self.switch(),
            ".localchar" => {
                let TokenKind::Character(first @ (b'@' | b'?')) = self.input.peek().kind else {
                    return Err(self.input.expected("`'@'` or `'?'`"));
                };
                self.input.advance();
                self.features.question_mark_is_local = first == b'?';
            }
            ".setcpu" => {
                self.has_undocumented = match &*self.input.string()?.to_ascii_uppercase() {
                    "6502" => false,
                    "6502X" => true,
                    _ => return Err(error("the processors are \"6502\" and \"6502X\"", span)),
                }
            }
            ".p02" => self.has_undocumented = false,
            ".pushcpu" => self.saved_cpus.push(self.has_undocumented),
            ".popcpu" => {
                let saved = self.saved_cpus.pop();
                self.has_undocumented =
                    saved.ok_or_else(|| error("this has no `.pushcpu`", span))?;
            }
            // These are for ca65's own listing, its debugging information, and the 65816.
            ".list" | ".listbytes" | ".pagelen" | ".pagelength" | ".debuginfo" | ".dbg"
            | ".fileopt" | ".fopt" | ".smart" => _ = self.input.rest(),
            _ if self.data(&word, span)? => {}
            _ if !is_directive(&word) => return Err(self.unknown_statement(token)),
            _ if word.starts_with(".end") => {
                return Err(error(format!("`{word}` closes nothing"), span));
            }
            ".local" => return Err(error("this is in no macro", span)),
            _ => return Err(error(format!("`{word}` is not supported here"), span)),
        }
        Ok(())
    }

    pub fn unknown_statement(&self, token: Token) -> Diagnostic {
        let TokenKind::Name(name) = token.kind else { return self.input.expected("`:` or `=`") };
        let word = self.input.names.text(name);
        if word.starts_with('.') {
            return error(format!("unknown directive `{word}`"), token.span)
                .suggest(word, SORTED.iter().copied());
        }
        let macros = self.macros.keys().map(|name| &**self.input.names.text(*name));
        let known = mos6502::mnemonics().map(|mnemonic| mnemonic as &str).chain(macros);
        let fault = error(format!("unknown instruction `{word}`"), token.span).suggest(word, known);
        if token.in_first_column { fault.help("a label ends with `:`") } else { fault }
    }

    fn procedure(&mut self, span: Span) -> Parsed<()> {
        let name = self.plain_name("a name")?;
        let (symbol, width) = (self.symbol_in(None, name), self.width()?);
        let placed = self.place_label(symbol, name.span);
        self.object.symbols[symbol].width = width.or(self.object.symbols[symbol].width);
        placed.and(self.open_scope(Some(name), ".endproc", span))
    }

    /// `+` or `on`, which may be left out; or `-` or `off`.
    fn switch(&mut self) -> bool {
        self.input.eat(b'+')
            || self.input.eat_word("on")
            || !(self.input.eat(b'-') || self.input.eat_word("off"))
    }

    fn features(&mut self) -> Parsed<()> {
        loop {
            let name = self.input.name("a feature")?;
            let (word, is_on) = (Arc::clone(self.input.names.lower(name_of(name))), self.switch());
            match self.features.named(&word) {
                Some(feature) => *feature = is_on,
                None if &*word == "addrsize" => {}
                None if &*word == "line_continuations" => self.features.continues_lines = is_on,
                None => {
                    return Err(error(format!("the feature `{word}` is not supported"), name.span));
                }
            }
            if !self.input.eat(b',') {
                return Ok(());
            }
        }
    }

    fn package(&mut self) -> Parsed<()> {
        let name = self.input.name("a package")?;
        let path = format!("{}.mac", self.input.names.lower(name_of(name)));
        let help = "only `generic`, `longbranch` and `cpu` are built in";
        let found = match packages::text(&path) {
            Some(text) => (format!("(built in) {path}"), text.into_bytes()),
            None => self.files.find(&path, name.span, self.report).map_err(|it| it.help(help))?,
        };
        let file = self.files.open(&found);
        self.enter_file(file, name.span)
    }

    fn assertion(&mut self) -> Parsed<()> {
        let test = self.operand()?;
        self.input.expect(b',')?;
        let is_error = match self.input.word(self.input.peek()) {
            Some("error" | "lderror") => true,
            Some("warning" | "warn" | "ldwarning") => false,
            _ => return Err(self.input.expected("`error` or `warning`")),
        };
        self.input.advance();
        let message =
            if self.input.eat(b',') { self.input.string()? } else { "assertion failed".into() };
        let message = self.input.names.intern(&message);
        self.report.within(limits::TEXT, self.input.names.size(), test.span)?;
        let message = Arc::clone(self.input.names.text(message));
        self.object.assertions.push(Assertion { test, is_error, message });
        Ok(())
    }
}
