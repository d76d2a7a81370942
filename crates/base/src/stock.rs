//! The files that come with the program.

use std::collections::BTreeMap;

use crate::sources::{FileId, STOCK, Sources};

/// The engine's sources, the stock art and the studio's page, each under a path such as
/// `asm/nes/start.asm`. The command embeds them and hands them down, so editing one recompiles no
/// other crate, and a test can put a fault into one.
#[derive(Clone, Debug)]
pub struct Stock(pub BTreeMap<String, &'static str>);

impl Stock {
    /// Of a file that the program itself names, and so must have.
    pub fn text(&self, path: &str) -> &'static str {
        self.0.get(path).unwrap_or_else(|| panic!("{path} is built in"))
    }

    /// The same, as a text that messages can point into.
    pub fn open(&self, path: &str, sources: &mut Sources) -> FileId {
        sources.add(format!("{STOCK}{path}"), self.text(path))
    }

    /// The paths of the files directly inside a folder, sorted.
    pub fn paths_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let paths = self.0.keys().map(String::as_str);
        paths.filter(move |path| path.rsplit_once('/').is_some_and(|parts| parts.0 == folder))
    }
}
