//! What the clauses of all tables have in common.

use super::condition::Condition;
use super::pattern::Pattern;
use crate::grammar::{List, Models, Op, OpSet, Pooled};
use crate::module::Module;
use crate::report::Cite;

pub struct Clause<D> {
    pub demand: D,
    /// After `of`: the instructions that it is for.
    pub hosts: Option<OpSet>,
    /// After `for`: the execution models that it is for. Without any, it is for all.
    pub stages: Models,
    pub when: Condition,
    pub cite: Cite,
}

pooled!(Clause<Models>, "model_clauses");
pooled!(Clause<Condition>, "condition_clauses");
pooled!(Clause<Pattern>, "pattern_clauses");

impl<D> Clause<D> {
    #[inline]
    pub fn is_for_op(&self, op: Op) -> bool {
        self.hosts.is_none_or(|hosts| op.is(hosts))
    }

    #[inline]
    pub fn is_for_any(&self, models: Models) -> bool {
        self.stages.is_empty() || !self.stages.intersection(models).is_empty()
    }
}

impl<D> List<Clause<D>>
where
    Clause<D>: Pooled,
{
    /// Those whose `when` holds.
    #[inline]
    pub fn in_force(self, module: &Module) -> impl Iterator<Item = &'static Clause<D>> {
        self.iter().filter(|clause| clause.when.holds(module))
    }
}
