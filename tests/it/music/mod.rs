//! Tunes from MIDI files, instruments, and the drivers that play them.

mod costs;
mod files;
mod fitting;
mod hearing;
mod smf;

use romancer::stock;
use romancer_base::{Sources, render_all};
use romancer_formats::{Files, load};
use romancer_game::Sounds;

use crate::fixture;
pub use costs::busy_game;
pub use hearing::strength;

const IMPORT: &str = "[tunes.title]\nmidi = 'music/a.mid'";

/// A game with a cup to take, this `sounds.toml`, and this as `music/a.mid`.
pub fn game(sounds: &str, midi: &[u8]) -> Files {
    let mut files = fixture::files(&format!(
        "== objects.csv\nobject,state,graphic,trigger,flags\ncup,full,ball,use,take\n,drunk,ball,,take win
== rooms.toml\n[hall]\nobjects = [{{ name = 'cup', at = [40, 24] }}]
== play\ntake cup\nwait 30\n== sounds.toml\n{sounds}"
    ));
    files.0.insert("music/a.mid".into(), midi.into());
    files
}

/// Its sounds, unless there is an error, and every message.
fn read(sounds: &str, midi: &[u8]) -> (Option<Sounds>, String) {
    let (mut sources, mut report) = (Sources::default(), Vec::new());
    let draft = load(&game(sounds, midi), None, stock(), &mut sources, &mut report);
    ((!draft.has_errors).then_some(draft.game.sounds), render_all(&report, &sources, false))
}

fn sounds(sounds: &str, midi: &[u8]) -> Sounds {
    let (sounds, messages) = read(sounds, midi);
    sounds.unwrap_or_else(|| panic!("{messages}"))
}
