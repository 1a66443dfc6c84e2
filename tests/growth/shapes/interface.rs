//! Many entry points, and wide interfaces.

use super::parts::{Parts, call_chain, each};

pub fn entry_points_sharing_calls(n: usize) -> String {
    Parts {
        entry_points: each(n, "OpEntryPoint Vertex %e# \"e#\" %shared"),
        types: "%ptr = OpTypePointer Private %uint %shared = OpVariable %ptr Private".into(),
        functions: each(
            n,
            "%e# = OpFunction %void None %fn %el# = OpLabel %ec# = OpFunctionCall %void %f# OpReturn OpFunctionEnd",
        ) + &call_chain(n, "OpStore %shared %one OpReturn"),
        ..Parts::default()
    }
    .text()
}

pub fn entry_points_sharing_a_block(n: usize) -> String {
    Parts {
        interface: "%out".into(),
        entry_points: each(n, "OpEntryPoint Vertex %main \"e#\" %out"),
        annotations: each(n, "OpMemberDecorate %wide # Location #")
            + "OpDecorate %wide Block OpDecorate %spare Location 0",
        types: format!(
            "%wide = OpTypeStruct {} %ptr = OpTypePointer Output %wide %out = OpVariable %ptr Output
             %to_uint = OpTypePointer Output %uint %spare = OpVariable %to_uint Output",
            each(n, "%uint")
        ),
        ..Parts::default()
    }
    .text()
}

/// Each entry point gives the block new company, so each is checked anew.
pub fn stages_sharing_a_block(n: usize) -> String {
    Parts {
        entry_points: each(n, "OpEntryPoint Vertex %main \"e#\" %out %in#"),
        annotations: each(n, "OpMemberDecorate %wide # Location # OpDecorate %in# Location 0")
            + "OpDecorate %wide Block",
        types: format!(
            "%wide = OpTypeStruct {} %ptr = OpTypePointer Output %wide %out = OpVariable %ptr Output
             %to_uint = OpTypePointer Input %uint {}",
            each(n, "%uint"),
            each(n, "%in# = OpVariable %to_uint Input")
        ),
        ..Parts::default()
    }
    .text()
}

/// Each entry point calls the first of many helpers. Those call the next few, and each uses a few of many variables.
pub fn library_of_shaders(n: usize) -> String {
    const GLOBALS: usize = 100;
    let helper = |number: usize| {
        let call = |callee| format!("%c{number}_{callee} = OpFunctionCall %void %f{callee} ");
        let store = |step| format!("OpStore %g{} %one ", (3 * number + step) % GLOBALS);
        let body: String = (number + 1..n.min(number + 5)).map(call).chain((0..3).map(store)).collect();
        format!("%f{number} = OpFunction %void None %fn %l{number} = OpLabel {body} OpReturn OpFunctionEnd ")
    };
    let shader =
        "%e# = OpFunction %void None %fn %el# = OpLabel %ec# = OpFunctionCall %void %f0 OpReturn OpFunctionEnd";
    Parts {
        entry_points: each(n, &format!("OpEntryPoint Vertex %e# \"e#\" {}", each(GLOBALS, "%g#"))),
        types: "%ptr = OpTypePointer Private %uint ".to_owned() + &each(GLOBALS, "%g# = OpVariable %ptr Private"),
        functions: each(n, shader) + &(0..n).map(helper).collect::<String>(),
        ..Parts::default()
    }
    .text()
}

/// Only the last function of the chain uses all of them.
pub fn entry_points_sharing_many_globals(n: usize) -> String {
    let chain: String = (0..n)
        .map(|link| {
            let (next, global) = (link + 1, link % 40);
            format!(
                "%f{link} = OpFunction %void None %fn %l{link} = OpLabel %c{link} = OpFunctionCall %void %f{next}
                 OpStore %g{global} %one OpReturn OpFunctionEnd "
            )
        })
        .collect();
    let stores = each(40, "OpStore %g# %one");
    Parts {
        entry_points: each(n, &format!("OpEntryPoint Vertex %f0 \"e#\" {}", each(40, "%g#"))),
        types: "%ptr = OpTypePointer Private %uint ".to_owned() + &each(40, "%g# = OpVariable %ptr Private"),
        functions: chain
            + &format!("%f{n} = OpFunction %void None %fn %last = OpLabel {stores} OpReturn OpFunctionEnd"),
        ..Parts::default()
    }
    .text()
}

pub fn wide_interface(n: usize) -> String {
    let types = "%ptr = OpTypePointer Output %uint ".to_owned() + &each(n, "%v# = OpVariable %ptr Output");
    let (interface, annotations, body) =
        (each(n, "%v#"), each(n, "OpDecorate %v# Location #"), each(n, "OpStore %v# %one"));
    Parts { interface, annotations, types, body, ..Parts::default() }.text()
}

pub fn huge_arrays(n: usize) -> String {
    let length = n * n * 16;
    let types = format!(
        "%length = OpConstant %uint {length} %array = OpTypeArray %uint %length
         %ptr = OpTypePointer Output %array %out = OpVariable %ptr Output"
    );
    Parts { interface: "%out".into(), annotations: "OpDecorate %out Location 0".into(), types, ..Parts::default() }
        .text()
}

/// Each entry point but `%main` calls the same long chain, whose last function needs something of a device.
#[cfg(feature = "serde")]
pub fn library_with_needs(n: usize) -> String {
    let shader =
        "%e# = OpFunction %void None %fn %el# = OpLabel %ec# = OpFunctionCall %void %f0 OpReturn OpFunctionEnd";
    let needs = "%last = OpLabel %time = OpReadClockKHR %pair %one %read = OpLoad %Push %push";
    Parts {
        imports: "OpCapability ShaderClockKHR OpExtension \"SPV_KHR_shader_clock\"".into(),
        entry_points: each(n, "OpEntryPoint Vertex %e# \"e#\" %push"),
        annotations: "OpDecorate %Push Block OpMemberDecorate %Push 0 Offset 0".into(),
        types: "%pair = OpTypeVector %uint 2 %Push = OpTypeStruct %uint %ptr = OpTypePointer PushConstant %Push
                %push = OpVariable %ptr PushConstant"
            .into(),
        functions: each(n, shader) + &call_chain(n, "OpReturn").replace("%last = OpLabel", needs),
        ..Parts::default()
    }
    .text()
}

pub fn kernels_sharing_a_function(n: usize) -> String {
    Parts {
        entry_points: each(n, "OpEntryPoint Kernel %k \"k#\""),
        types: format!("%wide = OpTypeFunction %void {}", each(n, "%uint")),
        functions: "%k = OpFunction %void None %wide %start = OpLabel OpReturn OpFunctionEnd".into(),
        ..Parts::default()
    }
    .text()
}
