//! Sound is kept as the writes that made it, and worked out only if it is asked for.

pub const SAMPLE_RATE: u32 = 44_100;

pub trait Chip {
    /// How many of the processor's cycles make one step.
    const CYCLES: u64;

    fn write(&mut self, register: u8, value: u8);
    /// Gives the level, from 0 to 1.
    fn step(&mut self) -> f32;
}

#[derive(Default)]
pub struct Recording(Option<Vec<(u64, u8, u8)>>);

impl Recording {
    pub fn start(&mut self) {
        self.0.get_or_insert_default();
    }

    pub fn note(&mut self, cycle: u64, register: u8, value: u8) {
        if let Some(writes) = &mut self.0 {
            writes.push((cycle, register, value));
        }
    }

    /// Each sample is the mean of its steps, less the slow drift that a speaker would not follow.
    pub fn render<C: Chip>(&self, mut chip: C, clock: u64, end: u64) -> Vec<i16> {
        let mut writes = self.0.iter().flatten().peekable();
        let (mut cycle, mut drift, rate) = (0, None, u64::from(SAMPLE_RATE));
        let samples = (1..=end * rate / clock).map(|count| {
            let (mut sum, mut steps) = (0.0, 0.0);
            while cycle < count * clock / rate {
                while let Some((_, register, value)) = writes.next_if(|write| write.0 <= cycle) {
                    chip.write(*register, *value);
                }
                (sum, steps, cycle) = (sum + chip.step(), steps + 1.0, cycle + C::CYCLES);
            }
            let level = sum / steps;
            let drift = drift.get_or_insert(level);
            *drift += (level - *drift) / 256.0;
            ((level - *drift) * 30_000.0) as i16
        });
        samples.collect()
    }
}

/// Counts steps, and says when so many have gone by.
#[derive(Clone, Copy, Default)]
pub struct Divider(u32);

impl Divider {
    pub fn tick(&mut self, period: u32) -> bool {
        self.0 += 1;
        let is_due = self.0 >= period;
        self.0 *= u32::from(!is_due);
        is_due
    }
}
