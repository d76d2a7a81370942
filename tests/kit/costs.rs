//! What the ROMs cost, in cycles and bytes. These are exact, so the tests guard them.

use std::collections::BTreeMap;

use romancer_formats::Files;
use romancer_hardware::Target;
use romancer_play::{Profile, Rig, Timing, play};

use crate::fixture::{self, Built, build};

/// The thinking scene, with six creatures or more.
pub fn crowd(creatures: usize) -> Files {
    let mut files = fixture::thinking();
    for extra in 6..creatures {
        // With this start, their luck keeps them all in view.
        fixture::edit(&mut files, "play", |script| format!("wait 13\n{script}"));
        let (x, y) = (20 * (extra - 5), 8 * (extra % 5));
        fixture::edit(&mut files, "objects.csv", |table| {
            table.replace("first,", &format!("extra{extra},angry,goblin,harrier,,,1\nfirst,"))
        });
        fixture::edit(&mut files, "rooms.toml", |rooms| {
            rooms.replacen(
                "},\n]",
                &format!("}},\n{{ name = 'extra{extra}', at = [{x}, {y}] }},\n]"),
                1,
            )
        });
    }
    files
}

/// Plays its script on the usual machine.
pub fn timing(built: &Built, target: Target) -> Timing {
    let rom = std::slice::from_ref(&built.roms[target as usize]);
    let mut rig = Rig::start(&built.compiled, rom).unwrap();
    play(&mut rig, &built.steps).unwrap();
    rig.sessions[0].timing
}

/// The bytes of the Z80's instructions, but for those that make the runs of scenery.
pub fn code_bytes(built: &Built) -> usize {
    let (rom, apart) = (&built.roms[0], ["spectrum/runs.asm", "spectrum/scenery.asm"]);
    let lines = rom.program.lines.iter().enumerate().filter(|(_, line)| {
        line.is_code && !apart.iter().any(|it| built.sources.name(line.span.file).ends_with(it))
    });
    lines.map(|(index, _)| rom.program.line_bytes(index).2.len()).sum()
}

/// The thinking scene, with a door in each side wall in place of the outer two in the back wall.
pub fn with_side_doors(mut files: Files) -> Files {
    fixture::edit(&mut files, "rooms.toml", |rooms| {
        let rooms = rooms.replace(
            "\"back\", at = 40, to = \"elsewhere\", arrive = 24",
            "'left', to = 'elsewhere'",
        );
        rooms.replace(
            "\"back\", at = 344, to = \"elsewhere\", arrive = 216",
            "'right', to = 'elsewhere'",
        )
    });
    files
}

/// The mean T-states of a tick, by the Spectrum's routine. Inlined code counts for its caller.
pub fn spectrum_routines(files: &Files) -> BTreeMap<String, f64> {
    let built = build(files);
    let (program, mut sums) = (&built.roms[0].program, BTreeMap::new());
    let mut rig = Rig::start(&built.compiled, &built.roms[..1]).unwrap();
    rig.sessions[0].profile = Some(Profile::new(program));
    play(&mut rig, &built.steps).unwrap();
    let (profile, routines) = (rig.sessions[0].profile.take().unwrap(), program.routines());
    for (line, cycles) in profile.totals() {
        *sums.entry(routines[line].to_owned()).or_default() += cycles as f64 / profile.ticks as f64;
    }
    sums
}

/// The wizard stays at the left, and something behind him may go to and fro in depth at `x`.
fn lone_sprite(graphic: &str, x: usize, script: &str) -> Files {
    fixture::files(&format!(
        "== objects.csv\nobject,state,graphic,movement,trigger,flags\nit,on,{graphic},pace,use,\n,off,,,,win
== rooms.toml\n[hall]\nsections = 16\nobjects = [{{ name = 'it', at = [{x}, 10] }}]
== minds/pace.og\nmind pace {{ step(0, 2); yield; step(0, -2) }}\n== play\n{script}"
    ))
}

/// T-states of real work in a tick of a room with only the wizard: at rest, and scrolling.
pub fn quiet_room() -> [u64; 2] {
    ["wait 100", "hold right 240"]
        .map(|script| spectrum_routines(&lone_sprite("", 0, script)).values().sum::<f64>() as u64)
}

pub struct SpriteCost {
    pub place: &'static str,
    /// T-states for each byte written: in the drawing routine with all its set-up, and with the
    /// finding, clipping and queueing of the image too.
    pub drawn: f64,
    pub queued_and_drawn: f64,
}

/// What a 16x16 sprite adds to a tick.
pub fn sprite_costs() -> Vec<SpriteCost> {
    let without = spectrum_routines(&lone_sprite("", 0, "wait 401"));
    let places = [
        ("on a byte", 128, 2),
        ("2 pixels on", 130, 3),
        ("4 pixels on", 132, 3),
        ("6 pixels on", 134, 3),
        ("half out of view", 192, 1),
    ];
    let cost = |(place, x, columns): (_, _, u8)| {
        let with = spectrum_routines(&lone_sprite("box", x, "wait 401"));
        let per_byte = |names: &[&str]| {
            let sum = |it: &BTreeMap<String, f64>| {
                names.iter().filter_map(|name| it.get(*name)).sum::<f64>()
            };
            (sum(&with) - sum(&without)) / f64::from(16 * columns)
        };
        let drawn = per_byte(&["draw_sprites"]);
        let queued = per_byte(&["put_sprite", "queue_image", "box_slot"]);
        SpriteCost { place, drawn, queued_and_drawn: drawn + queued }
    };
    places.map(cost).into()
}

/// The land of `roms/wonders`, with up to 8 landings and 4 fliers. He starts under a landing.
pub fn land(landings: usize, fliers: usize) -> Files {
    let mut files = fixture::wonders();
    let rooms = (0..landings).map(|room| {
        let (x, y) = (40 * (room % 3) + 60, 220 - 60 * (room / 3));
        let name = if room == 0 { "hall".into() } else { format!("perch{room}") };
        format!(
            "[{name}]\nsections = 4\ndoors = [{{ wall = 'back', at = 32, landing = [{x}, {y}] }}]\n"
        )
    });
    let text = format!("== objects.csv\nobject,state\n== rooms.toml\n{}", String::from_iter(rooms));
    files.0.extend(fixture::files(&text).0);
    files.0.retain(|name, _| name != "spells.csv" && name != "play");
    fixture::edit(&mut files, "land.toml", |land| {
        let all = [(76, 190), (44, 196), (100, 130), (80, 100)]
            .map(|(x, y)| format!("{{ graphic = 'bat', at = [{x}, {y}], harm = 100 }},"));
        format!("{}fliers = [{}]", land.split("fliers").next().unwrap(), all[..fliers].concat())
    });
    files
}

/// Counts the pictures that differ from the last, in 300 frames of a turn just after taking off.
pub fn pictures_a_second(built: &Built, target: Target) -> f64 {
    let rom = std::slice::from_ref(&built.roms[target as usize]);
    let mut rig = Rig::start(&built.compiled, rom).unwrap();
    let turn = "hold left+down 1\nshot turning\n".repeat(151);
    built.play(&mut rig, &format!("hold up 34\nhold left+down 12\n{turn}")).unwrap();
    assert!(rig.world.flight.is_some() && rig.sessions[0].timing.late_ticks == 0);
    let changes = rig.outcome.shots.array_windows().filter(|[one, next]| one.2 != next.2).count();
    changes as f64 * if target == Target::Nes { 60.0 } else { 50.0 } / 300.0
}
