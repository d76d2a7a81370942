//! The ZX Spectrum, with contention and without a system ROM.

mod board;
mod controls;
mod sound;
mod tape;
mod ula;

use rustzx_z80::Z80;

use super::{Buttons, Machine, Picture, Stop};
use board::Board;
pub use controls::Controller;
pub use ula::Model;

pub struct Spectrum {
    cpu: Z80,
    board: Board,
}

impl Spectrum {
    /// Switched on with a 16K cartridge in place.
    pub fn with_cartridge(model: Model, rom: &[u8]) -> Self {
        Self { cpu: Z80::default(), board: Board::new(model, rom) }
    }

    /// As if `bytes` had been loaded at `address` and called at `entry`. The rest of RAM is junk.
    pub fn with_program(model: Model, address: u16, bytes: &[u8], entry: u16) -> Self {
        let mut machine = Self::with_cartridge(model, &[]);
        for (address, &byte) in (address..=u16::MAX).zip(bytes) {
            machine.board.poke(address, byte);
        }
        machine.cpu.regs.set_pc(entry);
        machine
    }

    /// Loads the start of one of a 128K's banks.
    pub fn fill_bank(&mut self, bank: u8, bytes: &[u8]) {
        self.board.fill_bank(bank, bytes);
    }

    /// Chooses what [`Machine::set_buttons`] presses.
    pub fn plug_in(&mut self, controller: Controller) {
        self.board.controller = controller;
    }
}

impl Machine for Spectrum {
    #[inline]
    fn step(&mut self) -> Option<Stop> {
        if let Some(value) = self.board.watched_write.take() {
            return Some(Stop::Watched(value));
        }
        if self.board.end_frame() {
            return Some(Stop::FrameEnd);
        }
        self.cpu.emulate(&mut self.board);
        None
    }

    fn run(&mut self) -> Stop {
        loop {
            if let Some(stop) = self.step() {
                return stop;
            }
            while self.board.is_undisturbed() && !self.cpu.is_halted() {
                self.cpu.emulate(&mut self.board);
            }
            if self.cpu.is_halted() {
                let turns = self.board.sleep(self.cpu.regs.get_pc());
                let refresh = self.cpu.regs.get_r();
                self.cpu.regs.set_r(refresh & 0x80 | refresh.wrapping_add(turns as u8) & 0x7F);
            }
        }
    }

    fn watch(&mut self, address: u16) {
        self.board.watched = address;
    }

    fn set_buttons(&mut self, buttons: Buttons) {
        self.board.buttons = buttons;
    }

    fn peek(&self, address: u16) -> u8 {
        self.board.peek(address)
    }

    fn poke(&mut self, address: u16, value: u8) {
        self.board.poke(address, value);
    }

    /// The core is not `Clone`. What it keeps private matters only just after `ei` or a prefix.
    fn duplicate(&mut self) -> Box<dyn Machine> {
        let mut cpu = Z80::default();
        cpu.set_im(self.cpu.get_im().into());
        let (from, to) = (&mut self.cpu.regs, &mut cpu.regs);
        for _ in 0..2 {
            to.set_af(from.get_af());
            to.set_bc(from.get_bc());
            to.set_de(from.get_de());
            to.set_hl(from.get_hl());
            for regs in [&mut *from, &mut *to] {
                regs.exx();
                regs.swap_af_alt();
            }
        }
        to.set_ix(from.get_ix());
        to.set_iy(from.get_iy());
        to.set_sp(from.get_sp());
        to.set_pc(from.get_pc());
        to.set_mem_ptr(from.get_mem_ptr());
        to.set_i(from.get_i());
        to.set_r(from.get_r());
        to.set_iff1(from.get_iff1());
        to.set_iff2(from.get_iff2());
        Box::new(Self { cpu, board: self.board.clone() })
    }

    fn picture(&self) -> Picture {
        self.board.ula.picture()
    }

    fn cycles(&self) -> u64 {
        self.board.ula.cycles()
    }

    fn cycles_per_two_frames(&self) -> u64 {
        2 * self.board.ula.frame_length() as u64
    }

    fn program_counter(&self) -> u16 {
        self.cpu.regs.get_pc()
    }

    fn bank_at(&self, address: u16) -> u8 {
        if address < 0xC000 { 0 } else { self.board.top_bank() }
    }

    fn registers(&mut self) -> Vec<(&'static str, u16)> {
        let regs = &mut self.cpu.regs;
        let mut all = vec![("sp", regs.get_sp()), ("ix", regs.get_ix()), ("iy", regs.get_iy())];
        for names in [
            ["a", "f", "b", "c", "d", "e", "h", "l"],
            ["a'", "f'", "b'", "c'", "d'", "e'", "h'", "l'"],
        ] {
            let pairs = [regs.get_af(), regs.get_bc(), regs.get_de(), regs.get_hl()];
            all.extend(
                names.into_iter().zip(pairs.into_iter().flat_map(u16::to_be_bytes).map(u16::from)),
            );
            // The core's own getters for H' and L' are wrong.
            regs.exx();
            regs.swap_af_alt();
        }
        all
    }

    fn fault(&self) -> Option<&str> {
        self.board.fault.as_deref()
    }

    fn guard(&mut self, is_writable: Vec<bool>) {
        self.board.is_writable = is_writable;
    }

    fn record_sound(&mut self) {
        self.board.sound.start();
    }

    fn sound(&mut self) -> Vec<i16> {
        self.board.sound.render(self.cycles())
    }

    fn skip_sound(&mut self) {
        self.board.sound.skip(self.cycles());
    }

    fn storage(&mut self) -> Vec<u8> {
        self.board.deck.tape().to_vec()
    }

    fn insert(&mut self, storage: &[u8]) {
        self.board.deck.insert(storage);
    }

    fn play_tape(&mut self) {
        self.board.deck.play(self.cycles());
    }
}
