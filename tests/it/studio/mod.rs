//! The studio's server, and what it needs of the machines. `tests/browser` tests its page.

mod socket;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use romancer_game::{ObjectId, Position};
use romancer_hardware::Buttons;
use romancer_play::{Bookmark, Rig, Session, perform, power_on};

use crate::command_line::workshop;
use crate::fixture::{self, Built, build, edit};
use crate::support::{has_tool, root, skip};

struct Studio {
    process: Child,
    port: u16,
    secret: String,
}

impl Studio {
    fn start(game: &Path, port: u16) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_romancer"));
        command.arg("play").arg(game).args(["--no-open", "--port", &port.to_string()]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines().take(3);
        let lines = Vec::from_iter(lines.map(Result::unwrap));
        let port = lines[0].rsplit(':').next().unwrap().trim_matches('/').parse().unwrap();
        Self { process, port, secret: lines[1].rsplit('#').next().unwrap().into() }
    }

    fn status(&self, request: &str) -> u16 {
        let (mut stream, mut start) =
            (TcpStream::connect(("127.0.0.1", self.port)).unwrap(), [0; 12]);
        let request = request.replace("HERE", &format!("127.0.0.1:{}", self.port));
        stream.write_all(format!("{request}\n\n").replace('\n', "\r\n").as_bytes()).unwrap();
        stream.read_exact(&mut start).unwrap();
        std::str::from_utf8(&start[9..]).unwrap().parse().unwrap()
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}

#[test]
fn it_passes_a_busy_port_and_serves_only_its_own_page_to_its_own_page() {
    let (folder, busy) = (workshop(), TcpListener::bind("127.0.0.1:0").unwrap());
    let studio = Studio::start(&folder.path().join("tiny"), busy.local_addr().unwrap().port());
    assert_ne!(studio.port, busy.local_addr().unwrap().port());
    let socket = "GET /socket HTTP/1.1\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    for (request, status) in [
        ("GET / HTTP/1.1\nHost: HERE", 200),
        ("GET /main.js?x HTTP/1.1\nHost: localhost:8000", 200),
        (&format!("{socket}\nHost: HERE\nOrigin: http://HERE"), 101),
        (&format!("{socket}\nHost: HERE\nOrigin: http://example.com"), 403),
        (&format!("{socket}\nHost: HERE\nOrigin: http://127.0.0.1:1"), 403),
        (&format!("{socket}\nHost: HERE\nOrigin: null"), 403),
        (&format!("{socket}\nHost: example.com\nOrigin: http://example.com"), 403),
        ("GET / HTTP/1.1\nHost: localhost.example.com", 403),
        ("GET / HTTP/1.0", 403),
        ("POST / HTTP/1.1\nHost: HERE", 405),
        ("GET /game.toml HTTP/1.1\nHost: HERE", 404),
        ("GET /../eslint.config.js HTTP/1.1\nHost: HERE", 404),
        ("GET /%2e%2e/eslint.config.js HTTP/1.1\nHost: HERE", 404),
        ("\u{1}nonsense", 400),
    ] {
        assert_eq!(studio.status(request), status, "{request}");
    }
}

#[test]
#[ignore = "slow"]
fn a_duplicate_of_a_machine_does_just_as_it_does() {
    let built = build(&fixture::minds());
    let mut rng = fastrand::Rng::with_seed(1);
    for mut session in Rig::start(&built.compiled, &built.roms).unwrap().sessions {
        for _ in 0..4 {
            let mut twin = session.duplicate();
            for buttons in [Buttons(rng.u8(..32)); 15] {
                assert!(session.tick(buttons) == twin.tick(buttons));
                assert_eq!(session.machine.cycles(), twin.machine.cycles());
            }
        }
    }
}

fn resumed<'a>(built: &'a Built, mark: Option<&Bookmark>) -> Rig<'a> {
    let sessions = built.roms.iter().map(|rom| {
        let mut session = Session::at_title(&built.compiled, rom, power_on(rom)).unwrap();
        Bookmark::resume(mark, &mut session, &built.compiled, rom).map(|()| session).unwrap()
    });
    Rig::with_sessions(&built.compiled, sessions.collect()).unwrap()
}

#[test]
#[ignore = "slow"]
fn a_game_that_is_resumed_after_every_step_is_still_won() {
    for built in [build(&fixture::mouse()), build(&fixture::spells())] {
        let mut rig = resumed(&built, None);
        for step in &built.steps {
            perform(&mut rig, &step.action).unwrap_or_else(|why| panic!("{why}: {step:?}"));
            // What is passing is not kept.
            let world = rig.world.clone();
            if world.won
                || world.tunnel.is_some()
                || world.servant.is_some()
                || world.progress.effects != [0; 3]
                || rig.ticks() < 30
            {
                continue;
            }
            rig = resumed(&built, Some(&Bookmark::of(&built.compiled.game, &world)));
            let facts = |it: &romancer_play::World| {
                (
                    it.states.clone(),
                    it.hands.clone(),
                    it.progress.clone(),
                    it.motion.room,
                    it.motion.wizard.at,
                )
            };
            assert_eq!(facts(&rig.world), facts(&world));
        }
        assert!(rig.world.won);
    }
}

#[test]
#[ignore = "slow"]
fn a_rebuild_keeps_what_still_exists_and_shows_what_its_author_has_moved() {
    let mut files = fixture::files(
        "== objects.csv\nobject,state,graphic,event,trigger,flags\ncup,full,ball,,,take\nurn,whole,box,,,take
lever,up,box,,use,\n,down,box,hum,,worldwide\nlamp,off,box,,use,\n,on,box,,,\nbell,still,ball,,,
== rooms.toml\n[hall]\nsections = 12\ndoors = [{ wall = 'left', to = 'cell' }]
objects = [{ name = 'cup', at = [60, 24] }, { name = 'urn', at = [120, 24] }, { name = 'lever', at = [180, 8] },
  { name = 'lamp', at = [240, 8] }]\n[cell]\nobjects = [{ name = 'bell', at = [60, 8] }]",
    );
    let built = build(&files);
    let mut rig = resumed(&built, None);
    built
        .play(&mut rig, "take cup\ntake urn\nuse lever\ndrop urn\nuse lamp\nstand 370 30")
        .unwrap();
    let (mut mark, dropped) =
        (Bookmark::of(&built.compiled.game, &rig.world), rig.world.motion.objects[ObjectId(1)].at);
    edit(&mut files, "objects.csv", |text| {
        let text = text
            .replace(",on,", ",lit,")
            .replace("bell,still,ball,,,", "bell,still,ball,,hum,\n,rung,ball,,,");
        text.replace("cup,", "rat,new,ball,,,\ncup,")
    });
    edit(&mut files, "rooms.toml", |text| {
        text.replace("= 12", "= 8")
            .replace("[180, 8] },", "[20, 8] }, { name = 'rat', at = [9, 9] },")
    });
    let rebuilt = build(&files);
    let mut rig = resumed(&rebuilt, Some(&mark));
    let places = [2, 3].map(|object| rig.world.motion.objects[ObjectId(object)].at);
    assert_eq!(places, [dropped, Position { x: 20, y: 8, height: 0 }]);
    assert_eq!(rig.world.motion.wizard.at.x, 256 + 30);
    rebuilt
        .play(&mut rig, "expect carrying cup\nexpect state lever down\nexpect state lamp off")
        .unwrap();
    (mark.room, mark.at) = ("cell".into(), None);
    let mut rig = resumed(&rebuilt, Some(&mark));
    rebuilt
        .play(&mut rig, "wait 2\nexpect room cell\nexpect state bell rung\nexpect carrying cup")
        .unwrap();
}

fn browse(browser: &str, tests: &str) {
    if !root().join("node_modules/playwright-core").exists() {
        return skip("playwright-core, which `npm ci` installs");
    } else if !has_tool("node") || !has_tool(browser) {
        return;
    }
    let mut node = Command::new("node");
    node.args(["--test", &format!("tests/browser/{tests}.test.js")])
        .env("ROMANCER", env!("CARGO_BIN_EXE_romancer"));
    let output = node.current_dir(root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
#[ignore = "slow"]
fn the_page_works_in_chromium() {
    browse("chromium", "studio");
}

#[test]
#[ignore = "slow"]
fn a_game_is_made_in_the_page_alone() {
    browse("chromium", "making");
}

#[test]
#[ignore = "slow"]
fn the_editors_work_by_the_keyboard_in_firefox() {
    browse("firefox-esr", "keyboard");
}
