//! Tests a module's declarations against a device, through the ways that their alternatives spell out.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{ALTERNATIVES, Need, NeedKind, Requirements};
use crate::device::{Device, Needs, Way, Ways};

impl Need {
    fn ways(&self) -> impl Iterator<Item = Way> {
        self.alternatives.iter().filter_map(|alternative| {
            // A caller may have put copies in place of the table's own rows.
            let search = || ALTERNATIVES.iter().position(|known| known == alternative);
            Some(Ways::table()[ALTERNATIVES.element_offset(alternative).or_else(search)?])
        })
    }

    /// "the capability Float64".
    pub(crate) fn subject(&self) -> String {
        match self.kind {
            NeedKind::Version => format!("SPIR-V {}", self.name),
            NeedKind::Capability => format!("the capability {}", self.name),
            NeedKind::Extension => format!("the extension {}", self.name),
        }
    }
}

impl Device {
    /// Whether it offers one of the need's alternatives.
    pub fn meets(&self, need: &Need) -> bool {
        need.ways().any(|way| self.has_all(way))
    }
}

impl Requirements {
    /// The declared needs that a device does not meet. [`Needs::are_met_by`] also counts those of use.
    pub fn unmet_by<'a>(&'a self, device: &'a Device) -> impl Iterator<Item = &'a Need> {
        self.needs.iter().filter(|need| !device.meets(need))
    }
}

impl From<&Requirements> for Needs {
    fn from(requirements: &Requirements) -> Self {
        let mut needs = Self::default();
        for need in &requirements.needs {
            needs.require(&need.ways().collect::<Vec<_>>(), || need.subject());
        }
        requirements.usages().for_each(|usage| usage.add_to(&mut needs));
        needs
    }
}
