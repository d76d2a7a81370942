//! The words that each syntax keeps for itself.

use std::sync::LazyLock;

use romancer_hardware::Cpu;
use rustc_hash::FxHashSet;

use super::operators;
use crate::{mos6502, z80};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Syntax {
    Own(Cpu),
    Pasmo,
}

const COMMON: &str = "db defb defm dw defw ds defs org equ defl include incbin if else endif macro \
    rept irp local exitm endm proc endp public end";
const ONLY_OWN: &str = "dm byte byt asciiz word addr res align assert error ifdef ifndef elif elseif \
    repeat endmacro endr endrep endrepeat region group section routine setcpu segment export";

static OWN: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| COMMON.split(' ').chain(ONLY_OWN.split(' ')).collect());
static PASMO: LazyLock<FxHashSet<&str>> = LazyLock::new(|| COMMON.split(' ').collect());

/// Directives that are good names for labels too, and so give way to a label.
pub const UNRESERVED: [&str; 10] =
    ["irp", "local", "exitm", "proc", "endp", "end", "shift", "warning", "equ", "defl"];

impl Syntax {
    pub fn cpu(self) -> Cpu {
        match self {
            Self::Own(cpu) => cpu,
            Self::Pasmo => Cpu::Z80,
        }
    }

    /// The directive that a word in lower case names, without any dot.
    pub fn directive(self, word: &str) -> Option<&'static str> {
        match (word, self) {
            (".shift", _) => Some("shift"),
            (".warning", _) => Some("warning"),
            (".error", _) => Some("error"),
            (_, Self::Pasmo) => PASMO.get(word).copied(),
            (_, Self::Own(_)) => OWN.get(word.trim_start_matches('.')).copied(),
        }
    }

    pub fn is_mnemonic(self, word: &str) -> bool {
        match self.cpu() {
            Cpu::Z80 => z80::forms(word).is_some() || (word == "jq" && self != Self::Pasmo),
            Cpu::Mos6502 => mos6502::forms(word).is_some(),
        }
    }

    /// Whether it is a whole instruction with no operand.
    pub fn stands_alone(self, word: &str) -> bool {
        match self.cpu() {
            Cpu::Z80 => z80::forms(word).is_some_and(|forms| forms.contains_key(&["", ""])),
            Cpu::Mos6502 => mos6502::forms(word)
                .is_some_and(|forms| forms.iter().any(|form| form.0 == mos6502::Mode::Implied)),
        }
    }

    /// What a mistyped statement might have been.
    pub fn statements(self) -> Vec<&'static str> {
        let directives = if self == Self::Pasmo { &PASMO } else { &OWN }.iter().copied();
        match self.cpu() {
            Cpu::Z80 => directives.chain(z80::mnemonics()).collect(),
            Cpu::Mos6502 => directives.chain(mos6502::mnemonics()).collect(),
        }
    }
}

/// pasmo lets no symbol have such a name.
pub fn is_reserved_by_pasmo(word: &str) -> bool {
    Syntax::Pasmo.is_mnemonic(word)
        || Syntax::Pasmo.directive(word).is_some()
        || z80::operand_named(word).is_some()
        || operators::binary(Syntax::Pasmo, word.as_bytes()).is_some()
        || operators::unary(Syntax::Pasmo, word.as_bytes()).is_some()
        || matches!(word, "nul" | "defined")
}
