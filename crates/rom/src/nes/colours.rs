//! The palettes. Colour 0 of each is black.

use romancer_game::Colour;
use romancer_stage::painting::colours_of as stage;

use crate::assembly::Listing;
use crate::sprite_set::Role;

pub const BLACK: u8 = 0x0F;
/// Each of a stage's palettes, in the dark.
pub const DARKNESS: [u8; 3] = [BLACK, 0x02, 0x02];

pub fn tunnel(colour: Colour) -> [u8; 3] {
    [stage(colour)[1], stage(colour)[0], BLACK]
}

pub(super) const ROLES: [Role; 4] = [Role::Creature, Role::Wizard, Role::Stonework, Role::Thing];

/// The dark colour, the shade and the ink of a sprite that has no colours of its own.
pub(super) fn sprite(role: Role, room: Colour) -> [u8; 3] {
    match role {
        Role::Creature => [BLACK, 0x16, 0x36],
        Role::Wizard => [BLACK, 0x22, 0x30],
        Role::Stonework => [BLACK, stage(room)[1], stage(room)[2]],
        Role::Thing => [BLACK, 0x17, 0x28],
    }
}

pub(super) fn write(panel: [u8; 3], listing: &mut Listing) {
    // Each stage brings its own colours for the first three palettes, and for stonework's.
    let any = Colour::White;
    let sprites = ROLES.map(|role| sprite(role, any));
    let palettes = [stage(any), stage(any), stage(any), panel].into_iter().chain(sprites);
    listing.section("fixed", "colours");
    listing.bytes(palettes.flat_map(|[first, second, third]| [BLACK, first, second, third]));
    listing.section("fixed", "stage_colours");
    listing.bytes([DARKNESS].into_iter().chain(Colour::ALL.map(stage)).flatten());
    listing.section("fixed", "tunnel_colours");
    listing.bytes(Colour::ALL[..3].iter().flat_map(|&colour| tunnel(colour).repeat(2)));
    listing.constants([("BLACK", BLACK), ("STAGE_SPRITE_PALETTE", Role::Stonework as u8)]);
}
