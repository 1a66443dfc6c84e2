#![no_main]

use std::sync::LazyLock;

use spvet::requirements::{Device, Requirements};

static NEEDS: LazyLock<Requirements> = LazyLock::new(|| {
    let text =
        "OpCapability Int8 OpCapability GroupNonUniformVote OpCapability RayQueryKHR OpCapability DenormPreserve";
    Requirements::of(spvet::text::assemble(text, spvet::Target::default()).unwrap().words())
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for profile in [None, Some("high")] {
        let text = match Device::from_profiles(&spvet::input::decode_text(data), profile) {
            Ok(device) => format!("{} {}", device.name(), NEEDS.unmet_by(&device).count()),
            Err(error) => error.to_string(),
        };
        spvet_fuzz::assert_inert(&text);
    }
});
