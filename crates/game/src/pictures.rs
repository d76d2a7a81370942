//! Whole pictures: the title, the ending, the panel and the loading screen.

use image::RgbImage;

/// Each is its full size, with a smaller file in its middle.
#[derive(Clone, Debug)]
pub struct Pictures {
    /// The title, the usual ending, and then the pictures of other endings.
    pub banners: Vec<Option<RgbImage>>,
    pub panel: Option<RgbImage>,
    pub loading: Option<RgbImage>,
    /// The same, if it was given as a Spectrum's screen, which may flash.
    pub loading_screen: Option<Vec<u8>>,
}
