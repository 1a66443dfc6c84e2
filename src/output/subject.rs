//! What a diagnostic is about, in words that outlast a new compilation: opcodes and names, never ids or offsets.
//!
//! Baselines store these texts, so a change to their form makes known findings new.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::grammar::{Capability, Decoration, ExecutionMode, ExecutionModel, Op, Sort};
use crate::module::{Arg, Def, Id, Inst, Module, Offset, Text};
use crate::report::{Diagnostic, Location};
use crate::sorted::SortedMap;

/// How many loads and access chains are followed from a value without a name to a variable with one.
const MOST_STEPS: usize = 8;

struct Names<'m> {
    module: &'m Module<'m>,
    members: SortedMap<(Id, u32), Text<'m>>,
    entry_points: SortedMap<Id, Text<'m>>,
    /// The offsets at which each function starts and ends, in order, with the function that follows there.
    functions: Vec<(usize, Option<Def<'m>>)>,
}

/// The subject at the location of each diagnostic, such as `OpFMul tinted half in main`.
pub fn find<'m>(module: &'m Module<'m>, diagnostics: &[Diagnostic]) -> SortedMap<Location, String> {
    let (mut members, mut entry_points, mut functions) = (Vec::new(), Vec::new(), Vec::new());
    for inst in module.insts() {
        let offset = inst.offset.0 as usize;
        match inst.op {
            Op::MemberName => members.push(((inst.arg(0).id(), inst.arg(1).word()), inst.arg(2).text())),
            Op::EntryPoint => entry_points.push((inst.arg(1).id(), inst.arg(2).text())),
            Op::Function => functions.push((offset, Some(inst.result()))),
            Op::FunctionEnd => functions.push((offset, None)),
            _ => {}
        }
    }
    let names = Names { module, members: members.into(), entry_points: entry_points.into(), functions };
    diagnostics.iter().filter_map(|it| it.location).map(|location| (location, names.subject(location))).collect()
}

impl Names<'_> {
    fn subject(&self, location: Location) -> String {
        let inst = self.module.inst(Offset(location.offset as u32));
        let blamed = Some(inst.at(location.operand_word)).filter(|_| location.operand_word != 0);
        let passed = self.functions.partition_point(|&(offset, _)| offset < location.offset);
        let function = self.functions[..passed].last().and_then(|&(_, function)| function);
        let parts = [
            Some(inst.to_string()),
            kind(inst),
            self.owner(inst, location),
            blamed.and_then(|arg| self.of_operand(arg)),
            function.and_then(|function| self.of(function)).map(|name| format!("in {name}")),
        ];
        let mut parts: Vec<_> = parts.into_iter().flatten().collect();
        parts.dedup();
        parts.join(" ")
    }

    /// The name of what an instruction defines, or else of what it acts on.
    fn owner(&self, inst: Inst, location: Location) -> Option<String> {
        const FIRST_MEMBER_WORD: usize = 2;
        match inst.op {
            Op::MemberDecorate | Op::MemberDecorateString => self.of_member(inst.arg(0).def(), inst.arg(1).word()),
            Op::TypeStruct if location.operand_word >= FIRST_MEMBER_WORD => {
                self.of_member(inst.result(), (location.operand_word - FIRST_MEMBER_WORD) as u32)
            }
            Op::EntryPoint => self.of_operand(inst.arg(1)),
            _ if inst.result().is_defined() => self.traced(inst.result()),
            _ => self.of_operand(inst.arg(0)),
        }
    }

    fn of_member(&self, owner: Def, member: u32) -> Option<String> {
        let member = self.members.get((owner.id(), member)).map(Text::to_string);
        [self.of(owner), member].into_iter().flatten().reduce(|owner, member| format!("{owner}.{member}"))
    }

    fn of_operand(&self, arg: Arg) -> Option<String> {
        self.traced(arg.present().filter(|arg| arg.is_id())?.def())
    }

    /// Its own name, or that of the variable that it comes from. A block without a name has that of its type.
    fn traced(&self, def: Def) -> Option<String> {
        let origins = core::iter::successors(Some(def), |def| match def.op() {
            Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::SampledImage => Some(def.inst().arg(0).def()),
            Op::Variable => Some(self.module.def(def.data_type().id())),
            _ => None,
        });
        origins.take(MOST_STEPS).find_map(|def| self.of(def))
    }

    /// Its name, without the ids that disassemblers add, the numbers of temporaries, and glslang's list of parameters.
    fn of(&self, def: Def) -> Option<String> {
        if let Some(name) = self.entry_points.get(def.id()) {
            return Some(name.to_string());
        }
        let shown = self.module.bare_name(def.id()).to_string();
        let parts = shown.trim_start_matches('%').split('(').next()?.split('_');
        let name = parts.filter(|part| part.parse::<u64>().is_err()).collect::<Vec<_>>().join("_");
        let is_declared = def.is_variable() || matches!(def.sort(), Sort::Type | Sort::Function);
        let name = name.trim_end_matches(|letter: char| !is_declared && letter.is_ascii_digit());
        name.contains(|letter| letter != '_').then(|| name.into())
    }
}

/// The enumerant that says what kind of declaration an instruction is.
fn kind(inst: Inst) -> Option<String> {
    let word = |index| inst.arg(index).word();
    Some(match inst.op {
        Op::Capability => Capability(word(0)).to_string(),
        Op::Extension | Op::ExtInstImport => inst.arg(0).text().to_string(),
        Op::EntryPoint => ExecutionModel(word(0)).to_string(),
        Op::ExecutionMode | Op::ExecutionModeId => ExecutionMode(word(1)).to_string(),
        Op::Decorate | Op::DecorateId | Op::DecorateString => Decoration(word(1)).to_string(),
        Op::MemberDecorate | Op::MemberDecorateString => Decoration(word(2)).to_string(),
        _ => return None,
    })
}
