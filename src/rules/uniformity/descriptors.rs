//! Follows each descriptor from the index that chooses it to the access, which needs NonUniform if indexes may differ.

use alloc::vec::Vec;

use super::chain::with_chain;
use crate::engine::Context;
use crate::facts::descriptors::Binding;
use crate::facts::pointers::Chain;
use crate::facts::uniformity::Uniformity;
use crate::grammar::{Capability, Decoration, Op, OpSet, StorageClass};
use crate::module::{Arg, Def, Id, Inst, Traits};
use crate::report::Finding;

/// How a pointer, image or sampler was taken from an array of descriptors.
#[derive(Clone, Copy)]
struct Choice {
    array: Id,
    /// The access chain into the array, and its index, which is no constant.
    chain: Id,
    index: Id,
    /// The last value on the way that is decorated NonUniform.
    marked: Option<Id>,
}

/// By [`Def::index`]. A sampled image may have two: that of its image, and that of its sampler.
#[derive(Default)]
pub struct Choices(Vec<[Option<Choice>; 2]>);

fn mark_of(def: Def) -> Option<Id> {
    def.has(Decoration::NonUniform).then(|| def.id())
}

/// The operand through which an instruction reaches memory. Loading an image or a sampler reaches none.
fn accessed(inst: Inst<'_>) -> Option<Arg<'_>> {
    let operand = inst.is(OpSet::DESCRIPTOR_ACCESSES).then(|| inst.arg(0))?;
    (operand.ty().storage() != Some(StorageClass::UniformConstant)).then_some(operand)
}

impl Choices {
    #[cold]
    pub fn check_marked(&mut self, cx: &Context) {
        for (operand, choice) in self.undecorated_accesses(cx) {
            let Some(marked) = choice.marked.map(|id| cx.def(id)) else { continue };
            let (def, array, inst) = (operand.def(), cx.def(choice.array), operand.inst);
            let _ = fault!(
                "nonuniform-lost",
                operand,
                "{marked} is decorated NonUniform, but {def}, which {inst} takes, is not"
            )
            .see(marked, "this is decorated NonUniform")
            .see(cx.def(choice.chain), format_args!("a descriptor of {array} is chosen here"))
            .help(format_args!("decorate {def} too; in GLSL, put `nonuniformEXT` around a whole `sampler2D(…)`"))
            .cause(choice.chain)
            .emit();
        }
    }

    /// `analysis` has been searched for subgroups.
    pub(super) fn check_unmarked(&mut self, cx: &Context, analysis: &Uniformity) {
        for (operand, choice) in self.undecorated_accesses(cx).filter(|(_, choice)| choice.marked.is_none()) {
            let (index, array) = (cx.def(choice.index), cx.def(choice.array));
            let Some(divergence) = analysis.of_first_index(cx.def(choice.chain)) else { continue };
            let message =
                text!("the index {index} into {array} may differ between invocations, but nothing is NonUniform");
            let fault = Finding::new(rule!("nonuniform-missing"), cx.def(choice.chain).into(), &message);
            let _ = with_chain(fault, cx.module, divergence)
                .see(operand.inst, format_args!("this needs NonUniform on {}", operand.def()))
                .help("write `nonuniformEXT(index)` in GLSL, or `NonUniformResourceIndex(index)` in HLSL and Slang")
                .cause(choice.chain)
                .emit();
        }
    }

    /// Each operand of an access that lacks NonUniform, once for each choice behind it.
    fn undecorated_accesses<'m>(&mut self, cx: &Context<'m>) -> impl Iterator<Item = (Arg<'m>, Choice)> {
        self.0.clear();
        self.0.push([None; 2]);
        let mut lacks_a_mark = false;
        for def in cx.module.defs() {
            let may_be_chosen = def.traits().intersects(Traits::POINTER | Traits::OPAQUE);
            let choices = if may_be_chosen { self.behind(def.inst()) } else { [None; 2] };
            lacks_a_mark |= choices.iter().any(Option::is_some) && mark_of(def).is_none();
            self.0.push(choices.map(|choice| Some(Choice { marked: mark_of(def).or(choice?.marked), ..choice? })));
        }
        // With descriptor heaps, every access may be non-uniform.
        let needs_marks = lacks_a_mark && !cx.has(Capability::DescriptorHeapEXT);
        let operands = cx.module.insts().take_while(move |_| needs_marks).filter_map(accessed);
        let undecorated = operands.filter(|operand| mark_of(operand.def()).is_none());
        undecorated.flat_map(|operand| self.of(operand).into_iter().flatten().map(move |choice| (operand, choice)))
    }

    fn of(&self, operand: Arg) -> [Option<Choice>; 2] {
        self.0.get(operand.def().index()).copied().unwrap_or_default()
    }

    fn behind(&self, inst: Inst) -> [Option<Choice>; 2] {
        if let Some(Chain { base, indexes, .. }) = Chain::of(inst) {
            let (array, index) = (base.def(), indexes.def());
            let is_descriptor_array = array.data_type().is_array() && Binding::of(array).is_some();
            let chooses = is_descriptor_array && index.is_defined() && !index.is_constant();
            let choice =
                Choice { array: array.id(), chain: inst.result().id(), index: index.id(), marked: mark_of(index) };
            return if chooses { [Some(choice), None] } else { self.of(base) };
        }
        match inst.op {
            Op::SampledImage => [self.of(inst.arg(0))[0], self.of(inst.arg(1))[0]],
            Op::Image => [self.of(inst.arg(0))[0], None],
            _ if inst.is(OpSet::DESCRIPTOR_CARRIERS) && accessed(inst).is_none() => self.of(inst.arg(0)),
            _ => [None; 2],
        }
    }
}
