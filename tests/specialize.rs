//! Validation of a module as it will be after specialization.

use spvet::{Options, Report, SpecValue, Specialization, Target};

/// A storage buffer with an array of `%length` words at offset 0, and a member after it at offset 16.
fn buffer(constants: &str) -> String {
    format!(
        "OpCapability Shader
        OpCapability Int16
        OpCapability Int64
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %n SpecId 0
        OpDecorate %flag SpecId 1
        OpDecorate %short SpecId 2
        OpDecorate %real SpecId 3
        OpDecorate %Array ArrayStride 4
        OpDecorate %Buffer Block
        OpMemberDecorate %Buffer 0 Offset 0
        OpMemberDecorate %Buffer 1 Offset 16
        OpDecorate %buffer DescriptorSet 0
        OpDecorate %buffer Binding 0
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %i16 = OpTypeInt 16 1
        %i32 = OpTypeInt 32 1
        %i64 = OpTypeInt 64 1
        %f32 = OpTypeFloat 32
        %pair = OpTypeVector %i32 2
        %one = OpConstant %i32 1
        %three = OpConstant %i32 3
        %n = OpSpecConstant %i32 2
        %flag = OpSpecConstantFalse %bool
        %short = OpSpecConstant %i16 -1
        %real = OpSpecConstant %f32 1
        {constants}
        %Array = OpTypeArray %i32 %length
        %Buffer = OpTypeStruct %Array %i32
        %pointer = OpTypePointer StorageBuffer %Buffer
        %buffer = OpVariable %pointer StorageBuffer
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"
    )
}

fn words(constants: &str) -> Vec<u32> {
    spvet::text::assemble(&buffer(constants), Target::VULKAN_1_1).expect("it assembles").words().to_vec()
}

fn specialize(constants: &str, values: &[(u32, &str)]) -> Report {
    let mut specialization = Specialization::default();
    values.iter().for_each(|(id, value)| specialization.set(*id, value.parse().expect("a value")));
    let mut options = Options::new(Target::VULKAN_1_1);
    options.specialization = Some(specialization);
    spvet::validate(&words(constants), &options)
}

fn errors(constants: &str, values: &[(u32, &str)]) -> Vec<&'static str> {
    specialize(constants, values).errors().map(|error| error.rule.id()).collect()
}

const DOUBLED: &str = "%length = OpSpecConstantOp %i32 IAdd %n %n";

#[test]
fn an_overlap_shows_only_with_the_value_that_causes_it() {
    assert!(errors(DOUBLED, &[]).is_empty());
    assert_eq!(errors(DOUBLED, &[(0, "3")]), ["layout-overlap"]);
    assert_eq!(errors(DOUBLED, &[(0, "0")]).len(), 1, "an array cannot be empty");
}

#[test]
fn defaults_count_only_when_asked_for() {
    let constants = "%length = OpSpecConstantOp %i32 IMul %n %three";
    assert!(spvet::validate(&words(constants), &Options::new(Target::VULKAN_1_1)).is_valid());
    assert_eq!(errors(constants, &[]), ["layout-overlap"]);
}

/// Each pair of values gives a length that just fits, and one that does not.
#[test]
fn operations_fold() {
    let vectors = "%v = OpSpecConstantComposite %pair %one %n
        %w = OpSpecConstantOp %pair IMul %v %v
        %x = OpSpecConstantOp %pair VectorShuffle %v %w 3 0
        %y = OpSpecConstantOp %pair CompositeInsert %three %x 1
        %length = OpSpecConstantOp %i32 CompositeExtract %y 0";
    let compared = "%less = OpSpecConstantOp %bool SLessThan %n %one
        %five = OpConstant %i32 5
        %length = OpSpecConstantOp %i32 Select %less %one %five";
    let widened = "%wide = OpSpecConstantOp %i64 SConvert %short
        %length = OpSpecConstantOp %i64 SNegate %wide";
    let modulo = "%seven = OpConstant %i32 7
        %length = OpSpecConstantOp %i32 SMod %n %seven";
    let chosen = "%five = OpConstant %i32 5
        %length = OpSpecConstantOp %i32 Select %flag %five %one";
    for (constants, id, fits, overlaps) in [
        (vectors, 0, "2", "3"),
        (compared, 0, "-1", "1"),
        (widened, 2, "-4", "-5"),
        (modulo, 0, "-3", "-2"),
        (chosen, 1, "false", "1"),
        ("%length = OpSpecConstantOp %i32 ShiftLeftLogical %one %n", 0, "2", "0x3"),
    ] {
        assert!(errors(constants, &[(id, fits)]).is_empty(), "{constants}");
        assert_eq!(errors(constants, &[(id, overlaps)]), ["layout-overlap"], "{constants}");
    }
}

#[test]
fn an_undefined_result_stays_unknown() {
    assert!(errors("%length = OpSpecConstantOp %i32 SDiv %three %n", &[(0, "0")]).is_empty());
    assert!(errors("%length = OpSpecConstantOp %i32 ShiftLeftLogical %one %n", &[(0, "99")]).is_empty());
}

#[test]
fn locations_are_those_of_the_original() {
    let (words, report) = (words(DOUBLED), specialize(DOUBLED, &[(0, "3")]));
    let error = report.errors().next().expect("an overlap");
    let starts: Vec<_> = std::iter::successors(Some(5), |&at| Some(at + (words.get(at)? >> 16) as usize)).collect();
    assert_eq!(error.location.map(|at| at.instruction), Some(13));
    assert!(!error.related.is_empty());
    for location in error.related.iter().map(|label| label.location).chain(error.location) {
        assert_eq!(starts[location.instruction], location.offset);
    }
}

#[test]
fn a_value_must_fit_its_constant() {
    for misfit in [(0, "1.5"), (0, "true"), (0, "2147483648"), (1, "2"), (2, "-32769"), (3, "1e39"), (3, "false")] {
        assert_eq!(errors(DOUBLED, &[misfit]), ["spec-value"], "{misfit:?}");
    }
    assert!(errors(DOUBLED, &[(1, "true"), (2, "-32768"), (3, "7")]).is_empty());
}

#[test]
fn an_unknown_id_is_a_warning() {
    let report = specialize(DOUBLED, &[(9, "1")]);
    assert!(report.is_valid() && report.warnings().any(|warning| warning.rule.id() == "spec-id-unknown"));
}

#[test]
fn values_parse() {
    assert_eq!("0x10".parse(), Ok(SpecValue::from(16u64)));
    assert_eq!("-2.5".parse(), Ok(SpecValue::from(-2.5f64)));
    assert!(["", "yes", "nan", "1,5"].iter().all(|text| text.parse::<SpecValue>().is_err()));
}

#[test]
fn freezing_adds_no_fault_of_its_own() {
    let source = "OpCapability Addresses OpCapability Kernel OpCapability Linkage OpCapability Int8
        OpCapability LongCompositesINTEL OpExtension \"SPV_INTEL_long_composites\" OpMemoryModel Physical64 OpenCL
        OpDecorate %saturated SaturatedConversion
        %u32 = OpTypeInt 32 0 %u8 = OpTypeInt 8 0 %four = OpConstant %u32 4 %n = OpSpecConstant %u32 256
        %saturated = OpSpecConstantOp %u8 UConvert %n
        %Short = OpTypeArray %u32 %saturated %Four = OpTypeArray %u32 %four
        %long = OpSpecConstantComposite %Four %n %n OpSpecConstantCompositeContinuedINTEL %n %n";
    let mut options = Options::default();
    options.specialization = Some(Specialization::default());
    let report = spvet::validate(spvet::text::assemble(source, options.target).unwrap().words(), &options);
    assert!(report.diagnostics().is_empty(), "{report}");
}

#[test]
fn the_limit_holds_for_the_findings_before_and_after_specialization_together() {
    let source = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
        %u32 = OpTypeInt 32 0 %n = OpSpecConstant %u32 0 %Empty = OpTypeArray %u32 %n %Void = OpTypeArray %u32 %n";
    let mut specialization = Specialization::default();
    (7..9).for_each(|id| specialization.set(id, SpecValue::from(1u64)));
    let mut options = Options::default();
    options.specialization = Some(specialization);
    options.levels.set("array-length", spvet::Level::Warn).unwrap();
    let assembly = spvet::text::assemble(source, options.target).unwrap();
    for (limit, counts) in [(0, (4, 0)), (1, (1, 3)), (3, (3, 1))] {
        options.error_limit = limit;
        let report = spvet::validate(assembly.words(), &options);
        assert_eq!((report.warnings().count(), report.omitted_warnings()), counts, "{report}");
    }
}
