//! What a build says of the rooms in which the Spectrum will skip pictures.

use romancer_hardware::Target;
use romancer_rom::spectrum::{self, Cure, SlowRoom, Squeeze};
use romancer_rom::{Compiled, Rom, Symbol};

const MOST_LISTED: usize = 5;

fn list(names: Vec<&String>) -> String {
    let listed = names.iter().take(MOST_LISTED).map(|name| format!("`{name}`"));
    let listed = Vec::from_iter(listed).join(", ");
    match names.len().saturating_sub(MOST_LISTED) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

pub fn notes(compiled: &Compiled, roms: &[Rom]) -> Vec<String> {
    let Some(rom) = roms.iter().find(|rom| rom.target == Target::Spectrum) else {
        return Vec::new();
    };
    let compiled = compiled.stored();
    let (game, mut notes) = (&compiled.game, Vec::new());
    notes.extend(spectrum::squeeze(rom).map(|squeeze| {
        let what = match squeeze {
            Squeeze::SmallCode => "its rules are compiled for size, and are a little slower",
            Squeeze::Tokens => "the rules that seldom run are interpreted, and are slower",
            Squeeze::LeanRenderer => "it has the lean renderer, which is slower",
            Squeeze::PackedSprites => "its sprites are packed, and are slow to draw",
            Squeeze::MoreTokens => "its sprites are packed, and half of its rules are interpreted",
        };
        format!("To make room on the 48K, {what}.")
    }));
    if !rom.left_out.is_empty() {
        let mut rooms = Vec::from_iter(rom.left_out.iter().map(|it| &game.rooms[it.0].name));
        rooms.dedup();
        notes.push(format!(
            "To scroll smoothly, it has fewer of the theme's patches in {}.",
            list(rooms)
        ));
    }
    let (mut uncached, mut most_bytes, mut last) = (Vec::new(), 0, None);
    for SlowRoom { room, around, cure } in spectrum::slow_rooms(compiled, rom) {
        let name = &game.rooms[room].name;
        let advice = match cure {
            Cure::Memory(bytes) => {
                romancer_base::intern(&mut uncached, name, |it| it);
                most_bytes = most_bytes.max(bytes);
                continue;
            }
            Cure::Objects(objects) => {
                let names = objects.into_iter().map(|object| &game.objects[object].name);
                format!("Move or remove {}.", list(names.collect()))
            }
            Cure::Everything => "Give it fewer or smaller objects and features.".into(),
        };
        let when = around.map_or("when all its creatures move".into(), |x| {
            format!("as it scrolls past x = {x}, with all its creatures in view")
        });
        // A region's shells all have its name.
        if last.replace(name) != Some(name) {
            notes.push(format!("The Spectrum will skip pictures in `{name}` {when}. {advice}"));
        }
    }
    if !uncached.is_empty() {
        let cure =
            if spectrum::is_128k(rom) { "" } else { ", or put `spectrum = 128` in game.toml" };
        let trouble = match rom.value(Symbol::IsStepped) {
            0 => "skip pictures",
            _ => "move the scenery by 8 pixels at a time",
        };
        notes.push(format!(
            "The Spectrum will {trouble} while these rooms scroll: {}. Their scenery needs up to {most_bytes} spare bytes. Make them plainer, or make the game smaller{cure}.",
            list(uncached)
        ));
    }
    notes
}
