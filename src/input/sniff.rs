//! Tells what a file is from its first bytes.

use alloc::borrow::Cow;
use alloc::string::String;

use super::{arrays, binary};
use crate::text;

/// How many bytes decide what a file is, unless they may be C.
pub const HEAD_BYTES: usize = 1 << 16;

pub enum Kind {
    Binary,
    /// Text with at least one list of numbers that is a module.
    Arrays,
    Assembly,
    Foreign(Foreign),
}

/// A file that is not SPIR-V.
#[derive(Clone, Copy)]
pub struct Foreign {
    /// Completes "it …".
    pub what: &'static str,
    pub help: &'static str,
    /// The offset of a module within it.
    pub inner_module: Option<usize>,
}

pub const REENCODED: Foreign = Foreign {
    what: "is a binary that was re-encoded as text",
    help: "write it with `-o`, not with a shell's `>`, and copy it as bytes",
    inner_module: None,
};

const COMPILE_GLSL: &str = "compile it first, with `glslang -V` or `glslc`";
const UNPACK: &str = "unpack it first";
const WRONG_FILE: &str = "give a SPIR-V binary, its words as hexadecimal text, or SPIR-V assembly";

/// Files known by how they start.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"DXBC", "is a DirectX container, which holds DXIL or DXBC", "compile the shader with `dxc -spirv`"),
    (b"BC\xc0\xde", "is LLVM bitcode", "translate it with `llvm-spirv`"),
    (b"; ModuleID", "is LLVM IR", "translate it with `llvm-as` and `llvm-spirv`"),
    (b"\x1b[", "holds a terminal's colour codes", "write it again with `spirv-dis --no-color`"),
    (b"MTLB", "is a Metal library", WRONG_FILE),
    (b"\x7fELF", "is an ELF file", "extract the module from its section with `objcopy`"),
    (b"LOMS", "is compressed with SMOL-V", UNPACK),
    (b"\x1f\x8b", "is compressed with gzip", UNPACK),
    (b"\x28\xb5\x2f\xfd", "is compressed with Zstandard", UNPACK),
    (b"PK\x03\x04", "is a zip archive", UNPACK),
    (b"version https://git-lfs", "is a Git LFS pointer", "fetch the file with `git lfs pull`"),
];

/// Text known by how one of its lines starts.
const LINES: &[(&str, &str, &str)] = &[
    ("// Module Version", "is the listing of `glslang -H`", "give the binary, or the text of `spirv-dis`"),
    ("00000000: ", "is a hexadecimal dump with offsets", "give the binary, which `xxd -r` restores"),
    (
        "00000000  ",
        "is a hexadecimal dump with offsets",
        "give the binary, or the digits alone, as `xxd -p` writes them",
    ),
    ("#version ", "looks like GLSL source", COMPILE_GLSL),
];

/// Text with braces, known by a phrase that starts a word in it; the first match counts.
const PHRASES: &[(&[&str], &str, &str)] = &[
    (&["@vertex", "@fragment", "@compute"], "looks like WGSL source", "compile it first, with `naga` or `tint`"),
    (&["metal_stdlib"], "looks like Metal source", WRONG_FILE),
    (
        &["SV_", "cbuffer ", "numthreads"],
        "looks like HLSL or Slang source",
        "compile it first, with `dxc -spirv` or `slangc`",
    ),
    (&["kernel void", "__kernel "], "looks like kernel source", "compile it first, with `clang --target=spirv64`"),
    (&["gl_Position", "gl_Frag", "layout(", "layout ("], "looks like GLSL source", COMPILE_GLSL),
];

pub fn kind(bytes: &[u8]) -> Kind {
    if binary::starts_with_magic(bytes) {
        return Kind::Binary;
    }
    let head_bytes = bytes.get(..HEAD_BYTES).unwrap_or(bytes);
    let foreign = |what, help| Kind::Foreign(Foreign { what, help, inner_module: binary::inner_module(head_bytes) });
    if let Some(&(_, what, help)) = SIGNATURES.iter().find(|(start, ..)| bytes.starts_with(start)) {
        return foreign(what, help);
    }
    let head = decode_text(head_bytes);
    let head = head.trim_start();
    if head.is_empty() && bytes.len() < HEAD_BYTES {
        foreign("is empty", "check the step that should have written it")
    } else if binary::starts_with_magic(head.as_bytes()) && binary::inner_module(head_bytes).is_none() {
        Kind::Foreign(REENCODED)
    } else if is_text(head) && text::starts_as_assembly(head) {
        Kind::Assembly
    } else if is_text(head) && has_array(bytes, head) {
        Kind::Arrays
    } else if head.contains('\0') || !is_text(head) {
        foreign("does not start with the magic number 0x07230203", WRONG_FILE)
    } else if has_line(head, "OpMemoryModel ") {
        Kind::Assembly
    } else {
        let (what, help) = describe_text(head);
        foreign(what, help)
    }
}

/// Whether an array may yet follow, after long comments or other arrays.
pub fn may_be_c(head: &str) -> bool {
    is_text(head) && (head.contains('{') || ["#", "//", "/*"].iter().any(|start| has_line(head, start)))
}

fn has_array(bytes: &[u8], head: &str) -> bool {
    let text = if may_be_c(head) { decode_text(bytes) } else { head.into() };
    arrays::find(&text).next().is_some()
}

fn is_text(head: &str) -> bool {
    !head.bytes().take(64).any(|byte| byte < b'\t')
}

fn has_line(text: &str, start: &str) -> bool {
    text.split(['\n', '\r']).any(|line| line.trim_start().starts_with(start))
}

fn describe_text(text: &str) -> (&'static str, &'static str) {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let starts_word = |phrase: &&str| text.match_indices(phrase).any(|(place, _)| !text[..place].ends_with(is_in_name));
    if let Some(&(_, what, help)) = LINES.iter().find(|(start, ..)| has_line(text, start)) {
        (what, help)
    } else if !text.contains('{') {
        ("is text, but neither assembly nor hexadecimal words", WRONG_FILE)
    } else if let Some(&(_, what, help)) = PHRASES.iter().find(|(phrases, ..)| phrases.iter().any(starts_word)) {
        (what, help)
    } else {
        ("is text without an array that starts with the magic number 0x07230203", WRONG_FILE)
    }
}

/// Text in UTF-8, or in the UTF-16 that a byte-order mark names. What is neither becomes U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let letters = char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit));
        letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest),
    }
}
