//! Makes modules from the clauses in `grammar/rules`: some that must draw the clause's rule and VUID, and a twin that
//! must not.
//!
//! `cargo test --test rows -- --nocapture` counts them, and lists the VUIDs that neither they nor the cases reach.

mod builtins;
mod decorations;
mod environment;
mod modes;
mod module;
mod notation;
mod operands;
mod signatures;
mod storage;
#[path = "../support/mod.rs"]
mod support;
mod trial;

use std::collections::{BTreeMap, BTreeSet};

use notation::{Clause, RULES};
use spvet::Rule;
use trial::{Outcome, Trial};

/// Subjects whose twin takes more than its clause says, so that another check with the same rule rejects it.
const WITHOUT_TWIN: &[&str] = &[
    "ArrayStrideIdEXT",
    "OffsetIdEXT",
    "UTFEncodedKHR",
    "ViewportRelativeNV",
    "InputAttachmentIndex",
    "SaturatedConversion",
    "FuncParamAttr",
    "StridesizeALTERA",
    "WordsizeALTERA",
    "image_operands",
    "matrix_layout",
];

/// The name of a clause's table, and its trials. Nothing for a clause that demands nothing, or calls a function.
fn trials(clause: &Clause) -> Option<(&'static str, Vec<Trial>)> {
    let trials = match clause.table {
        _ if clause.demand().contains(&"then") => return None,
        _ if matches!(clause.demand(), ["repeats" | "per-operand" | "bools" | "shared"]) => return None,
        _ if signatures::is_signature(clause) => return Some(("signature", signatures::trials(clause))),
        "builtin" | "kernel-builtin" => builtins::trials(clause),
        "decoration" => decorations::trials(clause),
        "mode" => modes::trials(clause),
        "stage" => modes::stage_trials(clause),
        "storage" => storage::trials(clause),
        "operand" => operands::trials(clause),
        _ => return None,
    };
    Some((clause.table, trials))
}

#[derive(Default)]
struct Tally {
    clauses: usize,
    /// Those with a confirmed trial.
    confirmed: usize,
}

#[test]
fn each_clause_reports_its_rule_and_vuid() {
    let (mut tallies, mut vuids, mut failures) = (BTreeMap::<_, Tally>::new(), BTreeSet::new(), String::new());
    for clause in &RULES.clauses {
        let Some((table, trials)) = trials(clause) else { continue };
        let mut is_confirmed = false;
        for trial in trials {
            let title = format!("{}: {}: {}", clause.place, trial.subject, clause.tokens.join(" "));
            match trial.run(clause) {
                Outcome::Confirmed(vuid) => {
                    is_confirmed = true;
                    vuids.extend(vuid);
                }
                Outcome::NotTried => {}
                // A signature's example may miss what its other rows and its function ask.
                Outcome::NoTwinPasses(_) if table == "signature" || WITHOUT_TWIN.contains(&&*trial.subject) => {}
                Outcome::NoTwinPasses(twin) => failures += &format!("\n== {title}\nThis should not draw it:\n{twin}"),
                Outcome::Silent(module) => failures += &format!("\n== {title}\nThis should draw it:\n{module}"),
            }
        }
        if !is_confirmed && table != "signature" {
            println!("Not confirmed: {}: {}", clause.place, clause.tokens.join(" "));
        }
        let tally = tallies.entry(table).or_default();
        tally.clauses += 1;
        tally.confirmed += usize::from(is_confirmed);
    }
    for (table, Tally { clauses, confirmed }) in &tallies {
        println!("{table}: {confirmed} of {clauses} clauses confirmed");
    }
    print_reach(vuids);
    assert!(failures.is_empty(), "{failures}");
    for (table, Tally { clauses, confirmed }) in tallies {
        let least_percent = if table == "signature" { 33 } else { 80 };
        assert!(confirmed * 100 >= clauses * least_percent, "the generator misses too much of the table `{table}`");
    }
}

fn print_reach(mut vuids: BTreeSet<u32>) {
    vuids.extend(support::cases().iter().flat_map(|case| &case.marks).filter_map(|mark| mark.vuid));
    let cited: BTreeSet<_> = Rule::all().flat_map(Rule::vuids).collect();
    let missed: Vec<_> = cited.iter().filter(|name| !vuids.contains(&support::vuid_number(name))).collect();
    missed.iter().for_each(|name| println!("Not reached: {name}"));
    println!(
        "These modules and the cases reach {} of the {} VUIDs that rules cite.",
        cited.len() - missed.len(),
        cited.len()
    );
}
