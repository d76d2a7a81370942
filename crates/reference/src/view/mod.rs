//! What is on show after a tick, for either machine to paint.

mod animation;
mod lettering;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use romancer_game::{Colour, GraphicId, ObjectId, RoomId, SpellKind, TICKS_PER_FRAME, Wall};
use romancer_stage::vista::Frame;
use romancer_stage::{Bitmap, FLOOR_LINE, ROOM_LEFT, hover};

use crate::adventure::Adventure;
use crate::motion::{Body, Motion};
use animation::Playhead;
use lettering::Lettering;

/// At one depth, they are in this order from the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Who {
    Wizard,
    Shadow,
    Servant,
    Link(usize),
    /// A tunnel's hazards take the places of the creatures' missiles.
    Missile(usize),
    Object(ObjectId),
}

#[derive(Clone)]
pub struct Sprite {
    pub who: Who,
    /// Absent for the shadow.
    pub graphic: Option<GraphicId>,
    pub is_slanted: bool,
    pub bitmap: Bitmap,
    /// The same, with its dark colour.
    pub on_nes: Bitmap,
    /// In the window.
    pub left: i32,
    pub top: i32,
    pub depth: i32,
}

#[derive(Clone)]
pub struct View {
    pub room: RoomId,
    pub is_first_in_room: bool,
    pub is_dark: bool,
    /// Its colour, and the phase of its walls.
    pub tunnel: Option<(Colour, usize)>,
    pub vista: Option<(Colour, Box<Frame>)>,
    pub camera: i32,
    /// From the back to the front.
    pub sprites: Vec<Sprite>,
    /// The panel's letters and icons, without its frame.
    pub lettering: Bitmap,
}

/// Something that has a sprite, whether or not it can be seen just now.
struct Figure {
    who: Who,
    graphic: GraphicId,
    body: Body,
    /// Its animation starts again when this changes.
    key: usize,
    is_shown: bool,
    is_frozen: bool,
}

/// Remembers what a picture takes from the ones before it.
pub struct Viewer {
    pictures: usize,
    playheads: BTreeMap<Who, Playhead>,
    lettering: Lettering,
}

fn figures(adventure: &Adventure<'_>, motion: &Motion) -> Vec<Figure> {
    let game = adventure.game;
    let plain = |who, graphic, body| Figure {
        who,
        graphic,
        body,
        key: graphic.0,
        is_shown: true,
        is_frozen: false,
    };
    let disguises =
        [(game.burst, adventure.dying > 0), (game.shimmer, adventure.is_under(SpellKind::Unseen))];
    let disguise = disguises.into_iter().find_map(|(graphic, is_worn)| graphic.filter(|_| is_worn));
    let blinks = adventure.immunity & 2 != 0
        && adventure.outcome().is_none()
        && adventure.talk.is_none()
        && !adventure.menu.is_open;
    let mut figures = vec![Figure {
        is_shown: !blinks,
        ..plain(Who::Wizard, disguise.unwrap_or(game.player.graphic), motion.wizard)
    }];
    figures.extend(
        adventure
            .servant
            .map(|servant| plain(Who::Servant, game.spells[servant.spell].graphic, servant.body)),
    );
    for (slot, &body) in motion.links.iter().enumerate() {
        let is_hook = slot % usize::from(1 + game.links) == 0;
        let graphic = game.chain_art.map(|art| art[usize::from(is_hook)]);
        figures
            .extend(graphic.zip(body).map(|(graphic, body)| plain(Who::Link(slot), graphic, body)));
    }
    for (slot, missile) in adventure.missiles.iter().enumerate() {
        figures.extend(missile.map(|missile| {
            plain(
                Who::Missile(slot),
                missile.burst.and(game.burst).unwrap_or(game.spells[missile.spell].graphic),
                missile.body,
            )
        }));
    }
    for (slot, hazard) in (1..).zip(adventure.tunnel.into_iter().flat_map(|flight| flight.hazards))
    {
        figures.extend(hazard.map(|hazard| {
            plain(Who::Missile(slot), hazard.graphic, Body { at: hazard.at, facing: 4 })
        }));
    }
    for object in adventure.live() {
        let state = adventure.state(object);
        figures.extend(state.graphic.map(|graphic| Figure {
            who: Who::Object(object),
            graphic,
            body: Body { at: adventure.position(object), ..motion.objects[object] },
            key: adventure.things[object].state.0,
            is_shown: !adventure.hands.contains(&object) && !adventure.is_hidden(object),
            is_frozen: state.mind.is_some() && adventure.is_under(SpellKind::Freeze),
        }));
    }
    figures
}

impl Viewer {
    pub fn new(adventure: &Adventure<'_>) -> Self {
        Self { pictures: 0, playheads: BTreeMap::new(), lettering: Lettering::new(adventure) }
    }

    pub fn view(&mut self, adventure: &mut Adventure<'_>, motion: &Motion) -> View {
        if adventure.is_restored {
            *self = Self::new(adventure);
        }
        let is_first_in_room = motion.went_through_door || self.pictures == 0;
        self.pictures += usize::from(!adventure.menu.is_open);
        if !adventure.advance_vista() && !adventure.advance_scroll() {
            self.lettering.advance(adventure);
        }
        let earlier = std::mem::take(&mut self.playheads);
        let mut sprites = Vec::new();
        for figure in figures(adventure, motion) {
            let kept = earlier
                .get(&figure.who)
                .filter(|playhead| playhead.key == figure.key && !is_first_in_room);
            let mut playhead = kept.copied().unwrap_or(Playhead::new(figure.key));
            let graphic = &adventure.game.graphics[figure.graphic];
            if !figure.is_frozen && !adventure.menu.is_open {
                // One that has just taken on its look has done nothing in it.
                let mut own = adventure.gestures.iter().filter(|_| kept.is_some());
                let gesture = own.rfind(|it| it.0.map_or(Who::Wizard, Who::Object) == figure.who);
                playhead.advance(graphic, (figure.body, gesture.map(|it| it.1)), self.pictures);
            }
            self.playheads.insert(figure.who, playhead);
            if figure.is_shown && adventure.vista.is_none() {
                let frame = playhead.frame(graphic, figure.body.facing);
                sprites.push(self.sprite(
                    adventure,
                    figure.who,
                    Some(figure.graphic),
                    [Bitmap::of(graphic, frame), Bitmap::nes_sprite(graphic, frame)],
                    figure.body,
                ));
            }
        }
        if adventure.is_in_room() && !adventure.game.player.walks {
            let mut under = motion.wizard;
            under.at.height = 0;
            sprites.push(self.sprite(
                adventure,
                Who::Shadow,
                None,
                [(); 2].map(|()| Bitmap::named(adventure.game, "shadow")),
                under,
            ));
        }
        let arrival =
            |who| adventure.newcomers.iter().position(|&object| Who::Object(object) == who);
        sprites.sort_by_key(|sprite| (sprite.depth, Reverse((arrival(sprite.who), sprite.who))));
        View {
            room: adventure.room,
            is_first_in_room,
            is_dark: adventure.is_dark(),
            tunnel: adventure.tunnel.map(|flight| (flight.tunnel.colour, flight.phase)),
            vista: adventure.vista.as_ref().map(|vista| (vista.colour, Box::new(vista.shown))),
            camera: motion.camera,
            sprites,
            lettering: self.lettering.bitmap(adventure),
        }
    }

    fn sprite(
        &self,
        adventure: &Adventure<'_>,
        who: Who,
        graphic: Option<GraphicId>,
        bitmaps: [Bitmap; 2],
        Body { at, .. }: Body,
    ) -> Sprite {
        let game = adventure.game;
        let is_slanted = matches!(who, Who::Object(object) if game.objects[object].door.is_some_and(|door| game.doors[door].wall.is_side()));
        let (rise, [bitmap, on_nes]) = match who {
            Who::Wizard => {
                let heights = hover(game);
                let step = self.pictures / usize::from(TICKS_PER_FRAME) % heights.len();
                (at.height + i32::from(heights[step]), bitmaps)
            }
            _ if is_slanted => {
                let wall = if at.x < 0 { Wall::Left } else { Wall::Right };
                (-bitmaps[0].width / 4, bitmaps.map(|bitmap| bitmap.slanted(wall)))
            }
            Who::Object(object) if game.objects[object].door.is_some() && at.y > 0 => {
                (at.height, bitmaps.map(|bitmap| bitmap.cut_away()))
            }
            _ => (at.height, bitmaps),
        };
        Sprite {
            who,
            graphic,
            is_slanted,
            left: ROOM_LEFT + at.x - bitmap.width / 2 - adventure.camera,
            top: (FLOOR_LINE + at.y - rise - bitmap.height).max(0),
            depth: at.y,
            bitmap,
            on_nes,
        }
    }
}
