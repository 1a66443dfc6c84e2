//! libspvet_c, the drop-in for the validator of `libspirv.h`.
//!
//! `include/spvet.h` documents each function, and what it asks of its pointers.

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
mod version;
