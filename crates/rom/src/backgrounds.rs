//! The NES's stages, which are made once for a game's warnings and all its links.

use romancer_base::Diagnostic;
use romancer_game::{List, RoomId};

use crate::listing::Listing;

/// What a stage's picture lost. See `Painting`.
#[derive(Clone, Copy)]
pub struct Loss {
    pub merged: usize,
    pub recoloured: usize,
}

/// Every stage, ready to be linked.
pub struct Backgrounds {
    pub listing: Listing,
    pub bytes: usize,
    pub error: Option<Diagnostic>,
    pub losses: List<RoomId, Loss>,
}

impl Backgrounds {
    /// Gives the bytes of art.
    pub fn write(&self, listing: &mut Listing, errors: &mut Vec<Diagnostic>) -> usize {
        listing.append(&self.listing);
        errors.extend(self.error.clone());
        self.bytes
    }
}
