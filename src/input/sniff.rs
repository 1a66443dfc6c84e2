//! Tells what a file is from its first bytes.

use alloc::borrow::Cow;
use alloc::string::String;

use super::{Input, hex};
use crate::grammar::MAGIC;

pub enum Kind {
    Binary,
    Hex,
    Assembly,
    Foreign(Foreign),
}

/// A file that is not SPIR-V.
#[derive(Clone, Copy)]
pub struct Foreign {
    /// Completes "it …".
    pub what: &'static str,
    pub help: &'static str,
}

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

/// Text known by a phrase in it; the first match counts.
const PHRASES: &[(&[&str], &str, &str)] = &[
    (&["\u{3}\u{2}#\u{7}"], "is a binary that was re-encoded as text", "write it with `-o`, not with a shell's `>`"),
    (&["// Module Version"], "is the listing of `glslang -H`", "give the binary, or the text of `spirv-dis`"),
    (&["#version", "gl_"], "looks like GLSL source", "compile it first, with `glslang -V` or `glslc`"),
    (&["@vertex", "@fragment", "@compute"], "looks like WGSL source", "compile it first, with `naga` or `tint`"),
    (
        &["SV_", "cbuffer", "numthreads"],
        "looks like HLSL or Slang source",
        "compile it first, with `dxc -spirv` or `slangc`",
    ),
    (&["kernel void"], "looks like kernel source", "compile it first, with `clang --target=spirv64`"),
    (&["void main"], "looks like GLSL source", "compile it first, with `glslang -V` or `glslc`"),
];

pub fn kind(bytes: &[u8]) -> Kind {
    let foreign = |what, help| Kind::Foreign(Foreign { what, help });
    if bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes()) {
        return Kind::Binary;
    }
    if let Some(&(_, what, help)) = SIGNATURES.iter().find(|(start, ..)| bytes.starts_with(start)) {
        return foreign(what, help);
    }
    let head = decode_text(bytes.get(..Input::HEAD_BYTES).unwrap_or(bytes));
    let head = head.trim_start();
    let is_text = !head.bytes().take(64).any(|byte| byte < b'\t');
    let is_opcode = head.strip_prefix("Op").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    if head.is_empty() {
        match bytes.len() {
            Input::HEAD_BYTES.. => Kind::Assembly,
            _ => foreign("is empty", "check the step that should have written it"),
        }
    } else if is_text && (is_opcode || head.starts_with([';', '%', '!'])) {
        Kind::Assembly
    } else if hex::is_module(head) {
        Kind::Hex
    } else if is_text && head.contains("OpMemoryModel") {
        Kind::Assembly
    } else if let Some(&(_, what, help)) = PHRASES.iter().find(|row| row.0.iter().any(|phrase| head.contains(phrase))) {
        foreign(what, help)
    } else if is_text {
        foreign("is text, but neither assembly nor hexadecimal words", WRONG_FILE)
    } else {
        foreign("does not start with the magic number 0x07230203", WRONG_FILE)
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
