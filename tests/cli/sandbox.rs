//! A folder for each test, runs of the command in it, and modules to give it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use serde_json::Value;

pub const SPVET: &str = env!("CARGO_BIN_EXE_spvet");
pub const VALID: &str = include_str!("../../examples/shaders/valid.spvasm");

/// A module with one `operand-type` error, at line 24 of the text and instruction 19 of the binary.
pub fn invalid() -> String {
    VALID.replace("%albedo %grey", "%albedo %half")
}

/// A module with one warning of `decoration-target`, a rule that also has errors.
pub fn with_warning(text: &str) -> String {
    text.replace("%void = ", "OpDecorate %float NoContraction\n%void = ")
}

/// A module with so many sums of a vector and a copy of `operand`: `%grey` is right, and `%half` wrong.
pub fn with_sums(count: usize, ty: &str, operand: &str) -> String {
    let sum = |n| format!("%copy{n} = OpCopyObject {ty} {operand}\n%sum{n} = OpFAdd %vec4 %albedo %copy{n}\n");
    VALID.replace("OpReturn", &((0..count).map(sum).collect::<String>() + "OpReturn"))
}

pub fn words(text: &str) -> Vec<u32> {
    spvet::text::assemble(text, spvet::Target::SPV_1_0).unwrap().into_words()
}

pub fn binary(text: &str) -> Vec<u8> {
    words(text).into_iter().flat_map(u32::to_le_bytes).collect()
}

/// A C header with an array for each name and module.
pub fn header(modules: &[(&str, &str)]) -> String {
    let array = |(name, text): &(&str, &str)| {
        let numbers: Vec<_> = words(text).iter().map(|word| format!("{word:#010x}")).collect();
        format!("const uint32_t {name}[] = {{{}}};\n", numbers.join(", "))
    };
    modules.iter().map(array).collect()
}

pub struct Sandbox(pub PathBuf);

impl Sandbox {
    /// An empty folder, named after the test.
    pub fn new() -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(thread::current().name().unwrap().replace("::", "-"));
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// `args` are split at spaces.
    pub fn command(&self, program: impl AsRef<Path>, args: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args.split_whitespace()).current_dir(&self.0);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE").env("TERM", "xterm");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &str) -> Run {
        Run::of(&mut self.command(SPVET, args))
    }

    pub fn run_in(&self, folder: &str, args: &str) -> Run {
        Run::of(self.command(SPVET, args).current_dir(self.0.join(folder)))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    pub fn pipe(&self, args: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(SPVET, args).stdin(Stdio::piped()).spawn().unwrap();
        // After wrong usage it reads nothing.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn is_clean(&self) {
        assert_eq!((self.status, self.stdout.as_str(), self.stderr.as_str()), (0, "", ""));
    }

    /// Checks the status, and that standard error holds `text`.
    #[track_caller]
    pub fn ends(&self, status: i32, text: &str) -> &Self {
        assert!(self.status == status && self.stderr.contains(text), "wanted {status} and {text:?}, got {self:#?}");
        self
    }

    pub fn rows(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn paths(&self) -> Vec<String> {
        self.rows().iter().map(|row| row["path"].as_str().unwrap().replace('\\', "/")).collect()
    }
}

/// Compares text with a file of the project, or writes it there under `SPVET_BLESS`.
#[track_caller]
pub fn assert_current(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if env::var_os("SPVET_BLESS").is_some() {
        return fs::write(file, text).unwrap();
    }
    let stored = fs::read_to_string(file).unwrap_or_default().replace("\r\n", "\n");
    let change = stored.lines().zip(text.lines()).find(|(old, new)| old != new);
    assert!(stored == text, "{path} is out of date; run `SPVET_BLESS=1 cargo test --test cli`\n{change:#?}");
}

#[track_caller]
pub fn snapshot(name: &str, text: &str) {
    assert_current(&format!("tests/snapshots/{name}"), text);
}
