//! The drawings that `[pictures]` names, and rooms' backdrops.

use image::{Rgb, RgbImage, RgbaImage};
use romancer_base::Diagnostic;
use romancer_game::{Backdrop, Pictures};
use romancer_stage::{FLOOR_LINE, ROOM_LEFT, backdrop};

use crate::drawings::Drawing;
use crate::files::Files;
use crate::names::{OrReport, Word};
use crate::toml_tree::Value;

const WIDTH: u32 = 256;
const BANNER_HEIGHT: u32 = 144;
/// With the height of each.
const PICTURES: [(&str, u32); 4] =
    [("title", BANNER_HEIGHT), ("ending", BANNER_HEIGHT), ("loading", 192), ("panel", 48)];

pub fn read(value: Option<Value<'_>>, files: &Files, report: &mut Vec<Diagnostic>) -> Pictures {
    let table = value.and_then(|value| value.table(&PICTURES.map(|picture| picture.0), report));
    let [title, ending, loading, panel] = PICTURES.map(|(key, height)| {
        let path = table.as_ref()?.get(key)?.word().or_report(report)?;
        let drawing = open(&path, files).or_report(report)?;
        Some((picture(&path, height, &drawing, report).or_report(report)?, drawing.screen))
    });
    let (loading, screen) = loading.unzip();
    let banners = [title, ending].map(|banner| Some(banner?.0)).into();
    Pictures { banners, panel: panel.map(|it| it.0), loading, loading_screen: screen.flatten() }
}

/// One for an ending of the game's own.
pub fn banner(path: &Word, files: &Files, report: &mut Vec<Diagnostic>) -> Option<RgbImage> {
    let drawing = open(path, files).or_report(report)?;
    picture(path, BANNER_HEIGHT, &drawing, report).or_report(report)
}

pub(super) fn open(path: &Word, files: &Files) -> Result<Drawing, Diagnostic> {
    let name = &path.text;
    let bytes = files.0.get(name).ok_or_else(|| {
        let error = path.error(format!("the game has no file `{}`", name.escape_debug()));
        error.suggest(name, files.0.keys().map(String::as_str)).help(
            "give the path of a .png, .aseprite or .scr from the game's folder, with `/` between folders",
        )
    })?;
    Drawing::decode(name, bytes).map_err(|why| path.error(format!("cannot read `{name}`: {why}")))
}

fn is_animated(path: &Word, drawing: &Drawing) -> Option<Diagnostic> {
    let message = format!("`{}` is animated, and only its first frame is shown", path.text);
    (drawing.frames.len() > 1).then(|| Diagnostic::warning(message).at(path.span, ""))
}

/// It is as wide as the back wall or the whole stage. It stands on the floor's line, unless it is
/// too tall for that, and then it starts at the top.
pub fn backdrop(
    path: &Word,
    wall: i32,
    files: &Files,
    report: &mut Vec<Diagnostic>,
) -> Option<Backdrop> {
    let drawing = open(path, files).or_report(report)?;
    report.extend(is_animated(path, &drawing));
    let (picture, stage) = (&drawing.frames[0], (wall + 2 * ROOM_LEFT) as u32);
    let (across, down) = picture.dimensions();
    if ![wall as u32, stage].contains(&across) || down > BANNER_HEIGHT {
        let error =
            path.error(format!("`{}` is {across}x{down}, which does not fit this room", path.text));
        let help = format!(
            "make it {wall} wide for the back wall, or {stage} for the whole stage, and up to {BANNER_HEIGHT} high"
        );
        report.push(error.help(help));
        return None;
    }
    let mut image = RgbaImage::new(stage, BANNER_HEIGHT);
    let (left, top) = ((stage - across) / 2, (FLOOR_LINE as u32).saturating_sub(down));
    picture.enumerate_pixels().for_each(|(x, y, pixel)| image.put_pixel(left + x, top + y, *pixel));
    Some(Backdrop { span: path.span, rows: backdrop::rows(&image), image })
}

fn picture(
    path: &Word,
    height: u32,
    drawing: &Drawing,
    report: &mut Vec<Diagnostic>,
) -> Result<RgbImage, Diagnostic> {
    let (name, image) = (&path.text, &drawing.frames[0]);
    let (across, mut down) = image.dimensions();
    let help = "the scroll takes the 48 lines under a title or an ending";
    report.extend(is_animated(path, drawing));
    if drawing.screen.is_some() {
        let mut hidden = image.rows().skip(height as usize).flatten();
        if hidden.any(|pixel| pixel != image.get_pixel(0, down - 1)) {
            let message = format!("only the top {height} lines of `{name}` are shown here");
            report.push(Diagnostic::warning(message).at(path.span, "").help(help));
        }
        down = height;
    }
    if across > WIDTH || down > height {
        let message =
            format!("`{name}` is {across}x{down}, and the limit here is {WIDTH}x{height}");
        return Err(path.error(message).help(help));
    }
    // It stays on the cells that its author drew it for.
    let (left, top) = ((WIDTH - across) / 16 * 8, (height - down) / 16 * 8);
    Ok(RgbImage::from_fn(WIDTH, height, |x, y| {
        let pixel = image.get_pixel_checked(x.wrapping_sub(left), y.wrapping_sub(top));
        let [red, green, blue, alpha] = pixel.map_or([0; 4], |pixel| pixel.0);
        Rgb(if alpha < 128 { [0; 3] } else { [red, green, blue] })
    }))
}
