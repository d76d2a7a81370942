//! What an expression or a statement reads, writes and jumps to, and changing that.

use super::{Expr, FunctionId, Label, Operation, Origin, Place, Stmt, VarId, Watch};

impl Expr {
    /// Calls `visit` on each place that is read, innermost first.
    pub fn visit(&self, visit: &mut impl FnMut(&Place)) {
        match &self.kind {
            Operation::Const(_) | Operation::Result => {}
            Operation::Load(place) => {
                place.index.iter().for_each(|index| index.visit(visit));
                visit(place);
            }
            Operation::Unary(_, inner) => inner.visit(visit),
            Operation::Binary(_, left, right) => {
                [left, right].into_iter().for_each(|side| side.visit(visit))
            }
        }
    }

    /// How many operators and operands it has.
    pub fn weight(&self) -> usize {
        1 + match &self.kind {
            Operation::Const(_) | Operation::Result => 0,
            Operation::Load(place) => place.index.as_ref().map_or(0, |index| index.weight()),
            Operation::Unary(_, inner) => inner.weight(),
            Operation::Binary(_, left, right) => left.weight() + right.weight(),
        }
    }

    pub fn reads(&self, var: VarId) -> bool {
        let mut found = false;
        self.visit(&mut |place| found |= place.var == var);
        found
    }

    fn move_places(&mut self, change: &impl Fn(&mut Place)) {
        match &mut self.kind {
            Operation::Const(_) | Operation::Result => {}
            Operation::Load(place) => place.move_places(change),
            Operation::Unary(_, inner) => inner.move_places(change),
            Operation::Binary(_, left, right) => {
                [left, right].into_iter().for_each(|side| side.move_places(change))
            }
        }
    }
}

impl Place {
    fn move_places(&mut self, change: &impl Fn(&mut Self)) {
        self.index.iter_mut().for_each(|index| index.move_places(change));
        change(self);
    }
}

impl Stmt {
    pub fn origin(&self) -> Origin {
        match self {
            Self::Set(_, value)
            | Self::Pass(value)
            | Self::Branch(_, value, ..)
            | Self::Return(Some(value)) => value.origin,
            Self::Call(_, origin) => *origin,
            _ => Origin::default(),
        }
    }

    /// Gives it an origin, unless it has one.
    pub fn attribute(&mut self, to: Origin) {
        if let Self::Set(_, Expr { origin, .. })
        | Self::Pass(Expr { origin, .. })
        | Self::Branch(_, Expr { origin, .. }, ..)
        | Self::Return(Some(Expr { origin, .. }))
        | Self::Yield(origin)
        | Self::Call(_, origin) = self
        {
            origin.0 = origin.0.or(to.0);
        }
    }

    /// Those that it works out, with any index of the place that it sets.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let expressions = match self {
            Self::Set(place, value) => [place.index.as_deref(), Some(value)],
            Self::Branch(_, left, right, _) => [Some(left), Some(right)],
            Self::Pass(value) | Self::Dispatch(value, _) | Self::Return(Some(value)) => {
                [Some(value), None]
            }
            _ => [None, None],
        };
        expressions.into_iter().flatten()
    }

    /// One for itself, and that of its expressions.
    pub fn weight(&self) -> usize {
        usize::from(!matches!(self, Self::Label(_)))
            + self.expressions().map(Expr::weight).sum::<usize>()
    }

    /// The variables that it reads.
    pub fn reads(&self) -> Vec<VarId> {
        let mut vars = Vec::new();
        self.expressions().for_each(|it| it.visit(&mut |place| vars.push(place.var)));
        vars
    }

    pub fn writes(&self) -> Option<VarId> {
        if let Self::Set(place, _) = self { Some(place.var) } else { None }
    }

    pub fn callee(&self) -> Option<FunctionId> {
        if let Self::Call(callee, _) = self { Some(*callee) } else { None }
    }

    pub fn mentions(&self) -> impl Iterator<Item = VarId> + use<> {
        self.reads().into_iter().chain(self.writes())
    }

    pub fn targets(&self) -> &[Label] {
        match self {
            Self::Jump(label) | Self::Branch(.., label) | Self::When(_, Watch::Arm(label)) => {
                std::slice::from_ref(label)
            }
            Self::Dispatch(_, labels) => labels,
            _ => &[],
        }
    }

    /// Its own label, or those that it can go to.
    pub fn labels_mut(&mut self) -> &mut [Label] {
        match self {
            Self::Label(label) | Self::Jump(label) | Self::Branch(.., label) => {
                std::slice::from_mut(label)
            }
            Self::Dispatch(_, labels) => labels,
            _ => &mut [],
        }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Self::Jump(_)
                | Self::Dispatch(..)
                | Self::Return(_)
                | Self::When(_, Watch::Pass | Watch::Resume)
        )
    }

    pub fn move_places(&mut self, change: &impl Fn(&mut Place)) {
        match self {
            Self::Set(place, value) => {
                place.move_places(change);
                value.move_places(change);
            }
            Self::Branch(_, left, right, _) => {
                [left, right].into_iter().for_each(|side| side.move_places(change))
            }
            Self::Pass(value) | Self::Dispatch(value, _) | Self::Return(Some(value)) => {
                value.move_places(change)
            }
            _ => {}
        }
    }
}
