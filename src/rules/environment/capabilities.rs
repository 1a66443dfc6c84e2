//! The capabilities and extensions that a module may declare for its target.

use crate::engine::{Clause, Condition, Context};
use crate::grammar::{Capabilities, Capability, Entry, Extension};
use crate::module::{Inst, Module};
use crate::report::Checked;
use crate::target::Api;
use crate::wording::any_of;

include!(generated!(path "environment"));

/// Capabilities that an API permits under a condition.
struct Permit {
    capabilities: Capabilities,
    api: Api,
    when: Condition,
}

fn conditions(api: Api, capability: Capability) -> impl DoubleEndedIterator<Item = Condition> {
    PERMITS
        .iter()
        .filter(move |permit| permit.api == api && permit.capabilities.contains(capability))
        .map(|permit| permit.when)
}

fn is_permitted(module: &Module, capability: Capability) -> bool {
    let mut extensions = capability.entry().into_iter().flat_map(Entry::extensions);
    conditions(module.api(), capability).any(|condition| condition.holds(module))
        || extensions.any(|&extension| module.has_extension(extension))
}

pub fn permitted<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(arg) = inst.args(0).next_back().filter(|arg| !is_permitted(cx, Capability(arg.word()))) else {
        return Ok(());
    };
    let (capability, target) = (Capability(arg.word()), cx.options.target);
    let extensions = capability.entry().map_or(&[][..], |entry| entry.extensions());
    let help = core::fmt::from_fn(|out| match (conditions(cx.api(), capability).next_back(), extensions) {
        (Some(condition), []) => write!(out, "it needs {condition}"),
        (Some(condition), _) => write!(out, "it needs {condition}, or the extension {}", any_of(extensions)),
        (None, []) => write!(out, "no version of {} has it: is the module meant for another API?", cx.api()),
        (None, _) => write!(out, "declare the extension {}", any_of(extensions)),
    });
    fault!("capability-not-in-target", arg, "{target} does not permit the {capability} capability").help(help).emit()
}

pub fn extension_needs<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (declared, version) = (inst.arg(0).text().extension(), cx.version);
    for (extension, clause) in EXTENSION_NEEDS.iter().filter(|(extension, _)| Some(*extension) == declared) {
        let &Clause { demand: condition, when, cite, .. } = clause;
        ensure!(
            condition.holds(cx) || !when.holds(cx),
            cite,
            inst.arg(0),
            "{extension} needs {condition}; the module is SPIR-V {version}"
        );
    }
    Ok(())
}
