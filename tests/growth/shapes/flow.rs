//! Many blocks, and deep nesting.

use super::parts::{Parts, body, each};

pub fn selections(n: usize) -> String {
    body(each(n, "OpSelectionMerge %m# None OpBranchConditional %yes %t# %m# %t# = OpLabel OpBranch %m# %m# = OpLabel"))
}

pub fn switch_with_phi(n: usize) -> String {
    let (cases, blocks, values) = (each(n, "# %c#"), each(n, "%c# = OpLabel OpBranch %end"), each(n, "%one %c#"));
    body(format!(
        "OpSelectionMerge %end None OpSwitch %one %end {cases} {blocks} %end = OpLabel %phi = OpPhi %uint %one %entry {values}"
    ))
}

pub fn operands_from_many_blocks(n: usize) -> String {
    let blocks = each(n, "OpBranch %b# %b# = OpLabel %v# = OpIAdd %uint %one %one");
    Parts {
        types: format!("%length = OpConstant %uint {n} %array = OpTypeArray %uint %length"),
        body: format!("{blocks} %all = OpCompositeConstruct %array {}", each(n, "%v#")),
        ..Parts::default()
    }
    .text()
}

/// Only the last of the many ways into the merge block comes from outside.
pub fn selections_sharing_a_merge(n: usize) -> String {
    let headers =
        each(n, "%h# = OpLabel OpSelectionMerge %m None OpBranchConditional %yes %h@ %q# %q# = OpLabel OpReturn");
    let exits = each(n, "%e# = OpLabel OpBranchConditional %yes %e@ %m");
    body(format!(
        "OpSelectionMerge %m None OpBranchConditional %yes %h0 %outside {headers} %h{n} = OpLabel OpBranch %e0
         {exits} %e{n} = OpLabel OpReturn %outside = OpLabel OpBranch %m %m = OpLabel"
    ))
}

pub fn unstructured_branches(n: usize) -> String {
    body("OpBranch %b0 %b0 = OpLabel ".to_owned() + &each(n, "OpBranchConditional %yes %b0 %b@ %b@ = OpLabel"))
}

/// Structs in a buffer, selections and an access chain, each as deep as the default limits allow.
pub fn deepest() -> String {
    let (structs, selections) = (254, 1023);
    let closings: String = (0..selections).rev().map(|n| format!("OpBranch %m{n} %m{n} = OpLabel ")).collect();
    Parts {
        interface: "%buffer".into(),
        annotations: each(structs + 1, "OpMemberDecorate %s# 0 Offset 0")
            + &format!("OpDecorate %s{structs} Block OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0"),
        types: format!(
            "%s0 = OpTypeStruct %uint {} %ptr = OpTypePointer StorageBuffer %s{structs}
             %element = OpTypePointer StorageBuffer %uint %buffer = OpVariable %ptr StorageBuffer",
            each(structs, "%s@ = OpTypeStruct %s#")
        ),
        body: each(selections, "OpSelectionMerge %m# None OpBranchConditional %yes %t# %m# %t# = OpLabel")
            + &format!("%leaf = OpAccessChain %element %buffer {} {closings}", each(structs + 1, "%zero")),
        ..Parts::default()
    }
    .text()
}
