//! One machine, for `web/emulator.js` to drive. `cargo xtask wasm` builds this into
//! `web/emulator.wasm`. Like the emulator, it knows nothing of games.
//!
//! Only numbers can be passed, so bytes go through one buffer. The page fills it after [`reserve`],
//! and reads it at [`buffer_address`] after a function that gives its length.

#![allow(unsafe_code, reason = "only for `no_mangle`")]

mod tape;

use std::cell::RefCell;

use romancer_emulator::{Machine, Model, Nes, SAMPLE_RATE, Stop, Television};
use romancer_hardware::Buttons;

thread_local! {
    static MACHINE: RefCell<Option<Box<dyn Machine>>> = const { RefCell::new(None) };
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn with_machine<T>(action: impl FnOnce(&mut dyn Machine) -> T) -> T {
    MACHINE.with_borrow_mut(|it| action(it.as_deref_mut().expect("a machine has been started")))
}

fn switch_on(mut machine: impl Machine + 'static) {
    machine.record_sound();
    MACHINE.set(Some(Box::new(machine)));
}

fn hand_over(bytes: Vec<u8>) -> usize {
    let length = bytes.len();
    BUFFER.set(bytes);
    length
}

#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) {
    BUFFER.set(vec![0; length]);
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_address() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// The buffer holds a `.nes`.
#[unsafe(no_mangle)]
pub extern "C" fn start_nes() {
    switch_on(Nes::new(&BUFFER.take(), Television::Ntsc).expect("it is our own image"));
}

/// The buffer holds a `.tap`, and `banks` has a bit for each of a 128K's banks that it fills.
#[unsafe(no_mangle)]
pub extern "C" fn start_spectrum(is_128k: bool, banks: u8, entry: u16) {
    let model = if is_128k { Model::K128 } else { Model::K48 };
    switch_on(tape::load(&BUFFER.take(), model, banks, entry).expect("it is our own tape"));
}

#[unsafe(no_mangle)]
pub extern "C" fn watch(address: u16) {
    with_machine(|machine| machine.watch(address));
}

/// Gives what was written to the watched address, or -1 at the end of a frame.
#[unsafe(no_mangle)]
pub extern "C" fn run(buttons: u8) -> i32 {
    with_machine(|machine| {
        machine.set_buttons(Buttons(buttons));
        match machine.run() {
            Stop::Watched(value) => value.into(),
            Stop::FrameEnd => -1,
        }
    })
}

/// Four bytes for each pixel, as a canvas has them.
#[unsafe(no_mangle)]
pub extern "C" fn picture() -> usize {
    let rgb = with_machine(|machine| machine.picture()).to_rgb();
    let pixels = rgb.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 0xFF]);
    hand_over(Vec::from_iter(pixels).into_flattened())
}

#[unsafe(no_mangle)]
pub extern "C" fn sample_rate() -> u32 {
    SAMPLE_RATE
}

/// Samples of two bytes each.
#[unsafe(no_mangle)]
pub extern "C" fn sound() -> usize {
    let samples = with_machine(|machine| machine.sound());
    hand_over(samples.into_iter().flat_map(i16::to_le_bytes).collect())
}

#[unsafe(no_mangle)]
pub extern "C" fn skip_sound() {
    with_machine(|machine| machine.skip_sound());
}

#[unsafe(no_mangle)]
pub extern "C" fn storage() -> usize {
    hand_over(with_machine(|machine| machine.storage()))
}

/// The buffer holds a tape, or the battery RAM.
#[unsafe(no_mangle)]
pub extern "C" fn insert() {
    with_machine(|machine| machine.insert(&BUFFER.take()));
}

#[unsafe(no_mangle)]
pub extern "C" fn play_tape() {
    with_machine(|machine| machine.play_tape());
}
