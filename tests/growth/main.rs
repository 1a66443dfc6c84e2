//! Work and memory grow no faster than the module. Nothing here counts seconds.

mod allocator;
mod shapes;
#[path = "../support/mod.rs"]
mod support;

use shapes::{debug, decorations, flow, interface, pipeline, types, uniformity};
use spvet::{Level, Options, Target, Validator, text};

const TARGET: Target = Target::VULKAN_1_3;

fn words(text: &str) -> Vec<u32> {
    text::assemble(text, TARGET).unwrap().into_words()
}

#[test]
fn a_reused_validator_allocates_nothing_for_a_clean_module() {
    let shaped = shapes::ALL.iter().map(|shape| (words(&(shape.text)(50)), Options::new(TARGET)));
    let mut validator = Validator::new();
    let mut modules: Vec<_> = support::modules().into_iter().chain(shaped).collect();
    // Values for specialization constants are converted by way of text.
    modules.retain(|(_, options)| options.specialization.is_none());
    modules.retain(|(words, options)| validator.validate(words, options).diagnostics().is_empty());
    assert!(modules.len() > 50);
    for (words, options) in &modules {
        let usage = allocator::measure(|| validator.validate(words, options));
        assert_eq!(usage.allocations, 0, "{}", text::disassemble(words).unwrap());
    }
}

#[test]
fn peak_memory_is_linear_and_each_shape_has_its_verdict() {
    for shape in shapes::ALL {
        let (words, mut report) = (words(&(shape.text)(2000)), None);
        let usage = allocator::measure(|| report = Some(spvet::validate(&words, &Options::new(TARGET))));
        let report = report.unwrap();
        assert_eq!(report.is_valid(), shape.is_valid, "{}: {report}", shape.name);
        assert!(
            usage.peak_bytes < (256 << 10) + 20 * size_of_val(&words[..]),
            "{}: {} bytes",
            shape.name,
            usage.peak_bytes
        );
    }
}

#[test]
fn specialization_needs_little_memory_for_deep_inserts() {
    let (words, mut options) = (words(&types::deep_inserts(1000)), Options::new(TARGET));
    options.specialization = Some(spvet::Specialization::default());
    let usage = allocator::measure(|| assert!(spvet::validate(&words, &options).is_valid()));
    assert!(usage.peak_bytes < 30 * size_of_val(&words[..]), "{} bytes", usage.peak_bytes);
}

fn rules(text: &str, options: &Options) -> Vec<&'static str> {
    spvet::validate(&words(text), options).diagnostics().iter().map(|diagnostic| diagnostic.rule.id()).collect()
}

#[test]
fn a_pipeline_and_the_uniformity_analysis_need_linear_memory() {
    let mut options = Options::new(TARGET);
    options.levels.set("uniformity", Level::Warn).unwrap();
    for (shape, rule) in [
        (pipeline::mismatching_interfaces as fn(_) -> _, "pipeline-interface"),
        (pipeline::interfaces_sharing_a_struct, "check-limit"),
        (uniformity::variables_across_divergent_branches, "divergent-derivative"),
    ] {
        let [small, large] = [250, 2000].map(|size| {
            let (words, mut reports) = (words(&shape(size)), Vec::new());
            let usage = allocator::measure(|| reports = spvet::pipeline::validate(&[&words], &options).unwrap());
            assert!(reports[0].diagnostics().iter().any(|found| found.rule.id() == rule), "{}", reports[0]);
            usage.peak_bytes
        });
        assert!(large < 12 * small, "{rule}: {small} bytes, then {large}");
    }
}

#[test]
fn passing_a_limit_is_reported() {
    let mut options = Options::new(TARGET);
    options.specialization = Some(spvet::Specialization::default());
    for (shape, small, large, rule) in [
        (interface::stages_sharing_a_block as fn(_) -> _, 200, 1000, "check-limit"),
        (types::part_of_a_large_insert, 200, 100_000, "check-limit"),
        (decorations::semantics_of_one_variable, 200, 2000, "partly-checked"),
        (decorations::decoration_groups, 8, 9, "partly-checked"),
        (decorations::group_with_a_long_name, 200, 2000, "module-size"),
    ] {
        assert_eq!((rules(&shape(small), &options), rules(&shape(large), &options)), (vec![], vec![rule]));
    }
}

#[test]
fn no_level_makes_a_partly_checked_module_valid() {
    let mut options = Options::new(TARGET);
    assert!(options.levels.set("check-limit", Level::Warn).is_err());
    options.levels.set("partly-checked", Level::Allow).unwrap();
    assert_eq!(rules(&interface::stages_sharing_a_block(1000), &options), ["check-limit"]);
    assert!(rules(&decorations::semantics_of_one_variable(2000), &options).is_empty());
    options.levels.set("decoration-repeated", Level::Error).unwrap();
    assert_eq!(rules(&decorations::semantics_of_one_variable(2000), &options), ["check-limit"]);
}

#[test]
fn a_fault_of_the_last_of_many_entry_points_is_found() {
    let (options, last) = (Options::new(TARGET), "\"e999\"");
    for text in [interface::library_of_shaders(1000), interface::entry_points_sharing_many_globals(1000)] {
        let unlisted = text.replace(&format!("{last} %g0\n"), &format!("{last} "));
        assert_eq!(rules(&unlisted, &options), ["interface-unlisted"]);
    }
    let overlapping = interface::entry_points_sharing_a_block(1000).replace(last, &format!("{last} %spare"));
    assert_eq!(rules(&overlapping, &options), ["location-overlap"]);
}

#[cfg(feature = "serde")]
#[test]
fn a_device_and_the_requirements_see_the_last_of_many_entry_points() {
    let words = words(&interface::library_with_needs(1000));
    let (input, options) = (spvet::input::Input::from_words(&words), Options::new(TARGET));
    let report = Validator::new().validate_for_device(&input, &options, &support::device("large"));
    // The profile lacks the extension for the clock.
    assert!(report.diagnostics().iter().all(|found| found.rule.id() == "device-support"), "{report}");

    let requirements = Validator::new().requirements(&input, &options).unwrap();
    let last = &requirements.entry_points.last().unwrap().usage;
    assert!(last.features.iter().any(|need| need.any_of[0][0].ends_with("shaderDeviceClock")), "{last:?}");
    assert!(last.limits.iter().any(|need| need.name == "maxPushConstantsSize"), "{last:?}");
    assert!(requirements.entry_points[0].usage.features.is_empty());
}

#[test]
fn the_errors_of_a_long_instruction_are_counted_past_a_hundred() {
    let mut options = Options::new(TARGET);
    options.error_limit = 0;
    let report = spvet::validate(&words(&shapes::errors::errors_in_one_instruction(2000)), &options);
    assert_eq!((report.errors().count(), report.omitted_errors()), (100, 3900));
}

#[test]
fn long_names_are_compared_to_their_end() {
    let name = "k".repeat(5000);
    let text = debug::reflected_kernel(&format!("{name}1"), &format!("{name}2"));
    assert_eq!(rules(&text, &Options::new(TARGET)), ["reflection-kernel"]);
    assert!(rules(&debug::reflected_kernel(&name, &name), &Options::new(TARGET)).is_empty());
}

#[test]
fn the_deepest_legal_nesting_fits_a_small_stack() {
    let words = words(&flow::deepest());
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let report = thread.spawn(move || spvet::validate(&words, &Options::new(TARGET))).unwrap().join().unwrap();
    assert!(report.is_valid(), "{report}");
}

/// The instructions that the command executes to assemble, validate and render a shape.
#[cfg(feature = "cli")]
fn work(shape: &shapes::Shape, size: usize) -> u64 {
    let path = format!("{}/{}.spvasm", env!("CARGO_TARGET_TMPDIR"), shape.name);
    std::fs::write(&path, (shape.text)(size)).unwrap();
    let command = std::env::var("SPVET_COMMAND").expect("SPVET_COMMAND names a release build of the command");
    let mut valgrind = std::process::Command::new("valgrind");
    valgrind.args(["--tool=callgrind", &format!("--callgrind-out-file={path}.out"), &command]);
    valgrind.args(["--jobs=1", "--strict", "--target-env", TARGET.name(), &path]).args(shape.flags.split_whitespace());
    let output = valgrind.output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}: {output:?}", shape.name);
    String::from_utf8_lossy(&output.stderr)
        .lines()
        .find_map(|line| line.split_once("Collected : ")?.1.parse().ok())
        .unwrap()
}

#[cfg(feature = "cli")]
#[test]
#[ignore = "needs valgrind and a release build: run `.ci/run growth`"]
fn eight_times_the_module_is_at_most_twelve_times_the_work() {
    let ratio = |shape: &shapes::Shape| {
        let [small, large] = [1000, 8000].map(|size| work(shape, size));
        (shape.name, large as f64 / small as f64)
    };
    let steep: Vec<_> = shapes::ALL.iter().map(ratio).filter(|&(_, ratio)| ratio > 12.0).collect();
    assert!(steep.is_empty(), "{steep:?}");
}
