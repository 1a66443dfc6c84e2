#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let results = spvet::Checker::new().check_file("fuzz.h", data);
    assert!(!results.is_empty(), "a file has no verdict");
    results.iter().for_each(spvet_fuzz::render);
});
