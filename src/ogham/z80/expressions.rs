//! The Z80 back end: expressions and addresses.

use super::{A, Generator, HL, IY, ZERO_FLAG, op};
use crate::cpu::Cpu;
use crate::ogham::ir::{Binary, Expr, Kind, ME, Place, Shape, Unary, Width};
use crate::ogham::storage;

/// A byte that is in a place: the whole of it, or one half.
fn byte_of(value: &Expr) -> Option<(&Place, usize)> {
    match &value.kind {
        Kind::Load(place) => Some((place, 0)),
        Kind::Unary(Unary::Low, word) => Some((word.place()?, 0)),
        Kind::Unary(Unary::High, word) => Some((word.place()?, 1)),
        _ => None,
    }
}

impl Generator<'_> {
    fn is_field(&self, place: &Place) -> bool {
        matches!(self.program.vars[place.var].shape, Shape::Field(_))
    }

    /// A place's address, if it is fixed.
    pub fn address(&self, place: &Place, byte: usize) -> Option<String> {
        let var = &self.program.vars[place.var];
        let (name, size) =
            (self.locals.get(&place.var).unwrap_or(&var.name), storage::size(var.width, Cpu::Z80));
        match place.index.as_ref().map(|index| index.value()) {
            None if place.var == ME || self.homes.contains_key(&place.var) => None,
            None if byte == 0 => Some(name.clone()),
            None => Some(format!("{name}+1")),
            Some(None) => None,
            Some(Some(actor)) if self.is_field(place) => {
                Some(format!("{}+{name}+{byte}", storage::literal(Width::Actor, actor, Cpu::Z80)))
            }
            Some(Some(index)) => Some(format!("{name}+{}", usize::from(index) * size + byte)),
        }
    }

    /// Whether it is in a register, or a field that can be reached with no change but to IY.
    pub fn is_at_hand(&self, place: &Place) -> bool {
        match &place.index {
            None => self.homes.contains_key(&place.var),
            Some(actor) => {
                self.is_field(place) && actor.place().is_some_and(|actor| actor.index.is_none())
            }
        }
    }

    /// Whether it can be put in A with no other change.
    pub fn is_plain_load(&self, value: &Expr) -> bool {
        let is_mine = |place: &Place| {
            place.index.as_ref().is_none_or(|actor| actor.place() == Some(&Place::of(ME)))
        };
        value.value().is_some()
            || byte_of(value)
                .is_some_and(|(place, _)| self.address(place, 0).is_some() || is_mine(place))
    }

    /// An operand for one byte of a place. Only one that is neither fixed nor at hand changes A.
    pub fn locate(&mut self, place: &Place, byte: usize) -> String {
        let var = &self.program.vars[place.var];
        if let Some(address) = self.address(place, byte) {
            op!(self, "ld hl,{address}");
            return "(hl)".into();
        }
        let Some(index) = &place.index else {
            let home = self.homes[&place.var];
            return home[home.len() - 1 - byte..][..1].into();
        };
        if self.is_field(place) {
            let base =
                if index.place() == Some(&Place::of(ME)) { "ix" } else { self.point_iy(index) };
            return format!("({base}+{}{})", var.name, ["", "+1"][byte]);
        }
        let size = storage::size(var.width, Cpu::Z80);
        let (index, offset) = match &index.kind {
            Kind::Binary(Binary::Add, start, more)
                if let (Width::Word, Some(more)) = (index.width, more.value()) =>
            {
                (&**start, more)
            }
            _ => (&**index, 0),
        };
        match index.width {
            Width::Byte => self.word(&index.clone().unary(Unary::ZeroExtend)),
            _ => self.word(index),
        }
        if size == 2 {
            self.op("add hl,hl");
        }
        op!(self, "ld de,{}+{} & $FFFF", var.name, usize::from(offset) * size + byte);
        self.op("add hl,de");
        "(hl)".into()
    }

    /// The operand for a word's high byte, straight after using `low` for its low byte.
    pub fn next_byte(&mut self, place: &Place, low: &str) -> String {
        match low {
            "(hl)" => self.op("inc hl"),
            "c" => return "b".into(),
            _ => return format!("{}{}+1)", &low[..4], self.program.vars[place.var].name),
        }
        low.into()
    }

    fn point_iy(&mut self, actor: &Expr) -> &'static str {
        if !self.known.is(IY, actor) {
            match self.word_source(actor) {
                Some(source) => op!(self, "ld iy,{source}"),
                None => {
                    self.word(actor);
                    self.op("push hl");
                    self.op("pop iy");
                }
            }
            self.known.holds[IY] = Some(actor.clone());
        }
        "iy"
    }

    /// What loads a word in one instruction, if anything does.
    pub fn word_source(&self, value: &Expr) -> Option<String> {
        match &value.kind {
            Kind::Const(constant) => Some(storage::literal(value.width, *constant, Cpu::Z80)),
            Kind::Load(place) => Some(format!("({})", self.address(place, 0)?)),
            _ => None,
        }
    }

    pub fn evaluate(&mut self, value: &Expr) {
        if value.width == Width::Byte { self.byte(value) } else { self.word(value) }
    }

    /// Whether it can be an operand without changing A or DE.
    fn is_simple(&self, value: &Expr) -> bool {
        value.value().is_some()
            || byte_of(value).is_some_and(|(place, _)| {
                self.address(place, 0).is_some() || self.is_at_hand(place)
            })
    }

    fn operand(&mut self, value: &Expr) -> String {
        match byte_of(value) {
            Some((place, byte)) => self.locate(place, byte),
            None => value.value().unwrap_or_default().to_string(),
        }
    }

    /// Works out a byte in A.
    pub fn byte(&mut self, value: &Expr) {
        if self.known.is(A, value) {
            return;
        }
        let mut sets_flags = false;
        match &value.kind {
            Kind::Result => return,
            Kind::Const(0) => self.op("xor a"),
            Kind::Const(constant) => op!(self, "ld a,{constant}"),
            Kind::Unary(half @ (Unary::Low | Unary::High), word)
                if word.place().is_none() || self.known.is(HL, word) =>
            {
                self.word(word);
                self.op(if *half == Unary::Low { "ld a,l" } else { "ld a,h" });
            }
            _ if let Some((place, byte)) = byte_of(value) => match self.address(place, byte) {
                Some(address) => op!(self, "ld a,({address})"),
                None => op!(self, "ld a,{}", self.locate(place, byte)),
            },
            Kind::Unary(shift, inner) => {
                self.byte(inner);
                self.shift_byte(*shift);
            }
            Kind::Binary(operator, left, right) => {
                let short = match (left.value(), operator, right.value()) {
                    (_, Binary::Add, Some(1)) => Some(("inc a", left)),
                    (_, Binary::Add, Some(255)) => Some(("dec a", left)),
                    (Some(0), Binary::Subtract, _) => Some(("neg", right)),
                    _ => None,
                };
                match short {
                    Some((text, side)) => {
                        self.byte(side);
                        self.op(text);
                    }
                    None => self.combine(mnemonic(*operator), operator.commutes(), left, right),
                }
                sets_flags = true;
            }
            Kind::Load(_) => unreachable!("a load is the byte of a place"),
        }
        self.known.holds[A] = Some(value.clone());
        if sets_flags {
            self.known.holds[ZERO_FLAG] = Some(value.clone());
        }
    }

    fn shift_byte(&mut self, shift: Unary) {
        let (text, count, mask) = match shift {
            Unary::ShiftLeft(count @ 6..) => ("rrca", 8 - count, Some(0xFF_u8 << count)),
            Unary::ShiftLeft(count) => ("add a,a", count, None),
            Unary::ShiftRight(1) => ("srl a", 1, None),
            Unary::ShiftRight(count @ 5..) => ("rlca", 8 - count, Some(0xFF >> count)),
            Unary::ShiftRight(count) => ("rrca", count, Some(0xFF >> count)),
            Unary::ShiftRightSigned(count) => ("sra a", count, None),
            _ => unreachable!("only shifts turn a byte into a byte"),
        };
        (0..count).for_each(|_| self.op(text));
        mask.into_iter().for_each(|mask| op!(self, "and {mask}"));
    }

    /// Applies an instruction such as `sub ` or `cp ` to two bytes.
    pub fn combine(&mut self, start: &str, commutes: bool, left: &Expr, right: &Expr) {
        let right_is_awkward = !self.is_simple(right) || self.known.is(A, right);
        if commutes && right_is_awkward && self.is_simple(left) && right.value().is_none() {
            self.byte(right);
            op!(self, "{start}{}", self.operand(left));
        } else if self.is_simple(right) {
            self.byte(left);
            op!(self, "{start}{}", self.operand(right));
        } else if self.is_simple(left) {
            self.byte(right);
            self.op("ld e,a");
            self.byte(left);
            op!(self, "{start}e");
        } else {
            self.byte(right);
            self.op("push af");
            self.byte(left);
            self.op("pop de");
            op!(self, "{start}d");
        }
    }

    /// Works out a word or an actor in HL.
    pub fn word(&mut self, value: &Expr) {
        if self.known.is(HL, value) {
            return;
        }
        match &value.kind {
            Kind::Result => return,
            _ if self.fits_pair(value) => self.load_pair("hl", value),
            Kind::Load(place) => {
                let low = self.locate(place, 0);
                op!(self, "ld a,{low}");
                op!(self, "ld h,{}", self.next_byte(place, &low));
                self.op("ld l,a");
            }
            Kind::Unary(extension @ (Unary::ZeroExtend | Unary::SignExtend), byte) => {
                self.byte(byte);
                self.extend("hl", *extension);
            }
            Kind::Unary(Unary::ActorAt, number) => self.actor_at(number),
            Kind::Unary(operator, inner) => {
                self.word(inner);
                let (steps, count): (&[&str], _) = match *operator {
                    Unary::ShiftLeft(count) => (&["add hl,hl"], count),
                    Unary::ShiftRight(count) => (&["srl h", "rr l"], count),
                    Unary::ShiftRightSigned(count) => (&["sra h", "rr l"], count),
                    _ => (&["ld de,ACTOR_SIZE", "add hl,de"], 1),
                };
                steps.repeat(count.into()).into_iter().for_each(|text| self.op(text));
            }
            Kind::Binary(Binary::Join, high, low) => self.join(high, low),
            Kind::Binary(operator, left, right) => self.word_binary(*operator, left, right),
            Kind::Const(_) => unreachable!("a constant fits a pair"),
        }
        self.known.holds[HL] = Some(value.clone());
    }

    fn join(&mut self, high: &Expr, low: &Expr) {
        self.byte(high);
        if self.is_plain_load(low) {
            self.op("ld h,a");
            self.byte(low);
        } else {
            self.op("push af");
            self.byte(low);
            self.op("pop hl");
        }
        self.op("ld l,a");
    }

    fn actor_at(&mut self, number: &Expr) {
        self.word(&number.clone().unary(Unary::ZeroExtend));
        self.op("ld d,h");
        self.op("ld e,l");
        let size = storage::record_size(self.program);
        for bit in (0..size.ilog2()).rev() {
            self.op("add hl,hl");
            if size >> bit & 1 != 0 {
                self.op("add hl,de");
            }
        }
        self.op("ld de,ogham_actors");
        self.op("add hl,de");
    }

    fn word_binary(&mut self, operator: Binary, left: &Expr, right: &Expr) {
        match (operator, right.value()) {
            (Binary::Add, Some(step @ (1..=3 | 0xFFFD..))) => {
                self.word(left);
                (0..(step as i16).abs())
                    .for_each(|_| self.op(if step <= 3 { "inc hl" } else { "dec hl" }));
            }
            (Binary::Add | Binary::Subtract, _) => {
                self.word_pair(left, right, operator.commutes());
                let steps: &[&str] =
                    if operator == Binary::Add { &["add hl,de"] } else { &["or a", "sbc hl,de"] };
                steps.iter().for_each(|text| self.op(text));
            }
            (_, constant) => {
                match constant {
                    Some(_) => self.word(left),
                    None => self.word_pair(left, right, true),
                }
                let changes_nothing = if operator == Binary::And { 255 } else { 0 };
                for (shift, mine, other) in [(0, "l", "e"), (8, "h", "d")] {
                    let byte = constant.map(|constant| constant >> shift & 255);
                    if byte != Some(changes_nothing) {
                        op!(self, "ld a,{mine}");
                        op!(
                            self,
                            "{}{}",
                            mnemonic(operator),
                            byte.map_or(other.into(), |byte| byte.to_string())
                        );
                        op!(self, "ld {mine},a");
                    }
                }
            }
        }
    }

    /// Puts the left in HL and the right in DE, or either way round if it does not matter.
    pub fn word_pair(&mut self, left: &Expr, right: &Expr, commutes: bool) {
        if self.fits_pair(right) {
            self.word(left);
            self.load_pair("de", right);
        } else if self.fits_pair(left) && commutes {
            self.word(right);
            self.load_pair("de", left);
        } else if self.fits_pair(left) {
            self.word(right);
            self.op("ex de,hl");
            self.load_pair("hl", left);
        } else {
            self.word(right);
            self.op("push hl");
            self.word(left);
            self.op("pop de");
        }
    }

    /// Whether it can be put in HL or DE without changing the other.
    fn fits_pair(&self, value: &Expr) -> bool {
        match &value.kind {
            Kind::Unary(Unary::ZeroExtend | Unary::SignExtend, byte) => self.is_simple(byte),
            Kind::Load(place) => place.var == ME || self.is_simple(value),
            _ => value.value().is_some(),
        }
    }

    fn load_pair(&mut self, pair: &str, value: &Expr) {
        let (high, low) = pair.split_at(1);
        match &value.kind {
            _ if let Some(source) = self.word_source(value) => op!(self, "ld {pair},{source}"),
            Kind::Load(Place { var: ME, .. }) => {
                self.op("push ix");
                op!(self, "pop {pair}");
            }
            Kind::Load(place) => {
                op!(self, "ld {low},{}", self.locate(place, 0));
                op!(self, "ld {high},{}", self.locate(place, 1));
            }
            Kind::Unary(Unary::ZeroExtend, byte)
                if !self.known.is(A, byte)
                    && byte_of(byte).is_some_and(|(place, _)| self.is_at_hand(place)) =>
            {
                op!(self, "ld {low},{}", self.operand(byte));
                op!(self, "ld {high},0");
            }
            Kind::Unary(extension, byte) => {
                self.byte(byte);
                self.extend(pair, *extension);
            }
            _ => unreachable!("it was checked to fit a pair"),
        }
    }

    fn extend(&mut self, pair: &str, extension: Unary) {
        let (high, low) = pair.split_at(1);
        op!(self, "ld {low},a");
        if extension == Unary::ZeroExtend {
            return op!(self, "ld {high},0");
        }
        self.op("add a,a");
        self.op("sbc a,a");
        op!(self, "ld {high},a");
    }
}

pub fn mnemonic(operator: Binary) -> &'static str {
    match operator {
        Binary::Add => "add a,",
        Binary::Subtract => "sub ",
        Binary::And => "and ",
        Binary::Or => "or ",
        Binary::Xor => "xor ",
        Binary::Join => unreachable!("joining is not an instruction"),
    }
}
