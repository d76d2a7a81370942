//! Small savings in a function's finished instructions.

use rustc_hash::FxHashMap;

use super::Line;

pub fn parts(line: &str) -> (&str, &str, &str) {
    let (mnemonic, operands) = line.split_once(' ').unwrap_or((line, ""));
    let (first, second) = operands.split_once(',').unwrap_or((operands, ""));
    (mnemonic, first, second)
}

pub fn is_label(line: &str) -> bool {
    line.ends_with(':')
}

pub fn tighten(lines: &mut Vec<Line>) {
    drop_unread_registers(lines);
    let mut at = 0;
    while at < lines.len() {
        match shorter(&lines[at..]) {
            Some((count, texts)) => {
                let origin = lines[at].origin;
                lines.splice(at..at + count, texts.into_iter().map(|text| Line { text, origin }));
            }
            None => at += 1,
        }
    }
}

fn opposite(condition: &str) -> String {
    condition.strip_prefix('n').map_or(format!("n{condition}"), str::to_owned)
}

/// Whether these lines set A before they can read it.
fn overwrites_a(lines: &[Line]) -> bool {
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !is_label(line)) {
        match parts(line) {
            ("ld", "a", _) | ("xor", "a", _) => return true,
            // This only clears the carry.
            ("or", "a", _) if lines.get(at + 1).is_some_and(|next| next.starts_with("sbc hl")) => {}
            (_, "a" | "af", _) | (_, _, "a") => return false,
            ("ld" | "add" | "sbc" | "inc" | "dec" | "ex" | "push" | "pop" | "set" | "res", ..) => {}
            _ => return false,
        }
    }
    false
}

/// How many of the first lines can be replaced, and with what.
fn shorter(lines: &[Line]) -> Option<(usize, Vec<String>)> {
    let line = |at: usize| lines.get(at).map_or(("", "", ""), |line| parts(line));
    let lands_at = |label: &str, at: usize| {
        lines
            .iter()
            .skip(at)
            .take_while(|line| is_label(line))
            .any(|line| line[..line.len() - 1] == *label)
    };
    let kept = |count: usize| lines[..count].iter().map(|line| line.text.clone()).collect();
    Some(match [line(0), line(1), line(2)] {
        [("jq", condition, label), (mnemonic @ ("call" | "jp"), target, ""), _]
            if target != "(hl)" && lands_at(label, 2) =>
        {
            (2, vec![format!("{mnemonic} {},{target}", opposite(condition))])
        }
        [("and", first, ""), ("and", second, ""), _] => {
            (2, vec![format!("and {}", first.parse::<u8>().ok()? & second.parse::<u8>().ok()?)])
        }
        [("ld", to, from), ("ld", back_to, back_from), _]
            if (to, from) == (back_from, back_to) && to.len() + from.len() == 2 =>
        {
            (2, kept(1))
        }
        [load @ (("xor", "a", "") | ("ld", "a" | "hl", _)), ("ld", place, "a" | "hl"), again]
            if load == again && place.starts_with('(') && !load.2.starts_with('(') =>
        {
            (3, kept(2))
        }
        [("ld", "a", _), ..] if overwrites_a(&lines[1..]) => (1, Vec::new()),
        [("ld", "a", from), ("ld", to, "a"), third] if overwrites_a(&lines[2..]) => {
            let is_indexed =
                |operand: &str| operand.starts_with("(ix+") || operand.starts_with("(iy+");
            let is_direct = from.starts_with('(') && from != "(hl)" && !is_indexed(from);
            match (is_direct, third) {
                (true, ("ld", "h", "0")) if to == "l" => (2, vec![format!("ld hl,{from}")]),
                (false, _) if to.len() == 1 || (is_indexed(to) && !from.starts_with('(')) => {
                    (2, vec![format!("ld {to},{from}")])
                }
                _ => return None,
            }
        }
        _ => return None,
    })
}

/// A local is often put in B or C although the next statement finds it still in A or HL.
fn drop_unread_registers(lines: &mut Vec<Line>) {
    let bits = |operand: &str| match operand {
        "b" => 1_u8,
        "c" => 2,
        _ => 0,
    };
    if lines.iter().any(|line| line.text == "jp (hl)") {
        return;
    }
    let labels: FxHashMap<_, _> = lines
        .iter()
        .enumerate()
        .filter_map(|(at, line)| Some((line.strip_suffix(':')?, at)))
        .collect();
    // For each line, which of the two may be read from there on.
    let (mut live, mut changed) = (vec![0; lines.len() + 1], true);
    while std::mem::take(&mut changed) {
        for (at, line) in lines.iter().enumerate().rev() {
            let now = match parts(line) {
                ("jq", label, "") => live[labels[label]],
                ("jq", _, label) => live[labels[label]] | live[at + 1],
                ("call" | "jp", ..) | ("ret", "", _) => 0,
                ("ret", ..) => live[at + 1],
                ("ld", to, from) => live[at + 1] & !bits(to) | bits(from),
                (_, first, second) => live[at + 1] | bits(first) | bits(second),
            };
            changed |= std::mem::replace(&mut live[at], now) != now;
        }
    }
    let mut after = live.into_iter().skip(1);
    lines.retain(|line| {
        let (live, (mnemonic, to, _)) = (after.next().unwrap_or(0), parts(line));
        mnemonic != "ld" || bits(to) == 0 || live & bits(to) != 0
    });
}
