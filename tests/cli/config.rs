//! `spvet.toml`, `--project` and `--stdin-filename`.

use serde_json::json;

use crate::sandbox::{Run, SPVET, Sandbox, VALID, binary, header, invalid};

fn project(config: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("spvet.toml", config).file("out/good.spv", binary(VALID)).file("out/old/bad.spv", binary(&invalid()));
    sandbox.file("out/notes.txt", "").file("out/all.h", header(&[("only", VALID)])).file("src/a.spvasm", VALID);
    sandbox
}

fn checked(config: &str) -> Vec<String> {
    project(config).run("--project --format json").paths()
}

#[test]
fn the_nearest_file_above_is_read_unless_flags_say_otherwise() {
    let sandbox = project("warn = ['operand-type']");
    sandbox.file("other.toml", "allow = 'operand-type'");
    sandbox.run_in("out/old", "bad.spv").ends(0, "warning[operand-type]");
    sandbox.run_in("out/old", "--no-config bad.spv").ends(1, "error[operand-type]");
    sandbox.run_in("out/old", "--config ../../other.toml bad.spv").is_clean();
    sandbox.run("--config missing.toml out").ends(2, "cannot read `missing.toml`");
    sandbox.file("out/spvet.toml", "").run_in("out/old", "bad.spv").ends(1, "error[operand-type]");
    sandbox.pipe("", invalid()).ends(0, "<stdin>");
}

#[cfg(unix)]
#[test]
fn the_name_spirv_val_reads_none() {
    let sandbox = project("nonsense");
    let link = sandbox.0.join("spirv-val");
    std::os::unix::fs::symlink(SPVET, &link).unwrap();
    Run::of(&mut sandbox.command(&link, "out/good.spv")).is_clean();
}

#[test]
fn flags_win_over_overrides_and_those_over_the_top() {
    let sandbox = project(
        "format = 'short'\nmax-id-bound = 3\nstatistics = true
         [[override]]\nfiles = 'out'\nmax-id-bound = 0x100\nallow = ['operand-type']
         [[override]]\nfiles = ['out/old/*.spv']\nwarn = ['operand-type']",
    );
    sandbox.run("src").ends(1, "a.spvasm:1:1: error[limit-id-bound]");
    sandbox.run("out").ends(0, "warning[operand-type]");
    sandbox.run_in("out/old", "../old/./bad.spv").ends(0, "warning[operand-type]");
    sandbox.run("out --deny operand-type --format human").ends(1, "--> out");
    sandbox.run("src --max-id-bound 99 --statistics=false").is_clean();
}

#[cfg(unix)]
#[test]
fn a_path_through_a_link_to_the_project_is_inside_it() {
    let sandbox = project("");
    sandbox.file("out/spvet.toml", "[[override]]\nfiles = 'old/*'\nallow = 'operand-type'");
    std::os::unix::fs::symlink("out", sandbox.0.join("link")).unwrap();
    sandbox.run_in("out", "../link/old/bad.spv").is_clean();
}

#[test]
fn a_project_is_what_it_includes_and_does_not_exclude() {
    assert_eq!(checked(""), ["out/good.spv", "out/old/bad.spv", "src/a.spvasm"]);
    assert_eq!(checked("include = ['./out/', 'out/**']"), ["out/good.spv", "out/old/bad.spv"]);
    assert_eq!(checked("include = ['out/*.spv', '*.h']"), ["out/all.h", "out/good.spv"]);
    assert_eq!(checked("include = ['src', 'out/all.h']"), ["out/all.h", "src/a.spvasm"]);
    assert_eq!(checked("exclude = ['old', '*.spvasm']"), ["out/good.spv"]);
    assert_eq!(checked(r"exclude = ['out\old']"), ["out/good.spv", "src/a.spvasm"]);

    let sandbox = project("include = 'out'\nexclude = 'out/old'");
    assert_eq!(sandbox.run_in("src", "--project --format json").paths(), ["../out/good.spv"]);
    sandbox.run("out").is_clean();
    sandbox.run("out/old").ends(2, "that `spvet.toml` does not exclude");
    sandbox.run("out/old/bad.spv").ends(1, "error[operand-type]");
}

#[test]
fn a_project_without_modules_is_no_success() {
    project("include = '*.spirv'").run("--project").ends(2, "includes no module");
    project("include = ['src', 'build/*.spv']").run("--project").ends(2, "cannot read `build`");
    project("").run("--project out").ends(2, "cannot be used with");
    Sandbox::new().run("--project").ends(2, "needs a spvet.toml");
    let idle = project("include = 'src'\n[[override]]\nfiles = 'scr'\nstrict = true");
    idle.run("--project").ends(0, "spvet.toml:2: this override applies to no included file");
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (config, message) in [
        ("\ntarget_env = 'vulkan'", "spvet.toml:2:1: unknown key `target_env`; did you mean `target-env`?"),
        ("exlude = []", "did you mean `exclude`?"),
        ("[[overrides]]", "did you mean `override`?"),
        ("target-env = 'vulcan1.3'", "1:14: wrong value for `target-env`: no environment has this name; did you mean"),
        ("allow = [\n'dominance',\n'operand-typ']", "3:1: wrong value for `allow`: no rule has the id"),
        ("format = 'sarf'", "did you mean `sarif`?"),
        ("strict = 'true'", "without quotes"),
        ("max-id-bound = -1", "0 or more"),
        ("max-id-bound = 5000000000", "from 0 to 4294967295"),
        ("target-env = 1.3", "text in quotes"),
        ("exclude = 'a['", "wrong value for `exclude`: unclosed"),
        ("include = '!a'", "cannot be negated"),
        (r#"exclude = "out\third""#, "write paths with `/`"),
        ("[[override]]\nstrict = true", "1:1: wrong value for `override`: it needs `files`"),
        ("[[override]]\nfiles = 'a'\nexclude = 'b'", "3:1: `exclude` holds for the whole run"),
        ("strict = true\nstrict = false", "spvet.toml:2:1: duplicate key"),
        ("new-key = 1\nversion = 2", "reads version 1"),
    ] {
        project(config).run("src").ends(2, message);
    }
    project("").file("spvet.toml", b"exclude = 'caf\xe9'").run("src").ends(2, "save the file as UTF-8");
}

#[test]
fn a_huge_pattern_is_refused_without_a_panic() {
    let nested = |depth| format!("exclude = '{}a{}'", "a{b,*".repeat(depth), "}c".repeat(depth));
    let long = |length| format!("exclude = '{}'", "?".repeat(length));
    for (largest, huge) in [(nested(64), nested(90)), (long(16 << 10), long(1 << 20))] {
        project(&largest).run("src").is_clean();
        project(&huge).run("src").ends(2, "a pattern has at most");
    }
}

#[test]
fn a_file_as_windows_saves_it_reads_the_same() {
    let text = "\u{feff}# Old\r\nallow = ['operand-type']\r\n";
    project(text).run("out").is_clean();
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    project("").file("spvet.toml", utf16).run("out").is_clean();
}

#[test]
fn a_device_is_found_beside_the_file_and_keeps_its_profile() {
    let profile = |version| json!({"api-version": version, "capabilities": []});
    let devices = json!({"capabilities": {}, "profiles": {"old": profile("1.0.0"), "new": profile("1.2.0")}});
    let sandbox = project("device = 'gpus.json'\nprofile = 'new'\n[[override]]\nfiles = 'phone'\nprofile = 'old'");
    let module = VALID.replace("Version: 1.0", "Version: 1.3");
    sandbox.file("gpus.json", devices.to_string()).file("src/a.spvasm", &module).file("phone/a.spvasm", &module);
    sandbox.run_in("src", "a.spvasm").is_clean();
    sandbox.run("phone").ends(1, "error[device-support]");
    sandbox.run("phone --profile new").is_clean();
    sandbox.run("src --device gpus.json").ends(2, "new and old");
    project("[[override]]\nfiles = 'none'\ndevice = 'lost.json'").run("src").ends(2, "cannot read `lost.json`");
}

#[test]
fn standard_input_can_have_a_name() {
    let sandbox = project("[[override]]\nfiles = 'out/old'\nwarn = 'operand-type'");
    sandbox.pipe("--stdin-filename out/old/new.spv", invalid()).ends(0, "--> out/old/new.spv:24");
    sandbox.pipe("--stdin-filename out/good.spv", invalid()).ends(1, "--> out/good.spv:24");
    sandbox.run("--stdin-filename a.spv src").ends(2, "not among the paths");
}

/// The files in `tests/stored` never change: each release must read them as the one that brought their version did.
#[test]
fn the_stored_files_of_each_version_still_work() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/1");
    let run = Run::of(Sandbox::new().command(SPVET, "--project").current_dir(folder));
    run.ends(0, "baseline: 3 known, 0 gone\n").ends(0, "3 modules valid");
}
