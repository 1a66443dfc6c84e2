//! Much control flow that may diverge.

use super::parts::{Parts, call_chain, each};

/// A fragment shader whose `%differs` is a condition that each invocation has its own value of.
fn divergent(locals: &str, body: &str, functions: String) -> String {
    Parts {
        annotations: "OpDecorate %input Location 0".into(),
        types: "%float = OpTypeFloat 32 %half = OpConstant %float 0.5 %local = OpTypePointer Function %float
                %in = OpTypePointer Input %float %input = OpVariable %in Input"
            .into(),
        functions,
        ..Parts::default()
    }
    .with_fragment(
        "%input",
        &format!("{locals} %x = OpLoad %float %input %differs = OpFOrdLessThan %bool %x %half {body}"),
    )
}

/// Each variable is read at the start and the end, and written under its own branch in between.
pub fn variables_across_divergent_branches(n: usize) -> String {
    let branch = "OpSelectionMerge %m# None OpBranchConditional %differs %t# %m#
                  %t# = OpLabel OpStore %v# %half %d# = OpDPdx %float %x OpBranch %m# %m# = OpLabel";
    let body = each(n, "%a# = OpLoad %float %v#") + &each(n, branch) + &each(n, "%b# = OpLoad %float %v#");
    divergent(&each(n, "%v# = OpVariable %local Function"), &body, String::new())
}

pub fn derivatives_behind_divergent_calls(n: usize) -> String {
    let body = "OpSelectionMerge %end None OpBranchConditional %differs %then %end
                %then = OpLabel %call = OpFunctionCall %void %f0 OpBranch %end %end = OpLabel";
    divergent("", body, call_chain(n, "%d# = OpDPdx %float %half OpReturn"))
}

pub fn loop_with_many_divergent_exits(n: usize) -> String {
    let exits = each(n, "%b# = OpLabel %s# = OpFAdd %float %half %half OpBranchConditional %differs %end %b@");
    let body = format!(
        "OpBranch %head %head = OpLabel OpLoopMerge %end %b{n} None OpBranch %b0 {exits}
         %b{n} = OpLabel OpBranch %head %end = OpLabel %d = OpDPdx %float %s0"
    );
    divergent("", &body, String::new())
}
