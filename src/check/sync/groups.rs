//! The operations, cluster sizes and directions of non-uniform instructions.

use crate::check::{Context, Pattern};
use crate::grammar::{GroupOperation, Op};
use crate::module::{Arg, Checked, Inst};
use crate::report::{Cite, Level};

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

/// An instruction that has no operand for a cluster size or a ballot.
pub fn plain_operation<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (arg, operation) = (inst.arg(1), GroupOperation(inst.arg(1).word()));
    let is_error = cx.is_vulkan() && inst.op == Op::GroupNonUniformBallotBitCount;
    let cite = if is_error { rule!("group-operation" @ 4685) } else { rule!("group-operation").at_level(Level::Warn) };
    ensure!(
        is_plain(operation),
        cite,
        arg,
        "{arg} must be Reduce, InclusiveScan or ExclusiveScan, but it is {operation}"
    );
    Ok(())
}

pub fn quad_swap<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (arg, cite) = (inst.arg(2), rule!("group-constant").at_level(Level::Warn));
    let direction = arg.integer().unwrap_or(0);
    ensure!(
        direction <= 2,
        cite,
        arg,
        "{arg} must be 0 (horizontal), 1 (vertical) or 2 (diagonal), but it is {direction}"
    );
    Ok(())
}
