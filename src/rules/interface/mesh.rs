//! How mesh shaders declare, size and write their outputs.

use alloc::vec::Vec;

use crate::engine::Context;
use crate::facts::reach::callees;
use crate::grammar::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use crate::module::{Arg, EntryPoint, FunctionIndex, Id, Inst, Module, Offset};
use crate::report::{Checked, Cite, Level};
use crate::rules::builtins::held::Held;
use crate::sorted::heap_sort;

#[derive(Default)]
pub struct Scratch {
    /// Execution modes with their values and functions, smallest first.
    limits: Vec<(u32, Offset, FunctionIndex)>,
    /// By function: the least OutputVertices and OutputPrimitivesEXT of the entry points that reach it.
    tightest: Vec<[Offset; 2]>,
    queue: Vec<FunctionIndex>,
    /// By definition: whether it comes from ViewIndex, without going through memory.
    depends_on_view: Vec<bool>,
}

const MAXIMUMS: [ExecutionMode; 2] = [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT];

/// PrimitiveIndicesNV has an element for each vertex of each primitive.
pub fn index_count(held: Held, entry: EntryPoint, _: Cite) -> Checked {
    let shapes = [
        (ExecutionMode::OutputPoints, 1, rule!("mesh-outputs" @ 4342)),
        (ExecutionMode::OutputLinesEXT, 2, rule!("mesh-outputs" @ 4343)),
        (ExecutionMode::OutputTrianglesEXT, 3, rule!("mesh-outputs" @ 4344)),
    ];
    if let Some((shape, corners, cite)) = shapes.into_iter().find(|shape| entry.has_mode(shape.0))
        && let (Some(mode), Some(length)) = (entry.mode(ExecutionMode::OutputPrimitivesEXT), held.part.ty.count())
        && let expected = corners * u64::from(mode.arg(2).word())
        && expected != u64::from(length)
    {
        let cite = cite.at_level(Level::Warn);
        held.report(fault!(
            cite,
            held.part.site(),
            "{held} has the length {length}, but with {shape} it needs {expected}"
        ))?;
    }
    Ok(())
}

fn is_mesh(entry: &EntryPoint) -> bool {
    entry.model() == ExecutionModel::MeshEXT
}

fn is_output(pointer: Arg) -> bool {
    pointer.ty().storage() == Some(StorageClass::Output)
}

impl Scratch {
    pub fn check(&mut self, cx: &Context) {
        self.spread_limits(cx);
        self.depends_on_view.clear();
        if cx.is_vulkan() && cx.globals().any(|variable| variable.builtin() == Some(BuiltIn::ViewIndex)) {
            self.depends_on_view.resize(cx.defs().len() + 1, false);
        }
        let most_primitives = largest_count(cx, 1);
        for (function, index) in cx.functions.iter().zip((0..).map(FunctionIndex)) {
            if cx.calls.models(index).contains(ExecutionModel::MeshEXT) {
                self.function(cx, index, function.id, most_primitives);
            }
        }
    }

    fn spread_limits(&mut self, cx: &Context) {
        self.tightest.clear();
        self.tightest.resize(cx.functions.len(), [Offset::NONE; 2]);
        for (slot, mode) in MAXIMUMS.into_iter().enumerate() {
            self.limits.clear();
            self.limits.extend(cx.entry_points().filter(is_mesh).filter_map(|entry| {
                let mode = entry.mode(mode)?;
                Some((mode.arg(2).word(), mode.offset, entry.function().as_function()?))
            }));
            heap_sort(&mut self.limits);
            for &(_, mode, root) in &self.limits {
                self.queue.push(root);
                while let Some(function) = self.queue.pop() {
                    let limit = &mut self.tightest[function.0 as usize][slot];
                    if *limit == Offset::NONE {
                        *limit = mode;
                        self.queue.extend(callees(cx, function, 0).flatten());
                    }
                }
            }
        }
    }

    fn function(&mut self, cx: &Context, index: FunctionIndex, id: Id, most_primitives: Option<Arg>) {
        // The counts are surely unset only in an entry point, before any call or loop.
        let mut may_be_set = cx.modes_of(id).next().is_none();
        let mut set_in_block = None;
        for inst in cx.body_of(index) {
            may_be_set |= matches!(inst.op, Op::SetMeshOutputsEXT | Op::FunctionCall | Op::LoopMerge);
            let _ = match inst.op {
                Op::SetMeshOutputsEXT => {
                    let earlier = set_in_block.replace(inst).filter(|_| cx.is_vulkan());
                    self.counts(cx, index, inst).and_then(|()| set_once(inst, earlier))
                }
                Op::Label => {
                    set_in_block = None;
                    Ok(())
                }
                Op::AccessChain | Op::InBoundsAccessChain if cx.is_vulkan() => primitive_index(inst, most_primitives),
                Op::Load => output_access(inst, may_be_set),
                _ if cx.is_vulkan() => output_access(inst, may_be_set),
                _ => Ok(()),
            };
            if !self.depends_on_view.is_empty() {
                let _ = self.follow_view(inst);
            }
        }
    }

    fn counts(&self, cx: &Context, function: FunctionIndex, inst: Inst) -> Checked {
        let cites = [rule!("mesh-outputs" @ 7332), rule!("mesh-outputs" @ 7333)];
        for ((count, mode), cite) in inst.args(0).zip(self.tightest[function.0 as usize]).zip(cites) {
            let Some(mode) = Some(cx.inst(mode)).filter(|mode| mode.offset != Offset::NONE) else { continue };
            let (name, most) = (ExecutionMode(mode.word(2)), mode.word(3));
            if let Some(value) = count.integer().filter(|&value| value > most.into()) {
                return fault!(cite, count, "{count} is {value}, but {name} allows at most {most}")
                    .see(mode, "the execution mode")
                    .see(cx.inst(cx.functions[function.0 as usize].offset), "in this function")
                    .emit();
            }
        }
        Ok(())
    }

    /// Passes a dependence on ViewIndex from operands to results, and finds where it must not arrive.
    fn follow_view(&mut self, inst: Inst) -> Checked {
        let base = inst.arg(0).def().root().builtin();
        let dependent = inst.find_id(|arg| self.depends_on_view.get(arg.def().index()) == Some(&true));
        let is_chain = matches!(inst.op, Op::AccessChain | Op::InBoundsAccessChain);
        let is_source = inst.op == Op::Load && base == Some(BuiltIn::ViewIndex);
        if let Some(depends) =
            self.depends_on_view.get_mut(inst.result().index()).filter(|_| inst.result().is_defined())
        {
            *depends = is_source || dependent.is_some();
        }
        let Some(arg) = dependent else { return Ok(()) };
        let is_indices = matches!(
            base,
            Some(
                BuiltIn::PrimitivePointIndicesEXT
                    | BuiltIn::PrimitiveLineIndicesEXT
                    | BuiltIn::PrimitiveTriangleIndicesEXT
            )
        );
        let is_memory = matches!(inst.arg(0).ty().storage(), Some(StorageClass::Workgroup | StorageClass::Private));
        let is_first = arg.place == inst.arg(0).place;
        let cite = match inst.op {
            Op::SetMeshOutputsEXT => rule!("mesh-view-index" @ 7108),
            _ if is_first => return Ok(()),
            _ if is_chain && is_indices => rule!("mesh-view-index" @ 7109),
            Op::Store if is_indices => rule!("mesh-view-index" @ 7110),
            _ if is_chain && is_memory => rule!("mesh-view-index" @ 7111),
            _ => return Ok(()),
        };
        fault!(cite, arg, "{arg} must be the same for all views, but {} depends on ViewIndex", arg.def()).emit()
    }
}

/// The largest value of an operand of OpSetMeshOutputsEXT, where one that is no constant counts as largest.
pub fn largest_count<'m>(module: &'m Module, operand: usize) -> Option<Arg<'m>> {
    let counts = module.insts().filter(|inst| inst.op == Op::SetMeshOutputsEXT).map(|inst| inst.arg(operand));
    counts.max_by_key(|count| count.integer().unwrap_or(u64::MAX))
}

fn set_once(inst: Inst, earlier: Option<Inst>) -> Checked {
    let Some(earlier) = earlier else { return Ok(()) };
    let cite = rule!("mesh-outputs" @ 7118).at_most_warn();
    fault!(cite, inst, "{inst} may run only once, but this block has two").see(earlier, "the first").emit()
}

fn primitive_index(chain: Inst, most_primitives: Option<Arg>) -> Checked {
    let (base, index) = (chain.arg(0), chain.arg(1));
    let (Some(count), Some(number)) = (most_primitives, index.integer()) else { return Ok(()) };
    let Some(primitives) = count.integer().filter(|&primitives| number >= primitives) else { return Ok(()) };
    let (variable, data) = (base.def().root(), base.ty().element());
    let is_per_primitive = variable.has(Decoration::PerPrimitiveEXT)
        || data.element().member_decoration(0, Decoration::PerPrimitiveEXT).is_some();
    let cite = match variable.builtin() {
        _ if !is_output(base) || !data.is_array() || data != variable.data_type() => return Ok(()),
        Some(BuiltIn::PrimitivePointIndicesEXT) => rule!("mesh-outputs" @ 7045),
        Some(BuiltIn::PrimitiveLineIndicesEXT) => rule!("mesh-outputs" @ 7051),
        Some(BuiltIn::PrimitiveTriangleIndicesEXT) => rule!("mesh-outputs" @ 7057),
        _ if is_per_primitive => rule!("mesh-outputs" @ 12333),
        _ => return Ok(()),
    };
    let cite = cite.at_most_warn();
    fault!(cite, index, "the index {number} must be less than the Primitive Count, which is at most {primitives}")
        .see(count, "the count is set here")
        .cause(variable.id())
        .emit()
}

fn output_access(inst: Inst, may_be_set: bool) -> Checked {
    let (read, written) = match inst.op {
        Op::Load => (Some(inst.arg(0)), None),
        Op::Store => (None, Some(inst.arg(0))),
        Op::CopyMemory => (Some(inst.arg(1)), Some(inst.arg(0))),
        _ => return Ok(()),
    };
    if let Some(pointer) = read.filter(|&pointer| is_output(pointer)) {
        let cite = rule!("mesh-outputs" @ 7107).error_if(inst.op == Op::Load);
        fault!(cite, pointer, "a MeshEXT shader cannot read its outputs, but {inst} reads {}", pointer.def())
            .help("keep the value in a variable of its own, and write the output once")
            .emit()?;
    }
    if let Some(pointer) = written.filter(|&pointer| !may_be_set && is_output(pointer)) {
        let cite = rule!("mesh-outputs" @ 7106).at_level(Level::Warn);
        fault!(cite, pointer, "{inst} writes an output before OpSetMeshOutputsEXT has given the counts")
            .cause(0u8)
            .emit()?;
    }
    Ok(())
}
