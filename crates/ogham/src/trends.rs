//! Splits a table that follows a trend into that and what is left over, which `squeeze` can then
//! store in fewer bits. Looking in it takes longer again.

use rustc_hash::FxHashMap;

use crate::ir::{Binary, Expr, Operation, Place, Program, Shape, Unary, VarId, Width};
use crate::squeeze::{self, Lookups};

/// About what each lookup grows by.
const SLOPE_BYTES: usize = 3;
const STEP_BYTES: usize = 12;

/// What is added to each element.
enum Trend {
    /// Its index.
    Slope,
    /// That of this table which its index picks, after a shift.
    Steps(u8, Vec<u16>),
}

pub fn split(program: &mut Program) {
    let mut tables = Vec::from_iter(squeeze::tables(program));
    tables.sort_by_key(|table| table.0);
    let mut trends = FxHashMap::default();
    for (id, lookups) in tables.into_iter().filter(|it| !it.1.is_hot) {
        let var = &program.vars[id];
        let Shape::Table(values) = &var.shape else { continue };
        let Some((trend, rest)) = best(values, var.width, lookups) else { continue };
        let (name, width) = (format!("{}__steps", var.name), var.width);
        program.vars[id].shape = Shape::Table(rest);
        let steps = if let Trend::Steps(shift, steps) = trend {
            let steps = program.add_var(name, width, Shape::Table(steps));
            program.vars[steps].is_used = true;
            Some((shift, steps))
        } else {
            None
        };
        trends.insert(id, steps);
    }
    let is_split = |var| trends.contains_key(&var);
    squeeze::replace_loads(program, is_split, &|_, load| match &load.kind {
        Operation::Load(Place { var, index: Some(index) }) if is_split(*var) => {
            let trend = added(trends[var], load.width, (**index).clone());
            load.binary(Binary::Add, trend)
        }
        _ => load,
    });
}

fn added(steps: Option<(u8, VarId)>, width: Width, index: Expr) -> Expr {
    let low = |it: Expr| if it.width == Width::Word { it.unary(Unary::Low) } else { it };
    let Some((shift, table)) = steps else { return low(index) };
    Expr::load(width, Place::indexed(table, low(index.unary(Unary::ShiftRight(shift)))))
}

/// With what is left over. Nothing, if it is smallest as it is.
fn best(values: &[u16], width: Width, lookups: Lookups) -> Option<(Trend, Vec<u16>)> {
    let bytes = |values: &[u16]| squeeze::bytes(values, width, lookups);
    let slope = values.iter().zip(0..).map(|(value, index)| value.wrapping_sub(index) & 255);
    let slope = (width == Width::Byte).then(|| (Trend::Slope, Vec::from_iter(slope)));
    let steps = (2..=4).filter(|shift| values.len() <= 256 << shift).map(|shift| {
        let least = values.chunks(1 << shift).filter_map(|step| step.iter().copied().min());
        let least = Vec::from_iter(least);
        let rest = values.iter().enumerate().map(|(index, value)| value - least[index >> shift]);
        let rest = Vec::from_iter(rest);
        (Trend::Steps(shift, least), rest)
    });
    let total = |(trend, rest): &(Trend, Vec<u16>)| match trend {
        Trend::Slope => bytes(rest) + SLOPE_BYTES * lookups.count,
        Trend::Steps(_, steps) => bytes(rest) + bytes(steps) + STEP_BYTES * lookups.count,
    };
    slope.into_iter().chain(steps).min_by_key(total).filter(|it| total(it) < bytes(values))
}
