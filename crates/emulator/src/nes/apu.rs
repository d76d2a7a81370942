//! The pulse, triangle and noise channels, at the volumes that the program sets. The chip's own
//! envelopes, sweeps, time limits and samples are not emulated, as the drivers use none of them.

use super::Television;
use crate::audio::{Chip, Divider};

const ENABLE: usize = 0x15;
/// For how many of its eight steps a pulse is high.
const DUTIES: [u8; 4] = [1, 2, 4, 6];
const NTSC_NOISE: [u32; 16] =
    [4, 8, 16, 32, 64, 96, 128, 160, 202, 254, 380, 508, 762, 1016, 2034, 4068];
const PAL_NOISE: [u32; 16] =
    [4, 8, 14, 30, 60, 88, 118, 148, 188, 236, 354, 472, 708, 944, 1890, 3778];

#[derive(Clone)]
pub struct Apu {
    registers: [u8; 0x18],
    /// For each channel. One starts to sound when its last register is written while it is enabled.
    is_started: [bool; 4],
    dividers: [Divider; 4],
    phases: [u8; 3],
    noise: u16,
    noise_periods: [u32; 16],
}

impl Apu {
    pub fn new(television: Television) -> Self {
        Self {
            registers: [0; 0x18],
            is_started: [false; 4],
            dividers: Default::default(),
            phases: [0; 3],
            noise: 1,
            noise_periods: if television == Television::Pal { PAL_NOISE } else { NTSC_NOISE },
        }
    }

    fn period(&self, channel: usize) -> u32 {
        u32::from(self.registers[4 * channel + 3] & 7) << 8
            | u32::from(self.registers[4 * channel + 2])
    }

    fn volume(&self, channel: usize) -> f32 {
        f32::from(self.registers[4 * channel] & 15) * f32::from(self.is_started[channel])
    }
}

impl Chip for Apu {
    const CYCLES: u64 = 1;

    fn write(&mut self, register: u8, value: u8) {
        let (register, channel) = (usize::from(register), usize::from(register / 4));
        self.registers[register] = value;
        if channel < 4 && register % 4 == 3 {
            self.is_started[channel] = true;
            // The triangle goes on from where it was.
            if channel < 2 {
                self.phases[channel] = 0;
            }
        }
        for (channel, is_started) in self.is_started.iter_mut().enumerate() {
            *is_started &= self.registers[ENABLE] >> channel & 1 != 0;
        }
    }

    fn step(&mut self) -> f32 {
        let mut pulses = 0.0;
        for channel in 0..2 {
            let period = self.period(channel);
            self.phases[channel] = (self.phases[channel]
                + u8::from(self.dividers[channel].tick(2 * (period + 1))))
                % 8;
            if period >= 8
                && self.phases[channel] < DUTIES[usize::from(self.registers[4 * channel] >> 6)]
            {
                pulses += self.volume(channel);
            }
        }
        let is_running = self.is_started[2] && self.registers[8] & 0x7F != 0;
        let period = self.period(2);
        self.phases[2] =
            (self.phases[2] + u8::from(self.dividers[2].tick(period + 1) && is_running)) % 32;
        let triangle = f32::from(self.phases[2].min(31 - self.phases[2]));
        let mode = self.registers[14];
        if self.dividers[3].tick(self.noise_periods[usize::from(mode & 15)]) {
            let tap = if mode & 0x80 == 0 { 1 } else { 6 };
            self.noise = self.noise >> 1 | ((self.noise ^ self.noise >> tap) & 1) << 14;
        }
        // The mixer is not linear: the louder a pin is already, the less a channel adds to it.
        let others = triangle / 8227.0 + self.volume(3) * f32::from(!self.noise & 1) / 12241.0;
        2.0 * (95.88 * pulses / (8128.0 + 100.0 * pulses)
            + 159.79 * others / (1.0 + 100.0 * others))
    }
}
