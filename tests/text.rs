//! The assembler and the disassembler.

use spvet::Target;
use spvet::text::{assemble, disassemble};

/// The words of a constant's value, which must also survive being disassembled.
fn literal(ty: &str, value: &str) -> Option<Vec<u32>> {
    let words = assemble(&format!("%t = {ty} %c = OpConstant %t {value}"), Target::default()).ok()?.into_words();
    assert_eq!(assemble(&disassemble(&words).unwrap(), Target::default()).unwrap().words(), words);
    Some(words[5 + (words[5] >> 16) as usize + 3..].to_vec())
}

#[test]
fn integers_take_the_width_and_sign_of_their_type() {
    assert_eq!(literal("OpTypeInt 16 1", "-2"), Some(vec![0xFFFF_FFFE]));
    assert_eq!(literal("OpTypeInt 16 1", "0xFFFE"), Some(vec![0xFFFF_FFFE]));
    assert_eq!(literal("OpTypeInt 16 0", "65535"), Some(vec![0xFFFF]));
    assert_eq!(literal("OpTypeInt 64 0", "4294967298"), Some(vec![2, 1]));
    for (ty, value) in [("16 0", "65536"), ("16 1", "32768"), ("32 0", "-1"), ("32 1", "1.5")] {
        assert_eq!(literal(&format!("OpTypeInt {ty}"), value), None, "{value}");
    }
}

#[test]
fn floats_keep_every_bit() {
    assert_eq!(literal("OpTypeFloat 32", "0.1"), Some(vec![0.1f32.to_bits()]));
    assert_eq!(literal("OpTypeFloat 32", "-0x1p+128"), Some(vec![0xFF80_0000]));
    assert_eq!(literal("OpTypeFloat 32", "0x1.8p+128"), Some(vec![0x7FC0_0000]));
    assert_eq!(literal("OpTypeFloat 32", "0x1p-149"), Some(vec![1]));
    assert_eq!(literal("OpTypeFloat 64", "-2"), Some(vec![0, 0xC000_0000]));
    assert_eq!(literal("OpTypeFloat 16", "1.5"), Some(vec![0x3E00]));
    assert_eq!(literal("OpTypeFloat 16 BFloat16KHR", "1"), Some(vec![0x3F80]));
    assert_eq!(literal("OpTypeFloat 8 Float8E4M3EXT", "448"), Some(vec![0x7E]));
    assert_eq!(literal("OpTypeFloat 32", "1e50"), None);
    assert_eq!(literal("OpTypeFloat 16", "65504"), Some(vec![0x7BFF]));
    assert_eq!(literal("OpTypeFloat 16", "70000"), None);
    assert_eq!(literal("OpTypeFloat 8 Float8E4M3EXT", "480"), None);
}

#[test]
fn numbers_may_have_a_sign_and_integers_be_octal() {
    for (ty, value, word) in [
        ("Int 32 0", "040", Some(32)),
        ("Int 32 1", "-040", Some(-32i32 as u32)),
        ("Int 32 0", "+0x10", Some(16)),
        ("Int 32 0", "08", None),
        ("Int 32 1", "-+1", None),
        ("Int 32 0", "0x+1", None),
        ("Float 32", "010", Some(10f32.to_bits())),
        ("Float 32", "+0x1p+0", Some(1f32.to_bits())),
        ("Float 32", "+-1", None),
    ] {
        assert_eq!(literal(&format!("OpType{ty}"), value), word.map(|word| vec![word]), "{value}");
    }
}

/// The words are those that `spirv-as` 2026.4 gives.
#[test]
fn floats_round_and_overflow_as_in_spirv_as() {
    for (ty, value, word) in [
        ("32", "0x1.8p+129", Some(0x7F80_0000)),
        ("32", "0x1.ffffffffffffffffffffffffffffffffffffffffp0", Some(0x3FFF_FFFF)),
        ("16", "0.99999999999", Some(0x3C00)),
        ("8 Float8UnsignedE8M0EXT", "0.5", Some(0x7E)),
        ("8 Float8UnsignedE8M0EXT", "3", None),
        ("8 MXInt8EXT", "-1", Some(0xC0)),
        ("8 MXInt8EXT", "0.01", None),
    ] {
        assert_eq!(literal(&format!("OpTypeFloat {ty}"), value), word.map(|word| vec![word]), "{value}");
    }
}

#[test]
fn opcodes_may_be_written_as_numbers() {
    let body = |text| assemble(text, Target::default()).ok().map(|assembly| assembly.words()[5..].to_vec());
    for (text, named) in [
        ("OpUnknown(21, 4) %int 32 1", "%int = OpTypeInt 32 1"),
        ("OpUnknown ( 5,3 )%a \"b\" !0x10000", "OpName %a \"b\" OpNop"),
        ("%void = OpTypeVoid !0x20014 %bool", "%void = OpTypeVoid %bool = OpTypeBool"),
        ("%struct = OpTypeStruct !7 %a", "%struct = OpTypeStruct %7 %a"),
    ] {
        assert_eq!(body(text), Some(body(named).unwrap()), "{text}");
    }
    let wrong = ["OpUnknown(21, 5) %a 32 1", "OpUnknown(21, 3) %a 32 1", "OpUnknown(0, 0)", "OpUnknown(65536, 1)"];
    for text in wrong.into_iter().chain(["OpUnknown 21", "%a = OpUnknown(19, 2)", "%a = !0x20013", "!1 4294967296"]) {
        assert_eq!(body(text), None, "{text}");
    }
}

#[test]
fn a_misspelt_name_gets_the_near_one() {
    let message = |text| assemble(text, Target::default()).unwrap_err().message;
    for (text, near) in [
        ("%a = OpTypeVoyd", "`OpTypeVoid`?"),
        ("%a = TypeVoid", "`OpTypeVoid`?"),
        ("OpCapability shader", "`Shader`?"),
        ("OpStore %a %b Volatile|Alined 4", "`Aligned`?"),
        ("%set = OpExtInstImport \"GLSL.std.450\" %a = OpExtInst %t %set Normalise %b", "`Normalize`?"),
        ("%a = OpSpecConstantOp %t IAd %b %c", "`IAdd`?"),
        ("%a = OpSpecConstantOp %t OpIAdd %b %c", "write `IAdd`"),
    ] {
        assert!(message(text).ends_with(near), "{}", message(text));
    }
    assert!(!message("OpCapability Qqqqqqqqq").contains("did you mean"));
}

#[test]
fn numbered_ids_keep_their_numbers_and_the_header_its_version() {
    let text = "\u{feff}; SPIR-V\r\n; Version: 1.2\r\n%a = OpTypeVoid\r\n%1 = OpTypeBool ; a comment";
    let expected =
        "; SPIR-V\n; Version: 1.2\n; Generator: 0x0\n; Bound: 3\n; Schema: 0\n%2 = OpTypeVoid\n%1 = OpTypeBool\n";
    assert_eq!(disassemble(assemble(text, Target::default()).unwrap().words()).unwrap(), expected);
}

#[test]
fn mask_parameters_follow_from_the_lowest_bit_up() {
    let text =
        disassemble(assemble("OpStore %1 %2 MakePointerAvailable|Aligned 4 %3", Target::default()).unwrap().words());
    assert!(text.unwrap().ends_with("OpStore %1 %2 Aligned|MakePointerAvailable 4 %3\n"));
}

#[test]
fn an_error_points_at_its_token() {
    let blamed = |text: &'static str| &text[assemble(text, Target::default()).unwrap_err().span];
    assert_eq!(blamed("OpCapability Shadr"), "Shadr");
    assert_eq!(blamed("%a = OpTypeVoyd"), "OpTypeVoyd");
    assert_eq!(blamed("%a = OpTypeInt 32 OpNop"), "OpTypeInt");
    assert_eq!(blamed("%a = OpReturn"), "%a");
    assert_eq!(blamed("OpReturn 1"), "1");
    assert_eq!(blamed("OpName %a \"open"), "\"");
}

#[test]
fn any_signedness_but_zero_reads_as_signed() {
    let words = |source: &str| assemble(source, Target::VULKAN_1_3).unwrap().into_words();
    let module = words("%1 = OpTypeInt 16 13\n%2 = OpConstant %1 -1");
    assert_eq!(module.last(), Some(&u32::MAX));
    assert_eq!(words(&disassemble(&module).unwrap()), module);
}
