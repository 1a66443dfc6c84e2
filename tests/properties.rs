//! What holds for every module, tried on the project's cases and on damaged copies of them.
//!
//! `ROUNDS=1000 SEED=2 cargo test --release --test properties` searches further.

mod support;

use fastrand::Rng;
use spvet::grammar::Op;
use spvet::{Level, Levels, Options, Rule, Target, Validator, text, validate};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Makes one to three mistakes. Most leave the word counts intact, so that the deeper checks run.
fn damage(words: &[u32], random: &mut Rng) -> Vec<u32> {
    let (mut header, mut rest, mut insts) = (words[..5].to_vec(), &words[5..], Vec::new());
    while let Some((inst, after)) = rest.first().and_then(|head| rest.split_at_checked((head >> 16).max(1) as usize)) {
        insts.push(inst.to_vec());
        rest = after;
    }
    for _ in 0..random.usize(1..4).min(insts.len() / 3) {
        let (at, other) = (random.usize(..insts.len()), random.usize(..insts.len()));
        let place = random.usize(..insts[at].len());
        match random.u8(..12) {
            0 => drop(insts.remove(at)),
            1 => insts.insert(other, insts[at].clone()),
            2 => insts.swap(at, other),
            3 => insts[at].truncate(place + 1),
            4 => insts[at].push(random.u32(..header[3])),
            5 => insts[at][0] = random.choice(Op::all()).unwrap().0.into(),
            6 => {
                insts[at][place] = random.choice([0, 1, 64, 0x7FFF_FFFF, 0x8000_0000, u32::MAX - 1, u32::MAX]).unwrap()
            }
            7 => insts[at][place] ^= 1 << random.u8(..32),
            _ => insts[at][place] = random.u32(..header[3]),
        }
    }
    for inst in &mut insts {
        inst[0] = (inst.len() as u32) << 16 | inst[0] & 0xFFFF;
    }
    header.extend(insts.concat());
    header.truncate(header.len() - usize::from(random.u8(..50) == 0));
    header
}

/// Each case, then damaged copies of it, some under another target or in strict mode.
fn samples() -> impl Iterator<Item = (Vec<u32>, Options)> {
    let mut random = Rng::with_seed(setting("SEED", 1));
    support::modules().into_iter().flat_map(move |(words, options)| {
        let mut variant = |_| {
            let mut options = options.clone();
            options.levels.strict = random.bool();
            options.target = if random.u8(..4) == 0 { *random.choice(Target::ALL).unwrap() } else { options.target };
            (damage(&words, &mut random), options)
        };
        let variants: Vec<_> = (0..setting("ROUNDS", 6)).map(&mut variant).collect();
        [(words, options)].into_iter().chain(variants)
    })
}

#[test]
fn a_reused_validator_answers_as_a_new_one_and_neither_panics() {
    let mut reused = Validator::new();
    for (words, options) in samples() {
        assert_eq!(reused.validate(&words, &options), validate(&words, &options), "{words:x?}");
    }
}

#[test]
fn lowering_rules_uncovers_no_panic_and_leaves_only_fatal_errors() {
    for level in [Level::Warn, Level::Allow] {
        let mut levels = Levels::default();
        Rule::all().filter(|rule| !rule.is_fatal()).for_each(|rule| levels.set(rule.id(), level).unwrap());
        for (words, mut options) in samples() {
            options.levels = levels.clone();
            let report = validate(&words, &options);
            assert!(report.errors().all(|error| error.rule.is_fatal()), "{report}");
        }
    }
}

#[test]
fn damaged_stages_never_panic_a_pipeline_even_if_they_count_as_valid() {
    let mut options = Options::new(Target::VULKAN_1_3);
    let of_one_module = Rule::all().filter(|rule| !rule.is_fatal() && !rule.id().starts_with("pipeline-"));
    of_one_module.for_each(|rule| options.levels.set(rule.id(), Level::Allow).unwrap());
    let (mut random, mut matched) = (Rng::with_seed(setting("SEED", 1)), 0);
    for case in support::cases().iter().filter(|case| case.is_pipeline()) {
        let words = text::assemble(&case.text, options.target).unwrap().into_words();
        for _ in 0..8 * setting("ROUNDS", 6) {
            let reports = spvet::pipeline::validate(&[&damage(&words, &mut random)], &options).unwrap_or_default();
            let mut findings = reports.iter().flat_map(|report| report.diagnostics());
            matched += usize::from(findings.any(|found| found.rule.id().starts_with("pipeline-")));
        }
    }
    assert!(matched > 50, "only {matched} damaged modules were matched");
}

#[test]
fn byte_order_does_not_change_the_report() {
    for (words, options) in samples().step_by(3) {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        assert_eq!(spvet::validate_bytes(&bytes, &options), validate(&words, &options), "{words:x?}");
    }
}

#[test]
fn ids_far_apart_change_only_the_numbers_in_the_report() {
    let mut compared = 0;
    for (words, mut options) in support::modules() {
        let Ok(near) = text::disassemble(&words) else { continue };
        options.limits.id_bound = u32::MAX;
        let findings = |source: &str| {
            let report = validate(text::assemble(source, options.target).ok()?.words(), &options);
            let findings = report.errors().chain(report.warnings());
            Some(findings.map(|it| (it.rule, it.message.replace("10000", ""))).collect::<Vec<_>>())
        };
        if let Some(expected) = findings(&near) {
            assert_eq!(findings(&near.replace('%', "%10000")), Some(expected), "{near}");
            compared += 1;
        }
    }
    assert!(compared > 50);
}

#[test]
fn the_error_limit_keeps_the_first_errors_and_counts_the_rest() {
    for (words, mut options) in support::modules() {
        let all = validate(&words, &options);
        options.error_limit = 2;
        let few = validate(&words, &options);
        assert!(few.errors().map(|error| &error.message).eq(all.errors().map(|error| &error.message).take(2)), "{few}");
        assert_eq!(few.errors().count() + few.omitted_errors(), all.errors().count());
    }
}

#[test]
fn assembling_a_disassembly_gives_the_same_words() {
    let mut compared = 0;
    for (words, options) in samples().filter(|(words, options)| validate(words, options).is_valid()) {
        let disassembly = text::disassemble(&words).unwrap();
        let again = text::assemble(&disassembly, options.target).expect(&disassembly).into_words();
        // Text cannot hold what follows a string's closing zero, or bytes that are not UTF-8.
        let has_damaged_string = text::disassemble(&again).as_ref() == Ok(&disassembly) && disassembly.contains('"');
        assert!(again == words || has_damaged_string, "{disassembly}");
        compared += usize::from(again == words);
    }
    assert!(compared > 50);
    for (words, options) in
        support::modules().into_iter().filter(|(words, options)| validate(words, options).is_valid())
    {
        assert_eq!(text::assemble(&text::disassemble(&words).unwrap(), options.target).unwrap().words(), words);
    }
}
