//! The environment family.

use super::Context;
use crate::grammar::*;
use crate::module::*;

#[derive(Default)]
pub struct Scratch {}

pub fn begin(_cx: &mut Context) {}

pub fn finish(_cx: &mut Context) {}

/// Checks that the module may use an opcode, enumerant or extended instruction, which `site` names.
pub fn availability(_cx: &mut Context, _site: Arg, _entry: &'static Entry) {}
