//! The time from an edit to the studio's first pictures of the new build.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tungstenite::WebSocket;

use crate::kit::adventure::Trap;
use crate::measure::{ROMANCER, saved};
use crate::{fixture, proofs};

const EDITS: usize = 9;

/// Reads messages as the page does, until one passes the test. It keeps the files' versions.
fn wait_for(
    socket: &mut WebSocket<impl Read + Write>,
    versions: &mut Value,
    test: impl Fn(&Value) -> bool,
) -> Result<()> {
    loop {
        let bytes = socket.read()?.into_data();
        let (length, rest) = bytes.split_first_chunk().context("a message is cut short")?;
        let message: Value = serde_json::from_slice(&rest[..u32::from_le_bytes(*length) as usize])?;
        ensure!(message["list"][0]["severity"] != "error", "{}", message["list"][0]["rendered"]);
        ensure!(message["refusal"].is_null(), "{}", message["refusal"]);
        if message["type"] == "project" {
            *versions = message["versions"].clone();
        }
        if test(&message) {
            return Ok(());
        }
    }
}

/// In seconds, from the least. Each edit moves the start, as a drag in the page does.
fn measure(address: &str) -> Result<Vec<f64>> {
    let (address, secret) = address.split_once('#').context("the address has no secret")?;
    let (mut socket, _) = tungstenite::connect(format!("{}socket", address.replace("http", "ws")))?;
    socket.send(json!({ "do": "unlock", "secret": secret }).to_string().into())?;
    let (mut seen, mut times) = (Value::Null, Vec::new());
    for build in 1..=EDITS {
        // An author plays a little between edits.
        wait_for(&mut socket, &mut seen, |it| {
            it["build"] == build && it["tick"].as_u64() > Some(40)
        })?;
        let edit = json!({ "edit": "set", "file": "game.toml", "path": ["player", "at"], "value": [build, 20] });
        let began = Instant::now();
        socket.send(
            json!({ "do": "edit", "label": "", "edits": [edit], "seen": seen }).to_string().into(),
        )?;
        wait_for(&mut socket, &mut seen, |it| it["type"] == "tick" && it["build"] == build + 1)?;
        times.push(began.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times)
}

pub fn bench() {
    println!("`romancer play`, from an edit to both machines' new pictures, of {EDITS} edits");
    println!("game        median s  worst s");
    let large = proofs::files(250, Trap::None, 0);
    for (name, files) in
        [("roms/mouse", fixture::mouse()), ("roms/tor", fixture::tor()), ("250 rooms", large)]
    {
        let (game, mut command) =
            (saved(&format!("reload/{name}"), &files), Command::new(ROMANCER));
        command.args(["play", "--no-open", "--port=0"]).arg(&game).stdout(Stdio::piped());
        let mut studio = command.spawn().unwrap();
        let said = studio.stdout.take().and_then(|out| BufReader::new(out).lines().nth(1)?.ok());
        let times = measure(said.unwrap_or_default().rsplit(' ').next().unwrap_or_default());
        studio.kill().and_then(|()| studio.wait()).unwrap();
        let times = times.unwrap();
        println!("{name:10}  {:8.3}  {:7.3}", times[EDITS / 2], times[EDITS - 1]);
    }
}
