//! Whether a module may use an opcode or enumerant: its capabilities, extensions and versions.

use crate::grammar::{BuiltIn, Capability, Entry, Extension, GroupOperation, Op, OperandKind, Version};
use crate::module::{Arg, Module};
use crate::report::{Checked, Cite, Finding};
use crate::wording::{any_of, may_be_newer};

/// True only if [`check`] would pass the entry.
#[inline]
pub fn is_available(module: &Module, entry: &Entry) -> bool {
    entry.is_in_core(module.version, module.capabilities.core_bits()) || is_otherwise_available(module, entry)
}

#[cold]
#[inline(never)]
fn is_otherwise_available(module: &Module, entry: &Entry) -> bool {
    module.version <= entry.last && is_provided(module, entry) && is_enabled(module, entry)
}

/// Whether the module has a capability for it, if it needs one.
fn is_enabled(module: &Module, entry: &Entry) -> bool {
    // The capabilities of a capability are those that it implies.
    entry.capabilities().is_empty()
        || entry.capabilities().iter().any(|&capability| module.has(capability))
        || entry.is_of(OperandKind::Capability)
        || is_exempt(module, entry)
}

/// Whether the module's version or one of its extensions has it.
fn is_provided(module: &Module, entry: &Entry) -> bool {
    // An instruction's own capability answers for its version.
    let is_instruction = entry.is_core();
    module.version >= entry.first
        || entry.extensions().iter().any(|&extension| module.has_extension(extension))
        || is_instruction && !matches!(entry.capabilities(), [] | [Capability::Shader])
        || !is_instruction && entry.extensions().is_empty() && entry.first_version().is_none()
}

/// Checks that the module may use an opcode, enumerant or extended instruction, which `site` names.
#[cold]
pub fn check(site: Arg, entry: &'static Entry) -> Checked {
    let module = site.inst.module;
    let subject = &core::fmt::from_fn(|out| match site.place {
        0 => write!(out, "{entry}"),
        _ if site.inst.op == Op::Capability => write!(out, "the {entry} capability"),
        _ if site.inst.extended().is_some() && site.place == 4 => write!(out, "{}", site.inst),
        _ => write!(out, "{entry} in {}", site.inst),
    });
    if !is_enabled(module, entry) {
        let first = entry.capabilities()[0];
        let cite = missing_capability(entry);
        fault!(cite, site, "{subject} needs the {} capability", any_of(entry.capabilities()))
            .help(declaration(module, first))
            .cause(first.0)
            .unless_newer(module)
            .emit()?;
    }
    if module.version > entry.last {
        let version = module.version;
        fault!("spirv-version", site, "{subject} exists only up to SPIR-V {}, but the module is {version}", entry.last)
            .cause(entry.serial())
            .emit()?;
    }
    // An import answers for the version of an extended instruction.
    if is_provided(module, entry) || !entry.is_core() && site.inst.extended().is_some() {
        return Ok(());
    }
    match (entry.extensions().first(), entry.first_version()) {
        (Some(extension), first) => {
            let or_version = core::fmt::from_fn(|out| first.map_or(Ok(()), |first| write!(out, ", or SPIR-V {first}")));
            fault!(
                "missing-extension",
                site,
                "{subject} needs the extension {}{or_version}",
                any_of(entry.extensions())
            )
            .help(format_args!("add `OpExtension \"{extension}\"` after the capabilities"))
            .cause(crate::grammar::Member::place(*extension) as u64)
            .unless_newer(module)
            .emit()
        }
        (None, Some(first)) => {
            fault!("spirv-version", site, "{subject} needs SPIR-V {first}, but the module is {}", module.version)
                .help(format_args!("compile for SPIR-V {first} or later"))
                .cause(entry.serial())
                .unless_newer(module)
                .emit()
        }
        (None, None) => {
            fault!("spirv-version", site, "{subject} is reserved, and part of no version").unless_newer(module).emit()
        }
    }
}

/// Vulkan numbers this rule for a few enumerants.
fn missing_capability(entry: &Entry) -> Cite {
    match entry.name() {
        "TileAttachmentQCOM" => rule!("missing-capability" @ 10689),
        "NonCoherentTileAttachmentReadQCOM" => rule!("missing-capability" @ 10690),
        "TileShadingRateQCOM" => rule!("missing-capability" @ 10691),
        _ => rule!("missing-capability"),
    }
}

impl Finding<'_> {
    /// Notes that an extension which the grammar lacks may provide what is missing.
    fn unless_newer(self, module: &Module) -> Self {
        match module.unknown_extension() {
            Some(name) => self.note(format_args!("the extension \"{name}\" is unknown: {}", may_be_newer())),
            None => self,
        }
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
        && (is_scan || entry.extensions().contains(&Extension::SPV_AMD_shader_ballot))
}

/// How to declare a capability, with its extension if the module's version lacks it.
fn declaration(module: &Module, capability: Capability) -> impl core::fmt::Display {
    let newer = capability.entry().filter(|entry| module.version < entry.first.max(Version::V1_0));
    let extension =
        newer.and_then(|entry| entry.extensions().first()).filter(|&&extension| !module.has_extension(extension));
    core::fmt::from_fn(move |out| {
        write!(out, "add `OpCapability {capability}`")?;
        extension.map_or(Ok(()), |extension| write!(out, " and `OpExtension \"{extension}\"`"))
    })
}

/// Checks that the module may use the enumerants that the constant in `arg` stands for.
pub fn constant(arg: Arg, enumerants: impl Iterator<Item = &'static Entry>) -> Checked {
    let module = arg.inst.module;
    for entry in enumerants.filter(|entry| !is_enabled(module, entry)) {
        let needed = entry.capabilities();
        let cite = match needed[0] {
            // glslang sets AtomicCounterMemory in every full barrier; a row of its own reports that on request.
            Capability::AtomicStorage => continue,
            // SPV_NV_ray_tracing has the first ray flags too, though the grammar does not say so.
            _ if needed.contains(&Capability::RayTracingKHR) && module.has(Capability::RayTracingNV) => continue,
            Capability::RayTracingOpacityMicromapKHR => rule!("constant-capability" @ 11542).at_most_warn(),
            Capability::CooperativeMatrixLayoutsARM => rule!("constant-capability"),
            _ => rule!("constant-capability").at_most_warn(),
        };
        fault!(cite, arg, "{entry} as {arg} needs the {} capability", any_of(needed))
            .help(declaration(module, needed[0]))
            .cause(needed[0].0)
            .emit()?;
    }
    Ok(())
}
