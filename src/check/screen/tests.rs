//! The screen must keep clearing what compilers write, or spvet gets slow without a wrong answer to show it.

use alloc::vec::Vec;

use crate::check::Checker;
use crate::grammar::Op;
use crate::module::{Findings, Frame, Tables};
use crate::{Options, Target, text};

/// Nothing if it gives up.
fn deferred(source: &str) -> Option<Vec<Op>> {
    let options = Options::new(Target::VULKAN_1_3);
    let words = text::assemble(source, options.target).unwrap().into_words();
    let mut checker = Checker::default();
    checker.screen(&words, &options, &Findings::default(), &mut Tables::default())?;
    checker.agenda.deferred.iter().map(|deferred| Some(Frame::at(&words, deferred.offset)?.op)).collect()
}

const SHADER: &str = r#"
    OpCapability Shader
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %color %buffer
    OpExecutionMode %main OriginUpperLeft
    OpName %main "main"
    OpMemberName %Block 0 "tint"
    OpDecorate %color Location 0
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    %void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool %int = OpTypeInt 32 1 %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4 %Block = OpTypeStruct %vec4
    %zero = OpConstant %int 0 %half = OpConstant %float 0.5
    %Out = OpTypePointer Output %vec4 %color = OpVariable %Out Output
    %Buffer = OpTypePointer Uniform %Block %buffer = OpVariable %Buffer Uniform %Tint = OpTypePointer Uniform %vec4
    %main = OpFunction %void None %fn
    %entry = OpLabel OpBranch %head
    %head = OpLabel
    %place = OpAccessChain %Tint %buffer %zero %tint = OpLoad %vec4 %place
    %red = OpCompositeExtract %float %tint 0 %is_dark = OpFOrdLessThan %bool %red %half
    OpSelectionMerge %end None OpBranchConditional %is_dark %then %end
    %then = OpLabel
    %root = OpExtInst %vec4 %glsl Sqrt %tint %dimmed = OpVectorTimesScalar %vec4 %root %half
    OpStore %color %dimmed OpBranch %end
    %end = OpLabel OpReturn
    OpFunctionEnd"#;

#[test]
fn clears_all_of_a_usual_shader() {
    assert_eq!(deferred(SHADER), Some(Vec::new()));
}

#[test]
fn defers_only_the_unusual_instruction() {
    assert_eq!(deferred(&SHADER.replace("OpExtInst %vec4 %glsl Sqrt", "OpDPdx %vec4")), Some([Op::DPdx].into()));
}

#[test]
fn gives_up_on_a_misplaced_instruction() {
    assert_eq!(deferred(&SHADER.replace("OpReturn", "OpName %main \"late\" OpReturn")), None);
}
