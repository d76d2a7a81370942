//! Resolves names, checks types and lowers to the IR, in one pass over each body.

mod arithmetic;
mod calls;
mod conditions;
mod expressions;
mod interruptions;
mod items;
mod statements;
mod types;

use std::collections::BTreeSet;
use std::sync::Arc;

use romancer_base::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::ast::{Item, Name};
use crate::ir::{Expr, FunctionId, Label, Place, Program, Stmt, VarId};
use crate::options::{Layer, Options};
use crate::{flow, limits};
use types::{Type, Value};

const MOST_ERRORS: usize = 100;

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
    /// How many `when`s were armed outside it.
    armed: usize,
}

struct Checker {
    program: Program,
    /// Each layer's names. A field's starts with `.`, and a mind's with `:`.
    layers: [FxHashMap<String, Entry>; 3],
    enums: Vec<(String, Vec<String>)>,
    errors: Vec<Diagnostic>,
    /// Each `loop` that nothing breaks, with its owner's name and the functions that it calls.
    endless_loops: Vec<(Span, String, Vec<FunctionId>)>,
    /// What each `when` tests, with the functions that it calls.
    watches: Vec<(Span, Vec<FunctionId>)>,
    /// How many there are. They come first.
    engine_functions: usize,
    /// The steps of the game's functions so far, and the elements of its arrays.
    steps: usize,
    elements: usize,
    /// The first variable that was made for the current function.
    first_local: VarId,
    /// Whether a limit has been passed, so that no more statements are looked at.
    has_given_up: bool,
    layer: Layer,
    /// The name of the function or the mind that is being checked.
    owner: String,
    function: FunctionId,
    /// How many `when`s it has had so far, and those that are armed here.
    whens: usize,
    armed: Vec<usize>,
    /// Where `restart` goes, for each handler that this is inside.
    restarts: Vec<Label>,
    locals: Vec<(String, Meaning)>,
    loops: Vec<Loop>,
    result: Option<Type>,
    code: Vec<Stmt>,
}

/// Gives the program, and the function of each mind that was asked for. The functions of a layer
/// that is not to have bodies are only declared.
pub fn check(
    modules: &[(Arc<Vec<Item>>, Layer)],
    options: &Options<'_>,
    has_bodies: fn(Layer) -> bool,
) -> Result<(Program, Vec<FunctionId>), Vec<Diagnostic>> {
    let mut checker = Checker {
        program: Program { actors: options.actors, ..Program::default() },
        layers: Default::default(),
        enums: Vec::new(),
        errors: Vec::new(),
        endless_loops: Vec::new(),
        watches: Vec::new(),
        engine_functions: 0,
        steps: 0,
        elements: 0,
        first_local: 0,
        has_given_up: false,
        layer: Layer::Engine,
        owner: String::new(),
        function: 0,
        whens: 0,
        armed: Vec::new(),
        restarts: Vec::new(),
        locals: Vec::new(),
        loops: Vec::new(),
        result: None,
        code: Vec::new(),
    };
    let items =
        || modules.iter().flat_map(|(items, layer)| items.iter().map(move |item| (item, *layer)));
    let declared: Vec<_> = items().map(|(item, layer)| checker.declare(item, layer)).collect();
    for ((item, layer), meaning) in items().zip(declared) {
        if has_bodies(layer) {
            checker.define(item, layer, meaning);
        }
    }
    let minds: Vec<_> =
        options.minds.iter().filter_map(|(name, span)| checker.find_mind(name, *span)).collect();
    if !checker.has_given_up {
        checker.check_calls();
        checker.check_effects();
    }
    if checker.errors.is_empty() {
        checker.program.mind_calls = minds.iter().map(|&mind| checker.engine_calls(mind)).collect();
        let own = format!("mind__{}", crate::ir::GAME);
        let is_own = |&mind: &usize| checker.program.functions[mind].name.starts_with(&own);
        checker.program.own_minds = minds.iter().map(is_own).collect();
        return Ok((checker.program, minds));
    }
    checker.errors.sort_by_key(|error| error.labels[0].0);
    checker.errors.truncate(MOST_ERRORS);
    Err(checker.errors)
}

impl Checker {
    fn report<T>(&mut self, outcome: Checked<T>) -> Option<T> {
        outcome.map_err(|error| self.errors.extend(error)).ok()
    }

    /// Gives up if the code so far is beyond a limit.
    fn check_limits(&mut self, span: Span) {
        let steps = if self.layer == Layer::Game { self.steps + self.code.len() } else { 0 };
        let locals = self.program.vars.len() - self.first_local;
        for (limit, count) in [(limits::STEPS, steps), (limits::LOCALS, locals)] {
            if count > limit.most && !std::mem::replace(&mut self.has_given_up, true) {
                self.errors.push(limit.passed(span));
            }
        }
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
            // Looking for a likely name is slow, and the message would not be shown.
            None if self.errors.len() >= MOST_ERRORS => Err(None),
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

    fn engine_calls(&self, mind: FunctionId) -> Vec<FunctionId> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![mind]);
        while let Some(id) = pending.pop() {
            if reached.insert(id) && id >= self.engine_functions {
                pending.extend(self.program.functions[id].callees());
            }
        }
        reached.range(..self.engine_functions).copied().collect()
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
        let any_yields = |callees: &[FunctionId]| callees.iter().any(|&callee| yields[callee]);
        for (span, owner, _) in self.endless_loops.iter().filter(|(.., calls)| !any_yields(calls)) {
            let message =
                format!("this loop never yields or ends, so `{owner}` would freeze the game");
            let error = Diagnostic::error(message).at(*span, "");
            self.errors.push(error.help("put a `yield` in it, to wait for the next tick"));
        }
        for (span, _) in self.watches.iter().filter(|(_, calls)| any_yields(calls)) {
            let error = Diagnostic::error("the test of a `when` cannot wait, and this yields");
            self.errors.push(error.at(*span, ""));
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

    fn callees_since(&self, start: usize) -> Vec<FunctionId> {
        self.code[start..].iter().filter_map(Stmt::callee).collect()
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
