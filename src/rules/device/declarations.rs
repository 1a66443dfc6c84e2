//! The SPIR-V version, the capabilities and the extensions, each in the ways that the Vulkan registry lists.

use alloc::string::ToString;
use core::fmt::Display;

use crate::device::Ways;
use crate::engine::{Asker, Context};
use crate::grammar::{Capability, Op, OpSet};
use crate::report::Site;

pub fn check(cx: &Context, asker: Asker) {
    let require = |ways: Ways, site: Site, what: &dyn Display| {
        asker.require(ways.rows(Ways::table()).into(), site, rule!("device-support"), what);
    };
    // That the target refuses a declaration does not say which devices do.
    cx.findings.forget_unavailable();
    require(Ways::of_spirv_version(cx.version), cx.module.into(), &format_args!("SPIR-V {}", cx.version));
    for inst in cx.insts().take_while(|inst| inst.is(OpSet::PREAMBLE)) {
        let declared = inst.arg(0);
        if inst.op == Op::Capability {
            let capability = Capability(declared.word());
            require(Ways::of_capability(capability), declared.into(), &format_args!("the capability {capability}"));
        } else if inst.op == Op::Extension {
            let name = declared.text();
            let ways = match name.extension() {
                Some(known) => Ways::of_spirv_extension(known.name()),
                None => Ways::of_spirv_extension(&name.to_string()),
            };
            require(ways, declared.into(), &format_args!("the extension {name}"));
        }
    }
}
