//! Where images, samplers and sampled images may be used as values.

use super::processing;
use crate::check::Context;
use crate::grammar::walk::{Visitor, walk};
use crate::grammar::{Capability, Entry, ExtSet, Op, OpSet, Operand};
use crate::module::{Arg, Checked, Id, Inst, Traits};

/// An instruction with a value operand of one of these traits goes to [`watched_operands`].
pub const WATCHED: Traits = Traits(Traits::IMAGE.0 | Traits::SAMPLER.0 | Traits::SAMPLED_IMAGE.0);

pub fn watched_operands<'m>(cx: &mut Context<'m>, inst: Inst<'m>, _: Traits) -> Checked {
    let Some(entry) = inst.op.entry().filter(|_| cx.function.is_some()) else { return Ok(()) };
    let mut uses = Uses { cx, inst, entry, outcome: Ok(()) };
    // It was walked before, so it fits the grammar.
    let _ = walk(entry, inst.words, &mut uses);
    uses.outcome
}

struct Uses<'a, 'm> {
    cx: &'a Context<'m>,
    inst: Inst<'m>,
    entry: &'static Entry,
    outcome: Checked,
}

impl Uses<'_, '_> {
    fn check(&self, arg: Arg) -> Checked {
        let Self { cx, inst, .. } = *self;
        let (def, is_image_instruction) = (arg.def(), self.entry.class() == Some("Image"));
        // Before legalization, a loop may carry a sampled image back to an OpPhi.
        let awaits_legalization = def.offset() > inst.offset && cx.options.before_hlsl_legalization;
        if def.op() == Op::SampledImage && !awaits_legalization {
            let is_stored = inst.op == Op::Store && cx.has(Capability::BindlessTextureNV);
            if !(is_image_instruction || inst.op == Op::CopyObject || is_stored) {
                fault!(
                    "sampled-image-use",
                    arg,
                    "{arg} is {def}, the result of an OpSampledImage, which only image instructions take"
                )
                .help("keep the image and the sampler apart, and combine them where they are sampled")
                .see(def, "combined here")
                .cause(def.id())
                .emit()?;
            }
            if def.block() != cx.block {
                fault!("sampled-image-use", arg, "{arg} is {def}, the result of an OpSampledImage in another block")
                    .help("repeat the OpSampledImage in this block")
                    .see(def, "combined here")
                    .cause(def.id())
                    .emit()?;
            }
        }
        if is_image_instruction && inst.op != Op::SampledImage && !inst.is(OpSet::IMAGE_PROCESSING) {
            processing::ordinary_use(arg)?;
        }
        if def.op() == Op::Load
            && def.block() != cx.block
            && !inst.is_non_semantic()
            && cx.has(Capability::Shader)
            && !cx.has(Capability::BindlessTextureNV)
        {
            fault!("image-load-block", arg, "{arg} is {def}, which is loaded in another block")
                .help("repeat the OpLoad in this block")
                .see(def, "loaded here")
                .cause(def.id())
                .emit()?;
        }
        Ok(())
    }
}

impl Visitor for Uses<'_, '_> {
    fn number_words(&self) -> usize {
        self.inst.number_words()
    }

    fn ext_set(&self, import: u32) -> Option<ExtSet> {
        self.cx.def(Id(import)).ext_set()
    }

    fn id(&mut self, _: &'static Operand, place: usize, _: u32) {
        let arg = self.inst.at(place);
        if self.outcome.is_ok() && arg.def().traits().intersects(WATCHED) {
            self.outcome = self.check(arg);
        }
    }
}
