//! Looks as 8x16 sprites, in the form that `asm/nes/sprites.asm` describes.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::tile;
use crate::diagnostic::Diagnostic;
use crate::source::{doorways, limits};
use crate::stage::Bitmap;
use crate::target::Compiled;
use crate::target::assembly::Listing;
use crate::target::cast::Look;

const PATTERNS: usize = 128;
const FLIPPED: usize = 0x40;

/// Gives the bytes of art.
pub fn write(compiled: &Compiled, listing: &mut Listing, errors: &mut Vec<Diagnostic>) -> usize {
    let looks = &compiled.cast.looks;
    let sizes: Vec<_> =
        looks.iter().enumerate().map(|(number, look)| write_look(number, look, listing)).collect();
    let poses = looks.iter().enumerate().flat_map(|(number, look)| {
        look.poses.iter().map(move |frame| format!("frame_{number}_{frame}"))
    });
    let poses: Vec<_> = ["0".to_owned()].into_iter().chain(poses).collect();
    listing.constant("POSES", poses.len());
    listing.section("tables", "poses");
    listing.words(poses);
    check_rooms(compiled, &sizes, errors);
    32 * sizes.iter().sum::<usize>()
}

/// Gives the number of distinct 8x16 patterns.
fn write_look(number: usize, look: &Look, listing: &mut Listing) -> usize {
    let Some(&first) = look.poses.first() else { return 0 };
    let mut patterns: Vec<Bitmap> = Vec::new();
    let mut frames = Listing::default();
    for index in [first].into_iter().chain((0..look.frames.len()).filter(|&index| index != first)) {
        let frame = &look.frames[index];
        let places = (0..frame.height)
            .step_by(16)
            .flat_map(|y| (0..frame.width).step_by(8).map(move |x| (x, y)));
        let mut pieces = Vec::new();
        for (x, y) in places {
            let piece = frame.cut(x, y, 8, 16);
            if piece.opaque().next().is_none() {
                continue;
            }
            let find = |wanted: &Bitmap| patterns.iter().position(|known| known == wanted);
            let known = find(&piece)
                .map(|pattern| (pattern, 0))
                .or_else(|| Some((find(&piece.mirrored())?, FLIPPED)));
            let (pattern, flip) = known.unwrap_or_else(|| {
                patterns.push(piece);
                (patterns.len() - 1, 0)
            });
            pieces.push([y as usize, 2 * pattern % 256, flip | look.role as usize, x as usize]);
        }
        frames.line(format_args!("frame_{number}_{index}:"));
        frames.bytes([4 * pieces.len()].into_iter().chain(pieces.into_iter().rev().flatten()));
    }
    listing.section("art", format_args!("art_look_{number}"));
    listing.bytes(
        patterns.iter().flat_map(|pattern| {
            [0, 8].map(|top| tile(pattern, 0, top, |pixel| pixel as u8)).concat()
        }),
    );
    listing.section("tables", format_args!("look_{number}"));
    listing.line(format_args!(" db bank(art_look_{number})\n dw art_look_{number}"));
    listing.bytes([2 * patterns.len() % 256, look.poses.len() % 256]);
    listing.append(&frames);
    patterns.len()
}

/// Every look of every live object is loaded on entering a room, so each room must have space
/// for its own and for the costliest things that could be brought in.
fn check_rooms(compiled: &Compiled, sizes: &[usize], errors: &mut Vec<Diagnostic>) {
    let (game, cast) = (&compiled.game, &compiled.cast);
    let (portable, fixed): (Vec<_>, Vec<_>) = (0..game.objects.len())
        .filter(|&id| game.objects[id].door.is_none() && !game.objects[id].states[0].is_inert())
        .partition(|&id| game.objects[id].states.iter().any(|state| state.flags.take));
    let portable: BTreeSet<_> =
        portable.into_iter().map(|id| cast.looks_of(game, id, None)).collect();
    let cost =
        |looks: &mut dyn Iterator<Item = &usize>| looks.map(|&look| sizes[look]).sum::<usize>();
    for (number, (room, sides)) in
        game.rooms.iter().zip(doorways(game.rooms.len(), &game.doors)).enumerate()
    {
        let residents = fixed.iter().filter(|&&id| game.objects[id].room == number);
        let mut own = BTreeSet::from(cast.wizard_looks(game));
        own.extend(residents.clone().flat_map(|&id| cast.looks_of(game, id, None)));
        own.extend(
            sides
                .iter()
                .filter_map(|side| Some(cast.looks_of(game, side.door.object?, Some(side.wall))))
                .flatten(),
        );

        // One that can vanish leaves its place to something else, but then its looks are not loaded.
        let staying = residents
            .filter(|&&id| !game.objects[id].states.iter().any(|state| state.is_inert()))
            .count();
        let spaces =
            limits::ROOM_OBJECTS.most.saturating_sub(staying) + usize::from(game.player.carry);
        let mut extras: Vec<_> =
            portable.iter().map(|looks| cost(&mut looks.difference(&own))).collect();
        extras.sort_by_key(|&extra| Reverse(extra));
        let every_extra: BTreeSet<_> = portable.iter().flatten().copied().collect();
        let brought =
            extras.iter().take(spaces).sum::<usize>().min(cost(&mut every_extra.difference(&own)));
        let needed = cost(&mut own.iter()) + brought;
        if needed > PATTERNS {
            let largest = own
                .iter()
                .chain(&every_extra)
                .max_by_key(|&&look| sizes[look])
                .map_or(0, |look| *look);
            let message = format!(
                "on the NES, `{}` needs {needed} sprite tiles of 8x16, and the limit is {PATTERNS}",
                room.name
            );
            let error = Diagnostic::error(message)
                .at(room.span, format!("{brought} of them are for what can be carried in"));
            errors.push(error.help(format!(
                "use fewer or smaller frames; the largest sprite is `{}`, with {}",
                cast.looks[largest].name, sizes[largest]
            )));
            // The same things can be carried into every other room.
            if needed - brought <= PATTERNS {
                break;
            }
        }
    }
}
