//! Many decorations, and groups of them.

use super::parts::{Parts, each, wide_buffers};

pub fn semantics_of_one_variable(n: usize) -> String {
    Parts {
        annotations: each(n, "OpDecorate %v UserSemantic \"s#\""),
        types: "%ptr = OpTypePointer Private %uint %v = OpVariable %ptr Private".into(),
        ..Parts::default()
    }
    .text()
}

/// Each draws a warning.
pub fn misplaced_member_decorations(n: usize) -> String {
    let flat: String = (n / 2..n).map(|member| format!("OpMemberDecorate %wide {member} Flat ")).collect();
    Parts {
        interface: "%in".into(),
        annotations: flat + "OpDecorate %in Location 0",
        types: format!(
            "%wide = OpTypeStruct {} %ptr = OpTypePointer Input %wide %in = OpVariable %ptr Input",
            each(n, "%uint")
        ),
        ..Parts::default()
    }
    .text()
}

pub fn decoration_groups(n: usize) -> String {
    let group = each(n, "OpDecorate %group UserSemantic \"s#\"") + "%group = OpDecorationGroup ";
    let types = "%ptr = OpTypePointer Private %uint ".to_owned() + &each(n, "%v# = OpVariable %ptr Private");
    Parts { annotations: group + &each(n, "OpGroupDecorate %group %v#"), types, ..Parts::default() }.text()
}

/// A group with a name of `4 * n` bytes, for `n` targets.
pub fn group_with_a_long_name(n: usize) -> String {
    let group = format!("OpDecorate %group UserSemantic \"{}\" %group = OpDecorationGroup ", "name".repeat(n));
    let types = "%ptr = OpTypePointer Private %uint ".to_owned() + &each(n, "%v# = OpVariable %ptr Private");
    Parts { annotations: group + &each(n, "OpGroupDecorate %group %v#"), types, ..Parts::default() }.text()
}

pub fn repeated_decorations(n: usize) -> String {
    let mut parts = wide_buffers(1, 4, 1);
    parts.annotations +=
        &each(n, "OpDecorate %b0 Binding # OpMemberDecorate %wide 0 Offset # OpDecorate %b0 BuiltIn Position");
    parts.text()
}
