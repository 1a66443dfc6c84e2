//! Paths, folders, order, and exit statuses.

use crate::sandbox::{Run, SPVET, Sandbox, VALID, binary, header, invalid, with_sums};

#[test]
fn a_folder_yields_its_modules_sorted_and_paths_keep_their_order() {
    let sandbox = Sandbox::new();
    for name in ["z.bin", "in/b.spvasm", "in/a/deep.spv", "in/c.SPV", "in/c.spirv", "in/notes.txt", "in/d.spv/e.spv"] {
        sandbox.file(name, VALID);
    }
    let run = sandbox.pipe("--format json z.bin - in", binary(VALID));
    assert_eq!(
        run.ends(0, "").paths(),
        ["z.bin", "-", "in/a/deep.spv", "in/b.spvasm", "in/c.SPV", "in/c.spirv", "in/d.spv/e.spv"]
    );
}

#[test]
fn an_unreadable_path_exits_2_and_the_others_are_still_checked() {
    let sandbox = Sandbox::new();
    sandbox.file("bad.spv", invalid()).file("other/notes.txt", "");
    sandbox.run("missing.spv bad.spv").ends(2, "cannot read `missing.spv`: ").ends(2, "error[operand-type]");
    sandbox.run("other").ends(2, "the folder `other` holds no .spv or .spirv or .spvasm file");
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_files_but_not_to_folders() {
    let sandbox = Sandbox::new();
    sandbox.file("a.spv", VALID);
    for (target, link) in [("a.spv", "b.spv"), (".", "loop"), ("gone", "c.spv")] {
        std::os::unix::fs::symlink(target, sandbox.0.join(link)).unwrap();
    }
    assert_eq!(sandbox.run("--format json .").ends(2, "cannot read `./c.spv`").paths(), ["./a.spv", "./b.spv"]);
}

#[test]
fn the_output_does_not_depend_on_the_number_of_jobs() {
    let sandbox = Sandbox::new();
    // While the first file is checked, more output piles up than the other threads may hold back.
    sandbox.file("0.spvasm", with_sums(30_000, "%vec4", "%grey"));
    let faulty = binary(&with_sums(20, "%float", "%half"));
    (1..400).for_each(|number| _ = sandbox.file(&format!("{number}.spv"), &faulty));
    let alone = sandbox.run("--format json --jobs 1 .");
    assert_eq!(alone.ends(1, "").stdout.lines().count(), 400);
    assert!(alone == sandbox.run("--format json --jobs 7 ."));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    sandbox.file("a.spv", binary(&invalid()));
    for (args, status) in [(format!("--format json -j2 {}", "a.spv ".repeat(500)), 141), ("--list-rules".into(), 0)] {
        let writer = std::io::pipe().unwrap().1;
        let run = Run::of(sandbox.command(SPVET, &args).stdout(writer));
        assert_eq!((run.status, run.stderr.as_str()), (status, ""));
    }
}

#[test]
fn options_take_their_value_either_way_and_the_last_counts() {
    let sandbox = Sandbox::new();
    sandbox.file("a.spv", VALID);
    sandbox.run("--max-id-bound 9 a.spv").ends(1, "error[limit-id-bound]");
    sandbox.run("a.spv --max-id-bound=9").ends(1, "error[limit-id-bound]");
    sandbox.run("--max-id-bound=9 --max-id-bound 99 --strict --strict --target-env=Vulkan1.3 a.spv").is_clean();
    sandbox.run("--image-descriptor-layout 32:16 --buffer-descriptor-layout=8:8 a.spv").is_clean();
}

#[test]
fn wrong_usage_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.run("--target-env vulcan1.3").ends(2, "a similar value exists: 'vulkan1.3'");
    sandbox.run("--scalar-layout").ends(2, "--scalar-block-layout");
    sandbox.run("--max-id-bound many").ends(2, "--max-id-bound");
    sandbox.run("--image-descriptor-layout 0:4").ends(2, "two positive numbers");
}

#[test]
fn each_array_of_a_header_is_reported_under_its_name() {
    let sandbox = Sandbox::new();
    sandbox.file("all.h", header(&[("good", VALID), ("bad", &invalid())]));
    let rows = sandbox.run("--format json all.h").rows();
    let names: Vec<_> = rows.iter().map(|row| format!("{} {} {}", row["path"], row["name"], row["valid"])).collect();
    assert_eq!(names, [r#""all.h" "good" true"#, r#""all.h" "bad" false"#]);
    for format in ["human", "short", "classic"] {
        sandbox.run(&format!("--format {format} all.h")).ends(1, "all.h[bad]:20");
    }
    assert!(sandbox.run("--format sarif all.h").stdout.contains(r#""text":"bad: Operand 2"#));
    assert!(sandbox.run("--requirements all.h").stdout.starts_with("all.h[good]: Vulkan 1.0"));
}
