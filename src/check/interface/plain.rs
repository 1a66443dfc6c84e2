//! Recognizes the usual inputs and outputs, on which the rules for varyings, locations and transform feedback have
//! nothing to say.

use crate::grammar::{Decoration, ExecutionModel, Op, StorageClass};
use crate::module::{Def, Scalars, Traits};

/// Of the inputs and outputs so far.
#[derive(Clone, Copy, Default)]
pub struct Plain {
    has_exception: bool,
    /// For inputs and for outputs, a bit for each location that is taken.
    taken: [u64; 2],
}

impl Plain {
    pub fn holds(self) -> bool {
        !self.has_exception
    }

    #[inline]
    pub fn add(&mut self, variable: Def, storage: StorageClass, model: ExecutionModel) {
        self.has_exception |= self.place(variable, storage == StorageClass::Input, model).is_none();
    }

    /// A scalar or a vector of 16 or 32 bits that is a built-in or has a location to itself, or a block of built-ins.
    #[inline]
    fn place(&mut self, variable: Def, is_input: bool, model: ExecutionModel) -> Option<()> {
        use Decoration as D;
        let data = variable.data_type();
        matches!(model, ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute).then_some(())?;
        if data.is_struct() {
            let is_bare =
                data.struct_depth() == 1 && !data.contains(Traits::DEVICE_POINTER) && !variable.is_decorated();
            let has_builtins = data.any_member_has(D::BuiltIn) && data.members_have_only(&[D::BuiltIn, D::Invariant]);
            return (is_bare && has_builtins && !is_input).then_some(());
        }
        let is_simple =
            matches!(data.op(), Op::TypeInt | Op::TypeFloat | Op::TypeVector) && matches!(data.width(), 16 | 32);
        let is_flat = variable.has(D::Flat);
        let is_steered_well = match (model, is_input) {
            (ExecutionModel::Fragment, true) => is_flat || data.is_made_of(Scalars::FLOAT),
            (ExecutionModel::Vertex, false) => true,
            _ => !is_flat,
        };
        let is_bare = variable.has_only(&[D::BuiltIn, D::Location, D::Flat, D::RelaxedPrecision, D::Invariant]);
        (is_simple && data.count() <= Some(4) && is_steered_well && is_bare).then_some(())?;
        if variable.has(D::BuiltIn) {
            return Some(());
        }
        let (bit, taken) =
            (1u64.checked_shl(variable.decoration(D::Location)?.value())?, &mut self.taken[usize::from(is_input)]);
        (core::mem::replace(taken, *taken | bit) & bit == 0).then_some(())
    }
}
