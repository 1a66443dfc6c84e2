//! Many errors, each of which could be costly to report.

use super::parts::{Parts, body, call_chain, each, wide_buffers};

pub fn mistyped_instructions(n: usize) -> String {
    body(each(n, "%x# = OpFAdd %uint %one %one"))
}

pub fn undefined_ids(n: usize) -> String {
    body(each(n, "%x# = OpIAdd %uint %missing# %one"))
}

pub fn errors_in_one_instruction(n: usize) -> String {
    Parts { interface: each(n, "%missing# %one"), ..Parts::default() }.text()
}

pub fn errors_with_source_lines(n: usize) -> String {
    let debug = format!("%file = OpString \"a.vert\" OpSource GLSL 450 %file \"{}\"", each(n, "int v#;"));
    Parts { debug, body: each(n, "OpLine %file @ 1 %x# = OpFAdd %uint %one %one"), ..Parts::default() }.text()
}

pub fn errors_behind_calls(n: usize) -> String {
    Parts { body: "%call = OpFunctionCall %void %f0".into(), functions: call_chain(n, "OpKill"), ..Parts::default() }
        .text()
}

pub fn errors_in_a_wide_struct(n: usize) -> String {
    wide_buffers(n, 2, n).text()
}

pub fn errors_in_a_function_with_a_long_name(n: usize) -> String {
    Parts {
        interface: "%shared".into(),
        debug: format!("OpName %main \"{}\"", "f".repeat(16 * n)),
        types: "%ptr = OpTypePointer Workgroup %uint %shared = OpVariable %ptr Workgroup".into(),
        body: each(n, "OpStore %shared %one"),
        ..Parts::default()
    }
    .text()
}

pub fn redefined_variable(n: usize) -> String {
    Parts {
        annotations: each(n, "OpDecorate %v NonWritable"),
        types: "%ptr = OpTypePointer Function %uint".into(),
        body: each(n, "%v = OpVariable %ptr Function"),
        ..Parts::default()
    }
    .text()
}

pub fn redefined_function(n: usize) -> String {
    let declaration = |lines| format!("%f = OpFunction %void None %fn {lines} OpFunctionEnd ");
    Parts { functions: declaration(each(n, "OpNoLine")) + &declaration(String::new()).repeat(n), ..Parts::default() }
        .text()
}
