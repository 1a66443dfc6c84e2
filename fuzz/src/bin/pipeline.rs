#![no_main]

use std::sync::LazyLock;

use spvet::Checker;
use spvet::requirements::Device;

/// Has all that is optional turned on: a device, requirements and the lints.
static CHECKER: LazyLock<Checker> = LazyLock::new(|| {
    let mut checker = Checker::new();
    checker.set("warn", "uniformity").unwrap();
    checker.set("error-limit", "4").unwrap();
    checker.set_device(Device::from_profiles(include_str!("../../../tests/profiles.json"), Some("high")).unwrap());
    checker.list_requirements(true);
    checker
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Each magic number starts a module.
    let mut starts: Vec<_> =
        (0..data.len()).step_by(4).filter(|&at| data[at..].starts_with(b"\x03\x02\x23\x07")).collect();
    starts.push(data.len());
    let files: Vec<_> = starts.windows(2).map(|ends| ("fuzz", &data[ends[0]..ends[1]])).collect();
    match CHECKER.check_pipeline(&files, &[]) {
        Ok(results) => results.iter().for_each(spvet_fuzz::render),
        Err(error) => spvet_fuzz::assert_inert(&error.to_string()),
    }
});
