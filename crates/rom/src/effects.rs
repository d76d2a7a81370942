//! A game's own assembly, and the engine's way into it.

use std::fmt::Write;

use romancer_base::Diagnostic;
use romancer_hardware::Target;
use romancer_ogham::ir::GAME;

use crate::Compiled;

/// The groups that a game's assembly can use, and a routine for each of its `extern fn`s to call.
pub fn entrances(compiled: &Compiled, target: Target) -> String {
    let mut text = format!(" group {GAME}code, pinned_code\n group {GAME}vars, pinned_vars\n");
    if target == Target::Nes {
        let _ = writeln!(text, " group {GAME}zero_page, zero_page");
    }
    for (name, function) in compiled.engine.effects() {
        let _ = writeln!(text, " section pinned_code\n{}:", function.name);
        let _ = match target {
            // IX is `me`.
            Target::Spectrum => writeln!(text, " push ix\n call {GAME}{name}\n pop ix\n ret"),
            Target::Nes => writeln!(text, " jmp {GAME}{name}"),
        };
    }
    text
}

/// Puts the assembler's complaint in the author's own names.
pub fn reword(fault: &mut Diagnostic, compiled: &Compiled, target: Target) {
    for text in fault.help.iter_mut().chain([&mut fault.message]) {
        *text = text.replace(&format!("`{GAME}"), "`");
    }
    let missing =
        fault.message.strip_prefix('`').and_then(|it| it.strip_suffix("` is not defined"));
    if let Some((name, function)) =
        missing.and_then(|name| compiled.engine.effects().find(|it| it.0 == name))
    {
        let leave = if target == Target::Nes { "rts" } else { "ret" };
        fault.message = format!("there is no routine `{name}` for the {target}");
        fault.labels = vec![(function.span, String::new())];
        fault.help.push(format!(
            "write it in a file such as asm/{}/effects.asm; `{name}: {leave}` does nothing",
            target.name()
        ));
    }
}
