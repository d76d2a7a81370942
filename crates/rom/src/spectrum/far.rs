//! What a 128K keeps in its other banks, in the form that `asm/spectrum/far.asm` describes.

use std::collections::BTreeSet;

use romancer_base::intern;
use romancer_game::RoomId;
use romancer_stage::{banner, vista};

use super::furniture;
use super::images::{self, Use};
use super::streams::Kind;
use crate::Compiled;
use crate::assembly::Listing;
use crate::memory::Purpose;
use crate::sprite_set::{Look, Role};

/// The most T-states that fetching takes for each byte, if it is not packed.
const FETCHING: usize = 50;
/// What is packed puts off the end of a change of room, by the shares of a frame that it takes.
const SHARES_IN_A_FRAME: usize = 64;
const SHARE: usize = FRAME / SHARES_IN_A_FRAME;
const FRAME: usize = 69_888;
const PLACEMENT_BYTES: usize = 5;
const PLACES: (Purpose, &str) = (Purpose::Rooms, "places of scenery");
const ICONS: (Purpose, &str) = (Purpose::Sprites, "icons");

#[derive(Clone, Copy)]
pub enum Image {
    Far(usize),
    AtHand(usize),
}

/// Each piece's image, x with its flags, and line.
type List = Vec<(Image, i32, i32)>;

pub struct Far {
    pub is_packed: bool,
    /// Those of the warps, if they are packed. A pair is fetched into the cache.
    pub portraits: Vec<Vec<u8>>,
    /// Each look and then each piece of scenery. Those that are not far are empty.
    pictures: Vec<Vec<u8>>,
    /// What `romancer size` charges each to.
    owners: Vec<(Purpose, String)>,
    first_scenery: usize,
    /// That of each theme's shell, and then of each stage.
    lists: Vec<List>,
    /// The picture of each kind.
    pub furniture: Vec<usize>,
}

fn look_bytes(look: &Look) -> Vec<u8> {
    let frames: Vec<_> =
        look.frames.iter().map(|frame| images::bytes(frame, Use::Sprite(0))).collect();
    let offset = |frame: usize| frames[..frame].iter().map(Vec::len).sum::<usize>();
    let offsets = look.poses.iter().rev().flat_map(|&frame| (offset(frame) as u16).to_be_bytes());
    frames.concat().into_iter().chain(offsets).chain([look.poses.len() as u8]).collect()
}

fn list_bytes(list: &List) -> Vec<u8> {
    let placements =
        list.iter().flat_map(|&(Image::Far(image) | Image::AtHand(image), x, line)| {
            [image as u8, (image >> 8) as u8, x as u8, (x >> 8) as u8, line as u8]
        });
    [list.len() as u8].into_iter().chain(placements).collect()
}

fn far_art(list: &List) -> impl Iterator<Item = usize> {
    list.iter().filter_map(|it| if let Image::Far(number) = it.0 { Some(number) } else { None })
}

impl Far {
    /// Creatures and things stay at hand, by their claims, for as long as the allowance covers their shifted copies.
    pub fn new(
        compiled: &Compiled,
        claims: &[usize],
        mut allowance: usize,
        is_packed: bool,
    ) -> Self {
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
            is_packed,
            portraits: Vec::new(),
            pictures: looks.collect(),
            owners,
            first_scenery: sprite_set.looks.len(),
            lists: Vec::new(),
            furniture: Vec::new(),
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

    pub fn add_list(&mut self, list: List) {
        self.lists.push(list);
    }

    /// Adds to the T-states of a change of room those that the ROM does not count for itself.
    pub fn write(&self, compiled: &Compiled, time: usize, listing: &mut Listing) -> usize {
        let lists = self.lists.iter().map(|list| 1 + PLACEMENT_BYTES * list.len());
        let sizes = Vec::from_iter(self.pictures.iter().map(Vec::len).chain(lists));
        let times = if self.is_packed {
            self.write_packed(compiled, listing)
        } else {
            self.write_plain(compiled, &sizes, listing);
            sizes.iter().map(|size| FETCHING * size).collect()
        };
        let total = |costs: &[usize], (own, brought): &(BTreeSet<usize>, usize)| {
            own.iter().map(|&number| costs[number]).sum::<usize>() + brought
        };
        let needs = self.needs(compiled, &sizes);
        let scenery = needs.iter().map(|it| it.0.range(self.first_scenery..).map(|&it| sizes[it]));
        let scenery = scenery.map(Iterator::sum).fold(0, usize::max);
        let fullest = needs.into_iter().max_by_key(|it| total(&sizes, it)).unwrap_or_default();
        // Portraits are aligned to their columns.
        let warp = self.portraits.first().map_or(0, |it| 2 * it.len() + vista::HEIGHT);
        let cache = total(&sizes, &fullest).max(warp);
        let shares = fullest.0.into_iter().map(|it| (self.owner(it), sizes[it]));
        let brought = (Purpose::Sprites, "things that could be brought into the fullest room");
        let shares = shares.chain([(brought, fullest.1)]);
        let shares = shares.map(|((purpose, name), size)| ((purpose, name.into()), size));
        listing.topics.shares.insert("cache", shares.collect());
        listing.topics.shares.insert("cache_of_looks", Vec::new());
        listing.constants([
            ("CACHE_BYTES", cache),
            ("SCENERY_CACHE_BYTES", scenery),
            ("shells", self.pictures.len()),
            ("stages", self.pictures.len() + compiled.game.themes.len()),
        ]);
        let uncounted = self.needs(compiled, &times).into_iter().map(|it| total(&times, &it));
        let time = time + uncounted.fold(0, usize::max);
        listing.constant("SHARES_IN_A_FRAME", SHARES_IN_A_FRAME);
        listing.constant("FIRST_SHARES", (time - 1) % FRAME / SHARE);
        time
    }

    fn owner(&self, number: usize) -> (Purpose, &str) {
        self.owners.get(number).map_or(PLACES, |(purpose, name)| (*purpose, name))
    }

    /// What each stage fetches, and the most that what is brought there could add to its cost.
    fn needs(&self, compiled: &Compiled, costs: &[usize]) -> Vec<(BTreeSet<usize>, usize)> {
        let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
        let tunnels = game.doors.keys().filter_map(|door| sprite_set.tunnel_looks(game, door));
        let in_tunnel =
            tunnels.max_by_key(|looks| looks.iter().map(|&it| costs[it]).sum::<usize>());
        // The last stage is the banner's, which is also the tunnels'.
        let looks = sprite_set.needs(game, costs).into_iter().map(|it| (it.own, it.brought));
        let looks = looks.chain([(in_tunnel.unwrap_or_default(), 0)]);
        let themes =
            compiled.scenery.iter().map(|it| it.theme).chain([banner::scenery(game).theme]);
        let stages = (game.themes.len()..).zip(themes).zip(looks);
        let needs = stages.map(|((stage, theme), (mut own, brought))| {
            for list in [stage, theme.0] {
                own.extend(far_art(&self.lists[list]).chain([self.pictures.len() + list]));
            }
            let room = RoomId(stage - game.themes.len());
            own.extend(furniture::dearest(compiled, room, &self.furniture, costs));
            (own, brought)
        });
        needs.collect()
    }

    fn write_plain(&self, compiled: &Compiled, sizes: &[usize], listing: &mut Listing) {
        for (number, bytes) in self.pictures.iter().enumerate().filter(|it| !it.1.is_empty()) {
            begin(self.owner(number), number, listing);
            listing.bytes(bytes);
        }
        for (number, list) in (self.pictures.len()..).zip(&self.lists) {
            begin(PLACES, number, listing);
            listing.bytes([list.len()]);
            for (image, x, line) in list {
                listing.line(match image {
                    Image::Far(it) => format!(" dw {it},{x}\n db {line}"),
                    Image::AtHand(it) => format!(" dw image_of_scenery_{it},{x}\n db {line}"),
                });
            }
        }
        listing.section("far", "far_index");
        for (number, length) in sizes.iter().enumerate() {
            listing.line(match length {
                0 => " db 0,0,0,0,0".into(),
                _ => format!(" db bank(far_{number})\n dw far_{number},{length}"),
            });
        }
        let mut icons = Vec::new();
        listing.topics.begin(ICONS.0, ICONS.1);
        listing.section("tables", "icons");
        let numbers = compiled.sprite_set.icons.iter().map(|it| intern(&mut icons, it, |it| it));
        listing.words(numbers.map(|number| format!("far_icon_{number}")));
        listing.section("bulk", "far_icons");
        for (number, icon) in icons.into_iter().enumerate() {
            listing.line(format_args!("far_icon_{number}:"));
            listing.bytes(images::bytes(icon, Use::Icon));
        }
    }

    /// Portraits follow the lists, and then icons, unless they are how a far look begins. Gives the time of
    /// each that is more than its entry can say.
    fn write_packed(&self, compiled: &Compiled, listing: &mut Listing) -> Vec<usize> {
        let (looks, scenery) = self.pictures.split_at(self.first_scenery);
        let lists = Vec::from_iter(self.lists.iter().map(list_bytes));
        let first_portrait = self.pictures.len() + lists.len();
        let first_icon = first_portrait + self.portraits.len();
        listing.constant("FIRST_PORTRAIT", first_portrait);
        let (mut icons, mut icon_lengths) = (Vec::new(), vec![0; looks.len()]);
        let numbers = compiled.sprite_set.icons.iter().map(|icon| {
            let as_sprite = images::bytes(icon, Use::Sprite(0));
            let look = looks.iter().position(|look| look.starts_with(&as_sprite));
            look.inspect(|&look| icon_lengths[look] = as_sprite.len()).unwrap_or_else(|| {
                let own = intern(&mut icons, images::bytes(icon, Use::Icon), |it| it);
                first_icon + own
            })
        });
        listing.topics.begin(ICONS.0, ICONS.1);
        listing.section("tables", "icons");
        listing.words(numbers);
        let kind = |stride, all: &[Vec<u8>]| Kind::of(stride, all.iter().map(Vec::as_slice));
        let kinds = [
            kind(2, looks),
            kind(1, scenery),
            kind(PLACEMENT_BYTES, &lists),
            kind(1, &self.portraits),
        ];
        let all = [(0, looks), (1, scenery), (2, &lists), (3, &self.portraits), (1, &icons)];
        let all = all.into_iter().flat_map(|(kind, all)| all.iter().map(move |it| (kind, it)));
        let (mut times, mut index) = (Vec::new(), Vec::new());
        for (number, (kind, bytes)) in all.enumerate() {
            if bytes.is_empty() {
                times.push(0);
                index.push(" db 0,0,0,0".to_owned());
                continue;
            }
            let stream = kinds[kind].pack(bytes, icon_lengths.get(number).copied().unwrap_or(0));
            let owner = match number {
                _ if number >= first_icon => ICONS,
                _ if number >= first_portrait => (Purpose::Rooms, "warps"),
                _ => self.owner(number),
            };
            begin(owner, number, listing);
            listing.bytes(&stream.bytes);
            let shares = stream.time.div_ceil(SHARE).min(256 - SHARES_IN_A_FRAME);
            times.push(stream.time.saturating_sub(shares * SHARE));
            let kind = 32 * kind;
            index.push(format!(" db bank(far_{number})+{kind}\n dw far_{number}\n db {shares}"));
        }
        listing.topics.begin(PLACES.0, PLACES.1);
        listing.section("far", "far_index");
        listing.line(index.join("\n"));
        Kind::write(&kinds, listing);
        times
    }
}

fn begin((purpose, name): (Purpose, &str), number: usize, listing: &mut Listing) {
    listing.topics.begin(purpose, name);
    listing.section("far", format_args!("far_{number}"));
}
