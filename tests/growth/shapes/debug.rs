//! Debug information, reflection and long strings.

use super::parts::{Parts, each};

pub fn debug_information(n: usize) -> String {
    Parts {
        imports: "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"".into(),
        debug: format!("%file = OpString \"a.vert\" %text = OpString \"{}\"", each(n, "int v#;")),
        types: "%source = OpExtInst %void %debug DebugSource %file %text ".to_owned()
            + &each(n, "%n# = OpConstant %uint @"),
        body: each(n, "%line# = OpExtInst %void %debug DebugLine %source %n# %n# %one %one"),
        ..Parts::default()
    }
    .text()
}

pub fn reflected_kernel(name: &str, reflected: &str) -> String {
    Parts {
        imports: "%set = OpExtInstImport \"NonSemantic.ClspvReflection.5\"".into(),
        entry_points: format!("OpEntryPoint GLCompute %k \"{name}\" OpExecutionMode %k LocalSize 1 1 1"),
        debug: format!("%name = OpString \"{reflected}\""),
        functions: "%k = OpFunction %void None %fn %start = OpLabel OpReturn OpFunctionEnd
                    %kernel = OpExtInst %void %set Kernel %k %name"
            .into(),
        ..Parts::default()
    }
    .text()
}

pub fn long_strings_named_often(n: usize) -> String {
    let long = "1".repeat(16 * n);
    Parts {
        imports: "OpCapability Linkage %set = OpExtInstImport \"NonSemantic.ClspvReflection.5\"".into(),
        entry_points: format!("OpEntryPoint GLCompute %main \"{long}\"") + &each(n, "OpEntryPoint Vertex %main \"e#\""),
        debug: format!("%name = OpString \"{long}\""),
        annotations: format!(
            "OpDecorate %main LinkageAttributes \"{long}\" Export OpDecorate %one UserSemantic \"{long}\" "
        ) + &each(n, "OpDecorate %one UserSemantic \"s#\""),
        functions: each(n, "%k# = OpExtInst %void %set Kernel %main %name"),
        ..Parts::default()
    }
    .text()
}
