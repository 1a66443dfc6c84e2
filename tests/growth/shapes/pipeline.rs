//! Wide interfaces between a vertex and a fragment shader.

use super::parts::{Parts, each};

/// `n` outputs of `%given` and as many inputs of `%taken`, `step` locations apart.
fn interfaces(n: usize, step: usize, types: &str) -> String {
    let locations = |n| format!("OpDecorate %o{n} Location {0} OpDecorate %i{n} Location {0}\n", n * step);
    Parts {
        interface: each(n, "%o#"),
        annotations: (0..n).map(locations).collect(),
        types: format!("%float = OpTypeFloat 32 {types} %out = OpTypePointer Output %given ")
            + "%in = OpTypePointer Input %taken "
            + &each(n, "%o# = OpVariable %out Output %i# = OpVariable %in Input"),
        ..Parts::default()
    }
    .with_fragment(&each(n, "%i#"), "")
}

pub fn matching_interfaces(n: usize) -> String {
    interfaces(n, 1, "%given = OpTypeVector %float 4 %taken = OpTypeVector %float 2")
}

pub fn mismatching_interfaces(n: usize) -> String {
    interfaces(n, 1, "%given = OpTypeVector %float 2 %taken = OpTypeVector %float 4")
}

pub fn interfaces_sharing_a_struct(n: usize) -> String {
    let members = each(n, "%float");
    interfaces(n, n, &format!("%given = OpTypeStruct {members} %taken = OpTypeStruct {members}"))
}
