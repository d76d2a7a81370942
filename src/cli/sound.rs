//! `romancer sound`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use romancer_base::nearest;
use romancer_emulator::{Model, Television};
use romancer_game::Game;
use romancer_hardware::Target;
use romancer_play::{Cut, Hardware, audition};

use super::console::Console;
use super::project::Project;
use super::run::wav;
use super::{Verdict, choices, output};
use crate::stock;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder
    game: PathBuf,
    /// A tune or an effect in sounds.toml [default: list them all]
    name: Option<String>,
    /// Play the effect of that name, though a tune has it too
    #[arg(long, requires = "name")]
    effect: bool,
    /// The machine to play it on
    #[arg(long, ignore_case = true, value_parser = choices::target(), default_value = "spectrum")]
    target: Target,
    /// Which Spectrum: a 48K has the beeper, and a 128K the AY chip [default: 128]
    #[arg(long, value_parser = ["48", "128"])]
    model: Option<String>,
    /// Play it on a PAL NES, and not an NTSC one
    #[arg(long)]
    pal: bool,
    /// Play so long, with a tune repeating [default: once through]
    #[arg(long, value_name = "N", value_parser = 1..=1200)]
    seconds: Option<i64>,
    /// The WAV file to write [default: GAME/out/NAME.wav]
    #[arg(short, long, value_name = "FILE", requires = "name")]
    out: Option<PathBuf>,
}

pub fn sound(arguments: &Arguments, console: &mut Console) -> Result<Verdict> {
    let hardware = hardware(arguments)?;
    let Some(project) = Project::open(&arguments.game, None, &[], console)? else {
        return Ok(Verdict::Failed);
    };
    let game = &project.compiled.game;
    let Some(name) = &arguments.name else {
        let all = Cut::all(game);
        all.iter().for_each(|&(name, cut)| describe(game, name, cut, console));
        if all.is_empty() {
            console.say("the game has no tunes or effects; they go in sounds.toml");
        }
        return Ok(Verdict::Passed);
    };
    let (name, cut) = find(game, name, arguments.effect)?;
    let length = arguments.seconds.map(|seconds| Duration::from_secs(seconds as u64));
    let length = length.unwrap_or(cut.length(&game.sounds));
    let samples =
        audition(&game.sounds, cut, hardware, length, stock()).map_err(|why| anyhow!(why))?;
    describe(game, name, cut, console);
    let usual = || arguments.game.join("out").join(format!("{name}.wav"));
    let path = arguments.out.clone().unwrap_or_else(usual);
    output::write_and_say(vec![(path, wav(&samples)?)], &project.inputs, console)?;
    Ok(Verdict::Passed)
}

fn hardware(arguments: &Arguments) -> Result<Hardware> {
    let Arguments { target, model, pal, .. } = arguments;
    ensure!(*target == Target::Spectrum || model.is_none(), "--model is for the Spectrum");
    ensure!(*target == Target::Nes || !pal, "--pal is for the NES");
    Ok(match target {
        Target::Spectrum if model.as_deref() == Some("48") => Hardware::Spectrum(Model::K48),
        Target::Spectrum => Hardware::Spectrum(Model::K128),
        Target::Nes => Hardware::Nes(if *pal { Television::Pal } else { Television::Ntsc }),
    })
}

fn find<'a>(game: &'a Game, name: &str, is_effect: bool) -> Result<(&'a str, Cut)> {
    let mut all = Cut::all(game);
    all.retain(|it| !is_effect || matches!(it.1, Cut::Effect(_)));
    all.iter().copied().find(|it| it.0.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let help = match nearest(name, all.iter().map(|it| it.0)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "without a name, this command lists them".into(),
        };
        let kind = if is_effect { "effect" } else { "tune or effect" };
        anyhow!("there is no {kind} `{}`; {help}", name.escape_debug())
    })
}

fn describe(game: &Game, name: &str, cut: Cut, console: &Console) {
    let kind = if matches!(cut, Cut::Tune(_)) { "tune" } else { "effect" };
    let seconds = cut.length(&game.sounds).as_secs_f64();
    console.say(format_args!("{kind} {name}, {seconds:.2} s"));
    if let Cut::Tune(id) = cut {
        game.sounds.tunes[id].fitting.iter().for_each(|line| console.say(format_args!("  {line}")));
    }
}
