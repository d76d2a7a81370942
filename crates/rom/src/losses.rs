//! Says what a room's picture lost in being fitted to each machine.

use std::collections::BTreeSet;

use romancer_base::Diagnostic;
use romancer_game::RoomId;
use romancer_stage::{Art, backdrop};

use crate::{Compiled, nes};

/// About the most that walls and doorways take, with no patterns.
const BARE_TILES: usize = 120;

/// Painting a room is slow, and most have too little of the author's in them to have lost any.
fn may_lack_tiles(compiled: &Compiled, room: RoomId) -> bool {
    let pieces = compiled.scenery[room].pieces.iter();
    let own = pieces.filter(|piece| matches!(piece.art, Art::Feature(_) | Art::Texture(_)));
    let cells = |start: i32, length: i32| (start.rem_euclid(8) + length + 7) / 8;
    let own: i32 = own.map(|it| cells(it.x, it.width) * cells(it.line, it.height)).sum();
    let theme = &compiled.game.themes[compiled.scenery[room].theme];
    let is_filled = theme.bands.iter().any(|band| !band.fill.is_empty());
    own > 0 && (is_filled || own as usize + BARE_TILES > compiled.room_tiles[room])
}

/// The Spectrum numbers its letters and its panel's cells with one byte.
pub(crate) fn check_panel(compiled: &Compiled) -> Option<Diagnostic> {
    let cells = compiled.panel.cells.iter().map(|cell| &cell.0);
    let count = BTreeSet::from_iter(cells.chain(&compiled.words.glyphs)).len();
    let message =
        format!("the font and the panel have {count} different cells, and the limit is 256");
    let help = "use fewer different letters, or repeat more of the panel's cells of 8x8";
    (count > 256).then(|| Diagnostic::error(message).at(compiled.game.title.span, "").help(help))
}

pub(crate) fn check(compiled: &Compiled, report: &mut Vec<Diagnostic>) {
    for (id, room) in compiled.game.rooms.iter_enumerated() {
        if room.backdrop.is_none() && !may_lack_tiles(compiled, id) {
            continue;
        }
        let (loss, name) = (nes::backgrounds(compiled).losses[id], &room.name);
        if loss.merged > 0 {
            let (most, lost) = (compiled.room_tiles[id], loss.merged);
            let message = format!(
                "on the NES, `{name}` needs more than its {most} background tiles, so others like \
                 them stand in for {lost}"
            );
            let help = "use fewer different features, or put features and doors at multiples of 8";
            let help = room
                .backdrop
                .as_ref()
                .map_or(help, |_| "repeat more of the backdrop's cells of 8x8");
            report.push(Diagnostic::warning(message).at(room.span, "").help(help));
        }
        let Some(own) = &room.backdrop else { continue };
        for (machine, share, rule) in [
            ("NES", loss.recoloured, "it has black and one set of three colours in each 16x16"),
            (
                "Spectrum",
                backdrop::recoloured(own),
                "it has one light ink, on black, blue or red, for each 8 lines",
            ),
        ] {
            let message =
                format!("on the {machine}, {share}% of the backdrop of `{name}` changes colour");
            report.extend(
                (share > 0).then(|| Diagnostic::warning(message).at(own.span, "").help(rule)),
            );
        }
    }
}
