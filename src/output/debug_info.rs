//! Reads NonSemantic.Shader.DebugInfo, and finds the instructions of it that describe a struct and its members.
//!
//! No id links the two: compilers rename structs, wrap them, and copy them for each layout. They keep the names of the
//! members, so a struct is known by those, and where several have the same, by its own name too.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::grammar::{Op, ShaderDebugOp};
use crate::module::{Arg, FIRST_DEBUG_MEMBER, Id, Inst, Module, Text, debug_instruction, string};
use crate::sorted::SortedMap;

/// The start of a name, as words.
type Name<'m> = &'m [u32];

/// A DebugTypeComposite with its DebugTypeMember instructions.
struct Composite<'m> {
    inst: Inst<'m>,
    members: Vec<Inst<'m>>,
}

pub struct Structs<'m> {
    composites: Vec<Composite<'m>>,
    /// The place in `composites` of the one that describes each struct.
    described: SortedMap<Id, usize>,
}

impl<'m> Structs<'m> {
    pub fn of(module: &'m Module<'m>) -> Self {
        let (mut composites, mut names, mut member_names) = (Vec::new(), Vec::new(), Vec::new());
        for inst in module.insts() {
            if inst.op == Op::Name {
                names.push((inst.arg(0).id(), name(inst.arg(1).last_text())));
            } else if inst.op == Op::MemberName {
                member_names.push(((inst.arg(0).id(), inst.arg(1).word()), name(inst.arg(2).last_text())));
            } else if debug_instruction(inst) == Some(ShaderDebugOp::DebugTypeComposite) {
                let parts = inst.args(FIRST_DEBUG_MEMBER).map(|part| part.def().inst());
                let members = parts.filter(|&part| debug_instruction(part) == Some(ShaderDebugOp::DebugTypeMember));
                composites.push(Composite { inst, members: members.collect() });
            }
        }

        // Each is listed with and without its own name. A key that stands for two lines of source stands for neither.
        let mut by_names: BTreeMap<(Vec<Name>, Option<Name>), Option<usize>> = BTreeMap::new();
        for (place, composite) in composites.iter().enumerate() {
            let members: Vec<_> = composite.members.iter().map(|member| named_by(member.arg(0))).collect();
            for own_name in [None, Some(named_by(composite.inst.arg(0)))] {
                let first = by_names.entry((members.clone(), own_name)).or_insert(Some(place));
                *first = first.filter(|&first| composites[first].line() == composite.line());
            }
        }
        let (names, member_names) = (SortedMap::from(names), SortedMap::from(member_names));
        let structs = member_names.entries().chunk_by(|((one, _), _), ((other, _), _)| one == other);
        let described = structs.filter_map(|members| {
            let ((id, last_index), _) = *members.last()?;
            let is_complete = last_index as usize == members.len() - 1;
            let members: Vec<_> = is_complete.then(|| members.iter().map(|&(_, name)| name).collect())?;
            let find = |own_name| *by_names.get(&(members.clone(), own_name))?;
            Some((id, find(names.get(id).copied()).or_else(|| find(None))?))
        });
        Self { described: described.collect(), composites }
    }

    /// The DebugTypeComposite of a struct, or the DebugTypeMember of one of its members.
    pub fn describing(&self, id: Id, member: Option<u32>) -> Option<Inst<'m>> {
        let composite = &self.composites[*self.described.get(id)?];
        member.map_or(Some(composite.inst), |member| composite.members.get(member as usize).copied())
    }
}

impl Composite<'_> {
    fn line(&self) -> (Id, Option<u64>) {
        (self.inst.arg(2).id(), self.inst.arg(3).integer())
    }
}

fn name(text: Text<'_>) -> Name<'_> {
    const MOST_WORDS: usize = 32;
    &text.0[..text.0.len().min(MOST_WORDS)]
}

fn named_by(arg: Arg<'_>) -> Name<'_> {
    string(arg.def()).map(name).unwrap_or_default()
}
