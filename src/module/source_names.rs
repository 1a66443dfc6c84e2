//! The names that members, types, variables and functions have in the source, where no OpName gives them.
//!
//! NonSemantic.Shader.DebugInfo links variables and functions to their descriptions. A struct has no such link, so it is
//! found by going down the type of a variable and the description of that type together.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::iter;

use super::handles::{Def, Inst, Module, Type};
use super::ids::Id;
use super::tables::SourceNames;
use super::text::Text;
use crate::grammar::{ExtSet, Op, ShaderDebugOp};
use crate::limits::MOST_WRAPPERS;

/// The place of the first member among the arguments of a DebugTypeComposite.
pub const FIRST_DEBUG_MEMBER: usize = 9;

pub fn debug_instruction(inst: Inst) -> Option<ShaderDebugOp> {
    let (set, number) = inst.extended()?;
    matches!(set, ExtSet::ShaderDebug | ExtSet::ShaderDebug100).then_some(ShaderDebugOp(number))
}

pub fn string(def: Def<'_>) -> Option<Text<'_>> {
    (def.op() == Op::String).then(|| def.inst().arg(0).last_text())
}

impl Module<'_> {
    /// The debug instruction that describes an id, or a member of that struct.
    pub fn debug_description(&self, id: Id, member: Option<u32>) -> Option<Inst<'_>> {
        self.source_names().descriptions.get(&(id, member)).map(|&offset| self.inst(offset))
    }

    /// The name in its [description](Self::debug_description), unless that is empty.
    pub(super) fn described_name(&self, id: Id, member: Option<u32>) -> Option<Text<'_>> {
        string(self.debug_description(id, member)?.arg(0).def()).filter(|name| name.bytes().next().is_some())
    }

    /// From OpMemberName, or else from debug information.
    pub fn member_name(&self, owner: Id, member: u32) -> Option<Text<'_>> {
        let given = self.source_names().members.get(&(owner, member));
        given.map(|&offset| self.inst(offset).arg(2).last_text()).or_else(|| self.described_name(owner, Some(member)))
    }

    fn source_names(&self) -> &SourceNames {
        self.lookups.source_names.get_or_init(|| SourceNames::of(self).into())
    }
}

impl SourceNames {
    fn of(module: &Module) -> Self {
        let mut names = Self { members: BTreeMap::new(), descriptions: BTreeMap::new() };
        let mut types = Vec::new();
        for inst in module.insts() {
            if inst.op == Op::MemberName && inst.word(3) != 0 {
                names.members.entry((inst.arg(0).id(), inst.arg(1).word())).or_insert(inst.offset);
            } else if let Some((def, description)) = link(inst) {
                names.descriptions.entry((def.id(), None)).or_insert(description.offset);
                types.push((def.data_type(), description.arg(1).def().inst()));
            }
        }
        names.describe_structs(types);
        names
    }

    /// `pending` are types with their descriptions.
    fn describe_structs<'m>(&mut self, mut pending: Vec<(Type<'m>, Inst<'m>)>) {
        let mut seen = BTreeSet::new();
        while let Some((ty, description)) = pending.pop() {
            let ty = ty.innermost();
            let Some(composite) = composite_in(description).filter(|_| ty.is_struct() && seen.insert(ty.id())) else {
                continue;
            };
            let parts = composite.args(FIRST_DEBUG_MEMBER).map(|part| part.def().inst());
            let members = parts.take_while(|&part| debug_instruction(part) == Some(ShaderDebugOp::DebugTypeMember));
            if members.clone().take(ty.members().len() + 1).count() != ty.members().len() {
                continue;
            }
            self.descriptions.insert((ty.id(), None), composite.offset);
            for ((index, own), member) in (0..).zip(ty.members()).zip(members) {
                self.descriptions.insert((ty.id(), Some(index)), member.offset);
                pending.push((own, member.arg(1).def().inst()));
            }
        }
    }
}

/// The variable or function that an instruction links to a description, whose first arguments are a name and a type.
fn link(inst: Inst<'_>) -> Option<(Def<'_>, Inst<'_>)> {
    let (def, description) = match debug_instruction(inst)? {
        ShaderDebugOp::DebugGlobalVariable => (inst.arg(7).def(), inst),
        ShaderDebugOp::DebugDeclare | ShaderDebugOp::DebugFunctionDefinition => {
            (inst.arg(1).def(), inst.arg(0).def().inst())
        }
        _ => return None,
    };
    let is_declared = def.is_variable() || matches!(def.op(), Op::Function | Op::FunctionParameter);
    (is_declared && debug_instruction(description).is_some()).then_some((def, description))
}

/// The DebugTypeComposite inside the description of a type.
fn composite_in(description: Inst<'_>) -> Option<Inst<'_>> {
    let layers = iter::successors(Some(description), |&layer| match debug_instruction(layer)? {
        ShaderDebugOp::DebugTypeArray | ShaderDebugOp::DebugTypeQualifier => Some(layer.arg(0).def().inst()),
        ShaderDebugOp::DebugTypedef => Some(layer.arg(1).def().inst()),
        _ => None,
    });
    layers.take(MOST_WRAPPERS).find(|&layer| debug_instruction(layer) == Some(ShaderDebugOp::DebugTypeComposite))
}
