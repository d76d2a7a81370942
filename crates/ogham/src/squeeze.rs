//! Stores each table in the fewest bytes, for a program that must be small before it is quick.

use std::collections::BTreeSet;

use romancer_hardware::Cpu;
use rustc_hash::FxHashMap;

use crate::ir::{
    Binary, Expr, GAME, Operation, Place, Program, Shape, Speed, Stmt, Unary, Var, VarId, Width,
};
use crate::storage;

/// What a packed table has before its choices: see `z80/picking.rs`.
const HEADER_BYTES: usize = 3;
/// About what each lookup grows by, if it is in a packed table or has sums to do.
const PICKING_BYTES: usize = 3;
const ADDING_BYTES: usize = 4;
const MOST_SHIFT: u8 = 4;

enum Form {
    /// Each value is `base + (number << shift)`. Without numbers, the index stands for them.
    Scaled {
        base: u16,
        shift: u8,
        numbers: Option<Vec<u16>>,
    },
    Constant(u16),
    /// The values that there are, and a few bits for each element to choose among them.
    Packed(Vec<u16>),
}

#[derive(Clone, Copy, Default)]
pub struct Lookups {
    pub count: usize,
    /// Choosing among values takes ten times as long as a plain lookup.
    pub is_hot: bool,
}

pub fn squeeze(program: &mut Program) {
    let mut forms = FxHashMap::default();
    for (id, lookups) in tables(program) {
        if let Var { shape: Shape::Table(values), width, .. } = &program.vars[id] {
            forms.extend(smallest(values, *width, lookups).map(|form| (id, form)));
        }
    }
    replace_loads(program, |var| forms.contains_key(&var), &|vars, load| match load.kind {
        Operation::Load(Place { var, index: Some(index) }) if forms.contains_key(&var) => {
            match (&vars[var].shape, index.value()) {
                (Shape::Table(values), Some(at)) if usize::from(at) < values.len() => {
                    Expr::constant(load.width, values[usize::from(at)])
                }
                _ => forms[&var].read(var, load.width, *index),
            }
        }
        _ => load,
    });
    for (id, form) in forms {
        let var = &mut program.vars[id];
        match form {
            Form::Scaled { numbers: Some(numbers), .. } => {
                (var.width, var.shape) = (Width::Byte, Shape::Table(numbers));
            }
            Form::Packed(bytes) => (var.is_packed, var.shape) = (true, Shape::Table(bytes)),
            _ => var.is_used = false,
        }
    }
}

/// Rebuilds each statement that reads one of some variables.
pub fn replace_loads(
    program: &mut Program,
    is_changed: impl Fn(VarId) -> bool,
    read: &impl Fn(&[Var], Expr) -> Expr,
) {
    let read = |load| read(&program.vars, load);
    for body in program.functions.iter_mut().filter(|it| it.is_used).flat_map(|it| &mut it.body) {
        let is_touched = |stmt: &Stmt| stmt.reads().into_iter().any(&is_changed);
        let rebuilt = |stmt: Stmt| if is_touched(&stmt) { stmt.rebuilt(&read) } else { Some(stmt) };
        *body = std::mem::take(body).into_iter().filter_map(rebuilt).collect();
    }
}

/// Those whose form can be changed.
pub fn tables(program: &Program) -> FxHashMap<VarId, Lookups> {
    let mut all = FxHashMap::<VarId, Lookups>::default();
    for function in program.functions.iter().filter(|it| it.is_used) {
        for stmt in function.statements() {
            let written_in = program.speed_at(stmt.origin());
            for var in stmt.reads() {
                let lookups = all.entry(var).or_default();
                lookups.count += 1;
                lookups.is_hot |= written_in.unwrap_or(function.speed) == Speed::Fast;
            }
        }
    }
    let has_effects = program.effects().next().is_some();
    all.retain(|&id, _| {
        let var = &program.vars[id];
        let may_be_read_by_assembly = has_effects && var.name.starts_with(GAME);
        matches!(var.shape, Shape::Table(_))
            && var.width != Width::Actor
            && !may_be_read_by_assembly
    });
    all
}

/// About what a table comes to, with what that adds to its lookups.
pub fn bytes(values: &[u16], width: Width, lookups: Lookups) -> usize {
    let plain = values.len() * storage::size(width, Cpu::Z80);
    smallest(values, width, lookups).map_or(plain, |form| form.bytes(lookups))
}

/// Nothing, if it is smallest as it is.
fn smallest(values: &[u16], width: Width, lookups: Lookups) -> Option<Form> {
    let (size, bytes) = (storage::size(width, Cpu::Z80), |form: &Form| form.bytes(lookups));
    let least = values.iter().copied().min()?;
    let constant = values.iter().all(|&it| it == least).then_some(Form::Constant(least));
    let scales = (0..=MOST_SHIFT).flat_map(|shift| [(0, shift), (least, shift)]);
    let scaled = scales.filter_map(|(base, shift)| Form::scaled(values, base, shift));
    let packed = Form::packed(values, size).filter(|_| !lookups.is_hot);
    let best = constant.into_iter().chain(scaled).chain(packed).min_by_key(bytes);
    best.filter(|form| bytes(form) < values.len() * size)
}

impl Form {
    fn bytes(&self, lookups: Lookups) -> usize {
        match self {
            Self::Constant(_) => 0,
            Self::Scaled { base, shift, numbers } => {
                let sums = usize::from(*shift) + ADDING_BYTES * usize::from(*base != 0);
                numbers.as_ref().map_or(0, Vec::len) + lookups.count * sums
            }
            Self::Packed(bytes) => bytes.len() + lookups.count * PICKING_BYTES,
        }
    }

    fn scaled(values: &[u16], base: u16, shift: u8) -> Option<Self> {
        let numbers = Vec::from_iter(values.iter().map(|value| (value - base) >> shift));
        let is_exact =
            numbers.iter().zip(values).all(|(&it, &value)| base + (it << shift) == value);
        let is_index = numbers.iter().zip(0..).all(|(&number, index)| number == index);
        (is_exact && (is_index || numbers.iter().all(|&number| number < 256)))
            .then(|| Self::Scaled { base, shift, numbers: (!is_index).then_some(numbers) })
    }

    /// A word's choice is read with a 0 below it, which makes it the word's offset.
    fn packed(values: &[u16], size: usize) -> Option<Self> {
        let choices = Vec::from_iter(BTreeSet::from_iter(values.iter().copied()));
        let bits = choices.len().next_power_of_two().ilog2().max(1) as usize;
        let (below, length) = (size - 1, values.len() * bits);
        if bits + below > 8 || choices.len() * size > 255 - HEADER_BYTES || length > 0xFFFF {
            return None;
        }
        let mut codes = vec![0; (below + length).div_ceil(8)];
        for (index, value) in values.iter().enumerate() {
            let choice = choices.partition_point(|it| it < value);
            for bit in 0..bits {
                let at = below + index * bits + bit;
                codes[at / 8] |= ((choice >> bit & 1) << (at % 8)) as u16;
            }
        }
        let header = [bits, 2 + choices.len() * size, ((1 << bits) - 1) << below];
        let choices = choices.iter().flat_map(|it| [it & 255, it >> 8].into_iter().take(size));
        Some(Self::Packed(
            header.into_iter().map(|it| it as u16).chain(choices).chain(codes).collect(),
        ))
    }

    fn read(&self, table: VarId, width: Width, index: Expr) -> Expr {
        let (base, shift, number) = match self {
            Self::Constant(value) => return Expr::constant(width, *value),
            Self::Packed(_) => return Expr::load(width, Place::indexed(table, index)),
            Self::Scaled { base, shift, numbers: None } => (*base, *shift, index),
            Self::Scaled { base, shift, .. } => {
                (*base, *shift, Expr::load(Width::Byte, Place::indexed(table, index)))
            }
        };
        let number = match (number.width, width) {
            (Width::Byte, Width::Word) => number.unary(Unary::ZeroExtend),
            (Width::Word, Width::Byte) => number.unary(Unary::Low),
            _ => number,
        };
        let scaled = if shift == 0 { number } else { number.unary(Unary::ShiftLeft(shift)) };
        scaled.binary(Binary::Add, Expr::constant(width, base))
    }
}
