//! Random Ogham programs.

use fastrand::Rng;
use romancer_hardware::Cpu;

use crate::kit::compilers::link_bare;
use crate::ogham::{compiled, interpret, run_everywhere, run_linked};
use crate::support::seeds;

const TYPES: [&str; 4] = ["u8", "i8", "u16", "i16"];

fn wrap(value: i64, ty: &str) -> i64 {
    match ty {
        "u8" => (value as u8).into(),
        "i8" => (value as i8).into(),
        "u16" => (value as u16).into(),
        _ => (value as i16).into(),
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn speed(rng: &mut Rng) -> &'static str {
    pick(rng, &["", "", "fast ", "cold "])
}

fn number(rng: &mut Rng, ty: &str) -> i64 {
    let edge = pick(rng, &[0, 1, 2, 3, 4, 8, 127, 128, 255, 256, 0x7FFF, 0x8000, -1, -2]);
    wrap(if rng.bool() { edge } else { rng.i64(..) }, ty)
}

/// An expression, and what Rust's own arithmetic makes of it.
fn sum(rng: &mut Rng, ty: &str, depth: u8, setup: &mut Vec<String>) -> (String, i64) {
    if depth == 0 {
        let value = number(rng, ty);
        if rng.u8(..3) == 0 {
            return (format!("({value} as {ty})"), value);
        }
        setup.push(format!("let v{}: {ty} = {value}", setup.len()));
        return (format!("v{}", setup.len() - 1), value);
    }
    let ((left, a), (right, b)) =
        (sum(rng, ty, depth - 1, setup), sum(rng, ty, rng.clone().u8(..depth), setup));
    let operator = pick(
        rng,
        &[
            "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "as",
            "min", "abs",
        ],
    );
    let plain = format!("({left} {operator} {right})");
    let test = |holds: bool| (format!("({plain} as {ty})"), i64::from(holds));
    let count = rng.u8(..18);
    let (text, value) = match operator {
        "+" => (plain, a + b),
        "-" => (plain, a - b),
        "*" => (plain, a * b),
        "/" if b != 0 => (plain, a / b),
        "%" if b != 0 => (plain, a % b),
        "&" => (plain, a & b),
        "|" => (plain, a | b),
        "^" => (plain, a ^ b),
        "<<" => (format!("({left} << {count})"), a << count),
        ">>" if rng.bool() => (format!("({left} >> {count})"), a >> count),
        ">>" => (format!("({left} >> ({right} as u8 & 15))"), a >> (b & 15)),
        "<" => test(a < b),
        "<=" => test(a <= b),
        ">" => test(a > b),
        ">=" => test(a >= b),
        "==" => test(a == b),
        "min" => (format!("min({left}, {right})"), a.min(b)),
        "abs" => (format!("(abs({left}) as {ty})"), a.abs()),
        _ => {
            let other = pick(rng, &TYPES);
            let (text, value) = sum(rng, other, depth - 1, setup);
            (format!("({text} as {ty})"), value)
        }
    };
    (text, wrap(value, ty))
}

#[test]
#[ignore = "slow"]
fn arithmetic_agrees_with_rust() {
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let (mut text, mut expected) =
            ("var answers: [u16; 8]\nfn main() {\n".to_owned(), Vec::new());
        for index in 0..8 {
            let (mut setup, ty) = (Vec::new(), pick(rng, &TYPES));
            let (sum, value) = sum(rng, ty, 1 + index % 3, &mut setup);
            text += &format!("{}\nanswers[{index}] = {sum} as u16\n", setup.join("\n"));
            expected.push(value as u16);
        }
        assert_eq!(
            run_everywhere(&(text.clone() + "}"))["answers"],
            expected,
            "seed {seed}:\n{text}"
        );
    }
}

/// Writes programs that always end, and never index out of range.
struct Writer {
    rng: Rng,
    locals: Vec<(String, &'static str)>,
    /// The result type of each function so far, and whether it may yield.
    functions: Vec<(&'static str, bool)>,
    /// How many functions so far give a `bool`.
    tests: usize,
    may_yield: bool,
    in_loop: bool,
}

impl Writer {
    fn actor(&mut self, depth: u8) -> String {
        let locals: Vec<_> = self.locals.iter().filter(|local| local.1 == "actor").collect();
        match self.rng.u8(..if depth == 0 { 5 } else { 8 }) {
            1..=3 if !locals.is_empty() && self.rng.bool() => {
                pick(&mut self.rng, &locals).0.clone()
            }
            7 => format!("chain[{} & 3]", self.expression("u8", depth - 1)),
            0 | 1 => "me".into(),
            2 | 3 => "other".into(),
            4 => format!("actor({})", self.rng.u8(..4)),
            5 => format!("actor({} & 3)", self.expression("u8", depth - 1)),
            _ => format!("{}.friend", self.actor(depth - 1)),
        }
    }

    fn place(&mut self, ty: &str, depth: u8) -> String {
        let locals: Vec<_> = self.locals.iter().filter(|local| local.1 == ty).collect();
        match self.rng.u8(..if depth == 0 { 7 } else { 13 }) {
            0..=2 if !locals.is_empty() => pick(&mut self.rng, &locals).0.clone(),
            0..=3 => format!("global_{ty}"),
            4 | 5 => format!("{}.field_{ty}", self.actor(depth)),
            6 => format!(
                "small_{ty}[{}]",
                pick(&mut self.rng, &["3", "global_u8", "me.field_u8", "other.field_u8"])
            ),
            10 | 11 => format!(
                "tiny_{ty}[({} & 7) + {}]",
                self.expression("u8", depth - 1),
                self.rng.u8(..3)
            ),
            12 => format!("tiny_{ty}[{} & 7]", self.expression("u16", depth - 1)),
            7 | 8 => format!("small_{ty}[{}]", self.expression("u8", depth - 1)),
            _ => format!(
                "large_{ty}[({} & 511) + {}]",
                self.expression("u16", depth - 1),
                self.rng.u8(..3)
            ),
        }
    }

    fn expression(&mut self, ty: &str, depth: u8) -> String {
        let less = self.rng.u8(..depth.max(1));
        match self.rng.u8(..if depth == 0 { 4 } else { 18 }) {
            16 => format!("FEW_{ty}[{} & 3]", self.expression("u8", less)),
            17 => format!("FEW_{ty}[{}.mode]", self.actor(less)),
            0 => format!("({} as {ty})", number(&mut self.rng, ty)),
            1..=4 => self.place(ty, depth),
            5..=9 => {
                let operator = pick(&mut self.rng, &["+", "+", "-", "-", "&", "|", "^", "*"]);
                format!(
                    "({} {operator} {})",
                    self.expression(ty, depth - 1),
                    self.expression(ty, less)
                )
            }
            10 => format!(
                "({} {} {})",
                self.expression(ty, less),
                pick(&mut self.rng, &["<<", ">>"]),
                self.rng.u8(..10)
            ),
            11 => format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.condition(less),
                self.expression(ty, less),
                self.expression(ty, less)
            ),
            12 => format!(
                "(word({}, hi({})) as {ty})",
                self.expression("u8", less),
                self.expression("i16", less)
            ),
            14 => format!("brief_{ty}({}, {})", self.actor(less), self.expression(ty, less)),
            13 if let Some(call) = self.call(less) => format!("({call} as {ty})"),
            _ => {
                let other = pick(&mut self.rng, &TYPES);
                format!("({} as {ty})", self.expression(other, depth - 1))
            }
        }
    }

    fn call(&mut self, depth: u8) -> Option<String> {
        let number = self.rng.choice(0..self.functions.len())?;
        let (ty, yields) = self.functions[number];
        (self.may_yield || !yields).then(|| {
            format!(
                "function{number}({}, {})",
                self.expression(ty, depth),
                self.expression("u8", depth)
            )
        })
    }

    fn condition(&mut self, depth: u8) -> String {
        let ty = pick(&mut self.rng, &TYPES);
        match self.rng.u8(..12) {
            8 | 9 if let Some(test) = self.rng.choice(0..self.tests) => {
                format!("test{test}({})", self.expression("u8", depth))
            }
            10 => format!("{}.mode == {}", self.actor(depth), self.rng.u8(..4)),
            11 => {
                let operator = pick(&mut self.rng, &["==", "!=", "<", ">="]);
                format!("{} {operator} {}", self.expression(ty, depth), number(&mut self.rng, ty))
            }
            0 if depth > 0 => format!(
                "!({} {} {})",
                self.condition(depth - 1),
                pick(&mut self.rng, &["&&", "||"]),
                self.condition(depth - 1)
            ),
            1 => format!("{} == {}", self.actor(depth), self.actor(depth)),
            3 if depth > 0 => format!("is_odd({})", self.expression("u8", depth - 1)),
            2 => format!(
                "{} & (1 << {}) as {ty} != 0",
                self.expression(ty, depth),
                self.rng.u8(..16)
            ),
            _ => {
                let operator = pick(&mut self.rng, &["==", "!=", "<", "<=", ">", ">="]);
                let right =
                    if self.rng.u8(..4) == 0 { "0".into() } else { self.expression(ty, depth) };
                format!("{} {operator} {right}", self.expression(ty, depth))
            }
        }
    }

    fn block(&mut self, depth: u8) -> String {
        let scope = self.locals.len();
        let lines: Vec<_> = (0..self.rng.u8(2..6)).map(|_| self.statement(depth)).collect();
        // Mixing the locals into a global makes any wrong value show.
        let mix: String = self
            .locals
            .drain(scope..)
            .map(|(name, ty)| if ty == "actor" { name + ".field_u8" } else { name })
            .map(|name| format!("mixed += {name} as u16\n"))
            .collect();
        format!("{{\n{}\n{mix}}}", lines.join("\n"))
    }

    fn looped(&mut self, header: String, depth: u8) -> String {
        let outer = std::mem::replace(&mut self.in_loop, true);
        let body = self.block(depth - 1);
        self.in_loop = outer;
        format!("{header} {body}")
    }

    fn statement(&mut self, depth: u8) -> String {
        let ty = pick(&mut self.rng, &TYPES);
        match self.rng.u8(..if depth == 0 { 13 } else { 20 }) {
            12 => {
                format!("{}.mode = {}", self.actor(1), pick(&mut self.rng, &["0", "2", "me.mode"]))
            }
            17 => {
                let (first, end) = (self.rng.u8(..2), self.rng.u8(..4));
                let body = self.looped(String::new(), depth);
                format!(
                    "for step in {first}..{end} as {ty} {{\nmixed += step as u16\nif true {body}\n}}"
                )
            }
            18 if self.may_yield => {
                let outer = std::mem::replace(&mut self.in_loop, false);
                let handler = self.block(0);
                (self.may_yield, self.in_loop) = (false, outer);
                let test = self.condition(1);
                self.may_yield = true;
                format!("when true && {test} {handler}")
            }
            0..=2 => {
                let (name, value) = (format!("local{}", self.locals.len()), self.expression(ty, 2));
                self.locals.push((name.clone(), ty));
                format!("var {name} = {value}")
            }
            3 => format!(
                "{} {}",
                self.place(ty, 1),
                pick(&mut self.rng, &["+= 1", "-= 1", "|= 4", "&= 126", "<<= 1", ">>= 2"])
            ),
            4 => format!(
                "{} = {}",
                pick(
                    &mut self.rng,
                    &["other", "me.friend", "other.friend", "chain[global_u8 & 3]"]
                ),
                self.actor(2)
            ),
            5 if self.in_loop => format!(
                "if {} {{ {} }}",
                self.condition(1),
                pick(&mut self.rng, &["break", "continue"])
            ),
            8 if self.rng.bool() => {
                let (name, value) = (format!("local{}", self.locals.len()), self.actor(1));
                self.locals.push((name.clone(), "actor"));
                format!(
                    "var {name} = {value}\nif {} {{ {name} = {name}.friend }}",
                    self.condition(0)
                )
            }
            6 if self.may_yield => "yield".into(),
            7 if let Some(call) = self.call(1) => call,
            13 | 19 => format!(
                "if {} {} else {}",
                self.condition(2),
                self.block(depth - 1),
                self.block(depth - 1)
            ),
            14 => {
                let header =
                    format!("for step in {}..({} & 3)", self.rng.u8(..2), self.expression(ty, 1));
                self.looped(header, depth)
            }
            15 => self
                .looped(format!("for other in actors(1..{})", 2 + depth % 2), depth)
                .replace("\nother =", "\nother.friend ="),
            16 => format!(
                "match {} & 3 {{\n0 | 2 => {}\n_ => {}\n}}",
                self.expression(ty, 1),
                self.block(0),
                self.block(0)
            ),
            _ => format!(
                "{} {} {}",
                self.place(ty, 2),
                pick(&mut self.rng, &["=", "=", "+=", "-=", "^="]),
                self.expression(ty, 3)
            ),
        }
    }
}

fn program(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        locals: Vec::new(),
        functions: Vec::new(),
        tests: 0,
        may_yield: false,
        in_loop: false,
    };
    let mut text =
        "var other: actor\nvar chain: [actor; 4]\nfield friend: actor\nfield mode: u8\nvar mixed: u16\n".to_owned();
    text += "fn is_odd(value: u8) -> bool { return value & 1 != 0 }\n";
    let mut fill = String::new();
    for (index, ty) in TYPES.iter().enumerate() {
        let speed = ["fast ", "", "cold ", ""][index];
        text += &format!(
            "{speed}var global_{ty}: {ty}\nfield field_{ty}: {ty}\nvar tiny_{ty}: [{ty}; 10]\nvar small_{ty}: [{ty}; 256]\nvar large_{ty}: [{ty}; 520]\n"
        );
        text += &format!(
            "fn brief_{ty}(who: actor, more: {ty}) -> {ty} {{ return who.field_{ty} + more }}\n"
        );
        let few = [(); 4].map(|()| number(&mut writer.rng, ty).to_string());
        text += &format!("const FEW_{ty}: [{ty}] = [{}]\n", few.join(", "));
        fill += &format!("tiny_{ty}[at % 10] = mixed as {ty}\n");
        fill +=
            &format!("small_{ty}[lo(at)] = mixed as {ty}; large_{ty}[at] = (mixed >> 3) as {ty}\n");
        fill += &format!(
            "global_{ty} = mixed as {ty}; actor(lo(at) & 3).field_{ty} = (mixed >> 5) as {ty}\n"
        );
    }
    for number in 0..3 {
        writer.locals = vec![("first".into(), "u8")];
        let [early, other, last] = [(); 3].map(|()| writer.condition(1));
        let (answer, speed) =
            (pick(&mut writer.rng, &["true", "false", &other]), speed(&mut writer.rng));
        text += &format!(
            "{speed}fn test{number}(first: u8) -> bool {{\nif {early} {{ return {answer} }}\nreturn {last}\n}}\n"
        );
        writer.tests += 1;
    }
    for number in 0..4 {
        text += speed(&mut writer.rng);
        let ty = pick(&mut writer.rng, &TYPES);
        (writer.may_yield, writer.locals) =
            (number >= 2, vec![("first".into(), ty), ("second".into(), "u8")]);
        let (body, result) = (writer.block(1 + number % 2), writer.expression(ty, 2));
        text += &format!(
            "fn function{number}(first: {ty}, second: u8) -> {ty} {{\nif true {body}\nreturn {result}\n}}\n"
        );
        writer.functions.push((ty, writer.may_yield));
    }
    writer.locals.clear();
    text += &format!("mind one {}\nmind two {}\n", writer.block(2), writer.block(1));
    writer.may_yield = false;
    text + &format!(
        "fn main() {{\nfor at in 0..520 {{\nmixed = mixed * 5 + {}\n{fill}}}\nfor me in actors(0..4) {{ start_mind(lo(mixed) % 3); mixed += 1 }}
         for tick in 0..6 {{ for me in actors(0..4) {{ resume_mind() }} }}\nme = actor(2)\nif true {}\n}}",
        seed % 1000 * 2 + 1,
        writer.block(2)
    )
}

#[test]
#[ignore = "slow"]
fn the_interpreter_and_both_back_ends_agree() {
    for seed in seeds(100) {
        run_everywhere(&program(seed));
    }
}

#[test]
fn a_broken_back_end_is_caught() {
    for (cpu, right, wrong) in
        [(Cpu::Z80, " or a\n sbc hl,de", " sbc hl,de"), (Cpu::Mos6502, " sec\n", " clc\n")]
    {
        let disagrees = |seed| {
            let program = compiled(&program(seed));
            let text = romancer_ogham::generate(&program, cpu).text().replace(right, wrong);
            run_linked(&program, cpu, &link_bare((&text, None), cpu, "main"))
                != Some(interpret(&program))
        };
        assert!((0..20).any(disagrees), "{cpu:?}");
    }
}
