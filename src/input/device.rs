//! What a device lacks, as diagnostics at the declarations that need it.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Input;
use crate::grammar::{Capability, Op};
use crate::module::Module;
use crate::requirements::{Device, Need, Requirements};
use crate::wording::any_of;
use crate::{Diagnostic, Level, Location, Options, Report, Severity, Validator};

impl Validator {
    /// Validates as [`validate_input`](Self::validate_input) does, and adds each need that `device` does not meet.
    /// The device's features [relax](Device::relax) the options; the target stays theirs.
    pub fn validate_for_device(&mut self, input: &Input, options: &Options, device: &Device) -> Report {
        let options = &mut options.clone();
        device.relax(options);
        let mut report = self.validate_input(input, options);
        let cite = rule!("device-support");
        let (severity, kept, omitted) = match options.levels.of(cite) {
            Level::Allow => return report,
            Level::Warn => (Severity::Warning, report.warnings().count(), &mut report.omitted_warnings),
            Level::Error => (Severity::Error, report.errors().count(), &mut report.omitted_errors),
        };
        let Some(words) = input.words() else { return report };
        let (requirements, places) = (Requirements::of(words), self.inspect(words, options, None, declarations));
        let mut unmet = requirements.unmet_by(device);
        let room = if options.error_limit == 0 { usize::MAX } else { options.error_limit.saturating_sub(kept) };
        report.diagnostics.extend(unmet.by_ref().take(room).map(|need| Diagnostic {
            rule: cite.rule,
            severity,
            message: format!("{} does not offer {}: {}", device.name(), need.subject(), ways(need)),
            location: places.get(&need.name).copied(),
            found: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            specification: cite.rule.specification().unwrap_or_default().into(),
            vuids: Vec::new(),
            #[cfg(feature = "self-check")]
            reported_at: core::panic::Location::caller(),
        }));
        *omitted += unmet.count();
        report.diagnostics.sort_by_key(|diagnostic| diagnostic.location.map(|location| location.offset));
        report
    }
}

/// Where each capability and extension is declared, by name.
fn declarations(module: &Module) -> BTreeMap<String, Location> {
    let declarations = module.insts().enumerate().filter_map(|(instruction, inst)| {
        let name = match inst.op {
            Op::Capability => Capability(inst.arg(0).word()).to_string(),
            Op::Extension => inst.arg(0).text().to_string(),
            _ => return None,
        };
        Some((name, Location { instruction, offset: inst.offset.0 as usize, operand_word: 1 }))
    });
    let mut places = BTreeMap::new();
    declarations.for_each(|(name, location)| _ = places.entry(name).or_insert(location));
    places
}

fn ways(need: &Need) -> String {
    match need.alternatives {
        [] => "the Vulkan registry lists no way to offer it".into(),
        alternatives => format!("it needs {}", any_of(alternatives)),
    }
}
