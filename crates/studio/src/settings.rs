//! What the studio is started with.

use std::path::{Path, PathBuf};

use romancer_base::Stock;
use romancer_formats::Files;
use romancer_hardware::Target;

#[derive(Clone)]
pub struct Settings {
    pub folder: PathBuf,
    /// What its images are called.
    pub name: String,
    pub language: Option<String>,
    pub stock: &'static Stock,
    pub targets: Vec<Target>,
    /// What an empty folder can be started from.
    pub examples: fn(&Path) -> Vec<Example>,
}

pub struct Example {
    pub name: &'static str,
    pub about: &'static str,
    pub files: Files,
    /// Which of those is a picture of it, if any is.
    pub cover: String,
}
