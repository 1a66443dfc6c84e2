//! Integers as they are if no specialization constant is given a value.

use core::cell::{Cell, RefCell};

use super::fold::{Folder, Value, sign_extend};
use crate::grammar::Op;
use crate::module::{Def, Type};

#[derive(Default)]
pub struct Defaults {
    folder: RefCell<Folder>,
    is_filled: Cell<bool>,
}

impl Defaults {
    pub fn clear(&mut self) {
        self.is_filled.set(false);
    }

    /// Sign-extended if its type is signed. An unsigned value beyond `i64` saturates.
    pub fn integer(&self, constant: Def) -> Option<i64> {
        let is_computed = constant.op() == Op::SpecConstantOp && constant.ty().is_int();
        let bits = if is_computed { self.folded(constant) } else { constant.default_integer() }?;
        Some(if constant.ty().is_signed() {
            sign_extend(bits, constant.ty())
        } else {
            bits.try_into().unwrap_or(i64::MAX)
        })
    }

    /// How many elements an array or vector has. One that has no known length counts as 1.
    pub fn length(&self, ty: Type) -> i64 {
        let specialized = || self.integer(ty.inst().arg(1).def());
        ty.count().map(i64::from).or_else(specialized).unwrap_or(1).max(1)
    }

    #[cold]
    fn folded(&self, constant: Def) -> Option<u64> {
        let mut folder = self.folder.borrow_mut();
        if !self.is_filled.replace(true) {
            folder.reset(constant.module);
            constant.module.defs().filter(|def| def.is_constant()).for_each(|def| folder.define(def, None));
        }
        if let Value::Scalar(bits) = folder.value(constant) { Some(bits) } else { None }
    }
}
