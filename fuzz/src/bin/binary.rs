#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| spvet_fuzz::validate_and_render(data));
