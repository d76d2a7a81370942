//! What is on show after a tick, for either machine to paint.

use std::cmp::Reverse;

use super::{Adventure, Body, Motion};
use crate::source::{GraphicId, ObjectId, Position, RoomId, StateId, Wall, font};
use crate::stage::{Bitmap, FLOOR_LINE, HOVER, ROOM_LEFT, TICKS_PER_FRAME, panel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Who {
    Wizard,
    Shadow,
    Object(ObjectId),
}

#[derive(Clone)]
pub struct Sprite {
    pub who: Who,
    /// Absent for the shadow.
    pub graphic: Option<GraphicId>,
    pub is_slanted: bool,
    pub bitmap: Bitmap,
    /// In the window.
    pub left: i32,
    pub top: i32,
    pub depth: i32,
}

#[derive(Clone)]
pub struct View {
    pub room: RoomId,
    pub is_first_in_room: bool,
    pub camera: i32,
    /// From the back to the front.
    pub sprites: Vec<Sprite>,
    /// The panel's letters and icons, without its frame.
    pub lettering: Bitmap,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Icon {
    Blank,
    EmptyHand,
    Of(Option<GraphicId>),
}

/// Remembers what a picture takes from the ones before it.
pub struct Viewer {
    pictures: usize,
    /// For each object and lastly the wizard, the state being animated and its steps so far.
    animations: Vec<(StateId, usize)>,
    /// Each hand, and lastly the action.
    icons: Vec<Icon>,
}

impl Viewer {
    pub fn new(adventure: &Adventure<'_>) -> Self {
        let mut icons = vec![Icon::EmptyHand; adventure.game.player.carry.into()];
        icons.push(Icon::Blank);
        Self { pictures: 0, animations: vec![(0, 0); adventure.things.len() + 1], icons }
    }

    pub fn view(&mut self, adventure: &mut Adventure<'_>, motion: &Motion) -> View {
        self.pictures += 1;
        let is_first_in_room = motion.went_through_door || self.pictures == 1;
        let states = adventure.things.iter().map(|thing| thing.state).chain([0]);
        for ((shown, steps), state) in self.animations.iter_mut().zip(states) {
            if std::mem::replace(shown, state) != state || is_first_in_room {
                *steps = 0;
            }
            *steps += usize::from(self.pictures.is_multiple_of(TICKS_PER_FRAME.into()));
        }
        adventure.scroll.advance();
        let sprites = self.sprites(adventure, motion);
        View {
            room: adventure.room,
            is_first_in_room,
            camera: motion.camera,
            sprites,
            lettering: self.lettering(adventure),
        }
    }

    fn sprites(&self, adventure: &Adventure<'_>, motion: &Motion) -> Vec<Sprite> {
        let game = adventure.game;
        let frame = |graphic: GraphicId, body: Body, animation: usize| {
            let runs = game.graphics[graphic].runs();
            let step =
                self.animations[animation].1 % runs.iter().map(|run| run.len()).max().unwrap_or(1);
            let run = &runs[usize::from(body.facing) % runs.len()];
            Bitmap::of(&game.graphics[graphic], run.start + step % run.len())
        };
        let place = |who, graphic, bitmap: Bitmap, at: Position, rise: i32| Sprite {
            who,
            graphic,
            is_slanted: false,
            left: ROOM_LEFT + at.x - bitmap.width / 2 - motion.camera,
            top: (FLOOR_LINE + at.y - rise - bitmap.height).max(0),
            depth: at.y,
            bitmap,
        };
        let (wizard, graphic) = (adventure.wizard, game.player.graphic);
        let hover = i32::from(HOVER[self.pictures / usize::from(TICKS_PER_FRAME) % HOVER.len()]);
        let mut sprites = vec![
            place(
                Who::Wizard,
                Some(graphic),
                frame(graphic, motion.wizard, game.objects.len()),
                wizard,
                wizard.height + hover,
            ),
            place(Who::Shadow, None, Bitmap::named("shadow"), wizard, 0),
        ];
        for object in
            adventure.live().into_iter().filter(|object| !adventure.hands.contains(object))
        {
            let Some(graphic) = adventure.state(object).graphic else { continue };
            let (bitmap, at) =
                (frame(graphic, motion.objects[object], object), adventure.position(object));
            sprites.push(
                match game.objects[object].door.filter(|&door| game.doors[door].wall.is_side()) {
                    Some(_) => {
                        let wall = if at.x < 0 { Wall::Left } else { Wall::Right };
                        Sprite {
                            is_slanted: true,
                            ..place(
                                Who::Object(object),
                                Some(graphic),
                                bitmap.slanted(wall),
                                at,
                                -bitmap.width / 4,
                            )
                        }
                    }
                    None => place(Who::Object(object), Some(graphic), bitmap, at, at.height),
                },
            );
        }
        sprites.sort_by_key(|sprite| (sprite.depth, Reverse(sprite.who)));
        sprites
    }

    fn lettering(&mut self, adventure: &Adventure<'_>) -> Bitmap {
        let game = adventure.game;
        let icon_of = |object| Icon::Of(adventure.state(object).graphic);
        let action = self.icons.len() - 1;
        let hands = (0..action).map(|hand| {
            (hand, adventure.hands.get(hand).map_or(Icon::EmptyHand, |&object| icon_of(object)))
        });
        let mut wanted =
            [(action, adventure.offer.map_or(Icon::Blank, |(_, object)| icon_of(object)))]
                .into_iter()
                .chain(hands);
        // Only one icon changes in a picture.
        if let Some((cell, icon)) = wanted.find(|&(cell, icon)| self.icons[cell] != icon) {
            self.icons[cell] = icon;
        }
        let mut lettering = Bitmap::blank(crate::stage::WINDOW_WIDTH, 8 * panel::ROWS);
        for (icon, (column, row)) in self.icons.iter().zip(panel::icon_cells(game.player.carry)) {
            let bitmap = match icon {
                Icon::Blank => continue,
                Icon::EmptyHand => Bitmap::named("empty_hand"),
                Icon::Of(None) => Bitmap::named("unseen"),
                Icon::Of(Some(graphic)) => Bitmap::of(&game.graphics[*graphic], 0).icon(),
            };
            lettering.draw(&bitmap, 8 * column, 8 * row + (16 - bitmap.height) / 2);
        }
        let verb = panel::VERBS[adventure.offer.map_or(0, |(verb, _)| verb as usize)];
        let lines = adventure
            .scroll
            .lines
            .iter()
            .zip(panel::SCROLL_ROW..)
            .map(|(line, row)| (&**line, panel::SCROLL_COLUMN, row));
        for (line, first, row) in lines.chain([(verb, panel::FIRST_ICON_COLUMN, panel::VERB_ROW)]) {
            for (letter, column) in line.chars().zip(first..) {
                lettering.draw(
                    &Bitmap::glyph(font(letter).unwrap_or_default(), 1, 1),
                    8 * column,
                    8 * row,
                );
            }
        }
        lettering
    }
}
