//! The version, as SPIRV-Tools gives its own.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use spvet::compat::SPIRV_TOOLS_VERSION;
use spvet_c_common::c_string;

static VERSION: LazyLock<CString> = LazyLock::new(|| c_string(SPIRV_TOOLS_VERSION));
static DETAILS: LazyLock<CString> = LazyLock::new(|| {
    c_string(&format!("SPIRV-Tools {SPIRV_TOOLS_VERSION} (as matched by spvet {})", env!("CARGO_PKG_VERSION")))
});

export! {
    fn spvet_software_version_string or spvSoftwareVersionString() -> *const c_char {
        VERSION.as_ptr()
    }

    fn spvet_software_version_details_string or spvSoftwareVersionDetailsString() -> *const c_char {
        DETAILS.as_ptr()
    }
}
