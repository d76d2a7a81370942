//! Declarations, and the bodies of functions and minds.

use romancer_base::Diagnostic;
use rustc_hash::FxHashMap;

use super::types::{Type, Value};
use super::{Checked, Checker, Entry, Meaning, error};
use crate::ast::{self, Item, ItemKind, Name};
use crate::ir::{EFFECT, Function, FunctionId, GAME, Shape, Speed, Stmt, VarId};
use crate::options::Layer;
use crate::{flow, limits};

const MAX_ELEMENTS: i64 = 0x8000;

impl Checker {
    pub fn declare(&mut self, item: &Item, layer: Layer) -> Meaning {
        self.layer = layer;
        let outcome = self.meaning(item);
        let meaning = self.report(outcome).unwrap_or(Meaning::Broken);
        if layer == Layer::Engine {
            self.engine_functions = self.program.functions.len();
        }
        let Name { text, span } = &item.name;
        let (key, is_public) = match item.kind {
            ItemKind::Field(..) => (format!(".{text}"), item.is_public),
            ItemKind::Mind(_) => (format!(":{}", text.to_lowercase()), true),
            _ => (text.clone(), item.is_public),
        };
        let entry = Entry { meaning: meaning.clone(), is_public, span: *span };
        if let Some(first) = self.layers[layer as usize].insert(key, entry) {
            let error = Diagnostic::error(format!("`{text}` is defined twice")).at(*span, "");
            self.errors.push(error.at(first.span, "first defined here"));
        }
        meaning
    }

    /// Only the engine's names go into assembly as they are.
    fn symbol(&self, name: &str) -> String {
        format!("{}{name}", ["", "stock__", GAME][self.layer as usize])
    }

    fn meaning(&mut self, item: &Item) -> Checked<Meaning> {
        let is_effect =
            self.layer == Layer::Game && matches!(item.kind, ItemKind::Function { body: None, .. });
        if let Some(word) = item.seldom.filter(|_| self.layer != Layer::Engine) {
            return error(word, "only the engine can use `seldom`");
        }
        let speed = match &item.qualifier {
            // A stock mind keeps its fields to itself.
            None if self.layer == Layer::Stock && matches!(item.kind, ItemKind::Field(..)) => {
                Speed::Cold
            }
            None => Speed::Normal,
            Some(_) if is_effect => Speed::Normal,
            Some(word) if self.layer != Layer::Engine => {
                return error(word.span, format!("only the engine can use `{}`", word.text));
            }
            Some(word) if word.text == "cold" => Speed::Cold,
            Some(word) if word.text == "paged" => Speed::Paged,
            Some(word) if word.text == "annexed" => Speed::Annexed,
            Some(_) => Speed::Fast,
        };
        let name = self.symbol(&item.name.text);
        let add = |checker: &mut Self, name: String, ty: Type, shape: Shape| -> VarId {
            let var = checker.program.add_var(name, ty.width(), shape);
            checker.program.vars[var].speed = speed;
            var
        };
        Ok(match &item.kind {
            ItemKind::Const(ty, value) => {
                let ty = ty.as_ref().map(|ty| self.named_type(ty)).transpose()?;
                let value = self.constant(value, ty)?;
                if self.layer == Layer::Engine && item.name.text == "FIRST_OBJECT" {
                    self.program.first_object = value.expr.value().unwrap_or(0) as u8;
                }
                Meaning::Const(value)
            }
            ItemKind::Table(ty, values) => {
                let ty = self.named_type(ty)?;
                let values = values
                    .iter()
                    .map(|value| Ok(self.constant(value, Some(ty))?.expr.value().unwrap_or(0)));
                let values: Vec<_> = values.collect::<Checked<_>>()?;
                if !(1..=MAX_ELEMENTS).contains(&(values.len() as i64)) {
                    return error(
                        item.name.span,
                        format!("a table has 1 to {MAX_ELEMENTS} elements, not {}", values.len()),
                    );
                }
                Meaning::Array {
                    var: add(self, name, ty, Shape::Table(values)),
                    ty,
                    is_mutable: false,
                }
            }
            ItemKind::Array(ty, length) => {
                let ty = self.named_type(ty)?;
                let count = self.constant(length, Some(Type::U16))?.expr.value().unwrap_or(0);
                if !(1..=MAX_ELEMENTS).contains(&count.into()) {
                    return error(
                        length.span,
                        format!("an array has 1 to {MAX_ELEMENTS} elements, not {count}"),
                    );
                }
                let was_within = self.elements <= limits::ELEMENTS.most;
                self.elements += if self.layer == Layer::Game { count.into() } else { 0 };
                if self.elements > limits::ELEMENTS.most {
                    return Err(was_within.then(|| limits::ELEMENTS.passed(length.span)));
                }
                Meaning::Array {
                    var: add(self, name, ty, Shape::Array(count.into())),
                    ty,
                    is_mutable: true,
                }
            }
            ItemKind::Var(ty) => {
                let ty = self.named_type(ty)?;
                Meaning::Var { var: add(self, name, ty, Shape::Global), ty, is_mutable: true }
            }
            ItemKind::Field(ty, _) => {
                let (ty, shape) = (self.named_type(ty)?, Shape::Field(self.layer != Layer::Engine));
                Meaning::Var {
                    var: add(self, format!("actor_{name}"), ty, shape),
                    ty,
                    is_mutable: true,
                }
            }
            ItemKind::Enum(members) => self.enumeration(&item.name, members)?,
            ItemKind::Function { parameters, result, .. } => {
                if let Some(result) = result.as_ref().filter(|_| is_effect) {
                    let error = Diagnostic::error("a game's own `extern fn` has no result");
                    let help =
                        "the game must play the same on both machines, so it is only for show";
                    return Err(Some(error.at(result.span, "").help(help)));
                }
                let types: Vec<_> =
                    parameters.iter().map(|(_, ty)| self.named_type(ty)).collect::<Checked<_>>()?;
                let result = result.as_ref().map(|ty| self.named_type(ty)).transpose()?;
                let named = parameters.iter().zip(&types).map(|((parameter, _), ty)| {
                    match self.layer == Layer::Engine || is_effect {
                        true => {
                            let name = format!("{name}_{}", parameter.text);
                            self.program.add_var(name, ty.width(), Shape::Local)
                        }
                        false => self.program.temporary(ty.width()),
                    }
                });
                let parameters = named.collect();
                let name = if is_effect { format!("{EFFECT}{}", item.name.text) } else { name };
                let id = self.add_function(name, item, parameters, result, speed);
                Meaning::Function { id, parameters: types, result }
            }
            ItemKind::Mind(_) => {
                let id = self.add_function(format!("mind__{name}"), item, Vec::new(), None, speed);
                Meaning::Function { id, parameters: Vec::new(), result: None }
            }
        })
    }

    fn add_function(
        &mut self,
        name: String,
        item: &Item,
        parameters: Vec<VarId>,
        result: Option<Type>,
        speed: Speed,
    ) -> FunctionId {
        let (span, result) = (item.name.span, result.map(Type::width));
        let function = Function {
            name,
            span,
            parameters,
            result,
            body: None,
            speed,
            is_seldom: item.seldom.is_some(),
            is_tokens: false,
            is_used: false,
        };
        self.program.functions.push(function);
        self.program.functions.len() - 1
    }

    /// Assembly knows an argument as `FUNCTION_PARAMETER`, which may be something else's name.
    pub fn check_effects(&mut self) {
        let program = &self.program;
        let vars = program.vars.iter().map(|var| var.name.strip_prefix(GAME));
        let functions = program.functions.iter().map(|it| it.name.strip_prefix(GAME));
        let mut counts = FxHashMap::<&str, usize>::default();
        for name in vars.chain(functions).flatten().chain(program.effects().map(|it| it.0)) {
            *counts.entry(name).or_default() += 1;
        }
        for (_, effect) in program.effects() {
            for name in effect.parameters.iter().map(|&var| &program.vars[var].name) {
                let name_alone = name.strip_prefix(GAME).unwrap_or(name);
                if counts.get(name_alone) > Some(&1) {
                    let message = format!("in assembly, two things would be named `{name_alone}`");
                    self.errors.push(Diagnostic::error(message).at(effect.span, ""));
                }
            }
        }
    }

    fn enumeration(&mut self, name: &Name, members: &[Name]) -> Checked<Meaning> {
        if members.len() > 256 {
            return error(
                name.span,
                format!("an enum has up to 256 members, not {}", members.len()),
            );
        }
        let names: Vec<_> = members.iter().map(|member| member.text.clone()).collect();
        if let Some((_, again)) =
            members.iter().enumerate().find(|(at, member)| names[..*at].contains(&member.text))
        {
            return error(again.span, format!("`{}` is defined twice", again.text));
        }
        self.enums.push((name.text.clone(), names));
        Ok(Meaning::Enum(self.enums.len() - 1))
    }

    pub fn constant(&mut self, expression: &ast::Expr, ty: Option<Type>) -> Checked<Value> {
        let mut value = self.value(expression)?;
        if let Some(ty) = ty {
            value = Value { expr: self.coerce(value, ty, expression.span)?, ty };
        }
        match value.expr.value() {
            Some(_) => Ok(value),
            None => error(expression.span, "this must be a constant"),
        }
    }

    fn lodge(&mut self, field: &Meaning, name: &Name) -> Checked<()> {
        if self.layer != Layer::Engine {
            return error(name.span, "only the engine can put a field `in` another");
        }
        let (&Meaning::Var { var, .. }, Meaning::Var { var: host, .. }) =
            (field, self.resolve(".", name, "field")?)
        else {
            return Err(None);
        };
        let [own, other] = [var, host].map(|id| &self.program.vars[id]);
        if (own.width, own.speed) != (other.width, other.speed) {
            return error(name.span, format!("`{}` is a different kind of field", name.text));
        }
        self.program.vars[var].host = Some(host);
        Ok(())
    }

    pub fn define(&mut self, item: &Item, layer: Layer, meaning: Meaning) {
        let (names, body) = match &item.kind {
            ItemKind::Function { parameters, body: Some(body), .. } => (&parameters[..], body),
            ItemKind::Mind(body) => (&[][..], body),
            ItemKind::Field(_, Some(host)) => {
                self.layer = layer;
                let lodged = self.lodge(&meaning, host);
                self.report(lodged);
                return;
            }
            _ => return,
        };
        let Meaning::Function { id, parameters, result } = meaning else { return };
        let bound = names.iter().zip(parameters).zip(&self.program.functions[id].parameters);
        self.locals = bound
            .map(|(((name, _), ty), &var)| {
                (name.text.clone(), Meaning::Var { var, ty, is_mutable: true })
            })
            .collect();
        (self.layer, self.result, self.code) = (layer, result, Vec::new());
        (self.whens, self.owner) = (0, item.name.text.clone());
        self.function = id;
        self.first_local = self.program.vars.len() - names.len();
        self.check_limits(item.name.span);
        let faults = self.errors.len();
        if self.block(body)
            && result.is_some()
            && !self.has_given_up
            && faults == self.errors.len()
            && flow::reachable(&self.code)[self.code.len()]
        {
            let error =
                Diagnostic::error(format!("`{}` can end without a `return`", item.name.text));
            self.errors.push(error.at(item.name.span, ""));
        }
        self.emit(Stmt::Return(None));
        self.locals.clear();
        self.steps += if layer == Layer::Game { self.code.len() } else { 0 };
        self.program.functions[id].body = Some(std::mem::take(&mut self.code));
    }
}
