#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // The command tells text from other input first; a caller of the library may not.
    drop(spvet::text::assemble(&String::from_utf8_lossy(data), spvet::Target::default()));
    spvet_fuzz::validate_and_render(data);
});
