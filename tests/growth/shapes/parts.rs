//! What the shapes are built from.

/// `line` once for each number below `count`, with `#` for the number and `@` for the next one.
pub fn each(count: usize, line: &str) -> String {
    (0..count).map(|n| line.replace('#', &n.to_string()).replace('@', &(n + 1).to_string()) + "\n").collect()
}

/// The sections of a module, as assembly.
#[derive(Default)]
pub struct Parts {
    pub imports: String,
    pub interface: String,
    pub entry_points: String,
    pub debug: String,
    pub annotations: String,
    pub types: String,
    pub body: String,
    pub functions: String,
}

impl Parts {
    /// A vertex shader.
    pub fn text(self) -> String {
        let Self { imports, interface, entry_points, debug, annotations, types, body, functions } = self;
        format!(
            "OpCapability Shader {imports} OpMemoryModel Logical GLSL450
             OpEntryPoint Vertex %main \"main\" {interface} {entry_points} {debug} {annotations}
             %void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool %uint = OpTypeInt 32 0
             %yes = OpConstantTrue %bool %zero = OpConstant %uint 0 %one = OpConstant %uint 1 {types}
             %main = OpFunction %void None %fn %entry = OpLabel {body} OpReturn OpFunctionEnd {functions}"
        )
    }

    /// The vertex shader, and a fragment shader `%frag` with this interface and body.
    pub fn with_fragment(mut self, interface: &str, body: &str) -> String {
        self.entry_points +=
            &format!("OpEntryPoint Fragment %frag \"main\" {interface} OpExecutionMode %frag OriginUpperLeft");
        self.functions += &format!(" %frag = OpFunction %void None %fn %top = OpLabel {body} OpReturn OpFunctionEnd");
        self.text()
    }
}

pub fn body(body: String) -> String {
    Parts { body, ..Parts::default() }.text()
}

/// `%f0` calls `%f1` and so on, and each also does `work`.
pub fn call_chain(n: usize, work: &str) -> String {
    let link =
        format!("%f# = OpFunction %void None %fn %l# = OpLabel %c# = OpFunctionCall %void %f@ {work} OpFunctionEnd");
    each(n, &link) + &format!("%f{n} = OpFunction %void None %fn %last = OpLabel OpReturn OpFunctionEnd")
}

/// The struct `%wide` with members `stride` bytes apart, and `buffers` storage buffers `%b0`... of it.
pub fn wide_buffers(n: usize, stride: usize, buffers: usize) -> Parts {
    let offsets: String = (0..n).map(|n| format!("OpMemberDecorate %wide {n} Offset {}\n", n * stride)).collect();
    Parts {
        interface: each(buffers, "%b#"),
        annotations: offsets
            + "OpDecorate %wide Block "
            + &each(buffers, "OpDecorate %b# DescriptorSet 0 OpDecorate %b# Binding #"),
        types: format!("%wide = OpTypeStruct {} %ptr = OpTypePointer StorageBuffer %wide ", each(n, "%uint"))
            + &each(buffers, "%b# = OpVariable %ptr StorageBuffer"),
        ..Parts::default()
    }
}
