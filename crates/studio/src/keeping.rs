//! What an author can take away: a play script, and the images.

use std::fmt::Write;

use romancer_edit::Change;
use romancer_game::{CounterKind, Outcome, StateId};
use romancer_hardware::{Buttons, Target};
use romancer_rom::{nes, spectrum};

use crate::building::Build;
use crate::messages::Image;
use crate::settings::Settings;
use crate::timeline::Timeline;

const LONGEST_NAME: usize = 60;

/// The controls so far, and what they have come to.
fn script(timeline: &Timeline) -> String {
    let (game, world) = (&timeline.build.compiled.game, &timeline.world);
    let mut text = "# Played in the studio.\n".to_owned();
    if game.parts.talk {
        text += "reading off\n";
    }
    for run in timeline.controls[..timeline.tick].chunk_by(|a, b| a == b) {
        let _ = match run[0] {
            Buttons::NONE => writeln!(text, "wait {}", run.len()),
            buttons => writeln!(text, "hold {buttons} {}", run.len()),
        };
    }
    let carried = world.hands.iter().map(|&object| format!(" {}", game.objects[object].name));
    let room = &game.rooms[world.motion.room].name;
    let _ = writeln!(text, "\nexpect room {room}\nexpect carrying{}", String::from_iter(carried));
    for (object, &state) in
        game.named_objects().iter().zip(&world.states).filter(|it| *it.1 != StateId::FIRST)
    {
        let _ = writeln!(text, "expect state {} {}", object.name, object.states[state].name);
    }
    let counters = game.story.counters.iter().zip(&world.counters);
    for (counter, value) in
        counters.filter(|(it, value)| it.kind != CounterKind::Hidden && it.start != **value)
    {
        let _ = writeln!(text, "expect count {} {value}", counter.name);
    }
    if let Some(Outcome::Ending(ending)) = world.outcome {
        let _ = writeln!(text, "expect ending {}", game.story.endings[ending].name);
    }
    text + if world.won { "expect won\n" } else { "" }
}

/// A new file in `tests/`.
pub fn test(name: &str, timeline: &Timeline) -> Result<Change, String> {
    let name = name.trim().trim_end_matches(".play");
    let is_legal = |c: char| c.is_alphanumeric() || "_- ".contains(c);
    if !timeline.is_from_start {
        return Err("A test begins at a new game, with no jump or reload since.".into());
    } else if !(1..=LONGEST_NAME).contains(&name.len()) || !name.chars().all(is_legal) {
        return Err("A test's name is letters, digits, spaces, _ and -.".into());
    }
    let after = Some(script(timeline).into());
    Ok(Change { file: format!("tests/{name}.play"), before: None, after })
}

/// Gives its file's ending, and its bytes.
pub fn image(
    kind: Image,
    build: &Build,
    settings: &Settings,
) -> Result<(&'static str, Vec<u8>), String> {
    let target = if matches!(kind, Image::Nes) { Target::Nes } else { Target::Spectrum };
    let rom =
        build.roms.iter().find(|rom| rom.target == target).ok_or("There is no such image.")?;
    Ok(match kind {
        Image::Nes => ("nes", nes::image(rom)),
        Image::Tap => ("tap", spectrum::tape(rom, &settings.name)),
        Image::Z80 => ("z80", spectrum::snapshot(rom)),
        Image::Rom => {
            let (compiled, sources) = (build.compiled.stored(), &mut build.sources.clone());
            let fitted = spectrum::fit_cartridge(compiled, rom, settings.stock, sources);
            let (image, _) = fitted.map_err(|needed| {
                format!("There is no 16K cartridge, as it would need {needed} bytes.")
            })?;
            ("rom", image)
        }
    })
}
