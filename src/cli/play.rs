//! `romancer play`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use romancer_hardware::Target;
use romancer_studio::{Server, Settings};

use super::console::Console;
use super::{Verdict, choices, examples, project};
use crate::stock;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder. In a new or an empty one, the studio offers to start a game
    game: PathBuf,
    /// Build and play for this machine only
    #[arg(long, ignore_case = true, value_parser = choices::target())]
    target: Option<Target>,
    /// Play this translation
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Listen on this port, or on the next that is free; 0 is any
    #[arg(long, default_value_t = 1984)]
    port: u16,
    /// Print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub fn play(arguments: Arguments, console: &Console) -> Result<Verdict> {
    let Arguments { game, target, language, port, no_open } = arguments;
    if !game.exists() {
        std::fs::create_dir(&game).with_context(|| format!("cannot make {}", game.display()))?;
    }
    let name = project::name_of(&game, language.as_deref())?;
    let server = Server::bind(port).context("cannot listen on this computer's own address")?;
    if port != 0 && server.port() != port {
        console.progress(format_args!("Port {port} is busy."));
    }
    let address = format!("http://127.0.0.1:{}/", server.port());
    let editor = format!("{address}#{}", server.secret());
    console
        .say(format_args!("The studio is at {address}\nTo edit, open {editor}\nCtrl-C stops it."));
    if !no_open && open::that_detached(&editor).is_err() {
        console.progress("No browser could be started, so open the second address in one.");
    }
    let settings = Settings {
        folder: game,
        name,
        language,
        stock: stock(),
        targets: Target::chosen(&target).into(),
        examples: examples::examples,
    };
    romancer_studio::run(server, settings);
    Ok(Verdict::Passed)
}
