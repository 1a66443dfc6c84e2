//! No fast path changes a report. With the feature `self-check`, which tests have, the library checks each module both
//! ways and panics if the reports differ. The tests here give it modules that lie near the edges of the fast paths.

mod support;

use fastrand::Rng;
use spvet::{Options, Report, Target, text, validate};

fn assert_same_either_way(source: &str, options: &Options) -> Option<Report> {
    let words = text::assemble(source, options.target).ok()?.into_words();
    let report = validate(&words, options);
    Some(report)
}

#[test]
fn each_fault_of_each_case_is_found_when_it_stands_alone() {
    let mut faulty = 0;
    for mut case in support::cases() {
        for strict in [false, true] {
            case.options.levels.strict = strict;
            let reports = case.single_faults().filter_map(|source| assert_same_either_way(&source, &case.options));
            faulty += reports.filter(|report| !report.diagnostics().is_empty()).count();
        }
    }
    assert!(faulty > 1000, "{faulty}");
}

/// Writes the blocks of random constructs that nest as they should. `%b0`, `%b1` and so on are their labels.
struct Body {
    random: Rng,
    lines: Vec<String>,
    labels: usize,
}

impl Body {
    fn label(&mut self) -> String {
        self.labels += 1;
        format!("%b{}", self.labels - 1)
    }

    /// Goes on in the current block, and ends in a branch to `end` or to one of `exits`.
    fn region(&mut self, depth: u32, end: &str, exits: &[&str]) {
        for _ in 0..self.random.u32(..=depth.min(2)) {
            let (first, second, merge) = (self.label(), self.label(), self.label());
            if self.random.u8(..3) == 0 {
                let mut arm = || *self.random.choice(&[&first, &second, &merge]).unwrap();
                let switch = format!("OpSwitch %one {} 1 {first} 2 {} 3 {second}", arm(), arm());
                self.lines.push(format!("OpSelectionMerge {merge} None {switch}"));
                // The exits of a loop come last, and only the innermost switch may be left.
                let exits = [&[merge.as_str()], &exits[exits.len() % 2..]].concat();
                let end_of_first = if self.random.u8(..4) == 0 { &second } else { &merge };
                for (case, end) in [(&first, end_of_first), (&second, &merge)] {
                    self.lines.push(format!("{case} = OpLabel"));
                    self.region(depth - 1, end, &exits);
                }
            } else if self.random.bool() {
                self.lines.push(format!("OpSelectionMerge {merge} None OpBranchConditional %yes {first} {second}"));
                for arm in [first, second] {
                    self.lines.push(format!("{arm} = OpLabel"));
                    self.region(depth - 1, &merge, exits);
                }
            } else {
                let head = self.label();
                self.lines.push(format!("OpBranch {head} {head} = OpLabel"));
                self.lines.push(format!("OpLoopMerge {merge} {second} None OpBranchConditional %yes {first} {merge}"));
                self.lines.push(format!("{first} = OpLabel"));
                self.region(depth - 1, &second, &[&merge, &second]);
                self.lines.push(format!("{second} = OpLabel"));
                self.region(depth - 1, &head, &[]);
            }
            self.lines.push(format!("{merge} = OpLabel"));
        }
        let exit = self.random.choice(exits).filter(|_| self.random.bool());
        self.lines.push(format!("OpBranch {}", exit.unwrap_or(&end)));
    }

    /// Makes a branch a return, drops an OpSelectionMerge, or redirects one use of a label.
    fn damage(&mut self) {
        let (at, other) = (self.random.usize(..self.lines.len()), self.random.usize(..self.labels));
        let mut words: Vec<_> = self.lines[at].split(' ').map(String::from).collect();
        match self.random.usize(..words.len()) {
            0 if words.len() == 2 => words = vec!["OpReturn".into()],
            0 | 2 if words[0] == "OpSelectionMerge" => drop(words.drain(..3)),
            place @ 1.. if words[place].starts_with("%b") => words[place] = format!("%b{other}"),
            _ => {}
        }
        self.lines[at] = words.join(" ");
    }
}

#[test]
fn damaged_control_flow_gets_the_verdict_of_the_full_checks() {
    let (mut valid, mut invalid) = (0, 0);
    for seed in 0..4000 {
        let mut body = Body { random: Rng::with_seed(seed), lines: Vec::new(), labels: 0 };
        let end = body.label();
        body.region(2, &end, &[]);
        body.damage();
        let source = format!(
            "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
             %void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool %yes = OpConstantTrue %bool
             %int = OpTypeInt 32 0 %one = OpConstant %int 1
             %main = OpFunction %void None %fn %entry = OpLabel {} {end} = OpLabel OpReturn OpFunctionEnd",
            body.lines.join("\n")
        );
        let mut options = Options::new(Target::SPV_1_5);
        options.levels.strict = seed % 2 == 0;
        let report = assert_same_either_way(&source, &options);
        valid += usize::from(report.as_ref().is_some_and(Report::is_valid));
        invalid += usize::from(report.is_some_and(|report| !report.is_valid()));
    }
    assert!(valid > 500 && invalid > 500, "{valid} valid and {invalid} invalid");
}
