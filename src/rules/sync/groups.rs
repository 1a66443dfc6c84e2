//! The cluster sizes and ballots of non-uniform instructions.

use crate::engine::{Context, Pattern};
use crate::grammar::GroupOperation;
use crate::module::{Arg, Inst};
use crate::report::{Checked, Cite, Level};

fn is_plain(operation: GroupOperation) -> bool {
    matches!(operation, GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan)
}

pub fn arithmetic<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let operation = GroupOperation(inst.arg(1).word());
    let is_partitioned = !is_plain(operation) && operation != GroupOperation::ClusteredReduce;
    match inst.arg(3).present() {
        None if is_plain(operation) => Ok(()),
        None => {
            let missing = if is_partitioned { "a ballot" } else { "a cluster size" };
            fault!("group-operation", inst.arg(1), "{inst} with {operation} needs {missing} as its last operand").emit()
        }
        Some(ballot) if is_partitioned => ballot.must_match(Pattern::GROUP_PARTITION, rule!("group-operation")),
        Some(size) => {
            size.must_match(Pattern::GROUP_CLUSTER, rule!("group-operation"))?;
            let cite = rule!("group-operation").at_level(Level::Warn);
            ensure!(!is_plain(operation), cite, size, "{inst} with {operation} takes no cluster size");
            cluster_size(size, cite)
        }
    }
}

pub fn rotate<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    inst.arg(3).present().map_or(Ok(()), |size| cluster_size(size, rule!("group-operation")))
}

fn cluster_size(size: Arg, cite: Cite) -> Checked {
    let value = size.integer().unwrap_or(1);
    ensure!(value.is_power_of_two(), cite, size, "{size} must be a power of two, but it is {value}");
    Ok(())
}
