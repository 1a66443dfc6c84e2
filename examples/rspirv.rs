//! Validates a module that rspirv built, as a compiler would before it writes one.

use rspirv::binary::Assemble;
use rspirv::spirv::{AddressingModel, Capability, ExecutionMode, ExecutionModel, FunctionControl, MemoryModel};
use spvet::{Options, Target, Validator};

/// A compute shader that adds two floats, with the right instruction or the wrong one.
fn build(is_mistaken: bool) -> Result<Vec<u32>, rspirv::dr::Error> {
    let mut builder = rspirv::dr::Builder::new();
    builder.set_version(1, 3);
    builder.capability(Capability::Shader);
    builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    let (void, float) = (builder.type_void(), builder.type_float(32, None));
    let (signature, one) = (builder.type_function(void, []), builder.constant_bit32(float, 1f32.to_bits()));
    let main = builder.begin_function(void, None, FunctionControl::NONE, signature)?;
    builder.begin_block(None)?;
    if is_mistaken { builder.i_add(float, None, one, one) } else { builder.f_add(float, None, one, one) }?;
    builder.ret()?;
    builder.end_function()?;
    builder.entry_point(ExecutionModel::GLCompute, main, "main", []);
    builder.execution_mode(main, ExecutionMode::LocalSize, [1, 1, 1]);
    Ok(builder.module().assemble())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut validator, options) = (Validator::new(), Options::new(Target::VULKAN_1_1));
    println!("{}", validator.validate(&build(false)?, &options).into_result()?);

    let report = validator.validate(&build(true)?, &options);
    assert!(!report.is_valid());
    for error in report.errors() {
        println!("{} at instruction {:?}: {}", error.rule, error.location.map(|at| at.instruction), error.message);
    }
    Ok(())
}
