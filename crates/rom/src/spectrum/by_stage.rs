//! A table with a byte for each stage, in the form that `find_for_stage` in `asm/spectrum/stage.asm` reads.

use romancer_game::{Game, Origin};

use crate::assembly::Listing;

/// What reading runs takes, beyond reading a plain table.
const RUNS_CODE: usize = 12;

/// `values` has the banner's last. The constant says whether the table is runs, as shells make it.
pub fn write(
    game: &Game,
    (label, constant): (&str, &str),
    values: &[usize],
    listing: &mut Listing,
) {
    let mut runs: Vec<[usize; 2]> = Vec::new();
    for (stage, &value) in values.iter().enumerate() {
        // One that stands for a region is never opened.
        let origin = game.rooms.raw.get(stage).map(|room| room.origin);
        match runs.last_mut() {
            Some(run)
                if run[0] < 255
                    && (run[1] == value || matches!(origin, Some(Origin::Region(_)))) =>
            {
                run[0] += 1
            }
            _ => runs.push([1, value]),
        }
    }
    let is_runs = 2 * runs.len() + RUNS_CODE < values.len();
    listing.constant(constant, u8::from(is_runs));
    listing.section("tables", label);
    listing.bytes(if is_runs { runs.as_flattened() } else { values });
}
