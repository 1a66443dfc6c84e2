//! Where each pointer comes from, as far as access chains and copies tell. The index has its [root](Def::root).

use alloc::vec::Vec;
use core::cell::RefCell;

use crate::grammar::{AddressingModel, BuiltIn, Capability, Decoration, Op, OpSet, StorageClass};
use crate::module::{Arg, Decorated, DecorationIndex, Def, Inst, Module, Type};

/// The decorations of members that rules ask about.
const TRACKED: [Decoration; 3] = [Decoration::NonWritable, Decoration::NonReadable, Decoration::BuiltIn];

/// What lies on the way from a pointer's root.
#[derive(Clone, Copy, Default)]
pub struct Trail {
    /// For each of [`TRACKED`], a member that has it.
    members: [Option<DecorationIndex>; TRACKED.len()],
    /// Whether it has entered a member that is a RowMajor matrix, or an array of them.
    pub is_row_major: bool,
    /// Whether it points to a column or a component of a matrix.
    pub is_in_matrix: bool,
    /// Whether the last access chain ends at a matrix, which the type of an untyped pointer does not tell.
    pub is_at_matrix: bool,
}

/// By [`Def::index`].
#[derive(Default)]
pub struct Trails(RefCell<Vec<Trail>>);

/// The operands of an access chain.
#[derive(Clone, Copy)]
pub struct Chain<'m> {
    pub base: Arg<'m>,
    /// The type that it takes the base to point to.
    pub start: Type<'m>,
    /// The first index into that, which follows the Element operand if there is one.
    pub indexes: Arg<'m>,
}

impl<'m> Chain<'m> {
    #[inline]
    pub fn of(inst: Inst<'m>) -> Option<Self> {
        let (base, start) = match inst.op {
            op if !op.is(OpSet::CHAINS) => return None,
            op if op.is(OpSet::UNTYPED_CHAINS) => (inst.arg(1), inst.arg(0).as_type()),
            _ => (inst.arg(0), inst.arg(0).ty().element()),
        };
        Some(Self { base, start, indexes: base.plus(1 + usize::from(inst.is(OpSet::STEPPING_CHAINS))) })
    }
}

impl Trails {
    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    #[inline(never)]
    pub fn of(&self, pointer: Def) -> Trail {
        let mut table = self.0.borrow_mut();
        if table.is_empty() {
            table.push(Trail::default());
            for def in pointer.module.defs() {
                let trail =
                    if def.root() == def { Trail::default() } else { Trail::new(def.inst().embedded(), &table) };
                table.push(trail);
            }
        }
        table.get(pointer.index()).copied().unwrap_or_default()
    }

    /// One of [`TRACKED`]: on the pointer, on its root, or on a member on the way.
    #[inline]
    pub fn decoration<'m>(&self, pointer: Def<'m>, kind: Decoration) -> Option<Decorated<'m>> {
        pointer.module.may_use(kind).then(|| self.find(pointer, kind))?
    }

    fn find<'m>(&self, pointer: Def<'m>, kind: Decoration) -> Option<Decorated<'m>> {
        let (module, root) = (pointer.module, pointer.root());
        let own = root.decoration(kind).or_else(|| pointer.decoration(kind));
        let data = root.data_type().innermost();
        let may_pass_one =
            data.struct_depth() > 1 || data.any_member_has(kind) || module.has(Capability::UntypedPointersKHR);
        if own.is_some() || root == pointer || !module.may_use_on_members(kind) || !may_pass_one {
            return own;
        }
        let place = TRACKED.iter().position(|&tracked| tracked == kind)?;
        self.of(pointer).members[place].map(|index| module.decoration_at(index))
    }
}

impl Trail {
    /// `earlier` has the trail of the pointer that `link` starts from.
    fn new(link: Inst, earlier: &[Self]) -> Self {
        let chain = Chain::of(link);
        let base = chain.map_or(link.arg(0), |chain| chain.base).def();
        let mut trail = earlier.get(base.index()).copied().unwrap_or_default();
        let Some(Chain { start: mut ty, indexes, .. }) = chain else { return trail };
        for index in indexes.rest() {
            trail.is_in_matrix |= ty.op() == Op::TypeMatrix;
            let member = index.integer().and_then(|number| Some((number as u32, ty.member(number.try_into().ok()?)?)));
            let Some((number, member)) = member else {
                ty = ty.element();
                continue;
            };
            for (found, kind) in trail.members.iter_mut().zip(TRACKED) {
                *found = ty.member_decoration(number, kind).map(Decorated::index).or(*found);
            }
            trail.is_row_major |=
                ty.member_decoration(number, Decoration::RowMajor).is_some() && !member.unarrayed().is_struct();
            ty = member;
        }
        Self { is_at_matrix: ty.op() == Op::TypeMatrix, ..trail }
    }
}

/// Whether pointers into any storage class but PhysicalStorageBuffer are logical.
#[inline]
pub fn has_logical_pointers(module: &Module) -> bool {
    matches!(module.addressing(), AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
}

/// The storage class of a logical pointer.
#[inline]
pub fn logical_class(ty: Type) -> Option<StorageClass> {
    ty.storage().filter(|&class| class != StorageClass::PhysicalStorageBuffer)
}

/// The capability that lets pointers into a storage class be chosen at run time.
pub fn variable_pointers_for(class: StorageClass) -> Option<Capability> {
    match class {
        StorageClass::StorageBuffer => Some(Capability::VariablePointersStorageBuffer),
        StorageClass::Workgroup => Some(Capability::VariablePointers),
        _ => None,
    }
}

/// Whether it is a global variable, or a copy of the pointer to all of one.
pub fn is_whole_global(pointer: Def) -> bool {
    if pointer.op() != Op::CopyObject {
        return pointer.global_index().is_some();
    }
    // The type of an untyped pointer does not tell a part from the whole.
    let root = pointer.root();
    let is_whole = pointer.ty().pointee() == Some(root.data_type()) || pointer.inst().arg(0).def() == root;
    is_whole && root.global_index().is_some()
}

/// The pointer that a value, or what it is a copy of, is loaded from.
pub fn loaded_from(value: Def<'_>) -> Option<Def<'_>> {
    (value.root().op() == Op::Load).then(|| value.root().inst().arg(0).def())
}

/// The descriptor heap that a variable stands for.
pub fn heap_of(variable: Def) -> Option<BuiltIn> {
    variable.builtin().filter(|builtin| matches!(*builtin, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT))
}
