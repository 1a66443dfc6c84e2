//! A host in the shape of rust-gpu's linker. It keeps the `spirv-tools` crate for its optimizer, its `binary` and
//! its `error::Message`, shares one `TargetEnv` between the tools, and validates with spvet. It needs `spirv-opt` on PATH.

use spirv_tools::opt::{self, Optimizer};
use spirv_tools::{TargetEnv, binary, error};

const SHADER: &str = include_str!("../../examples/shaders/valid.spvasm");
const FAULTY_SHADER: &str = include_str!("../../examples/shaders/invalid.spvasm");

/// This is as it was before the host changed to spvet.
fn optimize(env: TargetEnv, words: &[u32], validator_options: spirv_tools::val::ValidatorOptions) -> Vec<u32> {
    let mut optimizer = opt::create(Some(env));
    optimizer.register_performance_passes();
    let options = opt::Options { validator_options: Some(validator_options), ..Default::default() };
    let mut on_message = |message: error::Message| panic!("{}", message.message);
    optimizer.optimize(words, &mut on_message, Some(options)).unwrap().as_words().to_vec()
}

/// The import changes, and the target and the options are converted.
fn validate(env: TargetEnv, words: &[u32], options: spirv_tools::val::ValidatorOptions) -> Result<(), String> {
    use spvet::compat::val::{self, Validator};

    let options = val::ValidatorOptions {
        relax_struct_store: options.relax_struct_store,
        relax_logical_pointer: options.relax_logical_pointer,
        before_legalization: options.before_legalization,
        relax_block_layout: options.relax_block_layout,
        uniform_buffer_standard_layout: options.uniform_buffer_standard_layout,
        scalar_block_layout: options.scalar_block_layout,
        skip_block_layout: options.skip_block_layout,
        max_limits: vec![],
    };
    let validator = val::create(Some(env.to_string().parse().unwrap()));
    validator.validate(words, Some(options)).map_err(|error| error.to_string())
}

fn assemble(text: &str) -> Vec<u32> {
    spvet::text::assemble(text, spvet::Target::SPV_1_0).unwrap().into_words()
}

#[test]
fn it_optimizes_with_spirv_tools_and_validates_with_spvet() {
    let env = TargetEnv::Vulkan_1_2;
    let options = spirv_tools::val::ValidatorOptions { scalar_block_layout: true, ..Default::default() };
    let optimized = optimize(env, &assemble(SHADER), options.clone());
    let saved = binary::from_binary(&optimized);
    assert_eq!(validate(env, binary::to_binary(saved).unwrap(), options.clone()), Ok(()));

    let errors = validate(env, &assemble(FAULTY_SHADER), options).unwrap_err();
    assert!(errors.contains("Location") && errors.contains("OpFMul"), "{errors}");
}

#[test]
fn every_target_converts_by_its_name() {
    for &ours in spvet::compat::TargetEnv::ALL {
        let theirs: TargetEnv = ours.to_string().parse().unwrap();
        assert_eq!((theirs as u32, theirs.to_string().parse()), (ours as u32, Ok(ours)));
    }
}
