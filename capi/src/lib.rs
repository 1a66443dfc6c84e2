//! spvet as a C library. `include/spvet.h` documents each function, and what it asks of its pointers.

#![allow(clippy::missing_safety_doc, reason = "the header states each contract")]

/// Exports a function as `spvet_...` and, with the feature `khronos-names`, under its name in `libspirv.h`.
macro_rules! export {
    ($(fn $name:ident $(or $alias:ident)? ($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {
        $(export!(@one $name [$($alias)?] ($($parameters)*) [$($result)?] $body);)*
    };
    (@one $name:ident [] ($($parameter:ident: $kind:ty),*) [$($result:ty)?] $body:block) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameter: $kind),*) $(-> $result)? $body
    };
    (@one $name:ident [$alias:ident] ($($parameter:ident: $kind:ty),*) [$($result:ty)?] $body:block) => {
        export!(@one $name [] ($($parameter: $kind),*) [$($result)?] $body);

        #[cfg(feature = "khronos-names")]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $alias($($parameter: $kind),*) $(-> $result)? {
            // SAFETY: both names have the same contract.
            unsafe { $name($($parameter),*) }
        }
    };
}

mod context;
mod diagnostic;
mod options;
mod validate;

use std::ffi::{CStr, c_char};

/// The text of a C string, unless it is null or not UTF-8.
unsafe fn text<'a>(string: *const c_char) -> Option<&'a str> {
    // SAFETY: the caller passes null or a terminated string.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) })?.to_str().ok()
}
