//! The time from an edit to the studio's first pictures of the new build.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tungstenite::WebSocket;

use crate::clock::verdict;
use crate::kit::adventure::Trap;
use crate::measure::{ROMANCER, saved};
use crate::{fixture, proofs};

const EDITS: usize = 9;

/// What the page has last been told of the files, and of their art.
#[derive(Default)]
struct Page {
    project: Value,
    art: Value,
}

/// What the page sends for an author's nth edit of some kind.
type Kind = (&'static str, fn(&Page, usize) -> Value);

const START: Kind =
    ("the start is moved", |_, n| set("game.toml", json!(["player", "at"]), json!([n, 20])));
const IN_TOR: [Kind; 6] = [
    START,
    ("a thing is moved", |_, n| {
        set("rooms.toml", json!(["market", "objects", 1, "at"]), json!([176 + n, 10]))
    }),
    ("a feature is moved", |_, n| {
        set("rooms.toml", json!(["market", "features", 1, "at"]), json!([148 + 2 * n, 2]))
    }),
    ("a state's sprite", |_, n| {
        let text =
            ["pebble", "gem", "skull", "bone", "cog", "torc", "crown", "horn", "fish", "worm"][n];
        json!({ "edit": "cell", "table": "objects", "row": 6, "column": "graphic", "text": text })
    }),
    ("a line of Yarn", |page, n| {
        let (file, line) = ("talk/folk.yarn", "Pedlar: Onwards!");
        let mut talk = page.project["talk"].as_array().unwrap().iter();
        let text = talk.find(|it| it[0] == file).unwrap()[1].as_str().unwrap();
        let text = text.replacen(line, &format!("Pedlar: Mind step {n}.\n    {line}"), 1);
        json!({ "edit": "talk", "file": file, "text": text })
    }),
    ("a sprite's pixel", |page, n| {
        let mut sprites = page.art["sprites"].as_array().unwrap().iter();
        let mut drawing = sprites.find(|it| it["name"] == "pedlar").unwrap()["drawing"].clone();
        let mut pixels = drawing["frames"][0]["pixels"].as_str().unwrap().to_owned();
        pixels.replace_range(n..=n, if &pixels[n..=n] == "3" { "0" } else { "3" });
        drawing["frames"][0]["pixels"] = pixels.into();
        json!({ "edit": "draw", "name": "pedlar", "drawing": drawing })
    }),
];

fn set(file: &str, path: Value, value: Value) -> Value {
    json!({ "edit": "set", "file": file, "path": path, "value": value })
}

impl Page {
    /// Reads messages until one passes the test.
    fn wait_for(
        &mut self,
        socket: &mut WebSocket<impl Read + Write>,
        test: impl Fn(&Value) -> bool,
    ) -> Result<()> {
        loop {
            let bytes = socket.read()?.into_data();
            let (length, rest) = bytes.split_first_chunk().context("a message is cut short")?;
            let message: Value =
                serde_json::from_slice(&rest[..u32::from_le_bytes(*length) as usize])?;
            ensure!(
                message["list"][0]["severity"] != "error",
                "{}",
                message["list"][0]["rendered"]
            );
            ensure!(message["refusal"].is_null(), "{}", message["refusal"]);
            match message["type"].as_str() {
                _ if test(&message) => return Ok(()),
                Some("project") => self.project = message,
                Some("art") => self.art = message,
                _ => {}
            }
        }
    }
}

fn measure(game: &str, address: &str, kinds: &[Kind]) -> Result<()> {
    let (address, secret) = address.split_once('#').context("the address has no secret")?;
    let (mut socket, _) = tungstenite::connect(format!("{}socket", address.replace("http", "ws")))?;
    socket.send(json!({ "do": "unlock", "secret": secret }).to_string().into())?;
    let (mut page, mut build) = (Page::default(), 1);
    for (kind, edit) in kinds {
        let mut times = Vec::new();
        for number in 1..=EDITS {
            // An author plays a little between edits.
            page.wait_for(&mut socket, |it| {
                it["build"] == build && it["tick"].as_u64() > Some(40)
            })?;
            let (edit, seen) = (edit(&page, number), &page.project["versions"]);
            let command = json!({ "do": "edit", "label": "", "edits": [edit], "seen": seen });
            let began = Instant::now();
            socket.send(command.to_string().into())?;
            build += 1;
            page.wait_for(&mut socket, |it| it["type"] == "tick" && it["build"] == build)?;
            times.push(began.elapsed().as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        let (median, worst) = (times[EDITS / 2], times[EDITS - 1]);
        println!("{game:10}  {kind:18}  {median:8.3}  {worst:7.3}  {}", verdict(median <= 0.25));
    }
    Ok(())
}

pub fn bench() {
    println!("`romancer play`, from an edit to both machines' new pictures, of {EDITS} edits");
    println!("game        edit                median s  worst s  at most 0.25");
    for (name, files, kinds) in [
        ("roms/tor", fixture::tor(), &IN_TOR[..]),
        ("roms/mouse", fixture::mouse(), &[START]),
        ("250 rooms", proofs::files(250, Trap::None, 0), &[START]),
    ] {
        let (game, mut command) =
            (saved(&format!("reload/{name}"), &files), Command::new(ROMANCER));
        command.args(["play", "--no-open", "--port=0"]).arg(&game).stdout(Stdio::piped());
        let mut studio = command.spawn().unwrap();
        let said = studio.stdout.take().and_then(|out| BufReader::new(out).lines().nth(1)?.ok());
        let said = said.unwrap_or_default();
        let outcome = measure(name, said.rsplit(' ').next().unwrap_or_default(), kinds);
        studio.kill().and_then(|()| studio.wait()).unwrap();
        outcome.unwrap();
    }
}
