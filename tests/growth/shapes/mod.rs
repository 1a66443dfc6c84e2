//! Modules that grow in one direction each, where a careless pass would be quadratic or worse.

pub mod debug;
pub mod decorations;
pub mod errors;
pub mod flow;
pub mod interface;
mod parts;
pub mod pipeline;
pub mod types;
pub mod uniformity;

pub struct Shape {
    pub name: &'static str,
    pub is_valid: bool,
    pub text: fn(usize) -> String,
    /// The flags of the command under which it could be slow.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub flags: &'static str,
}

macro_rules! shapes {
    ($($subject:ident::$name:ident: $is_valid:literal $(with $flags:literal)?,)*) => {
        pub const ALL: &[Shape] = &[$(Shape {
            name: stringify!($name),
            is_valid: $is_valid,
            text: $subject::$name,
            flags: concat!($($flags)?),
        }),*];
    };
}

// Each with whether it is valid.
shapes! {
    debug::debug_information: true,
    debug::long_strings_named_often: false,
    decorations::semantics_of_one_variable: true,
    decorations::misplaced_member_decorations: true,
    decorations::decoration_groups: true,
    decorations::repeated_decorations: false,
    errors::mistyped_instructions: false,
    errors::undefined_ids: false,
    errors::errors_in_one_instruction: false with "--error-limit 0",
    errors::errors_with_source_lines: false,
    errors::errors_behind_calls: false,
    errors::errors_in_a_wide_struct: false,
    errors::redefined_variable: false,
    errors::redefined_function: false,
    errors::errors_in_a_function_with_a_long_name: false,
    flow::selections: true,
    flow::switch_with_phi: true,
    flow::operands_from_many_blocks: true,
    flow::unstructured_branches: false,
    flow::selections_sharing_a_merge: false with "--allow=merge-block",
    interface::entry_points_sharing_calls: true,
    interface::entry_points_sharing_a_block: true,
    interface::entry_points_sharing_many_globals: true,
    interface::library_of_shaders: true,
    interface::stages_sharing_a_block: false,
    interface::kernels_sharing_a_function: false,
    interface::wide_interface: true,
    interface::huge_arrays: true,
    pipeline::matching_interfaces: true with "--pipeline",
    pipeline::mismatching_interfaces: true with "--pipeline --error-limit=0",
    pipeline::interfaces_sharing_a_struct: false with "--pipeline",
    types::constants_of_a_tensor_of_high_rank: false,
    types::nested_arrays: true,
    types::buffers_sharing_a_struct: true,
    types::accesses_of_a_wide_struct: true,
    types::long_pointer_chain: true,
    types::long_operation_on_a_long_vector: false with "--requirements",
    types::locals_of_a_laid_out_struct: false,
    types::tensors_sharing_a_shape: false,
    types::calls_between_twin_structs: false with "--before-hlsl-legalization",
    types::nested_arrays_of_matrices: false with "--warn=layout-overlap",
    types::array_of_pointers: false with "--allow=logical-pointer",
    uniformity::variables_across_divergent_branches: true with "--warn=uniformity",
    uniformity::derivatives_behind_divergent_calls: true with "--warn=uniformity --error-limit=0",
    uniformity::loop_with_many_divergent_exits: true with "--warn=uniformity",
}
