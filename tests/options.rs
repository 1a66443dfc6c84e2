//! The table of options.

use spvet::{OptionError, Options, Setting, Target, ValueKind};

fn with(name: &str, value: &str) -> String {
    let mut options = Options::default();
    options.set(name, value).unwrap();
    format!("{options:?}")
}

#[test]
fn each_option_changes_something_of_its_own_and_its_default_changes_nothing() {
    let mut seen = vec![format!("{:?}", Options::default())];
    for setting in Setting::all() {
        let value = match (setting.kind(), setting.value_name()) {
            (ValueKind::Switch, _) => "true",
            (ValueKind::Number, _) => "7",
            (_, "ENV") => "Vulkan1.1",
            (_, "RULE") => "operand-type, dominance",
            _ => "32:16",
        };
        let changed = with(setting.name(), value);
        assert!(!seen.contains(&changed), "{}", setting.name());
        seen.push(changed);
        if let Some(default) = setting.default_value() {
            assert_eq!(with(setting.name(), &default), seen[0]);
        }
    }
}

#[test]
fn a_wrong_name_or_value_is_explained_and_changes_nothing() {
    for (name, value, message) in [
        ("target_env", "spv1.0", "no option is named `target_env`; did you mean `target-env`?"),
        ("target-env", "vulcan1.3", "did you mean `vulkan1.3`?"),
        ("strict", "yes", "`strict` cannot be `yes`: expected `true` or `false`"),
        ("max-id-bound", "-1", "expected a number from 0 to 4294967295"),
        ("allow", "dominance,operand_typ", "did you mean `operand-type`?"),
        ("warn", "header", "always an error"),
        ("spec-const", "0=1,2", "such as 0=64"),
    ] {
        let mut options = Options::default();
        let error = options.set(name, value).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(format!("{options:?}"), format!("{:?}", Options::default()));
    }
    assert!(matches!(Setting::named("xyzzy"), Err(OptionError::Unknown { nearest: None, .. })));
}

#[test]
fn vulkan_is_the_lowest_version_that_takes_the_module() {
    let mut options = Options::default();
    options.set("target-env", "vulkan").unwrap();
    // No Vulkan allows Linkage, and the message names the one that was chosen.
    let text = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450";
    let vulkans = [0, 1, 1, 1, 2, 2, 3].map(|minor| Target::from_name(&format!("vulkan1.{minor}")).unwrap());
    for (&spirv, vulkan) in Target::ALL.iter().zip(vulkans) {
        let words = spvet::text::assemble(text, spirv).unwrap().into_words();
        assert_eq!(Target::VULKAN.for_version(spirv.spirv_version()), vulkan);
        assert_eq!(spvet::validate(&words, &options), spvet::validate(&words, &Options::new(vulkan)));
        assert!(spvet::validate(&words, &options).to_string().contains(vulkan.name()));
    }
}

#[test]
fn every_switch_of_the_compatible_interface_is_in_the_table() {
    use spvet::compat::val::{Validator, ValidatorOptions, create};
    let all = ValidatorOptions {
        relax_struct_store: true,
        relax_logical_pointer: true,
        before_legalization: true,
        relax_block_layout: Some(true),
        uniform_buffer_standard_layout: true,
        scalar_block_layout: true,
        skip_block_layout: true,
        max_limits: Vec::new(),
    };
    let module = spvet::text::assemble(include_str!("../examples/shaders/valid.spvasm"), Target::SPV_1_0).unwrap();
    assert_eq!(create(None).validate(module.words(), Some(all)), Ok(()));
}
