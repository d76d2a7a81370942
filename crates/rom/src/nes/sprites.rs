//! Looks as 8x16 sprites, in the form that `asm/nes/sprites.asm` describes.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use romancer_base::{Diagnostic, Span};
use romancer_stage::Bitmap;

use super::{palettes, tile};
use crate::assembly::Listing;
use crate::memory::Purpose;
use crate::sprite_set::{Look, Needs, own_look};
use crate::{Compiled, Slots};

const PATTERNS: usize = 128;
const FLIPPED: usize = 0x40;

/// Gives the bytes of art, and the tiles of 8x8 that each room's sprites leave spare.
pub fn write(
    compiled: &Compiled,
    listing: &mut Listing,
    errors: &mut Vec<Diagnostic>,
) -> (usize, Vec<usize>) {
    let (sprite_set, looks) = (&compiled.sprite_set, &compiled.sprite_set.looks);
    listing.constant("SCHEMES", palettes::scheme_count(sprite_set));
    listing.constant("SCHEME_COLOURS", palettes::colours_stored(sprite_set));
    let sizes = looks.iter().enumerate().map(|(number, look)| {
        write_look(number, look, palettes::scheme_of(sprite_set, look.colours, look.role), listing)
    });
    let sizes: Vec<_> = sizes.collect();
    let poses = looks.iter().enumerate().flat_map(|(number, look)| {
        look.poses.iter().map(move |frame| format!("frame_{number}_{frame}"))
    });
    let poses: Vec<_> = ["0".to_owned()].into_iter().chain(poses).collect();
    listing.constant("MOST_PIECES", most_pieces(compiled));
    listing.constant("POSES", poses.len());
    listing.constant("LONGEST_LOOK", looks.iter().map(|it| it.poses.len()).fold(0, usize::max));
    listing.topics.begin(Purpose::Sprites, "lists of frames");
    listing.section("tables", "poses");
    listing.words(poses);
    let needs = sprite_set.needs(&compiled.game, &sizes);
    let spare = needs.iter().map(|it| 2 * PATTERNS.saturating_sub(it.total)).collect();
    check_rooms(compiled, &sizes, needs, errors);
    (32 * sizes.iter().sum::<usize>(), spare)
}

/// The hardware sprites that a frame takes, each with its place in the frame.
pub fn pieces(frame: &Bitmap) -> impl Iterator<Item = (i32, i32, Bitmap)> {
    let rows = (0..frame.height).step_by(16);
    let places = rows.flat_map(|y| (0..frame.width).step_by(8).map(move |x| (x, y)));
    let pieces = places.map(|(x, y)| (x, y, frame.cut(x, y, 8, 16)));
    pieces.filter(|(.., piece)| piece.opaque().next().is_some())
}

/// The most hardware sprites that any scene can ask for, up to what the ROM can count.
fn most_pieces(compiled: &Compiled) -> usize {
    let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
    let frames = |look: &Look| look.frames.iter().map(|frame| pieces(frame).count()).max();
    let sizes = Vec::from_iter(sprite_set.looks.iter().map(|look| frames(look).unwrap_or(0)));
    let largest = |looks: BTreeSet<usize>| looks.into_iter().map(|it| sizes[it]).max().unwrap_or(0);
    let of_object = |id, wall| largest(sprite_set.looks_of(game, id, wall));
    let hazards =
        game.doors.keys().filter_map(|door| sprite_set.tunnel_looks(game, door)).flatten();
    let others =
        largest(sprite_set.of_magic(game).into_iter().chain([sprite_set.shadow()]).collect());
    let player = largest(sprite_set.roaming(game).into_iter().take(1).collect());
    let slots = Slots::of(game);
    let link = largest(game.chain_art.into_iter().flatten().map(own_look).collect());
    let links = slots.first_missile - slots.first_hook;
    let own_slots = player.max(others) + (slots.first_object - links - 1) * others + links * link;
    let on_floor = game.objects.keys().filter(|&id| game.objects[id].door.is_none());
    let (loose, fixed): (Vec<_>, Vec<_>) = on_floor.partition(|&id| game.can_leave_room(id));
    let mut loose = Vec::from_iter(loose.into_iter().map(|id| Reverse(of_object(id, None))));
    loose.sort();
    let brought = loose.iter().take(game.options.crowd + usize::from(game.player.carry));
    let rooms = game.doorways().into_iter_enumerated();
    let in_room = rooms.map(|(room, sides)| {
        let doors = sides.iter().filter_map(|it| Some(of_object(it.door.object?, Some(it.wall))));
        let residents = fixed
            .iter()
            .filter(|&&id| game.objects[id].room == room && !game.objects[id].is_in_region);
        let guests = game.guests(room).into_iter();
        let guests =
            guests.filter_map(|(ids, wall)| ids.into_iter().map(|id| of_object(id, wall)).max());
        doors.chain(residents.map(|&id| of_object(id, None))).chain(guests).sum::<usize>()
    });
    // A tunnel has its hazards in place of any room's own things.
    let in_tunnel = (slots.first_object - slots.first_shot) * largest(hazards.collect());
    (own_slots + brought.map(|it| it.0).sum::<usize>() + in_room.fold(in_tunnel, usize::max))
        .min(255)
}

/// Gives the number of distinct 8x16 patterns.
fn write_look(number: usize, look: &Look, scheme: usize, listing: &mut Listing) -> usize {
    let Some(&first) = look.poses.first() else { return 0 };
    let mut patterns: Vec<Bitmap> = Vec::new();
    let mut frames = Listing::default();
    for index in [first].into_iter().chain((0..look.frames.len()).filter(|&index| index != first)) {
        let mut entries = Vec::new();
        for (x, y, piece) in pieces(&look.nes_frames[index]) {
            let find = |wanted: &Bitmap| patterns.iter().position(|known| known == wanted);
            let known = find(&piece)
                .map(|pattern| (pattern, 0))
                .or_else(|| Some((find(&piece.mirrored())?, FLIPPED)));
            let (pattern, flip) = known.unwrap_or_else(|| {
                patterns.push(piece);
                (patterns.len() - 1, 0)
            });
            entries.push([y as usize, 2 * pattern % 256, flip | scheme, x as usize]);
        }
        frames.line(format_args!("frame_{number}_{index}:"));
        frames.bytes([4 * entries.len()].into_iter().chain(entries.into_iter().rev().flatten()));
    }
    listing.topics.begin(Purpose::Sprites, &look.name);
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

fn check_rooms(
    compiled: &Compiled,
    sizes: &[usize],
    needs: Vec<Needs>,
    errors: &mut Vec<Diagnostic>,
) {
    let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
    let too_many = |what: &str,
                    needed: usize,
                    (span, label): (Span, String),
                    looks: &mut dyn Iterator<Item = usize>| {
        let largest = looks.max_by_key(|&look| sizes[look]).unwrap_or(0);
        let message = format!(
            "on the NES, {what} needs {needed} sprite tiles of 8x16, and the limit is {PATTERNS}"
        );
        Diagnostic::error(message).at(span, label).help(format!(
            "use fewer or smaller frames; the largest sprite is `{}`, with {}",
            sprite_set.looks[largest].name, sizes[largest]
        ))
    };
    let portable = game.objects.keys().filter(|&id| game.objects[id].is_ever_portable());
    for (room, needs) in game.rooms.iter().zip(needs).filter(|(_, needs)| needs.total > PATTERNS) {
        let mut looks =
            portable.clone().flat_map(|id| sprite_set.looks_of(game, id, None)).chain(needs.own);
        let label = format!("{} of them are for what can be carried in", needs.brought);
        errors.push(too_many(
            &format!("`{}`", room.name),
            needs.total,
            (room.span, label),
            &mut looks,
        ));
        // The same things can be carried into every other room.
        if needs.total - needs.brought <= PATTERNS {
            break;
        }
    }
    for (number, door) in game.doors.iter_enumerated() {
        let looks = sprite_set.tunnel_looks(game, number).unwrap_or_default();
        let needed = looks.iter().map(|&look| sizes[look]).sum();
        if needed > PATTERNS {
            errors.push(too_many(
                "this tunnel",
                needed,
                (door.span, String::new()),
                &mut looks.into_iter(),
            ));
        }
    }
}
