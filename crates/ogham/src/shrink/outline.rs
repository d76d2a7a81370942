//! Makes a routine of each run of instructions that is repeated often enough to pay for its calls.

use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use romancer_assembler::typed::Symbol;
use romancer_base::{Key, Memo};
use rustc_hash::FxHashMap;

use super::heat::{self, JUMP};
use super::jumps::straighten;
use crate::code::{Line, Routine, Step};
use crate::ir::{Program, Speed};
use crate::machine::{Flow, Instruction};
use crate::names::Names;
use crate::paging::Residence;

const LONGEST_RUN: usize = 32;
/// Each round can share runs that have calls made by the last.
const ROUNDS: usize = 3;
/// The bytes of a call, or of a jump to another routine.
const CALL: f32 = 3.0;

/// All the routines' lines, end to end.
struct Text<I> {
    /// Each distinct instruction that could be shared, with its size.
    words: Vec<(I, usize)>,
    /// Each line's place in `words`. No run goes through one that has none.
    lines: Vec<Option<u32>>,
    prices: Vec<f32>,
    owners: Vec<usize>,
}

struct Run {
    length: usize,
    bytes: usize,
    starts: Vec<usize>,
}

/// The runs to share, the most gainful first: each one's length, and where it starts.
type Choice = Vec<(usize, Vec<usize>)>;

/// Adds the new routines to the list, with names that are `stem` and a number.
pub fn outline<I: Instruction>(
    program: &Program,
    (names, stem): (&mut Names, &str),
    routines: &mut Vec<Routine<I>>,
) {
    let functions = routines.len();
    // The price of a shared routine's lines is that of all the places that it serves.
    let mut shared_prices = Vec::new();
    for _ in 0..ROUNDS {
        let price = |(number, routine): (usize, &Routine<I>)| match number.checked_sub(functions) {
            Some(shared) => vec![shared_prices[shared]; routine.lines.len()],
            None => heat::prices(program, routine.speed, &routine.lines),
        };
        let text = Text::new(routines, routines.iter().enumerate().flat_map(price).collect());
        // Each line stays, goes, or becomes a call.
        let mut fates = vec![None; text.lines.len()];
        let residence = |start: usize| routines[text.owners[start]].residence;
        let chosen = text.chosen();
        let chosen = chosen.iter().flat_map(|(length, starts)| {
            by_bank(program, starts, residence).into_iter().map(|starts| (*length, starts))
        });
        for (length, ref starts) in Vec::from_iter(chosen) {
            let name = names.add(format!("{stem}{}", shared_prices.len()));
            let mut lines =
                Vec::from_iter(text.run(starts[0], length).map(Step::Do).map(Line::from));
            let enter = if lines[length - 1].step.stops() { Flow::Jump } else { Flow::Call };
            lines.push(Step::Do(I::always(Flow::Return(None))).into());
            straighten(&mut lines);
            for &start in starts {
                fates[start..][..length].fill(Some(None));
                fates[start] = Some(Some(Step::Do(I::always(enter(None, Symbol::Name(name))))));
            }
            let owners = || starts.iter().map(|&start| &routines[text.owners[start]]);
            let is_cold = owners().all(|owner| owner.speed == Speed::Cold);
            let speed = if is_cold { Speed::Cold } else { Speed::Normal };
            let residence = owners().map(|it| it.residence).reduce(|all, other| all.with(other));
            let residence = residence.expect("it is used");
            shared_prices.push(starts.iter().map(|&start| text.prices[start]).sum());
            routines.push(Routine { name, span: None, speed, residence, lines });
        }
        let mut fates = fates.into_iter();
        for routine in routines.iter_mut() {
            let before = routine.lines.len();
            routine.lines.retain_mut(|line| match fates.next().flatten() {
                Some(fate) => fate.map(|call| line.step = call).is_some(),
                None => true,
            });
            if routine.lines.len() < before {
                straighten(&mut routine.lines);
            }
        }
    }
    bypass(routines, functions);
    dissolve(routines, functions);
}

/// What no bank hides is a split program's scarcest memory, so each bank has a copy of its own.
fn by_bank(
    program: &Program,
    starts: &[usize],
    residence: impl Fn(usize) -> Residence,
) -> Vec<Vec<usize>> {
    if !program.is_split || starts.iter().any(|&start| residence(start) == Residence::Pinned) {
        return vec![starts.to_vec()];
    }
    let mut banks = BTreeMap::<_, Vec<_>>::new();
    starts.iter().for_each(|&start| banks.entry(residence(start)).or_default().push(start));
    banks.into_values().filter(|starts| starts.len() > 1).collect()
}

impl<I: Instruction> Text<I> {
    fn new(routines: &[Routine<I>], prices: Vec<f32>) -> Self {
        let mut text = Self { words: Vec::new(), lines: Vec::new(), prices, owners: Vec::new() };
        let mut numbers = FxHashMap::default();
        for (owner, routine) in routines.iter().enumerate() {
            text.lines.extend(routine.lines.iter().map(|line| match line.step {
                Step::Do(it) if it.label().is_none() => {
                    Some(*numbers.entry(it).or_insert_with(|| {
                        text.words.push((it, it.bytes()));
                        text.words.len() as u32 - 1
                    }))
                }
                _ => None,
            }));
            text.owners.resize(text.lines.len(), owner);
        }
        text
    }

    fn word(&self, at: usize) -> Option<(I, usize)> {
        Some(self.words[(*self.lines.get(at)?)? as usize])
    }

    fn run(&self, start: usize, length: usize) -> impl Iterator<Item = I> {
        (start..start + length).filter_map(|at| Some(self.word(at)?.0))
    }

    /// Each run that is repeated and could be a routine. A routine ends with an instruction that
    /// stops, so none goes from one into the next.
    fn repeats(&self) -> Vec<Run> {
        let mut repeats = Vec::new();
        // With what it leaves on the stack, and whether it may return in its middle.
        let everywhere = Run { length: 0, bytes: 0, starts: (0..self.lines.len()).collect() };
        let mut pending = vec![(everywhere, 0, false)];
        while let Some((Run { length, bytes, mut starts }, depth, may_leave)) = pending.pop() {
            let next = |start: &usize| self.lines.get(start + length).copied().flatten();
            starts.sort_by_key(next);
            for starts in starts.chunk_by(|a, b| next(a) == next(b)).filter(|it| it.len() > 1) {
                let Some((last, size)) = self.word(starts[0] + length) else { continue };
                let (flow, depth) = (last.flow(), depth + last.pushed());
                let may_leave = may_leave || matches!(flow, Flow::Jump(..) | Flow::Return(_));
                let run = || Run { length: length + 1, bytes: bytes + size, starts: starts.into() };
                if depth == 0 && (flow.stops() || !may_leave) && (bytes + size) as f32 > CALL {
                    repeats.push(run());
                }
                if depth >= 0 && !flow.stops() && length + 1 < LONGEST_RUN {
                    pending.push((run(), depth, may_leave));
                }
            }
        }
        repeats
    }

    /// Those of its starts that are free and worth a call, and what sharing them would gain.
    fn gain(&self, run: &Run, is_taken: &[bool]) -> (f32, Vec<usize>) {
        let flow = |at: usize| self.word(at).map(|word| word.0.flow());
        let last = flow(run.starts[0] + run.length - 1).expect("a run is of words");
        // A `ret` is added unless it stops, or its last call becomes a jump.
        let is_last_call = matches!(last, Flow::Call(None, _));
        let mut gain = -((run.bytes + usize::from(!last.stops() && !is_last_call)) as f32);
        let (mut starts, mut end) = (Vec::new(), 0);
        for &start in &run.starts {
            let returns = !last.stops() && flow(start + run.length) == Some(Flow::Return(None));
            let time = if last.stops() || is_last_call || returns { JUMP } else { 1.0 };
            let saved =
                (run.bytes + usize::from(returns)) as f32 - CALL - time * self.prices[start];
            if saved > 0.0 && start >= end && !is_taken[start..][..run.length].contains(&true) {
                (gain, end) = (gain + saved, start + run.length);
                starts.push(start);
            }
        }
        // The routine can stand where one of them would have jumped to it.
        let falls =
            |&start: &usize| self.owners.get(start + run.length) != Some(&self.owners[start]);
        (gain + if starts.iter().any(falls) { CALL } else { 0.0 }, starts)
    }

    /// Most edits to a game change no code, or only numbers in it.
    fn chosen(&self) -> Arc<Choice> {
        static CHOSEN: Memo<Choice> = Memo::new(4 * ROUNDS);
        let Self { words, lines, prices, owners } = self;
        let words = Vec::from_iter(words.iter().map(|(it, size)| (it.flow(), it.pushed(), size)));
        let prices = Vec::from_iter(prices.iter().map(|price| price.to_bits()));
        CHOSEN.get(Key::of((words, lines, prices, owners)), || self.choose())
    }

    fn choose(&self) -> Choice {
        let (repeats, mut is_taken) = (self.repeats(), vec![false; self.lines.len()]);
        let mut queue: BinaryHeap<_> = (0..repeats.len()).map(|run| (i64::MAX, run)).collect();
        let mut chosen = Vec::new();
        while let Some((promised, number)) = queue.pop() {
            let run = &repeats[number];
            let (gain, starts) = self.gain(run, &is_taken);
            let rank = (gain * 16.0) as i64;
            if rank <= 0 || starts.len() < 2 {
                continue;
            } else if rank < promised {
                queue.push((rank, number));
                continue;
            }
            starts.iter().for_each(|&start| is_taken[start..][..run.length].fill(true));
            chosen.push((run.length, starts));
        }
        chosen
    }
}

/// Drops each shared routine that later rounds have left as only a jump.
fn bypass<I: Instruction>(routines: &mut [Routine<I>], functions: usize) {
    let mut further = FxHashMap::default();
    // Each leads to a later one, if it leads to a shared routine at all.
    for routine in routines[functions..].iter_mut().rev() {
        if let [only] = routine.lines[..]
            && let Flow::Jump(None, to) = only.step.flow()
        {
            further.insert(Symbol::Name(routine.name), further.get(&to).copied().unwrap_or(to));
            routine.lines.clear();
        }
    }
    for line in routines.iter_mut().flat_map(|routine| &mut routine.lines) {
        line.step = Step::Do(I::always(match line.step.flow() {
            Flow::Jump(when, to) if let Some(&to) = further.get(&to) => Flow::Jump(when, to),
            Flow::Call(when, to) if let Some(&to) = further.get(&to) => Flow::Call(when, to),
            _ => continue,
        }));
    }
}

/// Puts back each shared routine that later rounds have left with one user.
fn dissolve<I: Instruction>(routines: &mut Vec<Routine<I>>, functions: usize) {
    let mut users = FxHashMap::<Symbol, Vec<usize>>::default();
    for (number, routine) in routines.iter().enumerate() {
        for line in &routine.lines {
            if let Flow::Jump(_, to @ Symbol::Name(_)) | Flow::Call(_, to) = line.step.flow() {
                users.entry(to).or_default().push(number);
            }
        }
    }
    for number in functions..routines.len() {
        let name = Symbol::Name(routines[number].name);
        let Some(&[user]) = users.get(&name).map(Vec::as_slice) else { continue };
        let ways_in = [Flow::Call(None, name), Flow::Jump(None, name)];
        let lines = &routines[user].lines;
        let Some(at) = lines.iter().position(|it| ways_in.contains(&it.step.flow())) else {
            continue;
        };
        let (call, mut body) = (lines[at], std::mem::take(&mut routines[number].lines));
        // If it is called, then only its last instruction leaves.
        if !call.step.stops()
            && let Some(Flow::Jump(_, to)) = body.pop().map(|last| last.step.flow())
        {
            body.push(Step::Do(I::always(Flow::Call(None, to))).into());
        }
        routines[user]
            .lines
            .splice(at..=at, body.into_iter().map(|it| Line { step: it.step, ..call }));
        straighten(&mut routines[user].lines);
    }
    routines.retain(|routine| !routine.lines.is_empty());
}
