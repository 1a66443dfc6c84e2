//! One program, against `spvet::compat` and against the real crate. The real one runs the `spirv-val` on PATH,
//! which must be spvet under that name.

const BLOCK: &str = "
    OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
    %float = OpTypeFloat 32
    %pair = OpTypeStruct %float %float";

macro_rules! behaves_like_spirv_tools {
    ($test:ident, $($root:ident)::+) => {
        #[test]
        fn $test() {
            use $($root)::+::TargetEnv;
            use $($root)::+::val::{self, Validator, ValidatorLimits, ValidatorOptions};

            let words = |text: &str| spvet::text::assemble(text, spvet::Target::SPV_1_3).unwrap().into_words();
            let cause = |env, text: &str, options| val::create(env).validate(words(text), options).unwrap_err().diagnostic.unwrap();
            let limited = |limit, value| Some(ValidatorOptions { max_limits: vec![(limit, value)], ..Default::default() });
            let relaxed = ValidatorOptions {
                relax_struct_store: true,
                relax_logical_pointer: true,
                before_legalization: true,
                relax_block_layout: Some(true),
                uniform_buffer_standard_layout: true,
                scalar_block_layout: true,
                skip_block_layout: true,
                max_limits: vec![(ValidatorLimits::StructMembers, 2)],
            };

            assert_eq!(val::create(None).validate(words(BLOCK), None), Ok(()));
            assert_eq!(val::create(Some(TargetEnv::Universal_1_3)).validate(words(BLOCK), Some(relaxed)), Ok(()));
            assert!(cause(Some(TargetEnv::Vulkan_1_1), BLOCK, None).message.contains("does not permit the Linkage"));
            assert!(cause(None, BLOCK, limited(ValidatorLimits::IdBound, 2)).message.contains("above the limit of 2"));
            assert!(cause(None, BLOCK, limited(ValidatorLimits::StructMembers, 1)).message.contains("2 members"));
            let undefined = cause(None, &format!("{BLOCK} %none"), None);
            assert!(undefined.message.contains("never defined"));
            assert_eq!(undefined.index, 5);
        }
    };
}

behaves_like_spirv_tools!(compat, spvet::compat);
behaves_like_spirv_tools!(real_crate, spirv_tools);
