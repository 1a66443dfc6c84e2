//! The size and alignment of each type that has a layout, and the checks of array strides.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::cell::{OnceCell, RefCell};
use core::iter;

use super::faults::Fault;
use super::shapes::{Member, ROW, Root, Rules, Shape};
use crate::engine::Context;
use crate::grammar::{Capability, Decoration, Op, Version};
use crate::module::{Decorated, Offset, Traits, Type};
use crate::options::DescriptorLayout;
use crate::report::Checked;

/// The places in a 16-byte row at which a type can start, one bit each.
#[derive(Clone, Copy, Default)]
pub struct Starts(u16);

impl Starts {
    fn shifted(self, offset: u64) -> Self {
        Self(self.0.rotate_left((offset % ROW) as u32))
    }

    fn repeated(self, stride: u64, elements: u64) -> Self {
        Self((0..elements).fold(0, |all, element| all | self.shifted(element * stride).0))
    }

    pub fn iter(self) -> impl Iterator<Item = u64> {
        let rests = iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros().into())
    }
}

/// The dimensions of an array around its innermost element, whose shape can depend on a member's decorations.
#[derive(Clone, Copy)]
pub struct Dimensions {
    /// Where the last innermost element starts, if that is known.
    pub last: Option<u64>,
    /// The largest innermost element that the strides have room for.
    pub room: u64,
    /// All strides, joined by bitwise or.
    pub strides: u64,
}

#[derive(Clone, Copy)]
pub struct Record {
    /// The place among the roots of one that holds the type.
    root: Option<u32>,
    pub starts: Starts,
    /// The same, with the elements of runtime arrays past the first.
    pub later_starts: Starts,
    pub shape: Shape,
    pub dimensions: Dimensions,
}

const UNUSED: Record = Record {
    root: None,
    starts: Starts(0),
    later_starts: Starts(0),
    shape: Shape::UNKNOWN,
    dimensions: Dimensions { last: Some(0), room: u64::MAX, strides: 0 },
};

#[derive(Default)]
pub struct Measures {
    /// By type. Only those of arrays and structs count.
    records: Vec<Record>,
    members: Vec<Member>,
}

/// Roots that share their rules.
pub struct Sweep<'a> {
    pub roots: &'a [Root],
    /// Whether a vector member needs only the alignment of its components.
    pub is_relaxed: bool,
    pub purpose: Purpose<'a>,
}

/// The users of the roots that have a fault.
pub type Faulty = BTreeSet<Offset>;

pub enum Purpose<'a> {
    /// Faults are reported. For their help, each of the three remedies is tried at most once.
    Report { faulty_under: [OnceCell<Faulty>; 3] },
    /// Faults are only noted.
    Trial(&'a RefCell<Faulty>),
}

/// One set of rules, at one type.
pub struct Pass<'a, 'm> {
    pub cx: &'a Context<'m>,
    pub sweep: &'a Sweep<'a>,
    pub root: Root,
    records: &'a [Record],
    handle: Option<DescriptorLayout>,
}

/// A literal offset or stride, or one given by an id, which is unknown until that is a plain constant.
pub fn bytes(decoration: Decorated) -> Option<u64> {
    match decoration.kind() {
        Decoration::OffsetIdEXT | Decoration::ArrayStrideIdEXT => {
            let constant = decoration.parameter(0).def();
            constant.integer().or_else(|| constant.descriptor_size())
        }
        _ => Some(decoration.value().into()),
    }
}

fn stride_of(array: Type) -> Option<Decorated> {
    array.decoration(Decoration::ArrayStride).or_else(|| array.decoration(Decoration::ArrayStrideIdEXT))
}

pub fn offset_of(structure: Type, member: u32) -> Option<Decorated> {
    let find = |kind| structure.member_decoration(member, kind);
    find(Decoration::Offset).or_else(|| find(Decoration::OffsetIdEXT))
}

impl Measures {
    /// Checks roots that share their rules.
    pub fn sweep(&mut self, cx: &Context, roots: &[Root]) {
        let is_relaxed = cx.options.relax_block_layout || cx.options.target.api_version() >= Version::V1_1;
        self.run(cx, &Sweep { roots, is_relaxed, purpose: Purpose::Report { faulty_under: Default::default() } });
    }

    pub fn run(&mut self, cx: &Context, sweep: &Sweep) {
        let roots = sweep.roots;
        self.mark(cx, roots);
        let handle = bindless_handle(cx);
        for ty in cx.aggregates() {
            let Some(&root) = self.records[ty.index()].root.and_then(|place| roots.get(place as usize)) else {
                continue;
            };
            let pass = Pass { cx, sweep, root, records: &self.records, handle };
            if ty.is_struct() {
                self.records[ty.index()].shape = pass.structure(ty, &mut self.members);
            } else {
                let (measured, record) = (pass.array(ty), &mut self.records[ty.index()]);
                (record.shape, record.dimensions) = measured;
            }
        }
    }

    fn mark(&mut self, cx: &Context, roots: &[Root]) {
        self.records.resize(self.records.len().max(cx.types().len()), UNUSED);
        cx.aggregates().for_each(|ty| self.records[ty.index()] = UNUSED);
        let reach = |records: &mut [Record], ty: Type, root: u32, [starts, later]: [Starts; 2]| {
            let record = &mut records[ty.index()];
            record.root.get_or_insert(root);
            record.starts.0 |= starts.0;
            record.later_starts.0 |= later.0;
        };
        for (place, root) in (0..).zip(roots) {
            reach(&mut self.records, cx.def(root.ty).as_type(), place, [Starts(1); 2]);
        }
        let can_straddle = roots.first().is_some_and(|root| root.rules != Rules::Scalar);
        for ty in cx.aggregates().rev() {
            let Record { root: Some(root), starts, later_starts, .. } = self.records[ty.index()] else { continue };
            if ty.is_array() && ty.element().is_aggregate() {
                let stride = stride_of(ty).filter(|_| can_straddle).and_then(bytes).unwrap_or(0) % ROW;
                let elements = if stride == 0 { 1 } else { u64::from(ty.count().unwrap_or(1)).min(ROW) };
                let is_endless = stride != 0 && ty.op() == Op::TypeRuntimeArray && ty.struct_depth() != 0;
                let later = later_starts.repeated(stride, if is_endless { ROW } else { elements });
                reach(&mut self.records, ty.element(), root, [starts.repeated(stride, elements), later]);
            } else if ty.is_struct() && (ty.struct_depth() > 1 || ty.contains(Traits::ARRAY)) {
                for (index, member) in (0..).zip(ty.members()).filter(|(_, member)| member.is_aggregate()) {
                    // A member that is not placed until specialization is not checked before it.
                    let matters = can_straddle || cx.may_use(Decoration::OffsetIdEXT);
                    if let Some(offset) = matters.then(|| offset_of(ty, index)).flatten().map_or(Some(0), bytes) {
                        reach(&mut self.records, member, root, [starts.shifted(offset), later_starts.shifted(offset)]);
                    }
                }
            }
        }
    }
}

/// The layout of images and samplers under SPV_NV_bindless_texture.
fn bindless_handle(cx: &Context) -> Option<DescriptorLayout> {
    let mut candidates = cx.has(Capability::BindlessTextureNV).then(|| cx.insts())?;
    let bytes = candidates.find(|inst| inst.op == Op::SamplerImageAddressingModeNV)?.arg(0).word() / 8;
    Some(DescriptorLayout::new(bytes, bytes))
}

fn leaf(ty: Type, handle: Option<DescriptorLayout>) -> Shape {
    const POINTER_BYTES: u32 = 8;
    let descriptor = match ty.op() {
        Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeVectorIdEXT => {
            return Shape::vector(ty.width() / 8, ty.count().unwrap_or(0));
        }
        Op::TypePointer | Op::TypeUntypedPointerKHR => return Shape::plain(POINTER_BYTES, POINTER_BYTES),
        Op::TypeImage | Op::TypeSampledImage | Op::TypeSampler => handle.or(ty.descriptor_layout()),
        _ => ty.descriptor_layout(),
    };
    descriptor.map_or(Shape::UNKNOWN, |layout| Shape::plain(layout.size, layout.alignment))
}

impl Pass<'_, '_> {
    pub fn record(&self, ty: Type) -> Record {
        self.records.get(ty.index()).filter(|_| ty.is_aggregate()).copied().unwrap_or(UNUSED)
    }

    #[inline]
    pub fn shape(&self, ty: Type) -> Shape {
        if ty.is_aggregate() { self.record(ty).shape } else { leaf(ty, self.handle) }
    }

    /// The same, for a fault that is only a warning.
    pub fn leniently(&self) -> Self {
        Self { root: Root { is_lenient: true, ..self.root }, ..*self }
    }

    /// The core specification demands no alignment.
    #[inline]
    pub fn is_misaligned(&self, bytes: u64, shape: Shape) -> bool {
        let alignment = shape.alignment(self.root.rules);
        let rest = if alignment.is_power_of_two() { bytes & (alignment - 1) } else { bytes % alignment };
        rest != 0 && self.cx.api() != crate::Api::Universal
    }

    fn array(&self, ty: Type) -> (Shape, Dimensions) {
        let (element, inner) = (self.shape(ty.element()), self.record(ty.element()).dimensions);
        let stride = stride_of(ty).and_then(bytes);
        let own = stride.zip(ty.count()).map(|(stride, count)| stride.saturating_mul(count.saturating_sub(1).into()));
        let dimensions = Dimensions {
            last: own.map(|own| own.saturating_add(inner.last.unwrap_or(0))),
            room: stride.zip(inner.last).map_or(u64::MAX, |(stride, last)| stride.saturating_sub(last)).min(inner.room),
            strides: inner.strides | stride.unwrap_or(0),
        };
        let _ = self.stride(ty, element);
        (element.aggregate(own.map_or(0, |own| own.saturating_add(element.size))), dimensions)
    }

    fn stride(&self, array: Type, element: Shape) -> Checked {
        let Some(decoration) = stride_of(array) else {
            let holds_blocks = array.innermost().is_block();
            return if holds_blocks { Ok(()) } else { self.report(array, Fault::NoArrayStride, &[]) };
        };
        let Some(stride) = bytes(decoration) else { return Ok(()) };
        let shape = element.aggregate(element.size);
        if self.is_misaligned(stride, shape) {
            return self.report(array, Fault::Misaligned { decoration, value: stride, shape }, &[]);
        }
        if stride < element.size.max(1) {
            return self.report(array, Fault::ShortStride { decoration, stride, size: element.size }, &[]);
        }
        Ok(())
    }

    /// The shape of an array whose innermost elements are matrices of this shape.
    pub fn matrix_array(&self, array: Type, matrix: Shape) -> Shape {
        let Dimensions { last, room, strides } = self.record(array).dimensions;
        let is_faulty = room < matrix.size || self.is_misaligned(strides, matrix);
        if is_faulty && let Purpose::Trial(faulty) = self.sweep.purpose {
            faulty.borrow_mut().insert(self.root.user);
        } else if is_faulty && !self.cx.has_errors() {
            let arrays = iter::successors(Some(array), |ty| Some(ty.element()));
            let cites = [rule!("layout-overlap"), rule!("layout-alignment")].map(|it| it.at_level(self.root.level()));
            let is_afforded = |ty| cites.iter().any(|&cite| self.cx.affords_for(cite, 1, ty));
            let mut arrays = arrays.take_while(|&ty| ty.is_array() && is_afforded(ty));
            let _ =
                arrays.try_for_each(|ty| self.stride(ty, around(self.record(ty.element()).dimensions.last, matrix)));
        }
        around(last, matrix)
    }
}

/// An array whose last innermost element starts at `last`.
fn around(last: Option<u64>, innermost: Shape) -> Shape {
    innermost.aggregate(last.map_or(0, |last| last.saturating_add(innermost.size)))
}
