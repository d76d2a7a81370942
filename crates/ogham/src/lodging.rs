//! Makes one field of each that is declared `in` another, and of that other.
//!
//! It comes after `tidy`, which learns more of what each can hold while they are apart.

use rustc_hash::FxHashMap;

use crate::ir::{Program, VarId};

pub fn lodge(program: &mut Program) {
    // By host, the field that has the bytes. If the host is not used, that is the first lodger.
    let mut homes = FxHashMap::<VarId, VarId>::default();
    let mut moves = FxHashMap::<VarId, VarId>::default();
    for id in 0..program.vars.len() {
        let Some(host) = program.vars[id].host.filter(|_| program.vars[id].is_used) else {
            continue;
        };
        let home = *homes.entry(host).or_insert(if program.vars[host].is_used { host } else { id });
        if home != id {
            moves.insert(id, home);
            (program.vars[id].is_used, program.vars[id].home) = (false, Some(home));
        }
    }
    let used = program.functions.iter_mut().filter(|it| it.is_used && !moves.is_empty());
    for stmt in used.flat_map(|function| function.body.iter_mut().flatten()) {
        stmt.move_places(&|place| place.var = moves.get(&place.var).copied().unwrap_or(place.var));
    }
}
