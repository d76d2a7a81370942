//! What every part needs: places in texts, located errors, and the files that are built in.
//!
//! It knows nothing of games or machines.

mod diagnostic;
mod encoding;
mod lists;
mod memo;
mod sources;
mod stock;

pub use diagnostic::{Diagnostic, Severity, nearest, render_all};
pub use encoding::{decode, text_and_encoding};
pub use lists::intern;
pub use memo::{Key, Memo};
pub use sources::{FileId, Sources, Span};
pub use stock::Stock;
