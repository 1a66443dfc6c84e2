//! Declarations of scalars, vectors and matrices.

use crate::engine::{Condition, Context};
use crate::grammar::{Capability, FPEncoding, Op};
use crate::module::{Arg, Inst};
use crate::report::{Checked, Level};
use crate::wording::count;

pub fn integer<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (width, signedness) = (inst.arg(0), inst.arg(1));
    ensure!(width.word() != 0, "scalar-width", width, "an integer cannot have 0 bits");
    let is_arbitrary = cx.has(Capability::ArbitraryPrecisionIntegersALTERA);
    let (is_enabled, enabler) = match width.word() {
        32 => (true, Capability::Shader),
        4 => (is_arbitrary || cx.has(Capability::Int4TypeINTEL), Capability::Int4TypeINTEL),
        8 => (Condition::DECLARES_INT8.holds(cx), Capability::Int8),
        16 => (Condition::DECLARES_INT16.holds(cx), Capability::Int16),
        64 => (cx.has(Capability::Int64), Capability::Int64),
        _ => (is_arbitrary, Capability::ArbitraryPrecisionIntegersALTERA),
    };
    if !is_enabled {
        lacks_capability(width, "an integer", enabler)?;
    }
    let (found, cite) = (signedness.word(), rule!("int-signedness").error_if(width.word() == 32));
    ensure!(found <= 1, cite, signedness, "{signedness} must be 0 or 1, but it is {found}");
    ensure!(
        found != 1 || !cx.has(Capability::Kernel),
        cite,
        signedness,
        "{signedness} must be 0 with the Kernel capability, but it is 1"
    );
    Ok(())
}

pub fn float<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (width, bits) = (inst.arg(0), inst.arg(0).word());
    if let Some(encoding) = inst.arg(1).present().map(|arg| FPEncoding(arg.word())) {
        let expected = match encoding {
            FPEncoding::BFloat16KHR => 16,
            FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT => 6,
            FPEncoding::Float4E2M1EXT => 4,
            _ => 8,
        };
        ensure!(
            bits == expected,
            "scalar-width",
            width,
            "a float encoded as {encoding} has {expected} bits, not {bits}"
        );
        return Ok(());
    }
    match bits {
        16 if !Condition::DECLARES_FLOAT16.holds(cx) => lacks_capability(width, "a float", Capability::Float16),
        64 if !cx.has(Capability::Float64) => lacks_capability(width, "a float", Capability::Float64),
        16 | 32 | 64 => Ok(()),
        _ => fault!("scalar-width", width, "a float without an encoding has 16, 32 or 64 bits, not {bits}").emit(),
    }
}

#[cold]
fn lacks_capability(width: Arg, what: &str, capability: Capability) -> Checked {
    fault!("scalar-width", width, "{what} of {} needs the {capability} capability", count(width.word(), "bit"))
        .help(format_args!("declare `OpCapability {capability}`, or use 32 bits"))
        .cause(capability.0)
        .emit()
}

pub fn vector<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(components) = inst.result().as_type().count() else { return Ok(()) };
    let is_any_size =
        inst.op == Op::TypeVectorIdEXT || cx.has(Capability::LongVectorEXT) || cx.has(Capability::VectorAnyINTEL);
    let enablers = match components {
        0 => return fault!("vector-size" @ 12295, inst.arg(1), "a vector cannot have 0 components").emit(),
        2..=4 => return Ok(()),
        _ if is_any_size => return Ok(()),
        8 | 16 if cx.has(Capability::Vector16) => return Ok(()),
        8 | 16 => "Vector16 or LongVectorEXT",
        _ => "LongVectorEXT",
    };
    let found = count(components, "component");
    fault!("vector-size" @ 12295, inst.arg(1), "a vector of {found} needs the {enablers} capability").emit()
}

pub fn matrix<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (column, columns) = (inst.arg(0).as_type(), inst.arg(1).word());
    let cite = rule!("matrix-size");
    ensure!(matches!(columns, 2..=4), cite, inst.arg(1), "a matrix has 2, 3 or 4 columns, not {columns}");
    let cite = cite.at_level(Level::Warn);
    ensure!(
        matches!(column.count(), Some(2..=4)),
        cite,
        inst.arg(0),
        "a column has 2, 3 or 4 components, but it is {column}"
    );
    Ok(())
}
