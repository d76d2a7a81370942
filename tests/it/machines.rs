//! The ROMs on every model of each machine, from the title to the ending.

use romancer::stock;
use romancer_emulator::{Controller, Machine, Model, Nes, Spectrum, Stop, Television};
use romancer_game::RoomId;
use romancer_hardware::Target;
use romancer_play::{Rig, Session, Timing, load_spectrum, play, power_on};
use romancer_rom::{Rom, nes, spectrum};
use romancer_stage::{Art, ROOM_LEFT};

use crate::fixture::{self, Built, build};
use crate::kit::costs::crowd;
use crate::kit::hall::Hall;
use crate::support::frames_of;

fn loaded(rom: &Rom, model: Model, controller: Controller) -> Box<dyn Machine> {
    let mut machine = load_spectrum(rom, model);
    machine.plug_in(controller);
    Box::new(machine)
}

pub fn changes_room_in_time(timing: Timing, name: &str) {
    assert!(timing.door_frames <= 20 && timing.late_set_ups == 0, "{name}: {timing:?}");
}

fn plays_without_a_late_tick(built: &Built, most_skipped: usize) {
    let [zx, famicom] = &built.roms[..] else { unreachable!() };
    let television = |television| {
        Box::new(Nes::new(&nes::image(famicom), television).unwrap()) as Box<dyn Machine>
    };
    let cartridge = spectrum::cartridge(zx, stock()).ok().map(|(image, _)| {
        (
            "cartridge",
            zx,
            Box::new(Spectrum::with_cartridge(Model::K48, &image)) as Box<dyn Machine>,
        )
    });
    for (name, rom, machine) in [
        ("48K", zx, loaded(zx, Model::K48, Controller::Keys)),
        ("128K", zx, loaded(zx, Model::K128, Controller::Kempston)),
        ("+3", zx, loaded(zx, Model::Plus3, Controller::Sinclair)),
        ("NTSC", famicom, television(Television::Ntsc)),
        ("PAL", famicom, television(Television::Pal)),
        ("Dendy", famicom, television(Television::Dendy)),
    ]
    .into_iter()
    .chain(cartridge)
    {
        let session = Session::start(&built.compiled, rom, machine).unwrap();
        let mut rig =
            Rig::with_sessions(&built.compiled, vec![session]).and_then(Rig::in_lockstep).unwrap();
        assert_eq!(play(&mut rig, &built.steps), Ok(()), "{name}");
        let timing = rig.sessions[0].timing;
        println!("{name}: {timing:?}");
        assert!(timing.late_ticks == 0 && timing.skipped_pictures <= most_skipped, "{name}");
        changes_room_in_time(timing, name);
    }
}

#[test]
#[ignore = "slow"]
fn mouse_is_never_late_on_any_model() {
    plays_without_a_late_tick(&build(&fixture::mouse()), 0);
}

#[test]
#[ignore = "slow"]
fn spells_is_never_late_on_any_model() {
    plays_without_a_late_tick(&build(&fixture::spells()), 0);
}

#[test]
#[ignore = "slow"]
fn four_creatures_scroll_without_a_late_tick_on_any_model() {
    plays_without_a_late_tick(&build(&fixture::scrolling()), 0);
}

#[test]
#[ignore = "slow"]
fn six_thinking_creatures_scroll_without_a_late_tick_on_any_model() {
    plays_without_a_late_tick(&build(&fixture::thinking()), 40);
}

#[test]
#[ignore = "slow"]
fn the_scenes_are_as_hard_as_they_should_be() {
    assert_eq!(count_standstills(&build(&fixture::scrolling()), 4, 0), 0);
    // Those that think pause now and then, and are the slower to start.
    for creatures in [6, 8] {
        let standstills = count_standstills(&build(&crowd(creatures)), creatures, 2);
        assert!(standstills < creatures * 748 / 4, "{standstills} out of {creatures} times 748");
    }
}

/// Checks that so many creatures and doors are always in view, and that the room scrolls for 500 ticks.
fn count_standstills(built: &Built, creatures: usize, doors: usize) -> usize {
    let mut rig = Rig::start(&built.compiled, &built.roms[1..]).unwrap();
    let (mut scrolled, mut standstills) = (0, 0);
    for buttons in built.lockstep().controls {
        let before = rig.world.motion.clone();
        rig.tick(buttons).unwrap();
        let now = &rig.world.motion;
        scrolled += usize::from(now.camera != before.camera);
        let arches = built.compiled.scenery[RoomId(0)]
            .pieces
            .iter()
            .filter(|it| matches!(it.art, Art::Doorway(..)));
        let in_view = arches.filter(|it| (0..=256 - it.width).contains(&(it.x - now.camera)));
        assert!(in_view.count() >= doors, "at tick {}", rig.ticks());
        for (creature, earlier) in now.objects.iter().zip(&before.objects).take(creatures) {
            assert!(
                (8..=248).contains(&(ROOM_LEFT + creature.at.x - now.camera)),
                "one of {creatures} is out of view at tick {}",
                rig.ticks()
            );
            standstills += usize::from(creature.at == earlier.at);
        }
    }
    assert!(rig.ticks() >= 500 && scrolled >= 500, "{scrolled} of {} ticks scrolled", rig.ticks());
    standstills
}

#[test]
fn a_scene_that_is_too_heavy_skips_pictures_and_is_still_right() {
    let mut files = fixture::scrolling();
    files
        .0
        .insert("gfx/bat.hex".into(), format!("sprite bat 48x64\n{}", "F0 ".repeat(6 * 64)).into());
    files.0.insert("play".into(), "hold right 60".into());
    let timing = build(&files).lockstep().sessions[0].timing;
    // One picture changes more of the window than can be shown before the beam is back.
    assert!(timing.skipped_pictures >= 30 && timing.late_ticks <= 1, "{timing:?}");
}

/// The Spectrum has no clock, so its renderer must never think that it is later than it is.
#[test]
#[ignore = "slow"]
fn the_renderer_never_overestimates_the_time() {
    let mut tiny_sprites = fixture::scrolling();
    tiny_sprites.0.insert("gfx/bat.hex".into(), "sprite bat 8x1\nFF".into());
    let names = || (0..24).map(|number| format!("ghost{number}"));
    let (rows, places): (String, String) = names()
        .map(|name| {
            (format!("{name},unseen,solid\n"), format!("{{ name = '{name}', at = [0, 0] }},"))
        })
        .unzip();
    let ghosts = fixture::files(&format!(
        "== objects.csv\nobject,state,flags\n{rows}== rooms.toml\n[hall]\nobjects = [{places}]\n== play\nhold right 300"
    ));
    let mut at_rest = ghosts.clone();
    fixture::edit(&mut at_rest, "objects.csv", |table| {
        table.replace("flags", "graphic").replace("solid", "ball")
    });
    fixture::edit(&mut at_rest, "play", |_| "wait 300".into());
    let hall = Hall::new(1, 8).files();
    let games = [fixture::mouse(), fixture::spells(), fixture::scrolling(), fixture::minds()];
    for (game, files) in games.into_iter().chain([tiny_sprites, ghosts, at_rest, hall]).enumerate()
    {
        let built = build(&files);
        let address = |name| built.roms[0].program.address(name).unwrap();
        let (mut machine, wait_until, elapsed) =
            (power_on(&built.roms[0]), address("wait_until"), address("elapsed"));
        // The beam frame has begun at either of these. The next may have by the time of showing.
        let readings = ["read_clock", "idle_until_frame.come"].map(address);
        let (frame, mut began, mut checks) = (machine.cycles_per_two_frames() / 2, 0, 0);
        for buttons in frames_of(&built.record(Target::Spectrum)).into_iter().take(2800) {
            machine.set_buttons(buttons);
            loop {
                match machine.step() {
                    Some(Stop::FrameEnd) => break,
                    None if readings.contains(&machine.program_counter()) => {
                        began = machine.cycles() / frame * frame
                    }
                    // Once the next interrupt has been seen, the sum is not used.
                    None if machine.program_counter() == wait_until
                        && machine.peek(address("frames")) == 255 =>
                    {
                        let sum = [machine.peek(elapsed), machine.peek(elapsed + 1)];
                        let believed =
                            u64::from(address("TIME_UNIT")) * u64::from(u16::from_le_bytes(sum));
                        let real = machine.cycles() - began;
                        assert!(
                            believed <= real,
                            "game {game}, check {checks}: {believed} > {real}"
                        );
                        checks += 1;
                    }
                    _ => {}
                }
            }
        }
        assert!(checks > 200);
    }
}
