//! What the functions that a stage reaches do with global variables.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::facts::interface::is_varying;
use crate::facts::pointers::Trails;
use crate::facts::reach::callees;
use crate::grammar::{BuiltIn, Decoration, Op, StorageClass};
use crate::module::{Def, EntryPoint, Id, Inst, Module, Offset};

#[derive(Default)]
pub struct Usage {
    /// The first use of each variable.
    pub variables: BTreeMap<Id, Offset>,
    /// The first read of an input or write of an output: of one built-in in it, or else of any part.
    accesses: BTreeMap<(Id, Option<u32>), Offset>,
    /// The variable that an OpEmitMeshTasksEXT passes on.
    pub emitted_payload: Option<Id>,
}

impl Usage {
    pub fn of(module: &Module, entries: &[EntryPoint], trails: &Trails) -> Self {
        let (mut usage, mut reached) = (Self::default(), BTreeSet::new());
        let mut pending: Vec<_> = entries.iter().filter_map(|entry| entry.function().as_function()).collect();
        while let Some(function) = pending.pop() {
            if reached.insert(function.0) {
                pending.extend(callees(module, function, 0).flatten());
                module.body_of(function).filter(|inst| !inst.is_non_semantic()).for_each(|it| usage.note(it, trails));
            }
        }
        usage
    }

    fn note(&mut self, inst: Inst, trails: &Trails) {
        if inst.op == Op::EmitMeshTasksEXT {
            self.emitted_payload = self.emitted_payload.or(inst.arg(3).present().map(|payload| payload.id()));
        }
        let _ = inst.try_each_value(|operand| {
            let (pointer, root) = (operand.def(), operand.def().root());
            let Some(storage) = root.ty().storage().filter(|_| root.global_index().is_some()) else { return Ok(()) };
            self.variables.entry(root.id()).or_insert(inst.offset);
            let only_derives = inst.result().is_defined() && inst.result().root() == root;
            let reads_output = storage == StorageClass::Output && inst.op == Op::Load;
            if is_varying(storage) && !only_derives && !reads_output {
                let builtin = trails.decoration(pointer, Decoration::BuiltIn).map(|decoration| decoration.value());
                self.accesses.entry((root.id(), builtin)).or_insert(inst.offset);
            }
            Ok(())
        });
    }

    /// Where a built-in of this input is read, or one of this output written.
    pub fn access(&self, variable: Def, builtin: BuiltIn) -> Option<Offset> {
        [Some(builtin.0), None].into_iter().find_map(|part| self.accesses.get(&(variable.id(), part))).copied()
    }
}
