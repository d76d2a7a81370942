//! The names in compiled code: those that are always there, each variable's, and each function's.

use romancer_assembler::typed::{Name, Symbol, Value};

use crate::ir::{FunctionId, Label, Program, VarId};

/// What the names start with of the routines that hold code which several functions share.
pub const SHARED: &str = "ogham_shared_";

macro_rules! fixed_names {
    ($($constant:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Fixed { $($constant,)* }
        $(pub const $constant: Name = Name(Fixed::$constant as u32);)*
        const FIXED: &[&str] = &[$($text,)*];
    };
}

fixed_names! {
    ACTOR_COUNT = "ACTORS",
    ACTOR_SIZE = "ACTOR_SIZE",
    ACTORS = "ogham_actors",
    ACTOR_LIST = "ogham_actor_list",
    OBJECTS = "ogham_objects",
    SHORT_ACTOR_SIZE = "SHORT_ACTOR_SIZE",
    BLOCKS = "ogham_blocks",
    LOCALS = "ogham_locals",
    POINTER = "ogham_pointer",
    RECORDS = "ogham_records",
    RESET = "ogham_reset",
    RESULT = "ogham_result",
    SCRATCH = "ogham_scratch",
    STACK = "OGHAM_STACK",
    // For the interpreter of tokens.
    BIAS = "OGHAM_BIAS",
    FORMS = "OGHAM_FORMS",
    FIRSTS = "ogham_firsts",
    SECONDS = "ogham_seconds",
    POOL = "ogham_pool",
    // The stems of numbered labels.
    LABEL = "l",
    JOIN = "join",
    OVER = "over",
    TABLE = "table",
    LOW_TABLE = "low",
    HIGH_TABLE = "high",
}

pub const fn var(id: VarId) -> Name {
    Name((FIXED.len() + id) as u32)
}

/// The variable that has this name, if any does.
pub fn var_of(program: &Program, name: Name) -> Option<VarId> {
    (name.0 as usize).checked_sub(FIXED.len()).filter(|&id| id < program.vars.len())
}

pub fn function(program: &Program, id: FunctionId) -> Name {
    var(program.vars.len() + id)
}

pub fn function_of(program: &Program, name: Name) -> Option<FunctionId> {
    (name.0 as usize)
        .checked_sub(FIXED.len() + program.vars.len())
        .filter(|&id| id < program.functions.len())
}

/// Whether it is in the compiler's own memory, such as that for locals.
pub fn is_own(address: Value) -> bool {
    address.name().is_some_and(|name| (name.0 as usize) < FIXED.len())
}

pub fn label(label: Label) -> Symbol {
    Symbol::Local(LABEL, label as u32)
}

/// The text of each name.
pub struct Names(pub Vec<String>);

impl Names {
    pub fn new(program: &Program) -> Self {
        let vars = program.vars.iter().map(|var| &*var.name);
        let functions = program.functions.iter().map(|function| &*function.name);
        Self(FIXED.iter().copied().chain(vars).chain(functions).map(String::from).collect())
    }

    pub fn add(&mut self, text: String) -> Name {
        self.0.push(text);
        Name(self.0.len() as u32 - 1)
    }
}
