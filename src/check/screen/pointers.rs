//! Variables, access chains, loads and stores.

use super::computations::Value;
use super::{LOADABLE, OPERAND, ROOTED, STORABLE, Screen};
use crate::check::memory::chains::enter_member;
use crate::check::memory::variables::PRIVATE_TYPES;
use crate::check::memory::{Origin, Passed, Storage, chain_base, unarrayed};
use crate::check::{GlobalUse, demand};
use crate::grammar::{
    AddressingModel, Capability, Decoration, FunctionParameterAttribute as Attribute, MemoryAccess, Op, OpSet,
    OperandKind, StorageClass,
};
use crate::module::{Def, Flags, Form, Frame, Id, Module, Record, Scalars, Traits};

const RIGHTS: Traits = Traits(ROOTED.0 | LOADABLE.0 | STORABLE.0);

/// The decorations of a root that may forbid a load or a store.
const GUARDS: &[Decoration] =
    &[Decoration::NonWritable, Decoration::NonReadable, Decoration::Constant, Decoration::FuncParamAttr];

/// See [`Screen::writable`]. With these capabilities, rules look at the stores to some built-in outputs.
pub fn writable_classes(module: &Module) -> u32 {
    let limits_builtins = module.has(Capability::FragmentShadingRateKHR)
        || module.has(Capability::MeshShadingEXT)
        || module.has(Capability::MeshShadingNV);
    Storage::WRITABLE & !(u32::from(limits_builtins) << StorageClass::Output.0)
}

impl Screen<'_> {
    /// The class and the data of a variable that holds nothing that rules single out.
    #[inline(always)]
    fn variable(&self, frame: Frame) -> Option<(Id, StorageClass, &Record)> {
        let &[_, ty, id, class, ref initializer @ ..] = frame.words else { return None };
        let ty = self.ty(ty)?;
        if let &[value, ref rest @ ..] = initializer {
            let value = self.record(value)?;
            demand(value.traits.intersects(OPERAND) && !value.traits.intersects(Traits::POINTERS) && rest.is_empty())?;
            demand(value.flags.get().intersects(Flags::CONSTANT) && value.ty.0 == ty.part)?;
            demand(Storage::of(StorageClass(class)).initializers.is_empty())?;
        }
        demand(ty.op == Op::TypePointer && ty.detail.get() == class && !self.has(Capability::LongVectorEXT))?;
        let (data, unloadable) = (self.ty(ty.part)?, Traits(self.unloadable.0 & !Traits::RUNTIME_ARRAY.0));
        demand(!data.traits.intersects(unloadable | PRIVATE_TYPES))?;
        Some((Id(id), StorageClass(class), data))
    }

    #[inline(always)]
    pub(super) fn local_variable(&mut self, frame: Frame) -> Option<()> {
        let (id, class, data) = self.variable(frame)?;
        demand(class == StorageClass::Function && self.tables.locals < self.options.limits.local_variables)?;
        if data.traits.intersects(Traits::POINTERS | Traits::RUNTIME_ARRAY) {
            demand(data.op == Op::TypePointer && !self.has(Capability::Shader) && self.is_physical())?;
        }
        self.tables.variable(frame.words, frame.offset);
        let record = self.tables.ids.records.get_mut(id.0 as usize).filter(|record| record.offset == frame.offset);
        match record {
            Some(record @ Record { decorated: 0, .. }) => record.traits = record.traits | OPERAND | RIGHTS,
            _ => {
                self.mark(id, OPERAND);
                self.mark_root(id)
            }
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn is_physical(&self) -> bool {
        matches!(self.tables.models, Some((AddressingModel::Physical32 | AddressingModel::Physical64, _)))
    }

    #[inline(always)]
    pub(super) fn global_variable(&mut self, frame: Frame) -> Option<()> {
        let (id, class, data) = self.variable(frame)?;
        demand(
            !matches!(class, StorageClass::Function | StorageClass::Generic) && Storage::surely_holds(class, data.op),
        )?;
        if data.traits.intersects(Traits::POINTERS | Traits::BOOL | Traits::RUNTIME_ARRAY) {
            let is_buffer = class == StorageClass::Uniform && self.is_block(data)
                || class == StorageClass::StorageBuffer && self.tables.decorations.has_any(data, &[Decoration::Block]);
            demand(!data.traits.intersects(Traits::POINTERS))?;
            demand(is_buffer || !data.traits.intersects(Traits::RUNTIME_ARRAY))?;
            demand(!data.traits.intersects(Traits::BOOL) || Storage::of(class).holds_bools)?;
        }
        demand(self.tables.globals.len() < self.options.limits.global_variables as usize)?;
        let is_guarded = self.tables.decorations.may_use_any(GUARDS) | (class == StorageClass::Uniform);
        self.tables.variable(frame.words, frame.offset);
        if is_guarded {
            self.mark_root(id);
        } else {
            self.mark(id, ROOTED | LOADABLE | Traits(STORABLE.0 * (self.writable >> class.0 & 1)));
        }
        Some(())
    }

    /// Gives a new pointer its rights, if it is the root of those that are derived from it.
    #[inline(never)]
    pub(super) fn mark_root(&mut self, id: Id) {
        let module = self.module();
        let pointer = module.def(id);
        let is_root = match pointer.op() {
            Op::Variable | Op::FunctionParameter => true,
            op => {
                let is_derived = op.is(OpSet::POINTER_MAKERS) || chain_base(pointer.inst().embedded()).is_some();
                module.addressing() != AddressingModel::Logical
                    && !is_derived
                    && !pointer.flags().intersects(Flags::NON_SEMANTIC)
            }
        };
        // An id that is defined again and again must not have its decorations read each time.
        if is_root && pointer.ty().op() == Op::TypePointer && !self.tables.ids.has_refused {
            let rights = self.rights(pointer);
            self.mark(id, rights);
        }
    }

    #[inline(always)]
    fn rights(&self, root: Def) -> Traits {
        use StorageClass as S;
        let (module, Some(class)) = (root.module, root.ty().storage()) else { return Traits(0) };
        let is_buffer = matches!(class, S::StorageBuffer | S::Uniform | S::PhysicalStorageBuffer | S::Image);
        let data = root.ty().element().innermost();
        let may_hide = || {
            root.has(Decoration::NonReadable) || data.struct_depth() > 1 || data.any_member_has(Decoration::NonReadable)
        };
        let mut may_load = !(is_buffer && module.may_use(Decoration::NonReadable) && may_hide());
        let mut may_store = self
            .writable
            .checked_shr(class.0)
            .map_or_else(|| Storage::of(class).writers.is_empty(), |bit| bit & 1 != 0)
            & !((class == S::Uniform) & unarrayed(root.ty().element()).has(Decoration::Block));
        if module.decorations.may_use_any(GUARDS) {
            for decoration in root.decorations() {
                let attribute = (decoration.kind() == Decoration::FuncParamAttr).then(|| Attribute(decoration.value()));
                may_load &= attribute != Some(Attribute::NoReadWrite);
                may_store &= !matches!(attribute, Some(Attribute::NoReadWrite | Attribute::NoWrite))
                    && !matches!(decoration.kind(), Decoration::NonWritable | Decoration::Constant);
            }
        }
        Traits(ROOTED.0 | (LOADABLE.0 * u32::from(may_load)) | (STORABLE.0 * u32::from(may_store)))
    }

    /// Notes the pointer of an instruction if it is a global variable, without a branch on that.
    #[inline(always)]
    fn note_use(&mut self, frame: Frame, pointer: u32, flags: Flags) {
        let uses = &mut self.agenda.global_uses;
        let count = uses.len() + usize::from(flags.intersects(Flags::GLOBAL));
        uses.push(GlobalUse { function: self.current.index, variable: Id(pointer), offset: frame.offset });
        uses.truncate(count);
    }

    #[inline(always)]
    pub(super) fn load(&mut self, frame: Frame) -> Option<()> {
        let &[_, ty, id, named, ref operands @ ..] = frame.words else { return None };
        let pointer = self.marked(named, LOADABLE)?;
        let ty = self.pointee(pointer, ty, operands)?;
        demand(!ty.traits.intersects(self.unloadable) || ty.form.intersects(Form::LANES))?;
        let (value, flags) = (Value::new(id, ty, self.operand_mark(ty.traits)), pointer.flags.get());
        self.define(frame, value);
        if value.traits.intersects(Traits::POINTERS) {
            self.tables.count_computed(value.traits);
            self.mark_root(value.id);
        }
        self.note_use(frame, named, flags);
        Some(())
    }

    #[inline(always)]
    pub(super) fn store(&mut self, frame: Frame) -> Option<()> {
        let &[_, named, object, ref operands @ ..] = frame.words else { return None };
        let pointer = self.marked(named, STORABLE)?;
        self.pointee(pointer, self.marked(object, OPERAND)?.ty.0, operands)?;
        self.note_use(frame, named, pointer.flags.get());
        Some(())
    }

    /// The type `data`, if a pointer points to it and these memory operands suit an access to it.
    #[inline(always)]
    fn pointee(&self, pointer: &Record, data: u32, operands: &[u32]) -> Option<&Record> {
        let (ty, data) = (self.record(pointer.ty.0)?, self.record(data)?);
        demand(ty.part == data.id.0 && data.is_defined())?;
        if !operands.is_empty() || pointer.traits.intersects(Traits::DEVICE_POINTER) {
            self.memory_operands(ty, data, operands)?;
        }
        Some(data)
    }

    /// Passes Aligned and NonPrivatePointer.
    #[inline(never)]
    fn memory_operands(&self, pointer: &Record, data: &Record, operands: &[u32]) -> Option<()> {
        let (&mask, parameters) = operands.split_first()?;
        let (mask, class) = (MemoryAccess(mask), StorageClass(pointer.detail.get()));
        let is_device = class == StorageClass::PhysicalStorageBuffer;
        demand(mask.0 & !(MemoryAccess::Aligned | MemoryAccess::NonPrivatePointer).0 == 0)?;
        if mask.intersects(MemoryAccess::NonPrivatePointer) {
            let is_enabled =
                self.tables.open_gate(OperandKind::MemoryAccess, MemoryAccess::NonPrivatePointer.0).is_some();
            demand(is_enabled && Storage::of(class).is_shared)?;
        }
        match (mask.intersects(MemoryAccess::Aligned), parameters) {
            (true, &[bytes]) => {
                let is_enough = data.form.is_made_of(Scalars::NUMBER) && bytes >= data.detail.get() / 8;
                demand(bytes.is_power_of_two() && (is_enough || !is_device))
            }
            (is_aligned, _) => demand(!is_aligned && parameters.is_empty() && !is_device),
        }
    }

    /// With `has_element`, the first index steps over whole objects.
    #[inline(always)]
    pub(super) fn chain(&mut self, frame: Frame, has_element: bool) -> Option<()> {
        let &[_, ty, id, named, ref indexes @ ..] = frame.words else { return None };
        let (to, base) = (self.ty(ty)?, self.marked(named, ROOTED)?);
        let from = self.record(base.ty.0)?;
        let mut reached = self.record(from.part)?;
        demand(to.op == Op::TypePointer && to.detail == from.detail)?;
        demand(indexes.len() <= self.options.limits.access_chain_indexes as usize)?;
        let flags = base.flags.get();
        if self.may_raise {
            demand(
                to.decorated == 0 && !(flags.intersects(Flags::GLOBAL) && reached.traits.intersects(Traits::ARRAY)),
            )?;
        }
        let indexes = if has_element { self.after_element(indexes, reached)? } else { indexes };
        let memo = base.detail.get();
        let mut origin = Origin(core::hint::select_unpredictable(memo == 0, named, memo));
        for &index in indexes {
            let index = self.index(index)?;
            let part = match (reached.op, index.small_integer()) {
                (Op::TypeStruct, Some(member)) => {
                    if self
                        .tables
                        .decorations
                        .members_have_any(reached, &[Decoration::NonWritable, Decoration::RowMajor])
                    {
                        origin = self.through_member(reached.id, member, origin)?;
                    }
                    self.part_type(reached, member)?
                }
                (Op::TypeArray | Op::TypeRuntimeArray | Op::TypeVector | Op::TypeMatrix, number) => {
                    let is_variable = !index.flags.get().intersects(Flags::CONSTANT);
                    demand(is_variable | number.is_some_and(|number| number < reached.count))?;
                    origin.note(Passed::Matrix, reached.op == Op::TypeMatrix);
                    reached.part
                }
                _ => return None,
            };
            reached = self.record(part)?;
        }
        demand(reached.id.0 == to.part && reached.is_defined())?;
        let lost = STORABLE.0 * u32::from(origin.has(Passed::NonWritableMember));
        let marks = Traits(base.traits.0 & RIGHTS.0 & !lost) | OPERAND;
        let value = Value { memo: origin.0, ..Value::new(id, to, marks) };
        self.define(frame, value);
        self.note_use(frame, named, flags);
        Some(())
    }

    #[inline(always)]
    fn index(&self, id: u32) -> Option<&Record> {
        let index = self.marked(id, OPERAND)?;
        demand(index.form.intersects(Form::SCALAR) && index.form.is_made_of(Scalars::INT)).map(|()| index)
    }

    /// The indexes after the Element operand of a kernel.
    #[inline(always)]
    fn after_element<'w>(&self, indexes: &'w [u32], pointee: &Record) -> Option<&'w [u32]> {
        let (&element, rest) = indexes.split_first()?;
        self.index(element)?;
        demand(self.has(Capability::Addresses) && !self.has(Capability::Shader) && self.is_physical())?;
        demand(!self.is_block(pointee)).map(|()| rest)
    }

    #[inline(never)]
    fn through_member(&self, structure: Id, member: u32, mut origin: Origin) -> Option<Origin> {
        enter_member(self.module().def(structure).as_type(), member, &mut origin).map(|_| origin)
    }
}
