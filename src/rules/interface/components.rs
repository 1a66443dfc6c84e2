//! The Component decoration: what it may be on, and whether that fits its location.

use crate::engine::Context;
use crate::facts::interface::is_varying;
use crate::facts::types::components;
use crate::module::{Decorated, Traits};
use crate::report::{Checked, Finding, Site};

pub fn declaration(_: &Context, decoration: Decorated) -> Checked {
    let (target, first) = (decoration.target(), decoration.value());
    let declared = match decoration.member() {
        Some(index) => target.as_type().member(index as usize),
        None => target.ty().storage().filter(|&storage| is_varying(storage)).map(|_| target.data_type()),
    };
    let Some(declared) = declared.filter(|ty| !ty.is_suspect()) else { return Ok(()) };
    let (ty, site) = (declared.innermost(), Site::from(target));
    let report = |fault: Finding| fault.see(decoration, "decorated here").emit();
    let Some(count) = components(ty).filter(|_| !declared.contains(Traits::RUNTIME_ARRAY)) else {
        return report(fault!(
            "component" @ 10583,
            site,
            "Component is for scalars, vectors and sized arrays of them, not for {declared}"
        ));
    };
    let is_wide = ty.width() == 64;
    if first > 3 {
        report(fault!("component" @ 4920, site, "Component is {first}, but a location has only the components 0 to 3"))
    } else if is_wide && count > 4 {
        report(fault!("component" @ 7703, site, "{ty} takes more than one location, so it cannot have a Component"))
    } else if is_wide && first % 2 != 0 {
        report(fault!("component" @ 4923, site, "{ty} is 64 bits wide, so its Component must be 0 or 2, not {first}"))
    } else if count > 4 - first {
        let cite = if is_wide { rule!("component" @ 4922) } else { rule!("component" @ 4921) };
        report(fault!(
            cite,
            site,
            "{ty} takes {count} components, which from Component {first} run past the 4 of a location"
        ))
    } else {
        Ok(())
    }
}
