//! Another Rust static library in the host. It is linked twice: as rustc makes it, and sealed as libspvet is.

#[cfg_attr(sealed, unsafe(export_name = "sealed_catches_a_panic"))]
#[cfg_attr(not(sealed), unsafe(no_mangle))]
pub extern "C" fn catches_a_panic() -> bool {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err()
}
