//! Whether a module may use an opcode or enumerant: its capabilities, extensions and versions.

pub mod capabilities;

use super::Context;
use crate::grammar::{BuiltIn, Capability, ENTRY_COUNT, Entry, Extension, GroupOperation, Op, OperandKind, Version};
use crate::module::{Checked, Inst};
use crate::wording::any_of;

pub struct Scratch {
    /// A bit for each entry, by serial number, that has been found available.
    available: [u64; ENTRY_COUNT.div_ceil(64)],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { available: [0; _] }
    }
}

pub fn begin(cx: &mut Context) {
    cx.scratch.environment = Scratch::default();
}

/// Checks that the module may use an opcode, enumerant or extended instruction, which the word at `place` names.
#[inline]
pub fn availability(cx: &mut Context, inst: &Inst, place: usize, entry: &'static Entry) {
    let (word, bit) = (usize::from(entry.serial / 64), 1 << (entry.serial % 64));
    if cx.scratch.environment.available[word] & bit == 0 && first_use(cx, inst, place, entry).is_ok() {
        cx.scratch.environment.available[word] |= bit;
    }
}

#[inline(never)]
fn first_use(cx: &Context, inst: &Inst, place: usize, entry: &'static Entry) -> Checked {
    let site = inst.at(place);
    let is_of = |kind: OperandKind| kind.enumerants().as_ptr_range().contains(&&raw const *entry);
    let subject = &core::fmt::from_fn(|out| match site.place {
        0 => write!(out, "{entry}"),
        _ if site.inst.op == Op::Capability => write!(out, "the {entry} capability"),
        _ if site.inst.extended().is_some() && site.place == 4 => write!(out, "{}", site.inst),
        _ => write!(out, "{entry} in {}", site.inst),
    });
    // The capabilities of a capability are those that it implies.
    if !entry.capabilities.is_empty()
        && !entry.capabilities.iter().any(|&capability| cx.has(capability))
        && !is_of(OperandKind::Capability)
        && !is_exempt(cx, entry, is_of)
    {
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
    // An instruction's own capability answers for its version, as an import does for an extended instruction.
    let is_instruction = entry.class().is_some();
    let is_answered_for = if is_instruction {
        !matches!(entry.capabilities, [] | [Capability::Shader])
    } else {
        site.inst.extended().is_some()
    };
    if cx.version >= entry.first
        || is_answered_for
        || entry.extensions.iter().any(|&extension| cx.has_extension(extension))
    {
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
        (None, None) if is_instruction => {
            fault!("spirv-version", site, "{subject} is reserved, and part of no version").emit()
        }
        (None, None) => Ok(()),
    }
}

/// What needs no capability although the grammar lists one.
fn is_exempt(cx: &Context, entry: &Entry, is_of: impl Fn(OperandKind) -> bool) -> bool {
    if is_of(OperandKind::BuiltIn) {
        // These need theirs only when they are used, since compilers declare the whole of gl_PerVertex.
        return matches!(BuiltIn(entry.value), BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance);
    }
    let is_scan = is_of(OperandKind::GroupOperation) && GroupOperation(entry.value) <= GroupOperation::ExclusiveScan;
    cx.has_extension(Extension::SPV_AMD_shader_ballot)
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
