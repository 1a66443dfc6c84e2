//! Validation that also asks about devices.

use core::slice;

use super::Input;
use crate::device::Device;
use crate::engine::Answer;
use crate::options::Options;
use crate::report::Report;
use crate::validator::Validator;

impl Validator {
    /// Validates as [`validate_input`](Self::validate_input) does, and adds each need that `device` does not meet.
    /// The device's features [relax](Device::relax) the options; the target stays theirs.
    pub fn validate_for_device(&mut self, input: &Input, options: &Options, device: &Device) -> Report {
        let options = &mut options.clone();
        device.relax(options);
        options.levels.has_device = true;
        self.validate_asking(input, options, slice::from_ref(device), false)
    }

    /// Validates, holds the module's needs against `devices`, and lists them for [`Self::take_answer`] if that is
    /// wanted. The options count as they are, so a caller with devices sets `levels.has_device` and the relaxations.
    pub(crate) fn validate_asking(
        &mut self,
        input: &Input,
        options: &Options,
        devices: &[Device],
        lists_needs: bool,
    ) -> Report {
        self.question.devices.extend_from_slice(devices);
        self.question.lists_needs = lists_needs;
        // Input that is no module gets a blank answer.
        self.question.start();
        let report = self.validate_input(input, options);
        self.question.devices.clear();
        self.question.lists_needs = false;
        report
    }

    /// What the latest [`Self::validate_asking`] found besides its report.
    pub(crate) fn take_answer(&mut self) -> Answer {
        self.question.answer.take()
    }
}
