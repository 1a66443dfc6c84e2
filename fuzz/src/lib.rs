//! What the fuzz targets share.

use spvet::input::Input;
use spvet::{Checked, Level, Options, Rule, Specialization, Target, Validator, output};

/// Validates any input and renders its report. The last byte, which is no part of it, chooses the options.
pub fn validate_and_render(data: &[u8]) {
    let Some((&choice, bytes)) = data.split_last() else { return };
    let mut options = Options::new(Target::ALL[usize::from(choice & 31) % Target::ALL.len()]);
    match choice >> 5 & 3 {
        0 => {}
        1 => options.levels.strict = true,
        2 => (options.before_hlsl_legalization, options.relax_struct_store) = (true, true),
        // The checks then go on past what would have stopped them.
        _ => Rule::all().for_each(|rule| _ = options.levels.set(rule.id(), Level::Warn)),
    }
    options.specialization = (choice & 128 != 0).then(Specialization::default);
    options.error_limit = 4;

    let (mut validator, input) = (Validator::new(), Input::new(bytes, options.target));
    let report = validator.validate_input(&input, &options);
    let is_valid = report.is_valid();
    let located = validator.locate("fuzz", &input, report);
    assert_inert(&(output::human(&located) + &output::short(&located) + &output::classic(&located)));
    drop((output::json_located(&located), output::sarif([&located])));
    if let Some(words) = input.words() {
        assert!(spvet::text::disassemble(words).is_ok() || !is_valid, "a valid module cannot be disassembled");
    }
}

/// Writes a result as text and as JSON.
pub fn render(checked: &Checked) {
    assert_inert(&checked.text());
    drop(checked.json());
}

pub fn assert_inert(output: &str) {
    assert!(!output.contains('\x1b'), "an escape from the input reached the output");
}
