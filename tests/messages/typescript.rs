//! `studio/messages.d.ts`, against which `tsc` checks the page, is made from the server's types.

#![expect(dead_code, reason = "only their shapes are wanted here")]

extern crate self as romancer_edit;

#[path = "../../crates/edit/src/edits.rs"]
mod edits;
#[path = "../../crates/studio/src/messages/mod.rs"]
mod messages;

use std::collections::BTreeMap;

use edits::{Drawing, Edit};
use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../studio/messages.d.ts");
const HEADER: &str =
    "// Made from crates/studio/src/messages by `ROMANCER_BLESS=1 cargo test -p messages`.\n";

/// Of each type that has been visited, and of all that they contain, by name.
struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // One that TypeScript already has would have no file.
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
            self.1.insert(T::ident(&self.0), text.replace(" \n", "\n"));
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_the_servers() {
    let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    all.visit::<messages::Message>();
    all.visit::<messages::Command>();
    let text = HEADER.to_owned() + &String::from_iter(all.1.into_values());
    if std::env::var_os("ROMANCER_BLESS").is_some() {
        std::fs::write(FILE, &text).unwrap();
    }
    assert!(std::fs::read_to_string(FILE).unwrap() == text, "{FILE} is out of date.\n{HEADER}");
}
