//! What the messages about a device say, and which entry point has a need.

use serde_json::json;

use crate::sandbox::Sandbox;

/// Only `tiled` reaches the function that uses 48 KiB of shared memory, and only `painted` writes the buffer.
const TWO_STAGES: &str = r#"; Version: 1.0
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %tiled "tiled"
OpEntryPoint Fragment %painted "painted"
OpExecutionMode %tiled LocalSize 1 1 1
OpExecutionMode %painted OriginUpperLeft
OpDecorate %length SpecId 0
OpDecorate %block BufferBlock
OpMemberDecorate %block 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%length = OpSpecConstant %uint 12288
%array = OpTypeArray %uint %length
%tile_ptr = OpTypePointer Workgroup %array
%tile = OpVariable %tile_ptr Workgroup
%block = OpTypeStruct %uint
%data_ptr = OpTypePointer Uniform %block
%data = OpVariable %data_ptr Uniform
%helper = OpFunction %void None %fn
%1 = OpLabel
%2 = OpCopyObject %tile_ptr %tile
OpReturn
OpFunctionEnd
%tiled = OpFunction %void None %fn
%3 = OpLabel
%4 = OpFunctionCall %void %helper
OpReturn
OpFunctionEnd
%painted = OpFunction %void None %fn
%5 = OpLabel
%6 = OpCopyObject %data_ptr %data
OpReturn
OpFunctionEnd
"#;

fn sandbox() -> Sandbox {
    let stores = json!({"features": {"VkPhysicalDeviceFeatures": {"fragmentStoresAndAtomics": true}}});
    let memory =
        json!({"properties": {"VkPhysicalDeviceProperties": {"limits": {"maxComputeSharedMemorySize": 32768}}}});
    let profile = |blocks: &[&str]| json!({"api-version": "1.1.0", "capabilities": blocks});
    let file = json!({
        "capabilities": {"stores": stores, "memory": memory},
        "profiles": {"laptop": profile(&["stores", "memory"]), "phone": profile(&["stores"])},
    });
    let sandbox = Sandbox::new();
    sandbox.file("devices.json", file.to_string());
    sandbox.file("a.spvasm", TWO_STAGES);
    sandbox
}

#[test]
fn a_message_gives_the_need_and_what_each_device_has() {
    sandbox().run("--format short --devices devices.json a.spvasm").ends(
        1,
        "\"tiled\" needs 49,152 bytes of shared memory, but laptop offers 32,768 and phone guarantees only Vulkan's \
         minimum of 16,384 (maxComputeSharedMemorySize)",
    );
}

#[test]
fn a_limit_can_be_reached_but_not_passed() {
    let sandbox = sandbox();
    let run = |length| sandbox.run(&format!("--device devices.json --profile laptop --spec-const 0={length} a.spvasm"));
    run(8192).is_clean();
    run(8193).ends(1, "32,772 bytes");
}

#[test]
fn a_need_belongs_to_the_entry_points_that_reach_it() {
    let rows = sandbox().run("--requirements --format json a.spvasm").rows();
    let has = |entry: usize, name| rows[0]["requirements"]["entry_points"][entry].to_string().contains(name);
    assert!(has(0, "maxComputeSharedMemorySize") && !has(1, "maxComputeSharedMemorySize"));
    assert!(has(1, "fragmentStoresAndAtomics") && !has(0, "fragmentStoresAndAtomics"));
}
