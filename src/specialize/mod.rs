//! Rewrites a module as it will be after specialization, and maps the findings about that copy back.
//!
//! Each specialization constant with a known value becomes a plain constant under the same id, and loses its SpecId.

use alloc::string::ToString;
use alloc::vec::Vec;

use crate::facts::constants::fold::{Folder, Value, sign_extend};
use crate::grammar::{Capability, Decoration, Op};

use crate::module::{Def, HEADER_WORDS, Inst, Module, Type};
use crate::options::specialization::{Kind, SpecValue, Specialization};
use crate::report::{Diagnostic, Location, Report, Severity};
use crate::sorted::{SortedMap, heap_sort};
use crate::text::numbers::Format;

/// Where an instruction of the copy came from.
struct Source {
    instruction: usize,
    offset: usize,
    /// Whether its operands still stand where they stood.
    has_same_operands: bool,
}

#[derive(Default)]
pub(crate) struct Specializer {
    /// The rewritten copy.
    pub words: Vec<u32>,
    /// By instruction of the copy.
    sources: Vec<Source>,
    folder: Folder,
    /// By definition: whether it is a plain constant in the copy.
    is_frozen: Vec<bool>,
    /// The SpecIds that the module has.
    ids: Vec<u32>,
}

impl Specializer {
    /// Makes the copy, and reports the values that do not suit the module.
    pub fn rewrite(&mut self, module: &Module, specialization: &Specialization) {
        self.evaluate(module, specialization);
        self.words.clear();
        self.words.extend(module.words.iter().take(HEADER_WORDS));
        self.sources.clear();
        for (instruction, inst) in module.insts().enumerate() {
            let (start, def) = (self.words.len(), inst.result());
            if inst.op == Op::Decorate && Decoration(inst.arg(1).word()) == Decoration::SpecId {
                continue;
            } else if def.is_spec_constant() && self.is_frozen[def.index()] {
                self.freeze(inst);
            } else {
                self.words.extend(inst.written());
            }
            let has_same_operands = self.words.len() - start == inst.words.len() && inst.op != Op::SpecConstantOp;
            self.sources.push(Source { instruction, offset: inst.offset.0 as usize, has_same_operands });
        }
    }

    fn evaluate(&mut self, module: &Module, specialization: &Specialization) {
        self.folder.reset(module);
        self.is_frozen.clear();
        self.is_frozen.resize(module.defs().len() + 1, false);
        self.ids.clear();
        for def in module.defs().filter(|def| def.is_constant()) {
            let id = def.decoration(Decoration::SpecId).map(|decoration| decoration.value());
            self.ids.extend(id);
            let given = id.and_then(|id| given_bits(def, id, *specialization.values.get(id)?));
            self.folder.define(def, given);
            self.is_frozen[def.index()] = match def.op() {
                _ if def.inst().next().op == Op::SpecConstantCompositeContinuedINTEL => false,
                Op::SpecConstantComposite | Op::SpecConstantCompositeReplicateEXT => {
                    def.inst().args(0).all(|part| !part.def().is_spec_constant() || self.is_frozen[part.def().index()])
                }
                _ => matches!(self.folder.value(def), Value::Scalar(_)),
            };
        }
        heap_sort(&mut self.ids);
        for (id, _) in specialization.values.entries().iter().filter(|(id, _)| self.ids.binary_search(id).is_err()) {
            let _ =
                fault!("spec-id-unknown", module, "a value is given for the SpecId {id}, which no constant has").emit();
        }
    }

    fn freeze(&mut self, inst: Inst) {
        let (ty, written) = (inst.ty(), inst.written());
        let literal;
        let (op, operands): (Op, &[u32]) = match self.folder.value(inst.result()) {
            Value::Scalar(0) if ty.is_bool() => (Op::ConstantFalse, &[]),
            Value::Scalar(_) if ty.is_bool() => (Op::ConstantTrue, &[]),
            Value::Scalar(bits) => {
                let bits = if ty.is_signed() { sign_extend(bits, ty) as u64 } else { bits };
                literal = [bits as u32, (bits >> 32) as u32];
                (Op::Constant, &literal[..if ty.width() > 32 { 2 } else { 1 }])
            }
            Value::Replicated(_) => (Op::ConstantCompositeReplicateEXT, written.get(3..).unwrap_or_default()),
            _ => (Op::ConstantComposite, written.get(3..).unwrap_or_default()),
        };
        self.words.push((3 + operands.len() as u32) << 16 | u32::from(op.0));
        self.words.extend(written.iter().skip(1).take(2).chain(operands));
    }

    /// Keeps of `specialized`, a report about the copy, what `report` about the valid original lacks.
    pub fn news(&self, report: &Report, mut specialized: Report) -> Report {
        let more_warnings = specialized.warnings_found().saturating_sub(report.warnings_found());
        let key = |found: &Diagnostic| (u32::from(found.rule.0), found.location.map_or(0, |at| at.offset));
        let known: SortedMap<_, ()> = report.warnings().map(|warning| (key(warning), ())).collect();
        specialized.diagnostics.retain_mut(|diagnostic| {
            let labels = diagnostic.related.iter_mut().map(|label| &mut label.location);
            labels.chain(&mut diagnostic.location).for_each(|location| self.restore(location));
            // Only the copy is held against a device, so such a finding may not depend on the values.
            if !diagnostic.rule.id().starts_with("device-") {
                diagnostic.notes.push("this is so once the specialization constants have their values".into());
            }
            diagnostic.severity == Severity::Error || known.get(key(diagnostic)).is_none()
        });
        specialized.omitted_warnings = more_warnings.saturating_sub(specialized.warnings().count());
        specialized
    }

    fn restore(&self, location: &mut Location) {
        if let Some(&Source { instruction, offset, has_same_operands }) = self.sources.get(location.instruction) {
            let operand_word = if has_same_operands { location.operand_word } else { 0 };
            *location = Location { instruction, offset, operand_word };
        }
    }
}

fn given_bits(constant: Def, id: u32, value: SpecValue) -> Option<u64> {
    let (ty, bits) = (constant.ty(), encode(value, constant.ty()));
    if bits.is_none() {
        let _ = fault!(
            "spec-value",
            constant,
            "the value {value} for the SpecId {id} does not fit {ty}, the type of {constant}"
        )
        .emit();
    }
    bits
}

/// The bits of a constant of this type, if the value fits.
fn encode(value: SpecValue, ty: Type) -> Option<u64> {
    let format = match value.0 {
        Kind::Bool(value) => return ty.is_bool().then_some(value.into()),
        Kind::Integer(value @ (0 | 1)) if ty.is_bool() => return Some(value as u64),
        // Kernels declare every integer unsigned, whatever its use.
        Kind::Integer(..0) if ty.is_int() && ty.module.has(Capability::Kernel) => {
            Format::Integer { width: ty.width().clamp(1, 64), signed: true }
        }
        _ => Format::of_type(ty.inst().words)?,
    };
    format.parse(&value.to_string()).map(|bits| bits as u64)
}
