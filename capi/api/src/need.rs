//! A module's requirements as one list.

use std::ffi::c_char;
use std::fmt::Display;

use spvet::requirements::Requirements;

use crate::arena::Arena;

#[repr(C)]
enum Kind {
    Declared,
    Feature,
    Limit,
}

#[repr(C)]
pub struct Need {
    kind: Kind,
    name: *const c_char,
    value: i64,
    or_less: bool,
    entry_point: *const c_char,
    text: *const c_char,
}

impl Need {
    fn new(arena: &mut Arena, kind: Kind, name: &str, text: &impl Display) -> Self {
        let (name, text) = (arena.string(name), arena.string(&text.to_string()));
        Self { kind, name, value: 0, or_less: false, entry_point: std::ptr::null(), text }
    }

    /// In the order of `--requirements`.
    pub fn all(arena: &mut Arena, requirements: &Requirements) -> Vec<Self> {
        let mut needs: Vec<_> =
            requirements.needs.iter().map(|it| Self::new(arena, Kind::Declared, &it.name, it)).collect();
        let mut usages = vec![(std::ptr::null(), &requirements.usage)];
        usages.extend(requirements.entry_points.iter().map(|entry| (arena.string(&entry.name), &entry.usage)));
        for (entry_point, usage) in usages {
            for feature in &usage.features {
                needs.push(Self { entry_point, ..Self::new(arena, Kind::Feature, &feature.reason, feature) });
            }
            for limit in &usage.limits {
                needs.push(Self {
                    entry_point,
                    value: limit.value,
                    or_less: limit.or_less,
                    ..Self::new(arena, Kind::Limit, &limit.name, limit)
                });
            }
        }
        needs
    }
}
