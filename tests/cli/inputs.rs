//! Every form of a module gives the same report, and what is no module is named.

use spvet::input::Input;
use spvet::{Options, Target, Validator};

use crate::sandbox::{Sandbox, VALID, binary, invalid, words};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

fn binary_forms(text: &str) -> Vec<Vec<u8>> {
    let each_word = |form: fn(&u32) -> String| words(text).iter().map(form).collect::<String>();
    let each_byte = |form: fn(&u8) -> String| binary(text).iter().map(form).collect::<String>();
    let list = each_word(|word| format!("{word:#010x},"));
    let texts = [
        format!("\t// 1116.6.0\n\t{list}\n"),
        format!("{{{list}\r\n}}\r\n"),
        format!("// {{\n#pragma once\nconst uint32_t a[] = /* é */ {{\n{list}}};\n"),
        format!(
            "unsigned char a_spv[] = {{ {} }};\nunsigned int a_spv_len = 4;",
            each_byte(|byte| format!("{byte:#x}, "))
        ),
        format!("namespace a::b {{ constexpr std::array<uint32_t, 9> k{{{{{list}}}}}; }}"),
        format!("int sizes[] = {{1, 2}};\nauto k = std::to_array<uint32_t>({{{list}}});"),
        format!("#if 0\n{}{text}\n/* {{\n#endif\nconst uint32_t k[] = {{{list}}};", "; padding\n".repeat(8000)),
        format!("const BYTE k[] = {{{}}};", each_byte(|byte| format!("{byte:3},"))),
        format!("signed char k[] = {{{}}};", each_byte(|byte| format!("{},", *byte as i8))),
        format!("unsigned k[] = {{{}}};", each_word(|word| format!("{word}UL,"))),
        format!("unsigned k[] = {{{}}};", each_word(|word| format!("{:#x}'{:04x},", word >> 16, word & 0xFFFF))),
        format!("char k[] = \"{}\";", each_byte(|byte| format!("\\x{byte:02x}"))),
        each_word(|word| format!("0X{word:X}u ")),
        each_word(|word| format!("x{:08x}\n", word.swap_bytes())),
        each_word(|word| format!("{word:08x} ")),
        each_byte(|byte| format!("{byte:02x}")),
        each_byte(|byte| format!("{byte:02X} ")),
        each_byte(|byte| format!("\\x{byte:02x}")),
    ];
    let others = [words(text).into_iter().flat_map(u32::to_be_bytes).collect(), utf16(&list, u16::to_le_bytes)];
    texts.into_iter().map(String::into_bytes).chain(others).collect()
}

fn text_forms(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let latin1 = [b"; \xe9", text.as_bytes()].concat();
    vec![
        format!("\u{feff}{text}").into(),
        utf16(&crlf, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        crlf.into(),
        latin1,
    ]
}

#[test]
fn every_form_gives_the_same_report() {
    let sandbox = Sandbox::new();
    let run = |input: &[u8]| sandbox.pipe("--target-env vulkan1.0", input);
    for (status, text) in
        [(0, VALID), (1, &invalid().replace("OriginUpperLeft", "OriginUpperLeft OpName %half \"½ off\""))]
    {
        for (plain, forms) in [(binary(text), binary_forms(text)), (text.into(), text_forms(text))] {
            let wanted = run(&plain);
            wanted.ends(status, "");
            forms.iter().for_each(|form| assert_eq!(run(form), wanted, "{}", form.escape_ascii()));
        }
    }
}

#[test]
fn assembly_takes_its_version_from_its_header_or_else_the_target() {
    let sandbox = Sandbox::new();
    sandbox.pipe("--target-env vulkan1.0", VALID.replace("Version: 1.0", "Version: 1.3")).ends(1, "[target-version]");
    sandbox.pipe("--target-env vulkan1.0", VALID.replace("Version: 1.0", "")).is_clean();
}

#[test]
fn what_is_no_module_is_named() {
    let (sandbox, module) = (Sandbox::new(), binary(VALID));
    let redirected = utf16(&String::from_utf8_lossy(&module), u16::to_le_bytes);
    let inputs: &[(&[u8], &str)] = &[
        (b"", "it is empty"),
        (b"\xef\xbb\xbf \r\n", "it is empty"),
        (&module[..8], "error[header]"),
        (&module[..101], "truncated"),
        (&module[..32], "truncated"),
        (&[&module[..], b"\n"].concat(), "padded"),
        (&[&module[..], &[0; 64]].concat(), "padded with 64 zero bytes"),
        (&redirected, "re-encoded as text"),
        (b"// A shader\n#version 450\nvoid main() {}", "GLSL source"),
        (b"float4 main() : SV_Target { return 0; }", "HLSL"),
        (b"@compute fn main() {}", "WGSL"),
        (b"DXBC\0\0\0\0", "DXIL"),
        (b"; ModuleID = 'a.cl'", "LLVM IR"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"\x1b[1;30m; SPIR-V", "colour codes"),
        (b"Dear reader", "neither assembly nor hexadecimal"),
        (&[0; 64], "magic number"),
        (b"0x07230203,\n 0x0001000g", "<stdin>:2:2: error[hex-syntax]"),
        (b"0x07230203, 0x100000000", "does not fit a 32-bit word"),
        (b"0x03, 0x02, 0x23, 0x07, 0x100", "does not fit a byte"),
        (b"03022307 000", "odd number of digits"),
        (&[b"PAK1\0\0\0", &module[..]].concat(), "holds a module at byte 7"),
        (&[b"\x7fELF", &module[..]].concat(), "is an ELF file, but holds a module at byte 4"),
        (&module.repeat(2), &format!("a second module starts at byte {}", module.len())),
        (&[&module[..], b"\n", &module[..]].concat(), &format!("a second module starts at byte {}", module.len() + 1)),
        (&module.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]), "text mode"),
        (&String::from_utf8_lossy(&module).into_owned().into_bytes(), "re-encoded as text"),
        (b"00000000: 0302 2307 0003 0100  ..#.gl_Position", "hexadecimal dump"),
        (b"\x01\x02gl_Position {", "magic number"),
        (b"%PDF-1.7\n1 0 obj", "neither assembly nor hexadecimal"),
        (b"; settings\n[window]", "neither assembly nor hexadecimal"),
        (b"int CSV_COLUMNS[] = {1, 2};", "without an array"),
        (b"OpCapability Shader\n  OpNonsense", "<stdin>:2:3: error[assembly-syntax]"),
    ];
    for (input, message) in inputs {
        assert_eq!(sandbox.pipe("--format short", input).ends(1, message).stderr.lines().count(), 1);
        sandbox.pipe("", input).ends(1, "<stdin>");
    }
}

#[test]
fn an_unknown_name_in_assembly_may_be_newer_than_the_grammar() {
    let sandbox = Sandbox::new();
    let extended = |set| format!("%set = OpExtInstImport \"{set}\" %a = OpExtInst %type %set Future");
    for text in ["OpFutureEXT", "OpCapability FutureEXT", &extended("GLSL.std.450"), &extended("Future.100")] {
        sandbox.pipe("", text).ends(1, spvet::grammar::RELEASE).ends(1, "may be newer");
    }
    assert!(!sandbox.pipe("", "OpCapability 1").ends(1, "assembly-syntax").stderr.contains("may be newer"));
}

#[test]
fn each_array_of_a_header_is_a_module_with_a_name() {
    let header = "#pragma once
        namespace game { namespace vert { alignas(4) const uint32_t code[SIZE] __attribute__((used)) = {M, 1}; }
        const float weights[] = {0.5f};
        struct Blur { static constexpr std::array<uint32_t, 2> code{{M, 2}}; }; }
        extern \"C\" { std::vector<uint32_t> table[] = {{M, 3}, {M, 4}}; }
        uint32_t broken[] = {M, oops}, unread[] = {M};"
        .replace("{M", "{0x07230203");
    let inputs: Vec<_> = Input::split(header.as_bytes(), Target::default()).collect();
    let found: Vec<_> =
        inputs.iter().map(|input| (input.name().unwrap(), input.words().map(|words| words[1]))).collect();
    let wanted = [
        ("game::vert::code", Some(1)),
        ("game::Blur::code", Some(2)),
        ("table", Some(3)),
        ("table#2", Some(4)),
        ("broken", None),
    ];
    assert_eq!(found, wanted);

    let report =
        Validator::new().validate_input(&Input::new(header.as_bytes(), Target::default()), &Options::default());
    assert!(report.errors().any(|error| error.message.contains("second array")));
}

#[test]
fn the_only_module_of_a_file_has_no_name() {
    for form in binary_forms(VALID) {
        let inputs: Vec<_> = Input::split(&form, Target::default()).collect();
        assert!(matches!(&inputs[..], [only] if only.name().is_none() && only.words() == Some(&words(VALID))));
    }
}

#[test]
fn a_file_beyond_the_size_limit_is_not_read() {
    let sandbox = Sandbox::new();
    let path = sandbox.file("sparse.spv", binary(VALID)).0.join("sparse.spv");
    std::fs::File::options().write(true).open(&path).unwrap().set_len(spvet::MAX_MODULE_BYTES as u64 + 4).unwrap();
    sandbox.run("sparse.spv").ends(1, "error[module-size]");
    std::fs::remove_file(path).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn an_endless_stream_is_refused_under_a_cap_on_memory() {
    use crate::sandbox::{Run, SPVET};

    let sandbox = Sandbox::new();
    sandbox.file("a.spv", binary(VALID));
    let run = |stream| {
        let line = format!(r#"ulimit -v 131072; {stream} | "$0""#);
        Run::of(sandbox.command("sh", "-c").args([&line, SPVET]))
    };
    run("cat /dev/zero").ends(1, "error[not-spirv]");
    run("yes").ends(1, "error[not-spirv]");
    run("cat a.spv /dev/zero").ends(1, "error[module-size]");
}
