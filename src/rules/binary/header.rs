//! The faults that stop a run: a bad header, word counts that do not add up, or decoration groups past the limit.

use crate::grammar::{MAGIC, Op, VERSION, Version};
use crate::module::{HEADER_WORDS, Inst, Misframed, Module};
use crate::report::Checked;
use crate::target::{Api, Target};
use crate::wording::count;

pub fn check(module: &Module) -> Checked {
    let &[magic, version_word, _generator, _bound, schema, ..] = module.words else {
        let found = count(module.words.len(), "word");
        return fault!("header", module, "a module starts with a header of {HEADER_WORDS} words, but this has {found}")
            .emit();
    };
    ensure!(magic == MAGIC, "header", module, "this is not SPIR-V: its first word is {magic:#010x}, not {MAGIC:#010x}");
    let version = Version::from_word(version_word);
    ensure!(
        version.to_word() == version_word && (Version::V1_0..=VERSION).contains(&version),
        "header",
        module,
        "the version word {version_word:#010x} names no SPIR-V version from 1.0 to {VERSION}"
    );
    ensure!(
        !module.decorations.has_overflowed,
        "module-size",
        module,
        "written out, its decoration groups would be more than four times the module plus 4 MiB, which is the limit"
    );
    // The rest can still be checked after any of these.
    if schema != 0 {
        let _ = fault!("binary-form", module, "the header's last word is reserved and must be 0, not {schema}").emit();
    }
    let _ = target_version(module, version);
    let _ = id_bound(module);
    Ok(())
}

fn target_version(module: &Module, version: Version) -> Checked {
    let target = module.options.target;
    if version <= target.spirv_version() {
        return Ok(());
    }
    let takes_it = |api| Target::ALL.iter().find(move |other| other.api() == api && other.spirv_version() >= version);
    let newer = takes_it(target.api()).or(takes_it(Api::Universal)).unwrap_or(&target);
    // Another target would not make a device take the module.
    let or_flag = core::fmt::from_fn(|out| match module.options.levels.has_device {
        true => Ok(()),
        false => write!(out, ", or validate with `--target-env {newer}`"),
    });
    fault!(
        "target-version",
        module,
        "the module is SPIR-V {version}, but {target} takes only up to {}",
        target.spirv_version()
    )
    .help(format_args!("compile for SPIR-V {}{or_flag}", target.spirv_version()))
    .emit()
}

fn id_bound(module: &Module) -> Checked {
    let (bound, limit) = (module.bound, module.options.limits.id_bound);
    if bound <= limit {
        return Ok(());
    }
    fault!("limit-id-bound", module, "the header's id bound is {bound}, above the limit of {limit}")
        .help("renumber the ids, or raise the limit with `--max-id-bound`")
        .emit()
}

pub fn misframed(module: &Module, Misframed(offset): Misframed) -> Checked {
    let rest = module.words.get(offset.0 as usize..).unwrap_or_default();
    let head = rest.first().copied().unwrap_or(0);
    let (op, length) = (Op(head as u16), head >> 16);
    let inst = Inst::new(module, &[], offset, op);
    if rest.iter().all(|&word| word == 0) {
        fault!(
            "word-count",
            inst,
            "the module is padded with {} after its last instruction",
            count(rest.len() * 4, "zero byte")
        )
        .help("write only the module's own length")
        .emit()
    } else if length == 0 {
        fault!("word-count", inst, "the instruction at word {} ({op}) has a word count of 0", offset.0).emit()
    } else {
        fault!(
            "word-count",
            inst,
            "the module is truncated: its last instruction, {op}, has {} of its {length} words",
            rest.len()
        )
        .emit()
    }
}
