#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| romancer_fuzz::feed("midi", input));
