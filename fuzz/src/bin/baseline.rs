#![no_main]

#[path = "../../../src/bin/spvet/baseline/format.rs"]
mod format;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(counts) = format::parse(&spvet::input::decode_text(data)) else { return };
    let text = format::print(&counts).unwrap();
    assert!(format::parse(&text).unwrap() == counts, "a baseline that was written reads differently:\n{text}");
    assert_eq!(text.lines().filter(|line| line.starts_with("    {")).count(), counts.len(), "one finding a line");
});
