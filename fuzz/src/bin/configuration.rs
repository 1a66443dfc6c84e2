#![no_main]

#[path = "../../../src/bin/spvet"]
#[expect(dead_code, reason = "only the rest of the command uses some of it")]
mod command {
    pub mod choices;
    pub mod config;
    pub mod flags;
    pub mod globs;
    pub mod paths;
}

use std::path::Path;

// Those files name each other from the root of the crate.
use command::{choices, config, flags, globs, paths};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let config = match config::Config::parse(Path::new(config::FILE_NAME), &spvet::input::decode_text(data)) {
        Ok(config) => config,
        Err(message) => return spvet_fuzz::assert_inert(&message),
    };
    let mut checker = spvet::Checker::new();
    config.module.options.apply(&mut checker).expect("an option that was read cannot be set");
    for each in &config.overrides {
        each.module.options.apply(&mut checker).expect("an option of an override cannot be set");
    }
    let of_overrides = config.overrides.iter().flat_map(|each| &each.files);
    for pattern in config.include.iter().chain(&config.exclude).chain(of_overrides) {
        let file = Path::new("shaders/legacy/origin.spvasm");
        assert!(pattern.covers(file) || !pattern.names(file), "a pattern names a file that it does not cover");
    }
});
