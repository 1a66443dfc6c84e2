//! Whether a module may use an opcode or enumerant: its capabilities, extensions and versions.

pub mod capabilities;

use super::{Context, demand};
use crate::grammar::{BuiltIn, Capability, Entry, Extension, Gate, GroupOperation, Op, OperandKind, Version};
use crate::module::{Arg, Checked, Module, Tables};
use crate::wording::any_of;

/// True only if [`availability`] would pass the entry.
#[inline(always)]
pub fn is_available(module: &Module, entry: &Entry) -> bool {
    entry.gate().is_open(module.version, module.capabilities.core_bits()) || is_otherwise_available(module, entry)
}

#[cold]
#[inline(never)]
fn is_otherwise_available(module: &Module, entry: &Entry) -> bool {
    module.version <= entry.last && is_provided(module, entry) && is_enabled(module, entry)
}

/// Whether the module has a capability for it, if it needs one.
fn is_enabled(module: &Module, entry: &Entry) -> bool {
    // The capabilities of a capability are those that it implies.
    entry.capabilities.is_empty()
        || entry.capabilities.iter().any(|&capability| module.has(capability))
        || entry.is_of(OperandKind::Capability)
        || is_exempt(module, entry)
}

/// Whether the module's version or one of its extensions has it.
fn is_provided(module: &Module, entry: &Entry) -> bool {
    // An instruction's own capability answers for its version.
    let is_instruction = entry.class().is_some();
    module.version >= entry.first
        || entry.extensions.iter().any(|&extension| module.has_extension(extension))
        || is_instruction && !matches!(entry.capabilities, [] | [Capability::Shader])
        || !is_instruction && entry.extensions.is_empty() && entry.first_version().is_none()
}

/// Checks that the module may use an opcode, enumerant or extended instruction, which `site` names.
pub fn availability(cx: &Context, site: Arg, entry: &'static Entry) -> Checked {
    let subject = &core::fmt::from_fn(|out| match site.place {
        0 => write!(out, "{entry}"),
        _ if site.inst.op == Op::Capability => write!(out, "the {entry} capability"),
        _ if site.inst.extended().is_some() && site.place == 4 => write!(out, "{}", site.inst),
        _ => write!(out, "{entry} in {}", site.inst),
    });
    if !is_enabled(cx, entry) {
        let first = entry.capabilities[0];
        fault!("missing-capability", site, "{subject} needs the {} capability", any_of(entry.capabilities))
            .help(declaration(cx, first))
            .cause(first.0)
            .emit()?;
    }
    if cx.version > entry.last {
        let version = cx.version;
        fault!("spirv-version", site, "{subject} exists only up to SPIR-V {}, but the module is {version}", entry.last)
            .cause(entry.serial)
            .emit()?;
    }
    // An import answers for the version of an extended instruction.
    if is_provided(cx, entry) || entry.class().is_none() && site.inst.extended().is_some() {
        return Ok(());
    }
    match (entry.extensions.first(), entry.first_version()) {
        (Some(extension), first) => {
            let or_version = core::fmt::from_fn(|out| first.map_or(Ok(()), |first| write!(out, ", or SPIR-V {first}")));
            fault!("missing-extension", site, "{subject} needs the extension {}{or_version}", any_of(entry.extensions))
                .help(format_args!("add `OpExtension \"{extension}\"` after the capabilities"))
                .cause(crate::grammar::Member::place(*extension) as u64)
                .emit()
        }
        (None, Some(first)) => {
            fault!("spirv-version", site, "{subject} needs SPIR-V {first}, but the module is {}", cx.version)
                .help(format_args!("compile for SPIR-V {first} or later"))
                .cause(entry.serial)
                .emit()
        }
        (None, None) => fault!("spirv-version", site, "{subject} is reserved, and part of no version").emit(),
    }
}

/// What needs no capability although the grammar lists one.
fn is_exempt(module: &Module, entry: &Entry) -> bool {
    if entry.is_of(OperandKind::BuiltIn) {
        // These need theirs only when they are used, since compilers declare the whole of gl_PerVertex.
        return matches!(BuiltIn(entry.value), BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance);
    }
    let is_scan =
        entry.is_of(OperandKind::GroupOperation) && GroupOperation(entry.value) <= GroupOperation::ExclusiveScan;
    module.has_extension(Extension::SPV_AMD_shader_ballot)
        && (is_scan || entry.extensions.contains(&Extension::SPV_AMD_shader_ballot))
}

/// How to declare a capability, with its extension if the module's version lacks it.
fn declaration(cx: &Context, capability: Capability) -> impl core::fmt::Display {
    let newer = capability.entry().filter(|entry| cx.version < entry.first.max(Version::V1_0));
    let extension = newer.and_then(|entry| entry.extensions.first()).filter(|&&extension| !cx.has_extension(extension));
    core::fmt::from_fn(move |out| {
        write!(out, "add `OpCapability {capability}`")?;
        extension.map_or(Ok(()), |extension| write!(out, " and `OpExtension \"{extension}\"`"))
    })
}

impl Tables {
    /// The gate of an enumerant, if it shows that the module may use that.
    #[inline(always)]
    pub(crate) fn open_gate(&self, kind: OperandKind, value: u32) -> Option<&'static Gate> {
        let gate = kind.gate(value)?;
        gate.is_open(self.version, self.capabilities.core_bits()).then_some(gate)
    }

    /// How many of the words in `rest` the parameters of an enumerant take, if gates show that all is well with both.
    #[inline(always)]
    pub(crate) fn gated_parameters(&self, kind: OperandKind, value: u32, rest: &[u32]) -> Option<usize> {
        let gate = self.open_gate(kind, value)?;
        if !kind.may_take_parameters() {
            return Some(0);
        }
        if let Some(kind) = gate.choice() {
            demand(self.open_gate(kind, *rest.first()?)?.parameters == 0)?;
        }
        Some(gate.parameters.into())
    }
}
