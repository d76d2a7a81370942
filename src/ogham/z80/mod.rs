//! The Z80 back end: statements.
//!
//! Bytes are worked out in A and words in HL, with DE and the stack as scratch. IX is `me`, IY
//! is any other actor, and B and C hold locals. A result is in A or HL. A routine in assembly
//! may change any register but IX. Outside a `fast fn`, repeated code is shared.

mod expressions;
mod outline;
mod peephole;
mod registers;

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::ir::{
    Binary, Expr, Function, Kind, Label, ME, Origin, Place, Program, Speed, Stmt, Test, Unary,
    VarId, Width,
};
use super::known::Known;
use super::paging::{Paging, Residence};
use super::{Assembly, storage};
use crate::cpu::Cpu;
use crate::diagnostic::Span;

const A: usize = 0;
const HL: usize = 1;
const IY: usize = 2;
const ZERO_FLAG: usize = 3;

struct Generator<'a> {
    program: &'a Program,
    homes: &'a FxHashMap<VarId, &'static str>,
    known: Known<Expr>,
    /// The address of each local that is in memory.
    locals: &'a FxHashMap<VarId, String>,
    lines: Vec<Line>,
    origin: Origin,
}

/// An instruction or a label.
#[derive(Clone)]
struct Line {
    text: String,
    origin: Origin,
}

impl std::ops::Deref for Line {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

struct Routine {
    name: String,
    /// Absent if it is code that several share.
    span: Option<Span>,
    speed: Speed,
    residence: Residence,
    lines: Vec<Line>,
}

macro_rules! op {
    ($generator:expr, $($text:tt)*) => {{
        let text = format!($($text)*);
        $generator.op(&text)
    }};
}
use op;

pub fn generate(program: &Program) -> Assembly {
    let mut homes = FxHashMap::default();
    let compiled = || {
        program
            .functions
            .iter()
            .enumerate()
            .filter(|(_, function)| function.is_used && function.body.is_some())
    };
    compiled().for_each(|(id, _)| registers::allocate(program, id, &mut homes));
    let mut out = storage::declare(program, Cpu::Z80, |var| homes.contains_key(&var));
    out += " section cold\nogham_reset:\n ld hl,ogham_blocks\n.block:\n ld c,(hl)\n inc hl\n ld b,(hl)\n inc hl\n ld a,b\n or c\n";
    out += " jp z,ogham_start\n ld e,(hl)\n inc hl\n ld d,(hl)\n inc hl\n ex de,hl\n";
    out += ".byte:\n ld (hl),0\n cpi\n jp pe,.byte\n ex de,hl\n jr .block\n";
    // By their addresses, so that the same code in two functions reads the same.
    let offsets = storage::local_offsets(program, Cpu::Z80, |var| homes.contains_key(&var)).0;
    let locals =
        offsets.into_iter().map(|(var, offset)| (var, format!("ogham_locals+{offset}"))).collect();
    let paging = Paging::of(program);
    let routines = compiled().map(|(id, function)| {
        let known = Known::new(function.statements());
        let mut generator = Generator {
            program,
            homes: &homes,
            locals: &locals,
            known,
            lines: Vec::new(),
            origin: Origin::default(),
        };
        generator.function(function);
        peephole::tighten(&mut generator.lines);
        Routine {
            name: function.name.clone(),
            span: Some(function.span),
            speed: function.speed,
            residence: paging.function(id),
            lines: generator.lines,
        }
    });
    let mut routines = routines.collect();
    outline::outline(&mut routines);
    let mut out = Assembly { text: out, origins: Vec::new() };
    for Routine { name, span, speed, residence, lines } in routines {
        let group = residence.group(if speed == Speed::Cold { "cold" } else { "code" });
        out.start_function(&group, &name, span);
        for line in lines {
            out.start_statement(program, line.origin);
            let _ = writeln!(
                out.text,
                "{}{}",
                if peephole::is_label(&line) { "" } else { " " },
                &*line
            );
        }
    }
    out
}

impl Generator<'_> {
    /// Writes an instruction, and forgets whatever it may change.
    fn op(&mut self, text: &str) {
        let (mnemonic, first, _) = peephole::parts(text);
        let changed = match (mnemonic, first) {
            ("cp" | "bit" | "push" | "jq" | "jp" | "ret" | "set" | "res", _) | ("or", "a") => None,
            ("ex", _)
            | (
                "ld" | "pop" | "inc" | "dec" | "add" | "sbc" | "srl" | "sra" | "rr",
                "h" | "l" | "hl",
            ) => Some(HL),
            (_, "iy") => Some(IY),
            ("ld" | "pop" | "inc" | "dec", _) if first != "a" && first != "af" => None,
            _ => Some(A),
        };
        if let Some(register) = changed {
            self.known.holds[register] = None;
        }
        if !matches!(mnemonic, "ld" | "jq" | "ret" | "push" | "ex") {
            self.known.holds[ZERO_FLAG] = None;
        }
        self.write(text.to_owned());
    }

    fn write(&mut self, text: String) {
        self.lines.push(Line { text, origin: self.origin });
    }

    fn function(&mut self, function: &Function) {
        let body = function.statements();
        let is_bare_return = |at: usize| {
            let next = body[at..].iter().find(|stmt| !matches!(stmt, Stmt::Label(_)));
            matches!(next, Some(Stmt::Return(None | Some(Expr { kind: Kind::Result, .. }))))
        };
        let returns_at = |label: Label| {
            body.iter().position(|stmt| *stmt == Stmt::Label(label)).is_some_and(is_bare_return)
        };
        let skips_return = |at: usize| matches!(body[at..], [Stmt::Branch(.., over), Stmt::Return(None), Stmt::Label(next), ..] if over == next);
        let mut was_tail_call = false;
        for (at, stmt) in body.iter().enumerate() {
            self.origin = Origin(stmt.origin().0.or(self.origin.0));
            match stmt {
                Stmt::Set(place, value) => self.set(place, value),
                Stmt::Pass(value) => self.evaluate(value),
                Stmt::Call(callee, _) => {
                    let jump = if is_bare_return(at + 1) { "jp" } else { "call" };
                    op!(self, "{jump} {}", self.program.functions[*callee].name);
                }
                Stmt::Label(label) => self.write(format!(".l{label}:")),
                Stmt::Jump(label) => op!(self, "jq .l{label}"),
                Stmt::Branch(test, left, right, _) if skips_return(at) => {
                    op!(self, "ret {}", self.condition(test.opposite(), left, right));
                }
                Stmt::Return(None) if at > 0 && skips_return(at - 1) => {}
                Stmt::Branch(test, left, right, label) => {
                    match self.condition(*test, left, right) {
                        condition if returns_at(*label) => op!(self, "ret {condition}"),
                        condition => op!(self, "jq {condition},.l{label}"),
                    }
                }
                Stmt::Dispatch(choice, labels) => self.dispatch(choice, labels, at),
                Stmt::Return(_) if was_tail_call => {}
                Stmt::Return(value) => {
                    value.iter().for_each(|value| self.evaluate(value));
                    self.op("ret");
                }
                Stmt::Yield(_) | Stmt::When(..) => unreachable!("minds have been inverted"),
            }
            was_tail_call = matches!(stmt, Stmt::Call(..)) && is_bare_return(at + 1);
            self.known.follow(stmt);
        }
    }

    fn dispatch(&mut self, choice: &Expr, labels: &[Label], number: usize) {
        self.word(&choice.clone().unary(Unary::ZeroExtend));
        self.op("add hl,hl");
        op!(self, "ld de,.table{number}");
        ["add hl,de", "ld a,(hl)", "inc hl", "ld h,(hl)", "ld l,a", "jp (hl)"]
            .into_iter()
            .for_each(|text| self.op(text));
        self.write(format!(".table{number}:"));
        labels.iter().for_each(|label| op!(self, "dw .l{label}"));
    }

    fn set(&mut self, place: &Place, value: &Expr) {
        let holder = match value.width {
            _ if place.var == ME => self.set_me(value),
            Width::Byte => self.set_byte(place, value),
            _ => self.set_word(place, value),
        };
        self.known.forget(|held| held.reads(place.var));
        if !place.index.as_ref().is_some_and(|index| index.reads(place.var)) {
            for register in holder {
                self.known.holds[register] = Some(Expr::load(value.width, place.clone()));
            }
        }
    }

    fn set_me(&mut self, value: &Expr) -> Vec<usize> {
        match (&value.kind, self.word_source(value)) {
            (Kind::Unary(Unary::NextActor, old), _) if old.place() == Some(&Place::of(ME)) => {
                self.op("ld de,ACTOR_SIZE");
                self.write("add ix,de".into());
            }
            (_, Some(source)) => op!(self, "ld ix,{source}"),
            _ => {
                self.word(value);
                self.op("push hl");
                self.op("pop ix");
            }
        }
        Vec::new()
    }

    /// Gives the registers that then mirror the place.
    fn set_byte(&mut self, place: &Place, value: &Expr) -> Vec<usize> {
        if let Kind::Binary(operator, old, change) = &value.kind
            && old.place() == Some(place)
            && !self.known.is(A, old)
        {
            let in_place = match (operator, change.value().map(|change| change as u8)) {
                (Binary::Add, Some(1)) => Some("inc ".into()),
                (Binary::Add, Some(255)) => Some("dec ".into()),
                (Binary::Or, Some(bit)) if bit.is_power_of_two() => {
                    Some(format!("set {},", bit.ilog2()))
                }
                (Binary::And, Some(bits)) if (!bits).is_power_of_two() => {
                    Some(format!("res {},", (!bits).ilog2()))
                }
                _ => None,
            };
            if in_place.is_none()
                && operator.commutes()
                && self.address(place, 0).is_none()
                && !self.is_at_hand(place)
                && self.is_plain_load(change)
            {
                let target = self.locate(place, 0);
                self.byte(change);
                op!(self, "{}{target}", expressions::mnemonic(*operator));
                op!(self, "ld {target},a");
                return vec![A, ZERO_FLAG];
            }
            if let Some(start) = in_place {
                op!(self, "{start}{}", self.locate(place, 0));
                return if *operator == Binary::Add { vec![ZERO_FLAG] } else { Vec::new() };
            }
        }
        let address = self.address(place, 0);
        if let (Some(constant), None) = (value.value(), &address) {
            op!(self, "ld {},{constant}", self.locate(place, 0));
            return Vec::new();
        }
        if let Some(address) = address {
            self.byte(value);
            op!(self, "ld ({address}),a");
        } else if self.is_at_hand(place) {
            self.byte(value);
            op!(self, "ld {},a", self.locate(place, 0));
        } else if self.is_plain_load(value) {
            let target = self.locate(place, 0);
            self.byte(value);
            op!(self, "ld {target},a");
        } else {
            self.byte(value);
            self.op("push af");
            let target = self.locate(place, 0);
            self.op("pop af");
            op!(self, "ld {target},a");
        }
        if self.known.is(ZERO_FLAG, value) { vec![A, ZERO_FLAG] } else { vec![A] }
    }

    fn set_word(&mut self, place: &Place, value: &Expr) -> Vec<usize> {
        if let Some(address) = self.address(place, 0) {
            if let Kind::Unary(Unary::NextActor, old) = &value.kind
                && self.known.is(IY, old)
            {
                self.op("ld de,ACTOR_SIZE");
                self.op("add iy,de");
                op!(self, "ld ({address}),iy");
                return vec![IY];
            }
            self.word(value);
            op!(self, "ld ({address}),hl");
            return vec![HL];
        }
        if self.is_at_hand(place) {
            self.word(value);
            op!(self, "ld {},l", self.locate(place, 0));
            op!(self, "ld {},h", self.locate(place, 1));
            return vec![HL];
        }
        self.word(value);
        self.op("push hl");
        let low = self.locate(place, 0);
        self.op("pop de");
        op!(self, "ld {low},e");
        op!(self, "ld {},d", self.next_byte(place, &low));
        Vec::new()
    }

    /// Compares, and gives the condition under which the test holds.
    fn condition(&mut self, test: Test, left: &Expr, right: &Expr) -> &'static str {
        let asks_if_zero = right.value() == Some(0)
            && left.width != Width::Actor
            && matches!(test, Test::Equal | Test::NotEqual);
        match left.width {
            Width::Byte if asks_if_zero => self.test_byte(left),
            Width::Byte => self.combine("cp ", false, left, right),
            _ if asks_if_zero => {
                self.word(left);
                self.op("ld a,h");
                self.op("or l");
            }
            Width::Word
                if let (Some(limit @ 1..), Test::Below | Test::NotBelow) =
                    (right.value(), test) =>
            {
                self.word(left);
                op!(self, "ld de,{}", limit.wrapping_neg());
                self.op("add hl,de");
                return if test == Test::Below { "nc" } else { "c" };
            }
            _ => {
                self.word_pair(left, right, false);
                self.op("or a");
                self.op("sbc hl,de");
            }
        }
        match test {
            Test::Equal => "z",
            Test::NotEqual => "nz",
            Test::Below => "c",
            Test::NotBelow => "nc",
        }
    }

    fn test_byte(&mut self, value: &Expr) {
        if let Kind::Binary(Binary::And, bits, mask) = &value.kind
            && let (Some(place), Some(mask)) = (bits.place(), mask.value())
            && mask.is_power_of_two()
            && self.address(place, 0).is_none()
        {
            let operand = if self.known.is(A, bits) { "a".into() } else { self.locate(place, 0) };
            return op!(self, "bit {},{operand}", mask.ilog2());
        }
        if !self.known.is(ZERO_FLAG, value) {
            self.byte(value);
        }
        if !self.known.is(ZERO_FLAG, value) {
            self.op("or a");
        }
    }
}
