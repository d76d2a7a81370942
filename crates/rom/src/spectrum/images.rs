//! Bitmaps in the form that `asm/spectrum/shift.asm` describes.

use romancer_stage::Bitmap;
use rustc_hash::FxHashMap;

use super::columns::Columns;
use crate::assembly::Listing;
use crate::memory::Purpose;
use crate::sprite_set::SpriteSet;

/// Bits of an image's width.
pub const HAS_COPIES: i32 = 7;
pub const IS_ONLY_ICON: i32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// With its place in the queue for shifted copies.
    Sprite(usize),
    Icon,
}

#[derive(Default)]
pub struct Images {
    images: Vec<(Bitmap, Use)>,
    /// That of the first thing to use each.
    names: Vec<String>,
    numbers: FxHashMap<Bitmap, usize>,
}

fn columns(bitmap: &Bitmap, shift: i32) -> usize {
    (bitmap.width + shift + 7) as usize / 8
}

fn column_bytes(bitmap: &Bitmap) -> usize {
    2 * bitmap.height as usize
}

/// The last copy always has room for a whole further column, even a blank one.
fn copy_sizes(bitmap: &Bitmap) -> [usize; 3] {
    [columns(bitmap, 2), columns(bitmap, 4), columns(bitmap, 0) + 1]
        .map(|columns| columns * column_bytes(bitmap))
}

/// Shifting a sprite as it is drawn always spills into one more column, so it must be whole columns
/// wide. A slanted one may not be.
fn padded(bitmap: &Bitmap) -> Bitmap {
    bitmap.cut(0, 0, 8 * columns(bitmap, 0) as i32, bitmap.height)
}

fn encode((bitmap, purpose): &(Bitmap, Use), has_copies: bool) -> Vec<u8> {
    let width = bitmap.width
        | i32::from(has_copies) << HAS_COPIES
        | i32::from(*purpose == Use::Icon) << IS_ONLY_ICON;
    let mut bytes = Vec::with_capacity(2 + columns(bitmap, 0) * column_bytes(bitmap));
    bytes.extend([width as u8, bitmap.height as u8]);
    for x in (0..bitmap.width).step_by(8) {
        for top in (0..bitmap.height).step_by(8) {
            let [clear, black, shade, ink] = bitmap.cell(x, top);
            let [opaque, black, lit] = [!clear, black, shade | ink].map(u64::to_be_bytes);
            for y in 0..(bitmap.height - top).min(8) as usize {
                match purpose {
                    Use::Icon => bytes.push(lit[y]),
                    Use::Sprite(_) => bytes.extend([opaque[y], black[y]]),
                }
            }
        }
    }
    bytes
}

/// An image that has no copies.
pub fn bytes(bitmap: &Bitmap, purpose: Use) -> Vec<u8> {
    encode(&(padded(bitmap), purpose), false)
}

pub fn copies_size(sprite: &Bitmap) -> usize {
    copy_sizes(&padded(sprite)).iter().sum()
}

fn write_constants(listing: &mut Listing) {
    listing.constants([("HAS_COPIES", HAS_COPIES), ("IS_ONLY_ICON", IS_ONLY_ICON)]);
}

impl Images {
    /// Gives its label.
    pub fn add(&mut self, name: &str, bitmap: &Bitmap, purpose: Use) -> String {
        let bitmap = padded(bitmap);
        let number = *self.numbers.entry(bitmap.clone()).or_insert(self.images.len());
        match self.images.get_mut(number) {
            Some((_, earlier)) => *earlier = purpose.min(*earlier),
            None => {
                self.images.push((bitmap, purpose));
                self.names.push(name.into());
            }
        }
        format!("image_{number}")
    }

    /// A far look's poses are filled in when it is fetched. `address` gives that of any other look's
    /// frame that has been written elsewhere.
    pub fn write_poses(
        &mut self,
        sprite_set: &SpriteSet,
        claims: &[usize],
        is_far: impl Fn(usize) -> bool,
        address: impl Fn(usize, usize) -> Option<String>,
        listing: &mut Listing,
    ) {
        let mut labels = vec!["0".to_owned()];
        for (number, look) in sprite_set.looks.iter().enumerate() {
            labels.extend(look.poses.iter().map(|&frame| match is_far(number) {
                true => "0".into(),
                false => address(number, frame).unwrap_or_else(|| {
                    self.add(&look.name, &look.frames[frame], Use::Sprite(claims[number]))
                }),
            }));
        }
        listing.topics.begin(Purpose::Sprites, "lists of frames");
        listing.section("tables", "poses");
        listing.words(labels);
        let frames = sprite_set.looks.iter().flat_map(|look| &look.frames);
        listing.constant("TALLEST_SPRITE", frames.map(|it| it.height).fold(1, i32::max));
    }

    /// As `write`, but packed. None has shifted copies.
    pub fn write_packed(&self, listing: &mut Listing) {
        let mut columns = Columns::default();
        for (number, ((bitmap, purpose), name)) in self.images.iter().zip(&self.names).enumerate() {
            listing.topics.begin(Purpose::Sprites, name);
            listing.section("tables", format_args!("image_{number}"));
            columns.write(bitmap, *purpose != Use::Icon, listing);
        }
        write_constants(listing);
    }

    /// Shifts as many sprites as the allowance covers. Gives what they took.
    pub fn write(&self, allowance: usize, listing: &mut Listing) -> usize {
        let mut order: Vec<_> = self.images.iter().enumerate().collect();
        order.sort_by_key(|(_, it)| it.1);
        let (mut spent, mut shifted) = (0, Vec::new());
        for (number, image) in order {
            let sizes = copy_sizes(&image.0);
            let total: usize = sizes.iter().sum();
            let has_copies = matches!(image.1, Use::Sprite(_)) && spent + total <= allowance;
            let name = &self.names[number];
            if has_copies {
                spent += total;
                listing.topics.begin(Purpose::Spare, name);
                // An interrupt borrows the word below what is being drawn.
                listing.section("shifted", format_args!("copies_{number}"));
                listing.line(format_args!(" ds {}", 2 + total));
                shifted.push(format!(" dw image_{number}\n db {}", column_bytes(&image.0)));
            }
            // With memory to spare, it keeps out of what is contended too.
            listing.line(if has_copies { " section shifted" } else { " section sprites" });
            listing.topics.begin(Purpose::Sprites, name);
            listing.topics.add(format!("image_{number}"));
            if has_copies {
                listing.words(
                    [sizes[0] + sizes[1], sizes[0], 0]
                        .map(|offset| format!("copies_{number}+{}", 2 + offset)),
                );
            }
            listing.line(format_args!("image_{number}:"));
            listing.bytes(encode(image, has_copies));
        }
        write_constants(listing);
        listing.topics.begin(Purpose::Sprites, "lists of frames");
        listing.section("start_up | tables", "shifted_images");
        listing.line(shifted.join("\n") + "\n dw 0");
        spent
    }
}
