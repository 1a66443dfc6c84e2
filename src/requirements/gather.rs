//! Takes a module's requirements from the rules that test it against a device.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::Requirements;
use super::usage::{EntryPointUsage, NeededFeature, NeededLimit, Usage};
use crate::device::{Feature, RELAXATIONS, TARGETS, Way};
use crate::engine::question::{Reason, Wanted};
use crate::grammar::Version;
use crate::input::Input;
use crate::options::Options;
use crate::report::{Level, Levels};
use crate::target::Target;
use crate::validator::Validator;

impl Validator {
    /// All that a module needs of a Vulkan device, or nothing if the input holds no module.
    ///
    /// The specialization of `options` counts. Their target, levels and the relaxations that stand for features do not.
    /// The list for an invalid module may be incomplete.
    pub fn requirements(&mut self, input: &Input, options: &Options) -> Option<Requirements> {
        let words = input.words()?;
        let mut requirements = Requirements::of(words);
        let mut options = Options { target: Target::VULKAN_1_4, levels: Levels::default(), ..options.clone() };
        options.levels.has_device = true;
        RELAXATIONS.iter().for_each(|relaxation| *(relaxation.switch)(&mut options) = true);

        let findings = self.validate_asking(input, &options, &[], true).found();
        let answer = self.take_answer();
        requirements.usage = usage(answer.common, &options.levels);
        requirements.entry_points.extend(answer.entry_points.into_iter().map(|entry| EntryPointUsage {
            name: entry.name,
            model: entry.model.to_string(),
            usage: usage(entry.needs, &options.levels),
        }));
        let version = Version::from_word(words.get(1).copied().unwrap_or(0));
        add_leniency(&mut requirements, version, options, |options| {
            self.validate_input(input, options).found() > findings
        });
        Some(requirements)
    }
}

/// Tightens the most lenient `options` step by step, and adds a need for each step that draws more findings.
fn add_leniency(
    requirements: &mut Requirements,
    spirv: Version,
    mut options: Options,
    mut does_harm: impl FnMut(&Options) -> bool,
) {
    let lowest = requirements.lowest_version();
    let mut targets = TARGETS.iter().filter(|(_, it)| it.api_version() >= lowest && it.spirv_version() >= spirv);
    let Some(&(_, first)) = targets.next() else { return };
    options.target = first;
    let mut strictest = options.clone();
    RELAXATIONS.iter().for_each(|relaxation| *(relaxation.switch)(&mut strictest) = false);
    if !does_harm(&strictest) {
        return;
    }
    if does_harm(&options) {
        for &(version, target) in targets {
            options.target = target;
            if !does_harm(&options) {
                requirements.add_unless_named("what earlier versions of Vulkan forbid", version, None);
                break;
            }
        }
    }
    for relaxation in RELAXATIONS.iter().rev() {
        *(relaxation.switch)(&mut options) = false;
        if does_harm(&options) {
            *(relaxation.switch)(&mut options) = true;
            requirements.add_unless_named(relaxation.allows, relaxation.feature, relaxation.or_else);
        }
    }
}

impl Requirements {
    /// A rule may have stated the same need already.
    fn add_unless_named(&mut self, reason: &str, feature: Feature, or_else: Option<Feature>) {
        if !self.usages().flat_map(|usage| &usage.features).any(|need| need.is_for(feature)) {
            let ways = [feature].into_iter().chain(or_else).map(|feature| Way::all([feature])).collect();
            self.usage.add_feature(NeededFeature::new(reason.into(), ways, None, false));
        }
    }
}

fn usage(needs: Vec<(Wanted, Reason)>, levels: &Levels) -> Usage {
    let mut usage = Usage::default();
    for (wanted, Reason { cite, text }) in needs {
        match wanted {
            // Declarations have a list of their own.
            Wanted::Features { .. } if cite.rule == rule!("device-support").rule => {}
            Wanted::Features { ways, .. } if ways.contains(&Way::ALWAYS) => {}
            Wanted::Features { ways, given } => {
                usage.add_feature(NeededFeature::new(text, ways, given, levels.of(cite) != Level::Error));
            }
            Wanted::Limit(limit, value, substitute) => usage.add_limit(NeededLimit::new(limit, value, substitute)),
        }
    }
    usage
}
