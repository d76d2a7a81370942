//! The time from saving a file to the studio's first picture of the new build.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tungstenite::WebSocket;

use crate::kit::adventure::Trap;
use crate::measure::{ROMANCER, saved};
use crate::{fixture, proofs};

const SAVES: usize = 9;

/// Reads messages as the page does, until one passes the test.
fn wait_for(
    socket: &mut WebSocket<impl Read + Write>,
    test: impl Fn(&Value) -> bool,
) -> Result<()> {
    loop {
        let bytes = socket.read()?.into_data();
        let (length, rest) = bytes.split_first_chunk().context("a message is cut short")?;
        let message: Value = serde_json::from_slice(&rest[..u32::from_le_bytes(*length) as usize])?;
        ensure!(message["list"][0]["severity"] != "error", "{}", message["list"][0]["rendered"]);
        if test(&message) {
            return Ok(());
        }
    }
}

/// In seconds, from the least.
fn measure(game: &Path, address: &str) -> Result<Vec<f64>> {
    let (mut socket, _) = tungstenite::connect(format!("{}socket", address.replace("http", "ws")))?;
    let (path, mut times) = (game.join("objects.csv"), Vec::new());
    for build in 1..=SAVES {
        // An author plays a little between saves.
        wait_for(&mut socket, |it| it["build"] == build && it["tick"].as_u64() > Some(40))?;
        let (text, began) = (std::fs::read_to_string(&path)?, Instant::now());
        std::fs::write(&path, text + "\n")?;
        wait_for(&mut socket, |it| it["type"] == "tick" && it["build"] == build + 1)?;
        times.push(began.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times)
}

pub fn bench() {
    println!("`romancer play`, from a save to both machines' new pictures, of {SAVES} saves");
    println!("game        median s  worst s");
    let large = proofs::files(250, Trap::None, 0);
    for (name, files) in [("roms/mouse", fixture::mouse()), ("250 rooms", large)] {
        let (game, mut command) =
            (saved(&format!("reload/{name}"), &files), Command::new(ROMANCER));
        command.args(["play", "--no-open", "--port=0"]).arg(&game).stdout(Stdio::piped());
        let mut studio = command.spawn().unwrap();
        let said = studio.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let times = measure(&game, said.unwrap_or_default().rsplit(' ').next().unwrap_or_default());
        studio.kill().and_then(|()| studio.wait()).unwrap();
        let times = times.unwrap();
        println!("{name:10}  {:8.3}  {:7.3}", times[SAVES / 2], times[SAVES - 1]);
    }
}
