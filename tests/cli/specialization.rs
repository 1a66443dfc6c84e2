//! `--spec-const` and `--specialize`.

use crate::sandbox::{Run, Sandbox, VALID};

/// Checks a module with an array whose length has the SpecId 7 and this default.
fn run(default: u32, args: &str) -> Run {
    let array = format!("%uint = OpTypeInt 32 0\n%n = OpSpecConstant %uint {default}\n%array = OpTypeArray %float %n");
    let text = VALID.replace("%void = ", "OpDecorate %n SpecId 7\n%void = ");
    Sandbox::new().pipe(args, text.replace("%main = ", &format!("{array}\n%main = ")))
}

#[test]
fn a_module_is_checked_as_it_will_be() {
    run(4, "--specialize").is_clean();
    run(4, "--spec-const 7=0").ends(1, "error[array-length]").ends(1, "%array = OpTypeArray");
    run(4, "--spec-const 7=0 --spec-const=7=0x10").is_clean();
    run(0, "--specialize").ends(1, "error[array-length]");
}

#[test]
fn values_must_suit_the_module() {
    run(4, "--spec-const 7=1.5").ends(1, "error[spec-value]");
    run(4, "--spec-const 7=2,8=true").ends(0, "warning[spec-id-unknown]");
    run(4, "--spec-const 8=true --deny warnings").ends(1, "error[spec-id-unknown]");
    run(4, "--spec-const 8=true --strict").ends(1, "error[spec-id-unknown]");
    run(4, "--spec-const 7").ends(2, "such as 0=64");
    run(4, "--spec-const n=1").ends(2, "the number of a SpecId");
    run(4, "--spec-const 7=many").ends(2, "or a number");
}

#[test]
fn an_index_past_the_specialized_end_warns() {
    let declarations = "%uint = OpTypeInt 32 0\n%three = OpConstant %uint 3\n%n = OpSpecConstant %uint 4\n\
        %array = OpTypeArray %float %n\n%to_array = OpTypePointer Private %array\n\
        %to_element = OpTypePointer Private %float\n%values = OpVariable %to_array Private\n%main = ";
    let text = VALID.replace("%void = ", "OpDecorate %n SpecId 7\n%void = ").replace("%main = ", declarations);
    let text = text.replace("OpReturn", "%last = OpAccessChain %to_element %values %three\nOpReturn");
    Sandbox::new().pipe("--target-env spv1.3 --spec-const 7=4", &text).is_clean();
    Sandbox::new().pipe("--target-env spv1.3 --spec-const 7=3", &text).ends(0, "warning[index-out-of-bounds]");
}
