//! The flag that would mend a layout. Each is tried, so that none is advised which only uncovers another fault.

use alloc::vec::Vec;
use core::cell::RefCell;

use super::measure::{Measures, Pass, Purpose, Sweep};
use super::shapes::{Root, Rules};
use crate::grammar::StorageClass;

/// A flag and the Vulkan feature that it stands for.
pub struct Remedy {
    pub flag: &'static str,
    pub feature: &'static str,
}

impl Pass<'_, '_> {
    /// The mildest one under which the whole root is laid out rightly.
    pub fn remedy(&self) -> Option<Remedy> {
        let Purpose::Report { faulty_under } = &self.sweep.purpose else { return None };
        let (rules, is_relaxed) = (self.root.rules, self.sweep.is_relaxed);
        let relaxed = Remedy { flag: "relax-block-layout", feature: "VK_KHR_relaxed_block_layout" };
        let standard = Remedy { flag: "uniform-buffer-standard-layout", feature: "uniformBufferStandardLayout" };
        let scalar = match self.root.storage? {
            StorageClass::Workgroup => Remedy {
                flag: "workgroup-scalar-block-layout",
                feature: "workgroupMemoryExplicitLayoutScalarBlockLayout",
            },
            _ => Remedy { flag: "scalar-block-layout", feature: "scalarBlockLayout" },
        };
        let trials =
            [(relaxed, rules, true), (standard, rules.min(Rules::Base), is_relaxed), (scalar, Rules::Scalar, true)];
        trials.into_iter().zip(faulty_under).find_map(|((remedy, rules, is_relaxed), faulty)| {
            let faulty = faulty.get_or_init(|| {
                let roots: Vec<_> = self.sweep.roots.iter().map(|&root| Root { rules, ..root }).collect();
                let faulty = RefCell::default();
                Measures::default()
                    .run(self.cx, &Sweep { roots: &roots, is_relaxed, purpose: Purpose::Trial(&faulty) });
                faulty.into_inner()
            });
            (!faulty.contains(&self.root.user)).then_some(remedy)
        })
    }
}
