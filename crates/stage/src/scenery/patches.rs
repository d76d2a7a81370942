//! Strews a theme's patches along a room.

use romancer_game::{Game, Origin, Room, RoomId, SECTION_WIDTH, State, TEXTURE_SIZE};

use crate::{
    Art, CEILING_LINE, FLOOR_LINE, Piece, ROOM_LEFT, Scenery, WINDOW_HEIGHT, WINDOW_WIDTH, shell,
};

/// Above any doorway, for a wall that has no other space.
const HIGH_LINE: i32 = CEILING_LINE + 2;
/// Where a room's own `texture` goes.
const TEXTURE_LINES: [i32; 3] = [32, 48, 64];
const TEXTURE_EVERY: i32 = 3;
/// A patch stays this far from pieces of any other kind, so that it never shares a byte with one.
const MARGIN: i32 = 12;

/// What patches may bring the [`weight`] of a room that scrolls up to, by its number of creatures
/// and large sprites. Much more than the first would tear.
const MOST_WEIGHTS: [i32; 3] = [1750, 1400, 1000];
const LARGE_SPRITE: usize = 32 * 32;
/// The Spectrum keeps each column of scenery as one run above this line, and one below.
pub const BAND_LINE: i32 = 64;

/// About the most bytes that the Spectrum has to copy to scroll these.
fn weight(pieces: &[Piece], width: i32) -> i32 {
    let in_column = |x: i32| {
        let run = |(top, bottom): (i32, i32)| {
            let here = pieces.iter().filter(|it| it.x < x + 8 && x < it.x + it.width);
            let spans = here.map(|it| (it.line.max(top), (it.line + it.height).min(bottom)));
            let run = spans.filter(|it| it.0 < it.1).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            run.map_or(0, |(top, bottom)| bottom - top + 6)
        };
        run((0, BAND_LINE)) + run((BAND_LINE, WINDOW_HEIGHT))
    };
    let columns = Vec::from_iter((0..width).step_by(8).map(in_column));
    columns.windows(WINDOW_WIDTH as usize / 8).map(|it| it.iter().sum()).max().unwrap_or(0)
}

fn can_scroll(room: &Room) -> bool {
    2 * ROOM_LEFT + i32::from(room.sections) * SECTION_WIDTH > WINDOW_WIDTH && !room.flips
}

/// Whether a patch is on a shell's floor, where the ROM could put something.
pub(crate) fn is_under_furniture(game: &Game, room: &Room, patch: &Piece) -> bool {
    let Origin::Shell(decor) = room.origin else { return false };
    let mut furniture = game.regions.decors[decor].furniture.iter();
    patch.line >= FLOOR_LINE && furniture.any(|it| patch.shares_a_row(&Piece::of_feature(game, it)))
}

/// Each kind a few sections apart, wherever nothing is in the way. The room's number varies them.
/// Gives those that the Spectrum has the time to scroll, and then the rest.
pub(crate) fn strew(game: &Game, id: RoomId, mut taken: Vec<Piece>) -> (Vec<Piece>, Vec<Piece>) {
    let room = &game.rooms[id];
    let layers = game.themes[room.theme].patches.iter().enumerate().map(|(layer, patches)| {
        let arts = (0..patches.sprites.len()).map(|sprite| Art::Patch(room.theme, layer, sprite));
        (Vec::from_iter(arts), &patches.lines[..], patches.every)
    });
    let texture =
        room.texture.map(|it| (vec![Art::Texture(it)], &TEXTURE_LINES[..], TEXTURE_EVERY));
    let layers = layers.skip(texture.is_some().into());
    taken.extend(shell(game, room.theme, room.sections));
    let (first, sections) = (taken.len(), i32::from(room.sections));
    let width = 2 * ROOM_LEFT + sections * SECTION_WIDTH;
    let own = game.objects.iter().filter(|it| it.room == id);
    let is_costly = |state: &State| {
        let area = state.graphic.map_or(0, |it| game.graphics[it].width * game.graphics[it].height);
        state.mind.is_some() || area >= LARGE_SPRITE
    };
    let costly = own.filter(|it| it.states.iter().any(is_costly)).count();
    let most_weight = MOST_WEIGHTS[costly.min(MOST_WEIGHTS.len() - 1)];
    let beyond = if game.themes[room.theme].is_outdoors { ROOM_LEFT / SECTION_WIDTH } else { 0 };
    for (arts, lines, every) in texture.into_iter().chain(layers) {
        // Those that are a few sections apart keep clear of the corner.
        let (mut count, mut section, others) = (0, (every > 1) as i32 - beyond, taken.len());
        while section < sections + beyond {
            let variety = id.0 + count;
            let x = ROOM_LEFT + section * SECTION_WIDTH;
            let patch = arts[variety % arts.len()].standing(game, x, 0);
            let is_last_chance =
                taken.len() == first && (sections - 2..sections).contains(&section);
            let fits_high = is_last_chance && patch.height == TEXTURE_SIZE.1 as i32;
            let choices =
                (0..lines.len()).map(|choice| lines[(variety * 2 + choice) % lines.len()]);
            let free = choices
                .chain(fits_high.then_some(HIGH_LINE))
                .map(|line| Piece { line: line.min(WINDOW_HEIGHT - patch.height), ..patch })
                .find(|patch| {
                    !taken[..others].iter().any(|other| patch.comes_within(MARGIN, other))
                });
            taken.extend(free);
            count += usize::from(free.is_some());
            section += if free.is_some() { every } else { 1 };
        }
    }
    let only_on_nes =
        if can_scroll(room) { excess(game, &taken, width, most_weight) } else { Vec::new() };
    let on_spectrum = taken[first..].iter().filter(|it| !only_on_nes.contains(it));
    (on_spectrum.copied().collect(), only_on_nes)
}

/// The patches among these that would make them weigh more than `most`, if each were added in turn.
/// Those that make one strip go together.
fn excess(game: &Game, pieces: &[Piece], width: i32, most: i32) -> Vec<Piece> {
    let (patches, mut kept): (Vec<Piece>, Vec<Piece>) =
        pieces.iter().partition(|it| matches!(it.art, Art::Patch(..)));
    let is_one_strip = |one: &Piece, next: &Piece| match (one.art, next.art) {
        (Art::Patch(theme, layer, _), Art::Patch(_, other, _)) => {
            layer == other && game.themes[theme].patches[layer].every == 1
        }
        _ => false,
    };
    let mut excess = Vec::new();
    for group in patches.chunk_by(is_one_strip) {
        kept.extend(group);
        if weight(&kept, width) > most {
            excess.extend(kept.drain(kept.len() - group.len()..));
        }
    }
    excess
}

impl Scenery {
    /// The further patches that the Spectrum has to leave out, to scroll about `most` bytes.
    pub fn patches_beyond(&self, game: &Game, most: i32) -> Vec<Piece> {
        match self.room.is_some_and(|id| can_scroll(&game.rooms[id])) {
            true => {
                excess(game, &[&self.shell(game)[..], &self.pieces].concat(), self.width(), most)
            }
            false => Vec::new(),
        }
    }
}
