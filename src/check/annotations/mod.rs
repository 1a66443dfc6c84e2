//! The annotations family.

use super::Context;
use crate::grammar::*;
use crate::module::*;

#[derive(Default)]
pub struct Scratch {}

pub fn begin(_cx: &mut Context) {}

pub fn finish(_cx: &mut Context) {}
