//! What a 128K keeps in its other banks, in the form that `asm/spectrum/far.asm` describes.

use std::collections::BTreeSet;

use romancer_base::intern;
use romancer_game::RoomId;
use romancer_stage::{banner, vista};

use super::images::{self, Images, Use};
use super::masks::{self, Unmasked};
use super::shelves::{self, Entry};
use super::streams::Kind;
use super::{furniture, lists};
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
/// What a split game's packed tables and ways between banks add to a change of room.
const ENTRANCES: usize = 15_000;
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

/// The kinds of stream. `far.asm` knows the first.
const UNMASKED: usize = 0;
const MASKED: usize = 1;
const SCENERY: usize = 2;
const PORTRAIT: usize = 3;

pub struct Far {
    pub is_packed: bool,
    /// The size of the buffer, which a split game borrows as it opens a stage.
    buffer: usize,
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

/// Where a packed icon comes from.
enum Icon {
    /// A sprite that is always in memory.
    AtHand,
    /// The start of this look.
    Look(usize),
    Own(Vec<u8>),
}

fn look_bytes(look: &Look) -> Vec<u8> {
    let frames: Vec<_> =
        look.frames.iter().map(|frame| images::bytes(frame, Use::Sprite(0))).collect();
    let offset = |frame: usize| frames[..frame].iter().map(Vec::len).sum::<usize>();
    let offsets = look.poses.iter().rev().flat_map(|&frame| (offset(frame) as u16).to_be_bytes());
    frames.concat().into_iter().chain(offsets).chain([look.poses.len() as u8]).collect()
}

/// The looks of what can be carried, if the cache would need space for most of them in any case.
/// They then take less at hand than they would there and packed as well.
fn carried_looks(compiled: &Compiled) -> BTreeSet<usize> {
    let (game, sprite_set) = (&compiled.game, &compiled.sprite_set);
    let portable = game.objects.keys().filter(|&id| game.objects[id].is_ever_portable());
    let portable = BTreeSet::from_iter(portable.map(|id| sprite_set.looks_of(game, id, None)));
    let spaces = game.options.crowd + usize::from(game.player.carry);
    portable.iter().flatten().copied().filter(|_| 3 * spaces >= 2 * portable.len()).collect()
}

fn far_art(list: &List) -> impl Iterator<Item = usize> {
    list.iter().filter_map(|it| if let Image::Far(number) = it.0 { Some(number) } else { None })
}

impl Far {
    /// Creatures and things stay at hand, by their claims, for as long as the allowance covers their shifted copies.
    /// Only a split game gives the size of its buffer.
    pub fn new(
        compiled: &Compiled,
        claims: &[usize],
        mut allowance: usize,
        buffer: Option<usize>,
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
        if buffer.is_some() {
            staying.extend(carried_looks(compiled));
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
            is_packed: buffer.is_some(),
            buffer: buffer.unwrap_or(0),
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
        // A split game's lists are not fetched into the cache.
        let lists = self.lists.iter().map(|list| 1 + PLACEMENT_BYTES * list.len());
        let lists = lists.map(|size| if self.is_packed { 0 } else { size });
        let sizes = Vec::from_iter(self.pictures.iter().map(Vec::len).chain(lists));
        let times = if self.is_packed {
            self.write_packed(compiled, listing)
        } else {
            self.write_plain(&sizes, listing);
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
        listing.topics.shares.insert("cache".into(), shares.collect());
        listing.topics.shares.insert("cache_of_looks".into(), Vec::new());
        listing.constants([
            ("CACHE_BYTES", cache),
            ("SCENERY_CACHE_BYTES", scenery),
            ("shells", self.pictures.len()),
            ("stages", self.pictures.len() + compiled.game.themes.len()),
        ]);
        let uncounted = self.needs(compiled, &times).into_iter().map(|it| total(&times, &it));
        let time = time + uncounted.fold(0, usize::max) + ENTRANCES * usize::from(self.is_packed);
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

    fn write_plain(&self, sizes: &[usize], listing: &mut Listing) {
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
    }

    pub fn write_icons(&self, compiled: &Compiled, images: &mut Images, listing: &mut Listing) {
        let (all, mut own) = (&compiled.sprite_set.icons, Vec::new());
        listing.section("tables", "icons");
        if self.is_packed {
            let first = self.pictures.len() + self.lists.len() + self.portraits.len();
            let sources = self.icons(compiled, &self.unmasked_looks()).into_iter().zip(all);
            return listing.words(sources.map(|(source, icon)| match source {
                Icon::AtHand => images.add(ICONS.1, icon, Use::Icon),
                Icon::Look(number) => number.to_string(),
                Icon::Own(bytes) => (first + intern(&mut own, bytes, |it| it)).to_string(),
            }));
        }
        let bytes = all.iter().map(|icon| images::bytes(icon, Use::Icon));
        listing.words(bytes.map(|it| format!("far_icon_{}", intern(&mut own, it, |it| it))));
        listing.section("bulk", "far_icons");
        for (number, bytes) in own.into_iter().enumerate() {
            listing.line(format_args!("far_icon_{number}:"));
            listing.bytes(bytes);
        }
    }

    fn icons(&self, compiled: &Compiled, unmasked: &[Option<Unmasked>]) -> Vec<Icon> {
        let sprite_set = &compiled.sprite_set;
        let near = sprite_set.looks.iter().enumerate().filter(|it| !self.has_look(it.0));
        let near = near.flat_map(|(_, look)| look.poses.iter().map(|&frame| &look.frames[frame]));
        let near = Vec::from_iter(near);
        let icons = sprite_set.icons.iter().map(|icon| {
            let bytes = images::bytes(icon, Use::Icon);
            let starts =
                |look: &Option<Unmasked>| look.as_ref().is_some_and(|it| it.has_icon(&bytes));
            match unmasked.iter().position(starts) {
                Some(look) => Icon::Look(look),
                None if near.contains(&icon) => Icon::AtHand,
                None => Icon::Own(bytes),
            }
        });
        icons.collect()
    }

    fn short_lists(&self) -> Vec<Vec<u8>> {
        let piece = |&(Image::Far(art) | Image::AtHand(art), x, line): &(Image, i32, i32)| {
            (art - self.first_scenery, x, line)
        };
        self.lists.iter().map(|list| lists::bytes(list.iter().map(piece))).collect()
    }

    /// What of the buffer says where each picture is in the cache. The rest is for a list or a look.
    fn borrowed_bytes(&self) -> usize {
        let longest = self.lists.iter().map(|it| 4 * it.len() + 1).fold(0, usize::max);
        Some(2 * self.pictures.len()).filter(|it| it + longest <= self.buffer).unwrap_or(0)
    }

    /// One that would not fit in the buffer keeps its masks.
    fn unmasked_looks(&self) -> Vec<Option<Unmasked>> {
        let scratch = self.buffer - self.borrowed_bytes();
        let looks = self.pictures[..self.first_scenery].iter();
        let unmasked = looks.map(|look| (!look.is_empty()).then(|| masks::unmasked(look)));
        unmasked.map(|look| look.filter(|it| it.bytes.len() <= scratch)).collect()
    }

    /// Portraits follow the lists, and then icons. Gives the time of each that is more than its entry
    /// can say.
    fn write_packed(&self, compiled: &Compiled, listing: &mut Listing) -> Vec<usize> {
        let (unmasked, lists) = (self.unmasked_looks(), self.short_lists());
        let (mut icons, mut icon_lengths) = (Vec::new(), vec![0; unmasked.len()]);
        for icon in self.icons(compiled, &unmasked) {
            match icon {
                Icon::AtHand => {}
                Icon::Look(look) => {
                    icon_lengths[look] = unmasked[look].as_ref().map_or(0, Unmasked::icon_length);
                }
                Icon::Own(bytes) => _ = intern(&mut icons, bytes, |it| it),
            }
        }
        let first_portrait = self.pictures.len() + lists.len();
        let first_icon = first_portrait + self.portraits.len();
        let longest = lists.iter().map(Vec::len).fold(1, usize::max);
        lists::write_constants(longest, listing);
        listing.constants([
            ("FIRST_SCENERY", self.first_scenery),
            ("FIRST_PORTRAIT", first_portrait),
            ("CACHED_IN_BUFFER", self.borrowed_bytes()),
            ("HAS_CHANGES", masks::HAS_CHANGES as usize),
        ]);

        // Each with its kind, unless it is not packed, and the time that it takes besides.
        let pictures =
            self.pictures.iter().enumerate().map(|(number, bytes)| match unmasked.get(number) {
                Some(Some(look)) => (Some(UNMASKED), &look.bytes, look.time),
                Some(None) => (Some(MASKED), bytes, 0),
                None => (Some(SCENERY), bytes, 0),
            });
        let all = pictures
            .chain(lists.iter().map(|list| (None, list, lists::time(list, longest))))
            .chain(self.portraits.iter().map(|bytes| (Some(PORTRAIT), bytes, 0)))
            .chain(icons.iter().map(|bytes| (Some(UNMASKED), bytes, 0)));
        let all = Vec::from_iter(all);
        let kinds: [_; PORTRAIT + 1] = std::array::from_fn(|kind| {
            let own = all.iter().filter(|it| it.0 == Some(kind)).map(|it| &it.1[..]);
            Kind::of(if kind == MASKED { 2 } else { 1 }, own)
        });
        let streams = all.iter().enumerate().map(|(number, &(kind, bytes, _))| {
            let icon = icon_lengths.get(number).copied().unwrap_or(0);
            kind.filter(|_| !bytes.is_empty()).map(|kind| kinds[kind].pack(bytes, icon))
        });
        let (streams, mut times) = (Vec::from_iter(streams), Vec::new());
        let entries = all.into_iter().zip(&streams).enumerate();
        let entries = entries.map(|(number, ((kind, bytes, more_time), stream))| {
            let (purpose, name) = match number {
                _ if number >= first_icon => ICONS,
                _ if number >= first_portrait => (Purpose::Rooms, "warps"),
                _ => self.owner(number),
            };
            let time = more_time + stream.as_ref().map_or(0, |it| it.time);
            let shares = shelves::shares(time.div_ceil(SHARE));
            times.push(time.saturating_sub(shares * SHARE));
            let bytes = stream.as_ref().map_or(bytes, |it| &it.bytes);
            Entry { owner: (purpose, name.into()), kind: kind.unwrap_or(0), shares, bytes }
        });
        shelves::write(&Vec::from_iter(entries), listing);
        Kind::write(&kinds, listing);
        times
    }
}

fn begin((purpose, name): (Purpose, &str), number: usize, listing: &mut Listing) {
    listing.topics.begin(purpose, name);
    listing.section("far", format_args!("far_{number}"));
}
