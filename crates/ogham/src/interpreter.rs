//! Runs the IR directly. It is the plain statement of what the back ends must do.

use crate::flow::label_positions;
use crate::ir::{Expr, FunctionId, Operation, Place, Program, Shape, Stmt, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause<'a> {
    /// The program has called this assembly routine. Any result goes in [`Interpreter::result`].
    Extern(&'a str),
    Finished,
}

/// An array, and an index that is beyond it.
type Overrun = (VarId, usize);

pub struct Interpreter<'a> {
    program: &'a Program,
    memory: Vec<Vec<u16>>,
    /// Of each label, in its function.
    positions: Vec<usize>,
    /// Each active function, and its next statement.
    stack: Vec<(FunctionId, usize)>,
    pub result: u16,
}

impl<'a> Interpreter<'a> {
    /// Ready to run `main`.
    pub fn new(program: &'a Program) -> Self {
        let contents = |id: VarId| match &program.vars[id].shape {
            Shape::Table(values) => values.clone(),
            _ => vec![0; program.length(id)],
        };
        let used = program.functions.iter().filter(|function| function.is_used);
        let mut positions = vec![0; program.labels];
        for (label, at) in used.flat_map(|function| label_positions(function.statements())) {
            positions[label] = at;
        }
        Self {
            program,
            memory: (0..program.vars.len()).map(contents).collect(),
            positions,
            stack: program.function("main").map(|main| (main, 0)).into_iter().collect(),
            result: 0,
        }
    }

    /// What `ogham_reset` does.
    pub fn reset(&mut self) {
        let is_cleared = |shape: &Shape| !matches!(shape, Shape::Table(_) | Shape::Local);
        let vars = self.memory.iter_mut().zip(&self.program.vars);
        vars.filter(|(_, var)| is_cleared(&var.shape)).for_each(|(values, _)| values.fill(0));
    }

    /// A variable's one value, or an array's or a field's many.
    pub fn values(&self, var: VarId) -> &[u16] {
        &self.memory[var]
    }

    pub fn is_inside(&self, function: FunctionId) -> bool {
        self.stack.iter().any(|frame| frame.0 == function)
    }

    /// Fails if an index is out of range, or if `max_steps` statements bring no pause.
    pub fn run(&mut self, max_steps: usize) -> Result<Pause<'a>, String> {
        let (program, mut steps) = (self.program, 0);
        let describe =
            |(var, index): Overrun| format!("`{}` has no element {index}", program.vars[var].name);
        while let Some((function, mut next)) = self.stack.pop() {
            let body = program.functions[function].statements();
            loop {
                if steps == max_steps {
                    self.stack.push((function, next));
                    return Err(format!(
                        "the program was still running after {max_steps} statements"
                    ));
                }
                let statement = &body[next];
                (next, steps) = (next + 1, steps + 1);
                match statement {
                    Stmt::Set(place, value) => {
                        let index = self.index(place).map_err(describe)?;
                        self.memory[place.var][index] = self.value(value).map_err(describe)?;
                    }
                    Stmt::Call(id, _) => {
                        self.stack.push((function, next));
                        let callee = &program.functions[*id];
                        if callee.body.is_none() {
                            return Ok(Pause::Extern(&callee.name));
                        }
                        self.stack.push((*id, 0));
                        break;
                    }
                    Stmt::Pass(value) => self.result = self.value(value).map_err(describe)?,
                    Stmt::Label(_) | Stmt::Yield(_) | Stmt::When(..) => {}
                    Stmt::Jump(label) => next = self.positions[*label],
                    Stmt::Branch(test, left, right, label) => {
                        let left = self.value(left).map_err(describe)?;
                        if test.holds(left, self.value(right).map_err(describe)?) {
                            next = self.positions[*label];
                        }
                    }
                    Stmt::Dispatch(choice, labels) => {
                        let label = labels.get(usize::from(self.value(choice).map_err(describe)?));
                        next = self.positions[*label.ok_or("there is no mind of that number")?];
                    }
                    Stmt::Return(value) => {
                        if let Some(value) = value {
                            self.result = self.value(value).map_err(describe)?;
                        }
                        break;
                    }
                }
            }
        }
        Ok(Pause::Finished)
    }

    #[inline(always)]
    fn index(&self, place: &Place) -> Result<usize, Overrun> {
        let Some(index) = &place.index else { return Ok(0) };
        let index = self.value(index)?.into();
        if index < self.memory[place.var].len() { Ok(index) } else { Err((place.var, index)) }
    }

    /// Most are a constant or a plain variable, which are not worth a call.
    #[inline(always)]
    fn value(&self, expression: &Expr) -> Result<u16, Overrun> {
        let value = match &expression.kind {
            Operation::Const(value) => *value,
            Operation::Load(Place { var, index: None }) => self.memory[*var][0],
            _ => self.work_out(expression)?,
        };
        Ok(value & expression.width.mask())
    }

    fn work_out(&self, expression: &Expr) -> Result<u16, Overrun> {
        Ok(match &expression.kind {
            Operation::Const(value) => *value,
            Operation::Load(place) => self.memory[place.var][self.index(place)?],
            Operation::Result => self.result,
            Operation::Unary(operator, inner) => operator.apply(self.value(inner)?, inner.width),
            Operation::Binary(operator, left, right) => {
                operator.apply(self.value(left)?, self.value(right)?)
            }
        })
    }
}
