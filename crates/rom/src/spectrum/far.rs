//! What a 128K keeps in its other banks, in the form that `asm/spectrum/far.asm` describes.

use std::collections::BTreeSet;

use romancer_stage::banner;

use super::images::{self, Use};
use super::packing;
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;
use crate::sprite_set::{Look, Role};

/// The most T-states that fetching takes for each byte, if it is not packed and if it is.
const FETCHING: [usize; 2] = [50, 130];

/// With how far after its place it has to be put, so as to be unpacked over itself.
fn packed(bytes: &[u8]) -> (Vec<u8>, usize) {
    let packed = packing::pack(bytes);
    match bytes.len().saturating_sub(packed.output.len()) {
        0 => (bytes.to_vec(), 0),
        saved => (packed.output.clone(), saved + packed.delta),
    }
}

pub struct Far {
    /// Each look and then each piece of scenery. Those that are not far are empty.
    pictures: Vec<Vec<u8>>,
    /// What `romancer size` charges each to.
    owners: Vec<(Purpose, String)>,
    first_scenery: usize,
    /// The placements and the art of each theme's shell, and then of each stage.
    lists: Vec<(Vec<String>, BTreeSet<usize>)>,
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
        let owners =
            sprite_set.looks.iter().map(|look| (Purpose::Sprites, look.name.clone())).collect();
        Self {
            pictures: looks.collect(),
            owners,
            first_scenery: sprite_set.looks.len(),
            lists: Vec::new(),
        }
    }

    pub fn has_look(&self, look: usize) -> bool {
        !self.pictures[look].is_empty()
    }

    /// Gives its number.
    pub fn add_art(&mut self, owner: (Purpose, String), art: Vec<u8>) -> usize {
        let known = (self.first_scenery..self.pictures.len()).find(|&it| self.pictures[it] == art);
        known.unwrap_or_else(|| {
            self.pictures.push(art);
            self.owners.push(owner);
            self.pictures.len() - 1
        })
    }

    pub fn add_list(&mut self, placements: Vec<String>, features: BTreeSet<usize>) {
        self.lists.push((placements, features));
    }

    /// Gives the T-states that the fullest room takes to fetch.
    pub fn write(&self, compiled: &Compiled, is_packed: bool, listing: &mut Listing) -> usize {
        let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
        let mut sizes: Vec<_> = self.pictures.iter().map(Vec::len).collect();
        let mut stored = Vec::new();
        for (bytes, (purpose, name)) in self.pictures.iter().zip(&self.owners) {
            let (bytes, gap) =
                if is_packed && !bytes.is_empty() { packed(bytes) } else { (bytes.clone(), 0) };
            if !bytes.is_empty() {
                listing.topics.begin(*purpose, name);
                listing.section("far", format_args!("far_{}", stored.len()));
                listing.bytes(&bytes);
            }
            stored.push((bytes.len(), gap));
        }
        listing.topics.begin(Purpose::Rooms, "places of scenery");
        for (placements, _) in &self.lists {
            listing.section("far", format_args!("far_{}", sizes.len()));
            listing.bytes([placements.len()]);
            placements.iter().for_each(|placement| listing.line(placement));
            sizes.push(1 + 5 * placements.len());
            stored.push((1 + 5 * placements.len(), 0));
        }
        listing.section("far", "far_index");
        for (number, &(length, gap)) in stored.iter().enumerate() {
            listing.line(match length {
                0 => " db 0,0,0,0,0".into(),
                _ => format!(" db bank(far_{number})\n dw far_{number},{length}"),
            });
            if is_packed {
                listing.words([gap]);
            }
        }
        let overruns = stored.iter().zip(&sizes).map(|((length, gap), size)| length + gap - size);
        let overrun = overruns.max().unwrap_or(0);
        let total =
            |numbers: &BTreeSet<usize>| numbers.iter().map(|&number| sizes[number]).sum::<usize>();
        let tunnels = game.doors.keys().filter_map(|door| sprite_set.tunnel_looks(game, door));
        let in_tunnel = tunnels.max_by_key(total).unwrap_or_default();
        // The last stage is the banner's, which is also the tunnels'.
        let looks = sprite_set.needs(game, &sizes).into_iter().map(|it| (it.own, it.brought));
        let (first_shell, first_stage) =
            (self.pictures.len(), self.pictures.len() + game.themes.len());
        let themes =
            compiled.scenery.iter().map(|it| it.theme).chain([banner::scenery(game).theme]);
        let stages =
            (first_stage..).zip(themes).map(|(stage, theme)| [stage, first_shell + theme.0]);
        let needs = stages.zip(looks.chain([(in_tunnel, 0)])).map(|(lists, (own, brought))| {
            let [stage, shell] = lists.map(|it| &self.lists[it - first_shell].1);
            let (pictures, places) = (&(stage | shell) | &own, sizes[lists[0]] + sizes[lists[1]]);
            let shares =
                pictures.into_iter().map(|it| (self.owners[it].0, &*self.owners[it].1, sizes[it]));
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
        listing.constants([
            ("CACHE_BYTES", cache + overrun),
            ("shells", first_shell),
            ("stages", first_stage),
        ]);
        cache * FETCHING[usize::from(is_packed)]
    }
}
