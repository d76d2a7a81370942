//! A game as one web page, which holds its images, the emulator and the scripts in `web/`.

use std::io::{Cursor, Write};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::ZlibEncoder;
use romancer_hardware::Target;
use romancer_play::IDLE_FRAMES;
use romancer_rom::{Beacon, Rom, Symbol, save_identity, spectrum};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::project::Project;

const EMULATOR: &[u8] = include_bytes!("../../web/emulator.wasm");
/// Each comes after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("../../studio/dom.js"),
    include_str!("../../web/emulator.js"),
    include_str!("../../web/saves.js"),
    include_str!("../../web/machine.js"),
    include_str!("../../web/touch.js"),
    include_str!("../../web/input.js"),
    include_str!("../../web/speaker.js"),
    include_str!("../../web/screen.js"),
    include_str!("../../web/menu.js"),
    include_str!("../../web/main.js"),
];
const NES_RAM_START: u16 = 0x6000;

/// A file that the page plays or offers, and the ending of its name.
pub type Image = (&'static str, Vec<u8>);

pub fn page(project: &Project, images: &[Image]) -> Result<String> {
    let game = &project.compiled.game;
    let images = images.iter().map(|(ending, bytes)| Ok((ending.to_string(), pack(bytes)?)));
    // `web/game.d.ts` describes it.
    let description = json!({
        "name": project.name,
        "emulator": pack(EMULATOR)?,
        "images": Value::Object(images.collect::<Result<_>>()?),
        "machines": Vec::from_iter(project.roms.iter().flat_map(|rom| machines(rom, project))),
        "titleFrames": IDLE_FRAMES,
        "beacons": {
            "tick": Beacon::Tick as u8,
            "banner": Beacon::Banner as u8,
            "storage": Beacon::Storage as u8,
            "listen": Beacon::Listen as u8,
        },
    });
    // Together they make one module, which has nothing left to import.
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    Ok(format!(
        include_str!("../../web/index.html"),
        title = quick_xml::escape::escape(&game.title.words),
        icon = BASE64_STANDARD.encode(include_bytes!("../../studio/icon.svg")),
        style = include_str!("../../web/style.css"),
        // Only a `<` could end the element that it is in.
        game = description.to_string().replace('<', "\\u003c"),
        script = String::from_iter(lines.filter(|line| !line.starts_with("import "))),
        notices = include_str!("../../web/notices.txt"),
    ))
}

/// What itch.io takes: a zip with an `index.html` at its top.
pub fn zipped(page: &str) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("index.html", SimpleFileOptions::default())?;
    zip.write_all(page.as_bytes())?;
    Ok(zip.finish()?.into_inner())
}

/// Those that the player can choose to run a ROM on.
fn machines(rom: &Rom, project: &Project) -> Vec<Value> {
    let game = &project.compiled.game;
    let machine = |id: &str, label: &str, spectrum: Value| {
        let saves = game.options.save.then(|| {
            let (ending, start) = match rom.target {
                Target::Spectrum => ("tap", 0),
                Target::Nes => ("sav", rom.value(Symbol::Battery) - NES_RAM_START),
            };
            let key = format!("romancer.{:08x}.{}", save_identity(game), rom.target.name());
            json!({ "key": key, "ending": ending, "start": start })
        });
        let beacon = rom.value(Symbol::Beacon);
        json!({ "id": id, "label": label, "beacon": beacon, "spectrum": spectrum, "saves": saves })
    };
    if rom.target == Target::Nes {
        return vec![machine("nes", "NES", Value::Null)];
    }
    let banks: u8 = spectrum::far_banks(rom).iter().map(|(bank, _)| 1 << bank).sum();
    let entry = spectrum::main_block(rom).entry;
    let model = |id, is_128k| {
        let label = if is_128k { "Spectrum 128K" } else { "Spectrum 48K" };
        machine(id, label, json!({ "is128k": is_128k, "banks": banks, "entry": entry }))
    };
    let mut models = vec![model("spectrum", spectrum::is_128k(rom))];
    // A 48K game sounds better where there is a sound chip.
    models
        .extend((game.parts.sound && !spectrum::is_128k(rom)).then(|| model("spectrum128", true)));
    models
}

fn pack(bytes: &[u8]) -> Result<Value> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(encoder.finish()?).into())
}
