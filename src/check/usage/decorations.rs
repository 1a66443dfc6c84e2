//! Decorations that are only for some arrays.

use crate::check::Context;
use crate::module::{Checked, Decorated};
use crate::report::Level;

/// UTFEncodedKHR.
pub fn text(_: &Context, decoration: Decorated) -> Checked {
    let ty = decoration.target().as_type();
    let is_text = ty.element().is_int() && ty.element().width() == 8;
    ensure!(
        is_text,
        "decoration-target",
        decoration,
        "{decoration} is only for arrays of 8-bit integers, not for {ty}"
    );
    Ok(())
}

/// StridesizeALTERA and WordsizeALTERA.
pub fn banked_array(_: &Context, decoration: Decorated) -> Checked {
    let target = decoration.target();
    let ty = match decoration.member() {
        Some(member) => target.as_type().member(member as usize),
        None => target.ty().pointee(),
    };
    let Some(ty) = ty.filter(|ty| !ty.is_array()) else { return Ok(()) };
    let cite = rule!("decoration-target").at_level(Level::Warn);
    fault!(cite, decoration, "{decoration} is only for arrays, not for {ty}").emit()
}
