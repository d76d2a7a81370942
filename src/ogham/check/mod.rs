//! Resolves names, checks types and lowers to the IR, in one pass over each body.

mod arithmetic;
mod conditions;
mod expressions;
mod items;
mod statements;
mod types;

use rustc_hash::FxHashMap;

use super::ast::{Item, Name};
use super::ir::{Expr, FunctionId, Label, Place, Program, Stmt, VarId};
use super::{Layer, Options, flow};
use crate::diagnostic::{Diagnostic, Span};
use types::{Type, Value};

/// An error of `None` has been reported already.
type Checked<T> = Result<T, Option<Diagnostic>>;

fn error<T>(span: Span, message: impl Into<String>) -> Checked<T> {
    Err(Some(Diagnostic::error(message).at(span, "")))
}

#[derive(Clone)]
enum Meaning {
    Const(Value),
    Var {
        var: VarId,
        ty: Type,
        is_mutable: bool,
    },
    Array {
        var: VarId,
        ty: Type,
        is_mutable: bool,
    },
    Enum(usize),
    Function {
        id: FunctionId,
        parameters: Vec<Type>,
        result: Option<Type>,
    },
    /// Its declaration had an error.
    Broken,
}

struct Entry {
    meaning: Meaning,
    is_public: bool,
    span: Span,
}

struct Loop {
    next: Label,
    exit: Label,
}

struct Checker {
    program: Program,
    /// Each layer's names. A field's starts with `.`, and a mind's with `:`.
    layers: [FxHashMap<String, Entry>; 3],
    enums: Vec<(String, Vec<String>)>,
    errors: Vec<Diagnostic>,
    /// Each `loop` that nothing breaks, with the functions that it calls.
    endless_loops: Vec<(Span, Vec<FunctionId>)>,
    layer: Layer,
    locals: Vec<(String, Meaning)>,
    loops: Vec<Loop>,
    result: Option<Type>,
    code: Vec<Stmt>,
}

/// Gives the program, and the function of each mind that was asked for.
pub fn check(
    modules: &[(Vec<Item>, Layer)],
    options: &Options<'_>,
) -> Result<(Program, Vec<FunctionId>), Vec<Diagnostic>> {
    let mut checker = Checker {
        program: Program { actors: options.actors, ..Program::default() },
        layers: Default::default(),
        enums: Vec::new(),
        errors: Vec::new(),
        endless_loops: Vec::new(),
        layer: Layer::Engine,
        locals: Vec::new(),
        loops: Vec::new(),
        result: None,
        code: Vec::new(),
    };
    let items =
        || modules.iter().flat_map(|(items, layer)| items.iter().map(move |item| (item, *layer)));
    let declared: Vec<_> = items().map(|(item, layer)| checker.declare(item, layer)).collect();
    for ((item, layer), meaning) in items().zip(declared) {
        checker.define(item, layer, meaning);
    }
    let minds =
        options.minds.iter().filter_map(|(name, span)| checker.find_mind(name, *span)).collect();
    checker.check_calls();
    if checker.errors.is_empty() {
        return Ok((checker.program, minds));
    }
    checker.errors.sort_by_key(|error| error.labels[0].0);
    Err(checker.errors)
}

impl Checker {
    fn report<T>(&mut self, outcome: Checked<T>) -> Option<T> {
        outcome.map_err(|error| self.errors.extend(error)).ok()
    }

    /// The names that the current layer can see, nearest first, and whether each is its own.
    fn visible(&self) -> impl Iterator<Item = (&FxHashMap<String, Entry>, bool)> {
        let own = self.layer as usize;
        (0..=own).rev().map(move |layer| (&self.layers[layer], layer == own))
    }

    fn lookup(&self, key: &str) -> Option<Meaning> {
        if let Some((_, local)) = self.locals.iter().rfind(|local| local.0 == key) {
            return Some(local.clone());
        }
        self.visible().find_map(|(names, is_own)| {
            let mut meaning =
                names.get(key).filter(|entry| is_own || entry.is_public)?.meaning.clone();
            if let Meaning::Var { is_mutable, .. } | Meaning::Array { is_mutable, .. } =
                &mut meaning
            {
                *is_mutable &= is_own;
            }
            Some(meaning)
        })
    }

    /// `prefix` picks the kind of name, as in [`Self::layers`].
    fn resolve(&self, prefix: &str, name: &Name, what: &str) -> Checked<Meaning> {
        match self.lookup(&format!("{prefix}{}", name.text)) {
            Some(Meaning::Broken) => Err(None),
            Some(meaning) => Ok(meaning),
            None => {
                let globals = self.visible().flat_map(|(names, is_own)| {
                    names
                        .iter()
                        .filter(move |(_, entry)| is_own || entry.is_public)
                        .map(|(key, _)| key)
                });
                let keys = globals.chain(self.locals.iter().map(|local| &local.0));
                let known = keys
                    .filter_map(|key| key.strip_prefix(prefix))
                    .filter(|key| !key.starts_with(['.', ':']));
                let error = Diagnostic::error(format!("there is no {what} `{}`", name.text));
                Err(Some(error.at(name.span, "").suggest(&name.text, known)))
            }
        }
    }

    fn find_mind(&mut self, name: &str, span: Span) -> Option<FunctionId> {
        self.layer = Layer::Game;
        let found = self.resolve(":", &Name { text: name.to_owned(), span }, "mind");
        match self.report(found)? {
            Meaning::Function { id, .. } => Some(id),
            _ => None,
        }
    }

    fn check_calls(&mut self) {
        let functions = &self.program.functions;
        let order = match flow::callers_first(&self.program, 0..functions.len()) {
            Ok(order) => order,
            Err(recursive) => {
                let error =
                    Diagnostic::error("this function calls itself, directly or through others");
                return self.errors.push(
                    error
                        .at(functions[recursive].span, "")
                        .help("Ogham has no recursion: use a loop"),
                );
            }
        };
        let yields = flow::yielders(&self.program, &order);
        for (span, _) in self
            .endless_loops
            .iter()
            .filter(|(_, callees)| !callees.iter().any(|&callee| yields[callee]))
        {
            let error =
                Diagnostic::error("this loop never yields or ends, so the game would freeze");
            self.errors
                .push(error.at(*span, "").help("put a `yield` in it, to wait for the next tick"));
        }
        if let Some(main) = self.program.function("main").filter(|&main| yields[main]) {
            self.errors.push(
                Diagnostic::error("only a mind can yield").at(functions[main].span, "this yields"),
            );
        }
    }

    fn emit(&mut self, stmt: Stmt) {
        self.code.push(stmt);
    }

    fn set(&mut self, var: VarId, value: Expr) {
        self.emit(Stmt::Set(Place::of(var), value));
    }

    /// Copies a value into a new local, and gives that.
    fn store(&mut self, value: Expr) -> VarId {
        let var = self.program.temporary(value.width);
        self.set(var, value);
        var
    }

    /// The value in a form that is cheap to read twice.
    fn settle(&mut self, mut value: Value) -> Value {
        if value.expr.value().is_none()
            && value.expr.place().is_none_or(|place| place.index.is_some())
        {
            let var = self.store(value.expr);
            value.expr = self.program.load(var);
        }
        value
    }
}
