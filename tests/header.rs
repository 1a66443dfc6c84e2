//! The rules about a module's header and size, which assembly text cannot break.

use spvet::{Options, Target, validate, validate_bytes};

const TEXT: &str = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 %void = OpTypeVoid";

fn module() -> Vec<u32> {
    spvet::text::assemble(TEXT, Target::SPV_1_4).unwrap().into_words()
}

fn broken_rules(change: impl FnOnce(&mut Vec<u32>, &mut Options)) -> Vec<&'static str> {
    let (mut words, mut options) = (module(), Options::default());
    change(&mut words, &mut options);
    validate(&words, &options).errors().map(|error| error.rule.id()).collect()
}

#[test]
fn a_sound_header_passes_at_every_limit() {
    assert!(broken_rules(|_, options| (options.target, options.limits.id_bound) = (Target::SPV_1_4, 2)).is_empty());
}

#[test]
fn each_fault_of_a_header_has_its_rule() {
    assert_eq!(broken_rules(|words, _| words.truncate(4)), ["header"]);
    assert_eq!(broken_rules(|words, _| words[0] += 1), ["header"]);
    assert_eq!(broken_rules(|words, _| words[1] = 0x0001_0700), ["header"]);
    assert_eq!(broken_rules(|words, _| words[1] |= 1), ["header"]);
    assert_eq!(broken_rules(|words, _| words[3] = 1), ["id-bound"]);
    assert_eq!(broken_rules(|words, _| *words.last_mut().unwrap() = 0), ["id-bound"]);
    assert_eq!(broken_rules(|_, options| options.limits.id_bound = 1), ["limit-id-bound"]);
    assert_eq!(
        broken_rules(|_, options| options.target = Target::VULKAN_1_1),
        ["target-version", "capability-not-in-target"]
    );
    assert_eq!(broken_rules(|words, _| words.extend([0, 0])), ["word-count"]);
}

#[test]
fn the_largest_id_needs_no_table_of_its_size() {
    let with_largest_id = |words: &mut Vec<u32>, options: &mut Options| {
        (words[3], options.limits.id_bound) = (u32::MAX, u32::MAX);
        *words.last_mut().unwrap() = u32::MAX - 1;
    };
    assert!(broken_rules(with_largest_id).is_empty());
}

#[test]
fn bytes_must_be_whole_words_within_the_size_limit() {
    let rule = |bytes: &[u8]| validate_bytes(bytes, &Options::default()).errors().next().map(|error| error.rule.id());
    let bytes: Vec<_> = module().iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(rule(&bytes), None);
    assert_eq!(rule(&bytes[..bytes.len() - 1]), Some("header"));
    assert_eq!(rule(&vec![0; spvet::MAX_MODULE_BYTES + 4]), Some("module-size"));
}

#[test]
fn text_that_only_starts_like_an_array_is_refused() {
    let text = " ".repeat(spvet::input::Input::HEAD_BYTES - "0x07230203".len()) + "0x07230203zz garbage";
    let inputs: Vec<_> = spvet::input::Input::split(text.as_bytes(), Target::default()).collect();
    assert_eq!(inputs.len(), 1);
    assert!(!spvet::Validator::new().validate_input(&inputs[0], &Options::default()).is_valid());
}
