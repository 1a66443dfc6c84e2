//! The handles of SPV_NV_bindless_texture.

use crate::engine::Context;
use crate::grammar::Op;
use crate::module::Inst;
use crate::report::Checked;

/// Holds the conversions after an OpSamplerImageAddressingModeNV against it.
pub fn handle_widths<'m>(cx: &mut Context<'m>, mode: Inst<'m>) -> Checked {
    let wanted = mode.arg(0).word();
    for inst in cx.insts_from(mode.offset).skip(1).take_while(|inst| inst.op != mode.op) {
        let (handle, ty) = match inst.op {
            Op::ConvertUToImageNV | Op::ConvertUToSamplerNV | Op::ConvertUToSampledImageNV => {
                (inst.arg(0), inst.arg(0).ty())
            }
            Op::ConvertImageToUNV | Op::ConvertSamplerToUNV | Op::ConvertSampledImageToUNV => {
                (inst.result_type(), inst.ty())
            }
            _ => continue,
        };
        let found = ty.lane().width().saturating_mul(ty.count().unwrap_or(0));
        if ty.lane().is_int() && matches!((found, wanted), (32, 64) | (64, 32)) {
            let _ = fault!("bindless-handle-width", handle, "{handle} has {found} bits, but handles have {wanted}")
                .see(mode, "the addressing mode")
                .emit();
        }
    }
    Ok(())
}

pub fn sampler_addressing_mode<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (width, bits) = (inst.arg(0), inst.arg(0).word());
    ensure!(matches!(bits, 32 | 64), "sampler-addressing-mode", width, "{width} must be 32 or 64, but it is {bits}");
    Ok(())
}
