//! How instructions are encoded: strings, operand counts and empty masks, none of which consumers depend on.

use crate::engine::Context;
use crate::grammar::{Category, Op};
use crate::module::{Arg, Inst};
use crate::report::Checked;
use crate::rules::images::operands::mask;

const MOST_CHARACTERS: usize = 65_535;
const MOST_EXTENDED_ARGUMENTS: usize = 255;

fn each_string<'m>(inst: Inst<'m>, check: fn(Arg<'m>) -> Checked) -> Checked {
    let mut outcome = Ok(());
    inst.each_operand(|operand, place, _| {
        if operand.category == Category::String && outcome.is_ok() {
            outcome = check(inst.at(place));
        }
    });
    outcome
}

pub fn strings<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    each_string(inst, |arg| {
        let last = arg.text().0.last().map_or([0; 4], |word| word.to_le_bytes());
        let is_padded = last.iter().skip_while(|&&byte| byte != 0).all(|&byte| byte == 0);
        ensure!(is_padded, "binary-form", arg, "{arg} has bytes other than 0 after its end");
        // A source text may be cut anywhere, to go on in the next instruction.
        let is_cut = arg.inst.op == Op::SourceContinued || arg.inst.next().op == Op::SourceContinued;
        ensure!(is_cut || is_utf8(arg.text().bytes()), "binary-form", arg, "{arg} is not UTF-8");
        Ok(())
    })
}

fn is_utf8(mut bytes: impl Iterator<Item = u8>) -> bool {
    while let Some(first) = bytes.next() {
        let (mut letter, length) = ([first, 0, 0, 0], first.leading_ones().clamp(1, 4) as usize);
        letter[1..length].fill_with(|| bytes.next().unwrap_or(0));
        if core::str::from_utf8(&letter[..length]).is_err() {
            return false;
        }
    }
    true
}

pub fn limits<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    each_string(inst, |arg| {
        let found = arg.text().bytes().filter(|byte| byte.leading_ones() != 1).count();
        ensure!(
            found <= MOST_CHARACTERS,
            "limit-operands",
            arg,
            "{arg} has {found} characters, but the limit is {MOST_CHARACTERS}"
        );
        Ok(())
    })?;
    let found = if inst.op == Op::ExtInst { inst.arg_count() } else { 0 };
    ensure!(
        found <= MOST_EXTENDED_ARGUMENTS,
        "limit-operands",
        inst,
        "{inst} has {found} arguments, but the limit is {MOST_EXTENDED_ARGUMENTS}"
    );
    Ok(())
}

pub fn image_operands<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(mask) = mask(inst).present().filter(|mask| mask.word() == 0) else { return Ok(()) };
    fault!("image-operands-empty", mask, "{inst} has a mask of image operands that names none")
        .help("leave the mask out")
        .cause(0u8)
        .emit()
}
