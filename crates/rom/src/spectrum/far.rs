//! What a 128K keeps in its other banks, in the form that `asm/spectrum/far.asm` describes.

use std::collections::BTreeSet;

use romancer_game::GraphicId;

use super::images::{self, Use};
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;
use crate::sprite_set::{Look, Role};

pub struct Far {
    /// Each look and then each graphic as a feature. Those that are not far are empty.
    pictures: Vec<Vec<u8>>,
    first_feature: usize,
    /// Each stage's placements, and its features.
    stages: Vec<(Vec<String>, BTreeSet<usize>)>,
}

fn look_bytes(look: &Look) -> Vec<u8> {
    let frames: Vec<_> =
        look.frames.iter().map(|frame| images::bytes(frame, Use::Sprite(0))).collect();
    let offset = |frame: usize| {
        1 + 2 * look.poses.len() + frames[..frame].iter().map(Vec::len).sum::<usize>()
    };
    let offsets = look.poses.iter().flat_map(|&frame| (offset(frame) as u16).to_le_bytes());
    [look.poses.len() as u8].into_iter().chain(offsets).chain(frames.concat()).collect()
}

impl Far {
    /// Creatures and things stay at hand, by their claims, for as long as the allowance covers their shifted copies.
    pub fn new(compiled: &Compiled, claims: &[usize], mut allowance: usize) -> Self {
        let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
        let (everywhere, mut staying) = (sprite_set.everywhere(game), BTreeSet::new());
        let mut queue = Vec::from_iter(sprite_set.looks.iter().enumerate());
        queue.retain(|(_, look)| matches!(look.urgency, Role::Creature | Role::Thing));
        queue.sort_by_key(|&(number, _)| claims[number]);
        for (number, look) in queue {
            let cost: usize = look.frames.iter().map(images::copies_size).sum();
            if cost <= allowance {
                allowance -= cost;
                staying.insert(number);
            }
        }
        let looks = sprite_set.looks.iter().enumerate().map(|(number, look)| {
            let stays = staying.contains(&number);
            if stays || look.poses.is_empty() || everywhere.contains(&number) {
                Vec::new()
            } else {
                look_bytes(look)
            }
        });
        let pictures = looks.chain(game.graphics.iter().map(|_| Vec::new())).collect();
        Self { pictures, first_feature: sprite_set.looks.len(), stages: Vec::new() }
    }

    pub fn has_look(&self, look: usize) -> bool {
        !self.pictures[look].is_empty()
    }

    /// Gives its number.
    pub fn add_feature(&mut self, graphic: GraphicId, art: Vec<u8>) -> usize {
        self.pictures[self.first_feature + graphic.0] = art;
        self.first_feature + graphic.0
    }

    pub fn add_stage(&mut self, placements: Vec<String>, features: BTreeSet<usize>) {
        self.stages.push((placements, features));
    }

    /// Gives the bytes that the fullest room has to fetch.
    pub fn write(&self, compiled: &Compiled, listing: &mut Listing) -> usize {
        let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
        let names = sprite_set.looks.iter().map(|look| &look.name);
        let names = Vec::from_iter(names.chain(game.graphics.iter().map(|graphic| &graphic.name)));
        let mut sizes: Vec<_> = self.pictures.iter().map(Vec::len).collect();
        for (number, bytes) in
            self.pictures.iter().enumerate().filter(|(_, bytes)| !bytes.is_empty())
        {
            listing.topics.begin(Purpose::Sprites, names[number]);
            listing.section("far", format_args!("far_{number}"));
            listing.bytes(bytes);
        }
        listing.topics.begin(Purpose::Rooms, "places of scenery");
        for (placements, _) in &self.stages {
            listing.section("far", format_args!("far_{}", sizes.len()));
            listing.bytes([placements.len()]);
            placements.iter().for_each(|placement| listing.line(placement));
            sizes.push(1 + 5 * placements.len());
        }
        listing.section("far", "far_index");
        for (number, &size) in sizes.iter().enumerate() {
            listing.line(match size {
                0 => " db 0,0,0,0,0".into(),
                _ => format!(" db bank(far_{number})\n dw far_{number},{size}"),
            });
        }
        let total =
            |numbers: &BTreeSet<usize>| numbers.iter().map(|&number| sizes[number]).sum::<usize>();
        let tunnels = game.doors.keys().filter_map(|door| sprite_set.tunnel_looks(game, door));
        let in_tunnel = tunnels.max_by_key(total).unwrap_or_default();
        // The last stage is the banner's, which is also the tunnels'.
        let looks = sprite_set.needs(game, &sizes).into_iter().map(|it| (it.own, it.brought));
        let stages = self.stages.iter().zip(&sizes[self.pictures.len()..]);
        let needs = stages.zip(looks.chain([(in_tunnel, 0)])).map(|((stage, &places), looks)| {
            let (pictures, brought) = (&stage.1 | &looks.0, looks.1);
            let shares = pictures.into_iter().map(|it| (Purpose::Sprites, &**names[it], sizes[it]));
            Vec::from_iter(shares.chain([
                (Purpose::Sprites, "things that could be brought into the fullest room", brought),
                (Purpose::Rooms, "places of scenery", places),
            ]))
        });
        let bytes = |shares: &Vec<(Purpose, &str, usize)>| shares.iter().map(|it| it.2).sum();
        let fullest = needs.max_by_key(bytes).unwrap_or_default();
        let cache: usize = bytes(&fullest);
        let shares =
            fullest.into_iter().map(|(purpose, name, size)| ((purpose, name.into()), size));
        listing.topics.shares.insert("cache", shares.collect());
        listing.constants([("CACHE_BYTES", cache), ("FIRST_FAR_STAGE", self.pictures.len())]);
        cache
    }
}
