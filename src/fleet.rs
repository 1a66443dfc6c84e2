//! Checks a module against several devices, and reports each fault once.
//!
//! One pass holds the module's needs against all devices, under the newest of their targets and all their relaxations.
//! Devices that take less than that form groups, and a pass for each group finds what only they refuse.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use crate::device::{Device, RELAXATIONS};
use crate::input::Input;
use crate::options::Options;
use crate::report::{Diagnostic, Report, Rule};
use crate::target::Target;
use crate::validator::Validator;
use crate::wording::all_of;

#[derive(Clone, Debug)]
pub struct Fleet {
    devices: Vec<Device>,
    /// The newest target and all relaxations.
    widest: Options,
    groups: Vec<Group>,
    error_limit: usize,
}

/// The devices that have one target and the same relaxations.
#[derive(Clone, Debug)]
struct Group {
    options: Options,
    is_widest: bool,
    /// Indexes into the fleet's devices.
    members: Vec<usize>,
}

/// The part of the options that a device decides.
fn tolerance(options: &Options) -> (Target, [bool; RELAXATIONS.len()]) {
    let mut options = options.clone();
    (options.target, RELAXATIONS.each_ref().map(|relaxation| *(relaxation.switch)(&mut options)))
}

impl Fleet {
    /// With `sets_target`, each device has its own target, and not that of `options`.
    pub fn new(devices: Vec<Device>, options: &Options, sets_target: bool) -> Self {
        let (mut base, error_limit) = (options.clone(), options.error_limit);
        base.levels.has_device = true;
        if devices.len() > 1 {
            // Reports are cut after they are merged.
            base.error_limit = 0;
        }
        if sets_target {
            // `device-support` says the same, and names the devices.
            let _ = base.set("allow", "target-version");
        }
        let taken_by = |devices: &[Device]| {
            let mut options = base.clone();
            devices.iter().for_each(|device| device.relax(&mut options));
            let newest =
                devices.iter().map(Device::target).max_by_key(|target| (target.api_version(), target.spirv_version()));
            options.target = newest.filter(|_| sets_target).unwrap_or(options.target);
            options
        };
        let (widest, mut groups) = (taken_by(&devices), Vec::<Group>::new());
        for (number, options) in devices.chunks(1).map(taken_by).enumerate() {
            let own = tolerance(&options);
            match groups.iter_mut().find(|group| tolerance(&group.options) == own) {
                Some(group) => group.members.push(number),
                None => groups.push(Group { is_widest: own == tolerance(&widest), options, members: [number].into() }),
            }
        }
        Self { devices, widest, groups, error_limit }
    }

    pub fn devices(&self) -> &[Device] {
        &self.devices
    }

    pub fn validate(&self, validator: &mut Validator, input: &Input) -> Report {
        let mut report = validator.validate_asking(input, &self.widest, &self.devices, false);
        if self.devices.len() == 1 {
            return report;
        }
        let mut runs: Vec<_> = validator.take_answer().refuses.iter().map(|refuses| !refuses).collect();
        let mut known = BTreeMap::new();
        for found in report.diagnostics() {
            let worst = known.entry(place(found)).or_insert(found.severity);
            *worst = found.severity.max(*worst);
        }
        // What only some groups find, each with the devices of those groups.
        let mut further = BTreeMap::new();
        for group in self.groups.iter().filter(|group| !(group.is_widest && report.is_valid())) {
            let own = validator.validate_input(input, &group.options);
            group.members.iter().for_each(|&number| runs[number] &= own.is_valid());
            let is_new = |found: &Diagnostic| known.get(&place(found)).is_none_or(|worst| *worst < found.severity);
            for found in own.diagnostics.into_iter().filter(is_new) {
                let key = (found.location, found.rule, found.message.clone());
                let (_, members) = further.entry(key).or_insert((found, Vec::new()));
                members.extend_from_slice(&group.members);
            }
        }
        let diagnostics = further.into_values().map(|(found, members)| self.naming(found, members)).collect();
        report.extend(Report { diagnostics, ..Report::default() }, self.error_limit);
        Report { spared: runs, ..report }
    }

    /// Starts the message with the names of the devices.
    fn naming(&self, found: Diagnostic, mut members: Vec<usize>) -> Diagnostic {
        members.sort_unstable();
        members.dedup();
        let names = all_of(members.iter().map(|&number| self.devices[number].name()));
        Diagnostic { message: format!("on {names}, {}", found.message), ..found }
    }
}

/// Findings with the same place count as one fault.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Instruction { offset: usize },
    Module(Rule),
}

fn place(found: &Diagnostic) -> Place {
    found.location.map_or(Place::Module(found.rule), |location| Place::Instruction { offset: location.offset })
}
