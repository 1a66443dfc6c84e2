//! Lists the instructions that get only the checks that the grammar gives.

use spvet::grammar::{ExtSet, Op};

fn main() {
    for entry in Op::all().filter_map(Op::entry).filter(|entry| !entry.has_rules()) {
        println!("no rule  {entry}");
    }
    for set in ExtSet::all() {
        for entry in set.instructions().iter().filter(|entry| !entry.has_rules()) {
            println!("no rule  {} {entry}", set.name());
        }
    }
}
