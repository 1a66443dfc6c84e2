//! Cooperative matrices: their declarations, and the shapes that operations on them demand.

use core::fmt;

use crate::engine::Context;
use crate::grammar::{
    Capability, CooperativeMatrixReduce as Reduce, CooperativeMatrixUse as Use, Decoration, ExecutionMode, Op, OpSet,
    Scope,
};
use crate::module::{Arg, Decorated, Inst, Type};
use crate::report::{Checked, Cite};

/// An operand of the type's declaration, by its place among the arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Scope = 1,
    Rows,
    Columns,
    Use,
}

impl Aspect {
    fn show(self, value: u32) -> impl fmt::Display {
        fmt::from_fn(move |out| match self {
            Self::Scope => write!(out, "the scope {}", Scope(value)),
            Self::Rows => write!(out, "{value} rows"),
            Self::Columns => write!(out, "{value} columns"),
            Self::Use => write!(out, "the use {}", Use(value)),
        })
    }
}

/// A cooperative matrix type, with the operand to blame for it.
#[derive(Clone, Copy)]
pub struct Matrix<'m> {
    pub site: Arg<'m>,
    pub ty: Type<'m>,
}

impl<'m> Matrix<'m> {
    pub fn result(inst: Inst<'m>) -> Self {
        Self { site: inst.result_type(), ty: inst.ty() }
    }

    pub fn operand(site: Arg<'m>) -> Self {
        Self { site, ty: site.ty() }
    }

    /// Unknown if it waits for specialization.
    pub fn get(self, aspect: Aspect) -> Option<u32> {
        self.ty.inst().arg(aspect as usize).integer()?.try_into().ok()
    }

    pub fn usage(self) -> Option<Use> {
        self.get(Aspect::Use).map(Use)
    }

    pub fn must_have(self, aspect: Aspect, expected: Option<u32>) -> Checked {
        let Some((found, expected)) = self.get(aspect).zip(expected) else { return Ok(()) };
        ensure!(
            found == expected,
            "cooperative-matrix-shape",
            self.site,
            "{} must have {}, but it has {}",
            self.site,
            aspect.show(expected),
            aspect.show(found)
        );
        Ok(())
    }

    /// Demands the scope and size of `other`, perhaps with rows and columns swapped.
    fn must_cover(self, other: Self, is_transposed: bool) -> Checked {
        let (rows, columns) =
            if is_transposed { (Aspect::Columns, Aspect::Rows) } else { (Aspect::Rows, Aspect::Columns) };
        self.must_have(Aspect::Scope, other.get(Aspect::Scope))?;
        self.must_have(Aspect::Rows, other.get(rows))?;
        self.must_have(Aspect::Columns, other.get(columns))
    }
}

const ACCUMULATOR: Option<Use> = Some(Use::MatrixAccumulatorKHR);

/// A type of the scope Workgroup. One check serves for all.
pub fn workgroup_type<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_due = inst.arg(1).integer() == Some(Scope::Workgroup.0.into())
        && !core::mem::replace(&mut cx.scratch.has_workgroup_matrix, true);
    if is_due { workgroup_sizes(cx, inst, rule!("cooperative-matrix-type")) } else { Ok(()) }
}

/// Demands that the size of every workgroup is known where `inst` stands.
fn workgroup_sizes(cx: &Context, inst: Inst, cite: Cite) -> Checked {
    for entry in cx.entry_points() {
        let Some(mode) = entry.mode(ExecutionMode::LocalSizeId) else {
            ensure!(
                entry.has_mode(ExecutionMode::LocalSize),
                cite,
                inst,
                "a cooperative matrix of Workgroup scope needs LocalSize or LocalSizeId on {entry}"
            );
            continue;
        };
        if let Some(size) = mode.at(3).rest().take(3).map(Arg::def).find(|size| size.offset() > inst.offset) {
            fault!(
                cite,
                inst,
                "a cooperative matrix of Workgroup scope must come after {size}, which sizes the workgroup"
            )
            .see(size, "defined here")
            .emit()?;
        }
    }
    Ok(())
}

/// Without long vectors, OpTypeVectorIdEXT is a cooperative vector, which mixes with no other vector or scalar.
pub fn vector_kinds<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_cooperative = inst.ty().op() == Op::TypeVectorIdEXT;
    let expected = if is_cooperative {
        "a cooperative vector, like the result"
    } else {
        "no cooperative vector, since the result is none"
    };
    inst.args(0).try_for_each(|arg| {
        arg.must_be((arg.ty().op() == Op::TypeVectorIdEXT) == is_cooperative, expected, rule!("operand-type"))
    })
}

pub fn transposed(_: &Context, decoration: Decorated) -> Checked {
    let target = decoration.target();
    let converts = target.op().is(OpSet::NUMERIC_CONVERSIONS) || target.op() == Op::CooperativeMatrixConvertNV;
    if converts && target.ty().is_cooperative_matrix() {
        return Ok(());
    }
    decoration.misplaced("a conversion of a cooperative matrix", rule!("cooperative-matrix-shape"))
}

/// The core instructions that work on each component.
pub fn elementwise<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let inst = inst.embedded();
    if !inst.is(OpSet::ELEMENTWISE) {
        return Ok(());
    }
    let converts = inst.is(OpSet::NUMERIC_CONVERSIONS);
    let (module, result) = (inst.module, Matrix::result(inst));
    let is_transposed = converts && inst.result().has(Decoration::CooperativeMatrixTransposeEXT);
    // Whether a conversion may make an accumulator of another use, and another use of an accumulator.
    let may_enter = module.has(Capability::CooperativeMatrixConversionsEXT);
    let may_leave = may_enter || module.has(Capability::CooperativeMatrixConversionsNV);
    for operand in inst.args(0).map(Matrix::operand) {
        let kind = result.ty.op();
        operand.site.must_be(operand.ty.op() == kind, text!("of an {kind}, like the result"), rule!("operand-type"))?;
        operand.must_cover(result, is_transposed)?;
        let (from, to) = (operand.usage(), result.usage());
        let may_change = may_enter && to == ACCUMULATOR || may_leave && from == ACCUMULATOR;
        if is_transposed {
            leaves_accumulator(operand, result)?;
        } else if !(converts && may_change) {
            operand.must_have(Aspect::Use, result.get(Aspect::Use))?;
        }
    }
    Ok(())
}

fn leaves_accumulator(operand: Matrix, result: Matrix) -> Checked {
    operand.must_have(Aspect::Use, Some(Use::MatrixAccumulatorKHR.0))?;
    ensure!(
        result.usage() != ACCUMULATOR,
        "cooperative-matrix-shape",
        result.site,
        "{} must have the use MatrixAKHR or MatrixBKHR, but it is an accumulator",
        result.site
    );
    Ok(())
}

pub fn change_use<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (operand, result) = (Matrix::operand(inst.arg(0)), Matrix::result(inst));
    let transposes = inst.op == Op::CooperativeMatrixTransposeNV;
    let is_transposed = transposes || inst.result().has(Decoration::CooperativeMatrixTransposeEXT);
    operand.must_cover(result, is_transposed)?;
    let use_of = |matrix: Matrix| matrix.ty.inst().arg(Aspect::Use as usize).id();
    ensure!(
        use_of(operand) != use_of(result),
        "cooperative-matrix-shape",
        operand.site,
        "{inst} must change the use, but {} has that of the result",
        operand.site
    );
    if transposes {
        result.must_have(Aspect::Use, Some(Use::MatrixBKHR.0))?;
    }
    let may_enter = !is_transposed && cx.has(Capability::CooperativeMatrixConversionsEXT);
    if may_enter && result.usage().is_none_or(|to| Some(to) == ACCUMULATOR && operand.usage() != ACCUMULATOR) {
        return Ok(());
    }
    leaves_accumulator(operand, result)
}

pub fn multiply<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (result, [a, b, c]) = (Matrix::result(inst), [0, 1, 2].map(|index| Matrix::operand(inst.arg(index))));
    let agreeing: [&[(Matrix, Aspect)]; 4] = [
        &[result, a, b, c].map(|matrix| (matrix, Aspect::Scope)),
        &[result, a, c].map(|matrix| (matrix, Aspect::Rows)),
        &[result, b, c].map(|matrix| (matrix, Aspect::Columns)),
        &[(a, Aspect::Columns), (b, Aspect::Rows)],
    ];
    for group in agreeing {
        let known = group.iter().find_map(|(matrix, aspect)| matrix.get(*aspect));
        group.iter().try_for_each(|(matrix, aspect)| matrix.must_have(*aspect, known))?;
    }
    let uses = [
        (a, Use::MatrixAKHR),
        (b, Use::MatrixBKHR),
        (c, Use::MatrixAccumulatorKHR),
        (result, Use::MatrixAccumulatorKHR),
    ];
    uses.iter().try_for_each(|(matrix, usage)| matrix.must_have(Aspect::Use, Some(usage.0)))
}

pub fn reduce<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (operand, result, mask) = (Matrix::operand(inst.arg(0)), Matrix::result(inst), Reduce(inst.arg(1).word()));
    operand.must_have(Aspect::Scope, result.get(Aspect::Scope))?;
    [operand, result].iter().try_for_each(|matrix| matrix.must_have(Aspect::Use, Some(Use::MatrixAccumulatorKHR.0)))?;
    let doubled = |aspect| operand.must_have(aspect, result.get(aspect).map(|size| size.saturating_mul(2)));
    match mask {
        Reduce::Row => operand.must_have(Aspect::Rows, result.get(Aspect::Rows))?,
        Reduce::Column => operand.must_have(Aspect::Columns, result.get(Aspect::Columns))?,
        Reduce::CooperativeMatrixReduce2x2 => doubled(Aspect::Rows).and_then(|()| doubled(Aspect::Columns))?,
        _ => {
            ensure!(
                mask.0 == Reduce::Row.0 | Reduce::Column.0,
                "cooperative-matrix-shape",
                inst.arg(1),
                "{} must be Row, Column, both of them, or 2x2 alone",
                inst.arg(1)
            );
        }
    }
    let component = result.ty.element();
    callback(inst.arg(2), 0, 2, &|_| component)
}

pub fn per_element<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (ty, matrices) = (inst.ty(), inst.args(2).filter(|arg| arg.ty().is_cooperative_matrix()));
    for arg in matrices {
        arg.must_be(arg.ty() == ty, text!("of the result type {ty}"), rule!("operand-type"))?;
    }
    // An element of the matrix comes first, then the further operands.
    let passed =
        |index| if index == 0 || inst.arg(1 + index).ty() == ty { ty.element() } else { inst.arg(1 + index).ty() };
    callback(inst.arg(1), 2, 1 + inst.args(2).len(), &passed)
}

/// Demands a function from so many 32-bit coordinates and so many `passed` values to the result's component type.
fn callback<'m>(function: Arg<'m>, coordinates: usize, values: usize, passed: &dyn Fn(usize) -> Type<'m>) -> Checked {
    let (def, component) = (function.def(), function.inst.ty().element());
    let signature = def.inst().arg(1).as_type();
    let (found, expected) = (signature.members().len(), coordinates + values);
    let cite = rule!("cooperative-matrix-function");
    ensure!(
        signature.element() == component,
        cite,
        function,
        "{def} must return {component}, but it returns {}",
        signature.element()
    );
    ensure!(found == expected, cite, function, "{def} must have {expected} parameters, but it has {found}");
    for (index, parameter) in signature.members().enumerate().take(coordinates) {
        ensure!(
            parameter.is_int() && parameter.width() == 32,
            cite,
            function,
            "parameter {index} of {def} must be a 32-bit integer, but it is {parameter}"
        );
    }
    for (index, parameter) in signature.members().enumerate().skip(coordinates) {
        let expected = passed(index - coordinates);
        ensure!(
            parameter == expected,
            cite,
            function,
            "parameter {index} of {def} must be {expected}, but it is {parameter}"
        );
    }
    Ok(())
}
