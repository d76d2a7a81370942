//! Every frame of the walkthrough, against emulators that we did not write.

use std::time::Duration;

use romancer::emulator::{Buttons, Machine, Model, Spectrum};
use romancer::target::{Target, nes, spectrum};
use romancer::verify::power_on;
use rustzx_core::host::{self, BufferCursor, FrameBuffer, FrameBufferSource, RomFormat};
use rustzx_core::zx::keys::ZXKey;
use rustzx_core::zx::machine::ZXMachine;
use rustzx_core::zx::video::colors::{ZXBrightness, ZXColor};
use rustzx_core::{EmulationMode, Emulator, RustzxSettings};
use tetanes_core::control_deck::{Config, ControlDeck};
use tetanes_core::input::{JoypadBtn, Player};
use tetanes_core::memory::RamState;

use crate::fixture::{self, build};
use crate::support::frames_of;

/// Until the title is up, the machines differ in how they start and in what memory holds.
const BOOT_FRAMES: usize = 100;

#[test]
fn every_frame_matches_tetanes() {
    for files in [fixture::mouse(), fixture::scrolling()] {
        let built = build(&files);
        let mut ours = power_on(&built.roms[1]);
        let mut deck = ControlDeck::with_config(
            Config::default().with_ram_state(RamState::AllZeros).with_sram_dir(None),
        );
        deck.load_rom("game", &mut &nes::image(&built.roms[1])[..]).unwrap();
        let pad = [
            JoypadBtn::Up,
            JoypadBtn::Down,
            JoypadBtn::Left,
            JoypadBtn::Right,
            JoypadBtn::A,
            JoypadBtn::B,
            JoypadBtn::Start,
        ];
        for (number, buttons) in frames_of(&built.record(Target::Nes)).into_iter().enumerate() {
            ours.set_buttons(buttons);
            for (theirs, (_, button)) in pad.into_iter().zip(Buttons::NAMED) {
                deck.joypad_mut(Player::One).set_button(theirs, buttons.holds(button));
            }
            ours.run_frame();
            let _ = deck.clock_frame().unwrap();
            let pixels = deck.frame_buffer_raw().iter().zip(ours.picture().pixels).enumerate();
            // Tetanes 0.17 leaves sprites out of the last column. Nestopia's picture checks that.
            let mut pixels = pixels.filter(|(at, _)| at % 256 != 255);
            assert!(
                number < BOOT_FRAMES
                    || pixels.all(|(_, (theirs, ours))| *theirs == u16::from(ours)),
                "frame {number}"
            );
        }
    }
}

struct Host;
struct Screen(Vec<u8>, usize);
struct Cartridge(Vec<u8>);

impl host::Host for Host {
    type Context = Self;
    type TapeAsset = BufferCursor<Vec<u8>>;
    type FrameBuffer = Screen;
    type EmulationStopwatch = Self;
    type IoExtender = host::StubIoExtender;
    type DebugInterface = host::StubDebugInterface;
}

impl host::HostContext<Self> for Host {
    fn frame_buffer_context(&self) {}
}

impl host::Stopwatch for Host {
    fn new() -> Self {
        Self
    }

    fn measure(&self) -> Duration {
        Duration::ZERO
    }
}

impl FrameBuffer for Screen {
    type Context = ();

    fn new(width: usize, height: usize, _: FrameBufferSource, (): ()) -> Self {
        Self(vec![0; width * height], width)
    }

    fn set_color(&mut self, x: usize, y: usize, colour: ZXColor, brightness: ZXBrightness) {
        let ink = colour as u8;
        self.0[y * self.1 + x] = if ink == 0 { 0 } else { ink + 8 * brightness as u8 };
    }
}

impl host::RomSet for Cartridge {
    type Asset = BufferCursor<Vec<u8>>;

    fn format(&self) -> RomFormat {
        RomFormat::Binary16KPages
    }

    fn next_asset(&mut self) -> Option<Self::Asset> {
        Some(BufferCursor::new(self.0.clone()))
    }
}

#[test]
fn every_frame_matches_rustzx() {
    for (files, model, machine) in [
        (fixture::mouse(), Model::K48, ZXMachine::Sinclair48K),
        (fixture::scrolling(), Model::K128, ZXMachine::Sinclair128K),
    ] {
        let built = build(&files);
        let (rom, _) = spectrum::cartridge(&built.roms[0]).unwrap();
        let mut ours = Spectrum::with_cartridge(model, &rom);
        let emulation_mode = EmulationMode::FrameCount(1);
        let settings = RustzxSettings {
            machine,
            emulation_mode,
            tape_fastload_enabled: false,
            kempston_enabled: false,
            mouse_enabled: false,
        };
        let mut theirs = Emulator::<Host>::new(settings, Host).unwrap();
        theirs.load_rom(Cartridge(rom)).unwrap();
        let keys = [ZXKey::Q, ZXKey::A, ZXKey::O, ZXKey::P, ZXKey::Space, ZXKey::M, ZXKey::Enter];
        for (number, buttons) in frames_of(&built.record(Target::Spectrum)).into_iter().enumerate()
        {
            ours.set_buttons(buttons);
            for (key, (_, button)) in keys.into_iter().zip(Buttons::NAMED) {
                theirs.send_key(key, buttons.holds(button));
            }
            ours.run_frame();
            theirs.emulate_frames(Duration::MAX).unwrap();
            assert!(
                number < BOOT_FRAMES || theirs.screen_buffer().0 == ours.picture().pixels,
                "frame {number}"
            );
        }
    }
}
