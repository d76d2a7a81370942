//! A sprite as planes of bits, and as the digits that an editor draws with.

use romancer_game::limits::{CELLS, SPRITE_HEIGHT, SPRITE_WIDTH};
use romancer_game::{Animation, Frame, Graphic, Plane, Play, Title};

use crate::edits::{Cel, Drawing, Playback};
use crate::refusal::Refusal;

pub fn drawing(graphic: &Graphic) -> Drawing {
    let cel = |(frame, title): (&Frame, &Title)| {
        let digit =
            |at: usize| match (frame.mask[at], frame.ink[at], frame.dark[at], frame.shade[at]) {
                (false, ..) => '0',
                (_, false, ..) => '1',
                (_, _, true, _) => '4',
                (.., true) => '2',
                _ => '3',
            };
        Cel {
            name: title.name.clone(),
            mirrors: title.mirrors.clone(),
            pixels: (0..frame.ink.len()).map(digit).collect(),
            has_own_mask: !frame.has_default_mask(graphic.width),
        }
    };
    let playback = |play| match play {
        Play::Loop => Playback::Loop,
        Play::Once => Playback::Once,
        Play::Moving => Playback::Moving,
        Play::Walking => Playback::Walking,
    };
    Drawing {
        width: graphic.width,
        height: graphic.height,
        frames: graphic.frames.iter().zip(&graphic.frame_titles).map(cel).collect(),
        animation: graphic.animation.map(|it| (it.ticks, playback(it.play))),
        colours: graphic.colours,
    }
}

pub fn graphic(mut blank: Graphic, drawing: &Drawing) -> Result<Graphic, Refusal> {
    let &Drawing { width, height, animation, colours, .. } = drawing;
    if !(8..=SPRITE_WIDTH).contains(&width)
        || width % 8 != 0
        || !(1..=SPRITE_HEIGHT).contains(&height)
    {
        return Err(format!(
            "A sprite is up to {SPRITE_WIDTH}x{SPRITE_HEIGHT}, and its width is a multiple of 8."
        ));
    } else if !(1..=CELLS.most).contains(&drawing.frames.len()) {
        return Err("That is too few frames for a sprite, or too many.".into());
    }
    let frames = drawing.frames.iter().map(|cel| {
        let mut names = cel.mirrors.iter().chain([&cel.name]);
        if names.any(|name| name.contains(|c: char| c.is_whitespace() || ",;".contains(c))) {
            return Err("A frame's name is one word.".to_owned());
        } else if cel.pixels.len() != width * height
            || !cel.pixels.chars().all(|it| "01234".contains(it))
        {
            return Err("A frame has a digit from 0 to 4 for each pixel.".into());
        }
        let plane =
            |digits: &str| Plane::from_iter(cel.pixels.chars().map(|it| digits.contains(it)));
        let mask = cel.has_own_mask.then(|| plane("1"));
        let frame = Frame::new(plane("234"), mask, Some(plane("2")), width).with_dark(plane("4"));
        let name =
            if cel.name.chars().count() == 1 { cel.name.clone() } else { cel.name.to_lowercase() };
        Ok((Title { name, mirrors: cel.mirrors.clone() }, frame))
    });
    blank.draw((width, height), frames.collect::<Result<_, _>>()?);
    let play = |playback| match playback {
        Playback::Loop => Play::Loop,
        Playback::Once => Play::Once,
        Playback::Moving => Play::Moving,
        Playback::Walking => Play::Walking,
    };
    let animation = animation.map(|(ticks, playback)| Animation { ticks, play: play(playback) });
    Ok(Graphic { animation, colours, ..blank })
}

/// The pixels of a mirrored frame are not its own, and so do not count.
pub fn are_alike(one: &Graphic, other: &Graphic) -> bool {
    let own = |graphic| {
        let mut drawing = drawing(graphic);
        for cel in drawing.frames.iter_mut().filter(|cel| cel.mirrors.is_some()) {
            (cel.pixels, cel.has_own_mask) = Default::default();
        }
        drawing
    };
    own(one) == own(other)
}
