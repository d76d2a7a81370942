//! Random controls on `roms/spells`, with every write to memory watched.
//!
//! `ROMANCER_SOAK=1000000 cargo test soak -- --show-output` plays a million ticks on each machine.

use std::collections::BTreeSet;

use fastrand::Rng;
use romancer_hardware::{Buttons, Target};
use romancer_play::{Rig, power_on};
use romancer_reference::Deed;
use romancer_rom::Rom;

use crate::fixture::{self, Built, build};

const SELF_MODIFYING: [&str; 11] = [
    "interrupt",
    "put_aside",
    "queue_image",
    "draw_sprites",
    "draw_clipped",
    "clear_bytes",
    "lay_out_boxes",
    "draw_column",
    "draw_slice",
    "show_stream",
    "put_icon",
];
/// The end of the stack, which must never be reached.
const STACK_MARGIN: usize = 2;

/// The variables, the stack, and what the hardware has. Not code, tables, art or free memory.
fn writable(rom: &Rom) -> Vec<bool> {
    let (program, mut is_writable) = (&rom.program, vec![false; 0x10000]);
    let is_loaded = |address: u16| {
        program
            .chunks
            .iter()
            .any(|chunk| (usize::from(chunk.address)..chunk.end()).contains(&address.into()))
    };
    for section in &program.sections {
        // The Spectrum's interrupt borrows a word of an image. `images` checks that it is put back.
        let is_image = section.name.starts_with("image_") || section.name.starts_with("copies_");
        if !is_loaded(section.address) || is_image || SELF_MODIFYING.contains(&&*section.name) {
            is_writable[section.address.into()..][..section.size].fill(true);
        }
    }
    let at = |name| usize::from(program.address(name).unwrap());
    is_writable[at("stack")..][..STACK_MARGIN].fill(false);
    let hardware = match rom.target {
        Target::Spectrum => {
            is_writable[at("picture_stack")..][..STACK_MARGIN].fill(false);
            vec![(at("BUFFER") - 2, 2 + at("BUFFER_BYTES") + 256), (0x4000, 6912)]
        }
        Target::Nes => {
            let mapper = [0x8000, 0xC000, 0xE000].map(|register| (register, 2));
            [&[(0x400, 0x400), (0x2000, 8), (0x4000, 0x18)][..], &mapper].concat()
        }
    };
    hardware.into_iter().for_each(|(start, length)| is_writable[start..][..length].fill(true));
    is_writable
}

fn images(rom: &Rom, rig: &Rig<'_>) -> Vec<u8> {
    let sections = rom.program.sections.iter();
    let images = sections.filter_map(|it| match it.name.split_once('_')? {
        ("image", _) => Some(usize::from(it.address)..usize::from(it.address) + it.size),
        ("copies", _) => Some(usize::from(it.address) + 2..usize::from(it.address) + it.size),
        _ => None,
    });
    images.flatten().map(|address| rig.sessions[0].machine.peek(address as u16)).collect()
}

fn guarded(built: &Built, target: Target) -> Rig<'_> {
    let rom = &built.roms[target as usize];
    let mut rig = built.rig_on(target, power_on(rom));
    rig.sessions[0].machine.guard(writable(rom));
    rig
}

/// Each round follows the walkthrough part of the way, so that random play gets everywhere.
fn soak(target: Target) {
    let wanted: usize = std::env::var("ROMANCER_SOAK").map_or(6000, |ticks| ticks.parse().unwrap());
    let built = build(&fixture::spells());
    let mut rig = guarded(&built, target);
    romancer_play::play(&mut rig, &built.steps).unwrap();
    let (walkthrough, game) = (rig.controls, &built.compiled.game);
    let (mut ticks, mut rooms, mut spells, mut deaths, mut in_tunnel) =
        (0, BTreeSet::new(), BTreeSet::new(), 0, 0);
    let (rounds, rng) = (12.max(wanted / 5000), &mut Rng::with_seed(target as u64));
    for round in (0..12).cycle() {
        if ticks >= wanted {
            break;
        }
        let mut rig = guarded(&built, target);
        let art = images(&built.roms[target as usize], &rig);
        let share = walkthrough.len() * (12 - round) / 12 - rng.usize(40..100);
        walkthrough[..share].iter().for_each(|&buttons| rig.tick(buttons).unwrap());
        let (end, mut way) = (ticks + wanted.div_ceil(rounds), Buttons::NONE);
        while ticks < end && !rig.world.won {
            let is_paused = rig.world.menu.is_some();
            if rng.u8(..if is_paused { 2 } else { 20 }) == 0 {
                way = Buttons(rng.u8(..16));
            }
            let presses = [(Buttons::FIRE, 6), (Buttons::SELECT, 30), (Buttons::START, 25)];
            let mut buttons = presses
                .iter()
                .filter(|(_, one_in)| rng.u8(..one_in) == 0)
                .fold(way, |all, (button, _)| all | *button);
            // Tapes take most of the time, so they get only a fair share of it.
            if rig
                .world
                .menu
                .as_ref()
                .is_some_and(|(items, cursor)| items[*cursor] > game.spells.len())
                && rng.u8(..30) > 0
            {
                buttons.0 &= !Buttons::FIRE.0;
            }
            let is_fresh =
                buttons.holds(Buttons::FIRE) && !rig.controls[rig.ticks() - 1].holds(Buttons::FIRE);
            let is_acting = is_fresh && !is_paused && !buttons.holds(Buttons::START);
            let cast = match rig.world.motion.offer {
                Some(Deed::Cast(spell)) if is_acting => Some(spell),
                _ => None,
            };
            rig.tick(buttons).unwrap_or_else(|fault| panic!("after {ticks} random ticks: {fault}"));
            spells.extend(cast);
            rooms.insert(rig.world.motion.room);
            ticks += usize::from(!is_paused && rig.world.menu.is_none());
            in_tunnel += usize::from(rig.world.tunnel.is_some());
        }
        assert!(art == images(&built.roms[target as usize], &rig), "an image has changed");
        deaths += usize::from(rig.world.progress.deaths);
    }
    println!("{target}: {ticks} unpaused ticks, {in_tunnel} in the tunnel, and {deaths} deaths");
    let knowable = game.spells.iter().filter(|spell| spell.can_be_known).count();
    assert_eq!((rooms.len(), spells.len()), (game.rooms.len(), knowable), "{rooms:?} {spells:?}");
    assert!(in_tunnel > 0);
}

#[test]
#[ignore = "slow"]
fn the_spectrum_survives_random_controls() {
    soak(Target::Spectrum);
}

#[test]
#[ignore = "slow"]
fn the_nes_survives_random_controls() {
    soak(Target::Nes);
}

#[test]
#[ignore = "slow"]
fn a_stray_write_or_a_full_stack_would_be_caught() {
    for (target, file, right, wrong) in [
        (Target::Spectrum, "asm/spectrum/memory.asm", "STACK_BYTES = 64", "STACK_BYTES = 18"),
        (
            Target::Spectrum,
            "asm/spectrum/picture.asm",
            "routine end_picture",
            "routine end_picture\n ld (glyphs),a",
        ),
        (
            Target::Spectrum,
            "asm/spectrum/stream.asm",
            "picture_stack:  ds PICTURE_STACK_BYTES",
            "ds 72\npicture_stack: ds PICTURE_STACK_BYTES - 72",
        ),
        (Target::Nes, "asm/nes/memory.asm", "STACK_BYTES = 72", "STACK_BYTES = 12"),
        (Target::Nes, "asm/nes/vblank.asm", "jsr  paint_doors", "sta $7000\n jsr paint_doors"),
    ] {
        let engine = fixture::faulty(file, right, wrong);
        let built = fixture::try_build(&fixture::mouse(), &engine).0.unwrap();
        let mut machine = power_on(&built.roms[target as usize]);
        let main = built.address(target, "main");
        assert!(
            (0..5_000_000).any(|_| machine.step().is_none() && machine.program_counter() == main)
        );
        machine.guard(writable(&built.roms[target as usize]));
        (0..60).for_each(|_| machine.run_frame());
        assert!(
            machine.fault().is_some_and(|fault| fault.contains("outside its own memory")),
            "{wrong}"
        );
    }
}
