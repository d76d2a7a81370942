//! The beeper, and the 128K's AY chip without its envelope.

use crate::audio::{Chip, Divider};

/// The beeper is written to as if it were a register.
pub const BEEPER: u8 = 16;
/// The bits that each register has.
pub const REGISTER_BITS: [u8; 16] =
    [255, 15, 255, 15, 255, 15, 31, 255, 31, 31, 31, 255, 255, 15, 255, 255];
/// The output at each volume, as Matthew Westcott measured it on a real chip.
const LEVELS: [f32; 16] = [
    0.0, 0.014, 0.020, 0.029, 0.042, 0.062, 0.085, 0.137, 0.169, 0.265, 0.353, 0.450, 0.570, 0.687,
    0.848, 1.0,
];
/// How far a stage of the beeper's filter follows in a step, for a corner at about 10 kHz. Like a
/// real speaker, it cannot keep up with voices that take turns, and so it mixes them.
const BEEPER_RESPONSE: f32 = 0.25;

#[derive(Clone, Default)]
pub struct Speaker {
    registers: [u8; 17],
    tones: [(Divider, bool); 3],
    noise_divider: Divider,
    /// A shift register of 17 bits, kept inverted so that it can start at 0.
    noise: u32,
    beeper_filter: [f32; 3],
}

impl Chip for Speaker {
    const CYCLES: u64 = 16;

    fn write(&mut self, register: u8, value: u8) {
        self.registers[usize::from(register)] = value;
    }

    fn step(&mut self) -> f32 {
        let registers = self.registers;
        if self.noise_divider.tick(2 * u32::from(registers[6].max(1))) {
            self.noise = self.noise >> 1 | (!(self.noise ^ self.noise >> 3) & 1) << 16;
        }
        let mut level = f32::from(registers[usize::from(BEEPER)]) / 2.0;
        for stage in &mut self.beeper_filter {
            // A float that dies away to almost nothing becomes slow.
            let change = (level - *stage) * BEEPER_RESPONSE;
            *stage = if change.abs() < 1e-6 { level } else { *stage + change };
            level = *stage;
        }
        for (voice, (divider, is_high)) in self.tones.iter_mut().enumerate() {
            *is_high ^= divider
                .tick(u16::from_le_bytes([registers[2 * voice], registers[2 * voice + 1]]).into());
            let (off, volume) = (registers[7] >> voice, registers[8 + voice] & 15);
            if (*is_high || off & 1 != 0) && (self.noise & 1 != 0 || off & 8 != 0) {
                level += LEVELS[usize::from(volume)] / 3.0;
            }
        }
        level
    }
}
