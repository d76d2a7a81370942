//! The PNG files that `[pictures]` names.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Rgb, RgbImage};

use super::files::Files;
use super::names::{OrReport, Word};
use super::toml_tree::Value;
use crate::diagnostic::Diagnostic;

const WIDTH: u32 = 256;
/// With the height of each.
const PICTURES: [(&str, u32); 3] = [("title", 144), ("ending", 144), ("loading", 192)];

/// Each is its full size, with a smaller file in its middle.
#[derive(Clone, Debug, Default)]
pub struct Pictures {
    /// The title and the ending.
    pub banners: [Option<RgbImage>; 2],
    pub loading: Option<RgbImage>,
}

pub fn read(value: Option<Value<'_>>, files: &Files, report: &mut Vec<Diagnostic>) -> Pictures {
    let table = value.and_then(|value| value.table(&PICTURES.map(|picture| picture.0), report));
    let [title, ending, loading] = PICTURES.map(|(key, height)| {
        let path = table.as_ref()?.get(key)?.word().or_report(report)?;
        picture(&path, height, files).or_report(report)
    });
    Pictures { banners: [title, ending], loading }
}

fn picture(path: &Word, height: u32, files: &Files) -> Result<RgbImage, Diagnostic> {
    let name = &path.text;
    let bytes = files.0.get(name).ok_or_else(|| {
        let error = path.error(format!("the game has no file `{}`", name.escape_debug()));
        error.help("give the path of a .png from the game's folder, with `/` between folders")
    })?;
    let reader = || ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    let unreadable = |error| path.error(format!("cannot read `{name}` as a PNG: {error}"));
    let (across, down) = reader().into_dimensions().map_err(unreadable)?;
    if across > WIDTH || down > height {
        let message =
            format!("`{name}` is {across}x{down}, and the limit here is {WIDTH}x{height}");
        return Err(path
            .error(message)
            .help("the scroll takes the 48 lines under a title or an ending"));
    }
    let image = reader().decode().map_err(unreadable)?.to_rgba8();
    // It stays on the cells that its author drew it for.
    let (left, top) = ((WIDTH - across) / 16 * 8, (height - down) / 16 * 8);
    Ok(RgbImage::from_fn(WIDTH, height, |x, y| {
        let pixel = image.get_pixel_checked(x.wrapping_sub(left), y.wrapping_sub(top));
        let [red, green, blue, alpha] = pixel.map_or([0; 4], |pixel| pixel.0);
        Rgb(if alpha < 128 { [0; 3] } else { [red, green, blue] })
    }))
}
