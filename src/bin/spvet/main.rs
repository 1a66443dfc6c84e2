//! The `spvet` command.

use spvet::{DescriptorLayout, Options, Target, Validator};

fn main() {
    let (mut options, mut paths, mut args) = (Options::default(), Vec::new(), std::env::args().skip(1));
    while let Some(arg) = args.next() {
        let mut value = || args.next().expect("a value");
        let layout = |text: String| {
            text.split_once(':').map(|(a, b)| DescriptorLayout::new(a.parse().unwrap(), b.parse().unwrap()))
        };
        match arg.as_str() {
            "--version" => return,
            "--format" | "--jobs" => drop(value()),
            "--strict" => options.levels.strict = true,
            "--target-env" => options.target = Target::from_name(&value()).expect("a target"),
            "--relax-logical-pointer" => options.relax_logical_pointer = true,
            "--relax-struct-store" => options.relax_struct_store = true,
            "--relax-block-layout" => options.relax_block_layout = true,
            "--uniform-buffer-standard-layout" => options.uniform_buffer_standard_layout = true,
            "--scalar-block-layout" => options.scalar_block_layout = true,
            "--workgroup-scalar-block-layout" => options.workgroup_scalar_block_layout = true,
            "--skip-block-layout" => options.skip_block_layout = true,
            "--allow-localsizeid" => options.allow_localsizeid = true,
            "--allow-offset-texture-operand" => options.allow_offset_texture_operand = true,
            "--allow-vulkan-32-bit-bitwise" => options.allow_vulkan_32_bit_bitwise = true,
            "--before-hlsl-legalization" => options.before_hlsl_legalization = true,
            "--max-struct-members" => options.limits.struct_members = value().parse().unwrap(),
            "--max-struct-depth" => options.limits.struct_depth = value().parse().unwrap(),
            "--max-local-variables" => options.limits.local_variables = value().parse().unwrap(),
            "--max-global-variables" => options.limits.global_variables = value().parse().unwrap(),
            "--max-switch-branches" => options.limits.switch_branches = value().parse().unwrap(),
            "--max-function-args" => options.limits.function_args = value().parse().unwrap(),
            "--max-control-flow-nesting-depth" => options.limits.control_flow_nesting_depth = value().parse().unwrap(),
            "--max-access-chain-indexes" => options.limits.access_chain_indexes = value().parse().unwrap(),
            "--max-id-bound" => options.limits.id_bound = value().parse().unwrap(),
            "--buffer-descriptor-layout" => options.buffer_descriptor_layout = layout(value()),
            "--image-descriptor-layout" => options.image_descriptor_layout = layout(value()),
            "--sampler-descriptor-layout" => options.sampler_descriptor_layout = layout(value()),
            "--tensor-descriptor-layout" => options.tensor_descriptor_layout = layout(value()),
            _ => paths.push(arg),
        }
    }
    let (mut validator, mut valid) = (Validator::new(), true);
    for path in paths {
        let report = validator.validate_bytes(&std::fs::read(&path).expect("a file"), &options);
        let diagnostics = report.diagnostics().iter().map(|d| {
            let related: Vec<_> = d.related.iter().map(|label| label.location.instruction).collect();
            serde_json::json!({"severity": d.severity.to_string(), "rule": d.rule.id(), "message": d.message,
                "instruction": d.location.map(|at| at.instruction), "related": related, "vuids": d.vuids})
        });
        println!(
            "{}",
            serde_json::json!({"path": path, "valid": report.is_valid(), "diagnostics": diagnostics.collect::<Vec<_>>()})
        );
        valid &= report.is_valid();
    }
    std::process::exit(i32::from(!valid));
}
