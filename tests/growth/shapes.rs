//! Modules that grow in one direction each, where a careless pass would be quadratic or worse.

pub struct Shape {
    pub name: &'static str,
    pub is_valid: bool,
    pub text: fn(usize) -> String,
    /// The flags of the command under which it could be slow.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub flags: &'static str,
}

macro_rules! shapes {
    ($($name:ident: $is_valid:literal $(with $flags:literal)?,)*) => {
        pub const ALL: &[Shape] = &[$(Shape { name: stringify!($name), is_valid: $is_valid, text: $name, flags: concat!($($flags)?) }),*];
    };
}

shapes! {
    selections: true,
    switch_with_phi: true,
    operands_from_many_blocks: true,
    entry_points_sharing_calls: true,
    entry_points_sharing_a_block: true,
    entry_points_sharing_many_globals: true,
    library_of_shaders: true,
    stages_sharing_a_block: false,
    kernels_sharing_a_function: false,
    semantics_of_one_variable: true,
    misplaced_member_decorations: true,
    constants_of_a_tensor_of_high_rank: false,
    decoration_groups: true,
    debug_information: true,
    wide_interface: true,
    huge_arrays: true,
    nested_arrays: true,
    buffers_sharing_a_struct: true,
    accesses_of_a_wide_struct: true,
    long_pointer_chain: true,
    matching_interfaces: true with "--pipeline",
    mismatching_interfaces: true with "--pipeline --error-limit=0",
    interfaces_sharing_a_struct: false with "--pipeline",
    variables_across_divergent_branches: true with "--warn=uniformity",
    derivatives_behind_divergent_calls: true with "--warn=uniformity --error-limit=0",
    loop_with_many_divergent_exits: true with "--warn=uniformity",
    mistyped_instructions: false,
    undefined_ids: false,
    errors_in_one_instruction: false,
    errors_with_source_lines: false,
    errors_behind_calls: false,
    errors_in_a_wide_struct: false,
    repeated_decorations: false,
    redefined_variable: false,
    redefined_function: false,
    locals_of_a_laid_out_struct: false,
    long_strings_named_often: false,
    tensors_sharing_a_shape: false,
    errors_in_a_function_with_a_long_name: false,
    unstructured_branches: false,
    calls_between_twin_structs: false with "--before-hlsl-legalization",
    nested_arrays_of_matrices: false with "--warn=layout-overlap",
    array_of_pointers: false with "--allow=logical-pointer",
    selections_sharing_a_merge: false with "--allow=merge-block",
}

/// `line` once for each number below `count`, with `#` for the number and `@` for the next one.
fn each(count: usize, line: &str) -> String {
    (0..count).map(|n| line.replace('#', &n.to_string()).replace('@', &(n + 1).to_string()) + "\n").collect()
}

#[derive(Default)]
struct Parts {
    imports: String,
    interface: String,
    entry_points: String,
    debug: String,
    annotations: String,
    types: String,
    body: String,
    functions: String,
}

impl Parts {
    /// A vertex shader.
    fn text(self) -> String {
        let Self { imports, interface, entry_points, debug, annotations, types, body, functions } = self;
        format!(
            "OpCapability Shader {imports} OpMemoryModel Logical GLSL450
             OpEntryPoint Vertex %main \"main\" {interface} {entry_points} {debug} {annotations}
             %void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool %uint = OpTypeInt 32 0
             %yes = OpConstantTrue %bool %zero = OpConstant %uint 0 %one = OpConstant %uint 1 {types}
             %main = OpFunction %void None %fn %entry = OpLabel {body} OpReturn OpFunctionEnd {functions}"
        )
    }
}

fn body(body: String) -> String {
    Parts { body, ..Parts::default() }.text()
}

/// `%f0` calls `%f1` and so on, and each also does `work`.
fn call_chain(n: usize, work: &str) -> String {
    let link =
        format!("%f# = OpFunction %void None %fn %l# = OpLabel %c# = OpFunctionCall %void %f@ {work} OpFunctionEnd");
    each(n, &link) + &format!("%f{n} = OpFunction %void None %fn %last = OpLabel OpReturn OpFunctionEnd")
}

/// The struct `%wide` with members `stride` bytes apart, and `buffers` storage buffers `%b0`... of it.
fn wide_buffers(n: usize, stride: usize, buffers: usize) -> Parts {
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

fn selections(n: usize) -> String {
    body(each(n, "OpSelectionMerge %m# None OpBranchConditional %yes %t# %m# %t# = OpLabel OpBranch %m# %m# = OpLabel"))
}

fn switch_with_phi(n: usize) -> String {
    let (cases, blocks, values) = (each(n, "# %c#"), each(n, "%c# = OpLabel OpBranch %end"), each(n, "%one %c#"));
    body(format!(
        "OpSelectionMerge %end None OpSwitch %one %end {cases} {blocks} %end = OpLabel %phi = OpPhi %uint %one %entry {values}"
    ))
}

fn operands_from_many_blocks(n: usize) -> String {
    let blocks = each(n, "OpBranch %b# %b# = OpLabel %v# = OpIAdd %uint %one %one");
    Parts {
        types: format!("%length = OpConstant %uint {n} %array = OpTypeArray %uint %length"),
        body: format!("{blocks} %all = OpCompositeConstruct %array {}", each(n, "%v#")),
        ..Parts::default()
    }
    .text()
}

fn entry_points_sharing_calls(n: usize) -> String {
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

fn kernels_sharing_a_function(n: usize) -> String {
    Parts {
        entry_points: each(n, "OpEntryPoint Kernel %k \"k#\""),
        types: format!("%wide = OpTypeFunction %void {}", each(n, "%uint")),
        functions: "%k = OpFunction %void None %wide %start = OpLabel OpReturn OpFunctionEnd".into(),
        ..Parts::default()
    }
    .text()
}

pub fn semantics_of_one_variable(n: usize) -> String {
    Parts {
        annotations: each(n, "OpDecorate %v UserSemantic \"s#\""),
        types: "%ptr = OpTypePointer Private %uint %v = OpVariable %ptr Private".into(),
        ..Parts::default()
    }
    .text()
}

pub fn part_of_a_large_insert(n: usize) -> String {
    let types = format!(
        "%length = OpConstant %uint {n} %array = OpTypeArray %uint %length %null = OpConstantNull %array
         %changed = OpSpecConstantOp %array CompositeInsert %one %null 0
         %part = OpSpecConstantOp %uint CompositeExtract %changed 0"
    );
    Parts { types, ..Parts::default() }.text()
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

/// Each draws a warning.
fn misplaced_member_decorations(n: usize) -> String {
    let flat: String = (n / 2..n).map(|member| format!("OpMemberDecorate %wide {member} Flat ")).collect();
    Parts {
        interface: "%in".into(),
        annotations: flat + "OpDecorate %in Location 0",
        types: format!(
            "%wide = OpTypeStruct {} %ptr = OpTypePointer Input %wide %in = OpVariable %ptr Input",
            each(n, "%uint")
        ),
        ..Parts::default()
    }
    .text()
}

pub fn decoration_groups(n: usize) -> String {
    let group = each(n, "OpDecorate %group UserSemantic \"s#\"") + "%group = OpDecorationGroup ";
    let types = "%ptr = OpTypePointer Private %uint ".to_owned() + &each(n, "%v# = OpVariable %ptr Private");
    Parts { annotations: group + &each(n, "OpGroupDecorate %group %v#"), types, ..Parts::default() }.text()
}

fn debug_information(n: usize) -> String {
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

fn wide_interface(n: usize) -> String {
    let types = "%ptr = OpTypePointer Output %uint ".to_owned() + &each(n, "%v# = OpVariable %ptr Output");
    let (interface, annotations, body) =
        (each(n, "%v#"), each(n, "OpDecorate %v# Location #"), each(n, "OpStore %v# %one"));
    Parts { interface, annotations, types, body, ..Parts::default() }.text()
}

fn huge_arrays(n: usize) -> String {
    let length = n * n * 16;
    let types = format!(
        "%length = OpConstant %uint {length} %array = OpTypeArray %uint %length
         %ptr = OpTypePointer Output %array %out = OpVariable %ptr Output"
    );
    Parts { interface: "%out".into(), annotations: "OpDecorate %out Location 0".into(), types, ..Parts::default() }
        .text()
}

fn nested_arrays(n: usize) -> String {
    let arrays = "%a0 = OpTypeArray %uint %one ".to_owned() + &each(n, "%a@ = OpTypeArray %a# %one");
    let variables = format!("%ptr = OpTypePointer Private %a{n} ")
        + &each(n, &format!("%v# = OpVariable %ptr Private %k# = OpConstantNull %a{n}"));
    Parts {
        interface: each(n, "%v#"),
        types: arrays + &variables,
        body: each(n, "OpStore %v# %k#"),
        ..Parts::default()
    }
    .text()
}

fn buffers_sharing_a_struct(n: usize) -> String {
    wide_buffers(n, 4, n).text()
}

fn accesses_of_a_wide_struct(n: usize) -> String {
    Parts {
        body: each(n, "%x# = OpLoad %wide %b0 OpStore %b0 %x# %y# = OpCopyObject %wide %x#"),
        ..wide_buffers(n, 4, 1)
    }
    .text()
}

fn long_pointer_chain(n: usize) -> String {
    let mut parts = wide_buffers(1, 4, 1);
    parts.types += "%element = OpTypePointer StorageBuffer %uint";
    parts.body = "%p0 = OpAccessChain %element %b0 %zero ".to_owned()
        + &each(n, "%p@ = OpAccessChain %element %p# OpStore %p@ %one");
    parts.text()
}

fn mistyped_instructions(n: usize) -> String {
    body(each(n, "%x# = OpFAdd %uint %one %one"))
}

fn undefined_ids(n: usize) -> String {
    body(each(n, "%x# = OpIAdd %uint %missing# %one"))
}

fn errors_in_one_instruction(n: usize) -> String {
    Parts { interface: each(n, "%missing# %one"), ..Parts::default() }.text()
}

fn errors_with_source_lines(n: usize) -> String {
    let debug = format!("%file = OpString \"a.vert\" OpSource GLSL 450 %file \"{}\"", each(n, "int v#;"));
    Parts { debug, body: each(n, "OpLine %file @ 1 %x# = OpFAdd %uint %one %one"), ..Parts::default() }.text()
}

fn errors_behind_calls(n: usize) -> String {
    Parts { body: "%call = OpFunctionCall %void %f0".into(), functions: call_chain(n, "OpKill"), ..Parts::default() }
        .text()
}

fn errors_in_a_wide_struct(n: usize) -> String {
    wide_buffers(n, 2, n).text()
}

fn repeated_decorations(n: usize) -> String {
    let mut parts = wide_buffers(1, 4, 1);
    parts.annotations +=
        &each(n, "OpDecorate %b0 Binding # OpMemberDecorate %wide 0 Offset # OpDecorate %b0 BuiltIn Position");
    parts.text()
}

fn redefined_variable(n: usize) -> String {
    Parts {
        annotations: each(n, "OpDecorate %v NonWritable"),
        types: "%ptr = OpTypePointer Function %uint".into(),
        body: each(n, "%v = OpVariable %ptr Function"),
        ..Parts::default()
    }
    .text()
}

fn redefined_function(n: usize) -> String {
    let declaration = |lines| format!("%f = OpFunction %void None %fn {lines} OpFunctionEnd ");
    Parts { functions: declaration(each(n, "OpNoLine")) + &declaration(String::new()).repeat(n), ..Parts::default() }
        .text()
}

fn locals_of_a_laid_out_struct(n: usize) -> String {
    Parts {
        annotations: each(n, "OpMemberDecorate %wide # RelaxedPrecision")
            + &format!("OpMemberDecorate %wide {n} Offset 0"),
        types: format!("%wide = OpTypeStruct {} %ptr = OpTypePointer Function %wide", each(n + 1, "%uint")),
        body: each(n, "%v# = OpVariable %ptr Function"),
        ..Parts::default()
    }
    .text()
}

fn constants_of_a_tensor_of_high_rank(n: usize) -> String {
    let tensor = |rank: usize| {
        format!(
            "%rank{rank} = OpConstant %uint {rank} %sizes{rank} = OpTypeArray %uint %rank{rank}
             %shape{rank} = OpConstantComposite %sizes{rank} {} %t{rank} = OpTypeTensorARM %uint %rank{rank} %shape{rank} ",
            each(rank, "%one")
        )
    };
    let constants = each(n, &format!("%k# = OpConstantComposite %t{} %slice", n + 1));
    Parts {
        imports: "OpCapability TensorsARM OpExtension \"SPV_ARM_tensors\"".into(),
        types: tensor(n) + &tensor(n + 1) + &format!("%slice = OpConstantNull %t{n} {constants}"),
        ..Parts::default()
    }
    .text()
}

fn long_strings_named_often(n: usize) -> String {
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

fn errors_in_a_function_with_a_long_name(n: usize) -> String {
    Parts {
        interface: "%shared".into(),
        debug: format!("OpName %main \"{}\"", "f".repeat(16 * n)),
        types: "%ptr = OpTypePointer Workgroup %uint %shared = OpVariable %ptr Workgroup".into(),
        body: each(n, "OpStore %shared %one"),
        ..Parts::default()
    }
    .text()
}

/// Each insert passes through 200 arrays of 16 elements.
pub fn deep_inserts(n: usize) -> String {
    let arrays = "%length = OpConstant %uint 16 %a0 = OpTypeArray %uint %length ".to_owned()
        + &each(199, "%a@ = OpTypeArray %a# %length");
    let insert = format!("%i# = OpSpecConstantOp %a199 CompositeInsert %one %null {}", "0 ".repeat(200));
    Parts { types: arrays + "%null = OpConstantNull %a199 " + &each(n, &insert), ..Parts::default() }.text()
}

fn tensors_sharing_a_shape(n: usize) -> String {
    let shape = format!(
        "%rank = OpConstant %uint {n} %sizes = OpTypeArray %uint %rank %shape = OpConstantComposite %sizes {}",
        each(n, "%one")
    );
    Parts {
        imports: "OpCapability TensorsARM OpExtension \"SPV_ARM_tensors\"".into(),
        types: shape + &each(n, "%t# = OpTypeTensorARM %uint %rank %shape"),
        ..Parts::default()
    }
    .text()
}

/// A group with a name of `4 * n` bytes, for `n` targets.
pub fn group_with_a_long_name(n: usize) -> String {
    let group = format!("OpDecorate %group UserSemantic \"{}\" %group = OpDecorationGroup ", "name".repeat(n));
    let types = "%ptr = OpTypePointer Private %uint ".to_owned() + &each(n, "%v# = OpVariable %ptr Private");
    Parts { annotations: group + &each(n, "OpGroupDecorate %group %v#"), types, ..Parts::default() }.text()
}

fn calls_between_twin_structs(n: usize) -> String {
    let members = each(n, "%uint");
    Parts {
        annotations: each(n, "OpMemberDecorate %A # RelaxedPrecision OpMemberDecorate %B # RelaxedPrecision"),
        types: format!(
            "%A = OpTypeStruct {members} %B = OpTypeStruct {members} %to_a = OpTypePointer Function %A
             %to_b = OpTypePointer Function %B %takes_b = OpTypeFunction %void %to_b"
        ),
        body: "%a = OpVariable %to_a Function ".to_owned() + &each(n, "%c# = OpFunctionCall %void %f %a"),
        functions:
            "%f = OpFunction %void None %takes_b %b = OpFunctionParameter %to_b %l = OpLabel OpReturn OpFunctionEnd"
                .into(),
        ..Parts::default()
    }
    .text()
}

/// No stride has room for the matrix.
fn nested_arrays_of_matrices(n: usize) -> String {
    let mut parts = wide_buffers(n, 64, 1);
    parts.annotations += &each(
        n,
        "OpDecorate %a@ ArrayStride 16 OpMemberDecorate %wide # ColMajor OpMemberDecorate %wide # MatrixStride 16",
    );
    parts.types = "%float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4 %a0 = OpTypeMatrix %vec4 4 ".to_owned()
        + &each(n, "%a@ = OpTypeArray %a# %one")
        + &parts.types.replace("%uint", &format!("%a{n}"));
    parts.text()
}

fn array_of_pointers(n: usize) -> String {
    Parts {
        types: format!("%ptr = OpTypePointer Function %uint %n = OpConstant %uint {n} %array = OpTypeArray %ptr %n"),
        body: "%v = OpVariable %ptr Function %all = OpCompositeConstruct %array ".to_owned() + &each(n, "%v"),
        ..Parts::default()
    }
    .text()
}

/// Only the last of the many ways into the merge block comes from outside.
fn selections_sharing_a_merge(n: usize) -> String {
    let headers =
        each(n, "%h# = OpLabel OpSelectionMerge %m None OpBranchConditional %yes %h@ %q# %q# = OpLabel OpReturn");
    let exits = each(n, "%e# = OpLabel OpBranchConditional %yes %e@ %m");
    body(format!(
        "OpSelectionMerge %m None OpBranchConditional %yes %h0 %outside {headers} %h{n} = OpLabel OpBranch %e0
         {exits} %e{n} = OpLabel OpReturn %outside = OpLabel OpBranch %m %m = OpLabel"
    ))
}

fn unstructured_branches(n: usize) -> String {
    body("OpBranch %b0 %b0 = OpLabel ".to_owned() + &each(n, "OpBranchConditional %yes %b0 %b@ %b@ = OpLabel"))
}

/// Structs in a buffer, selections and an access chain, each as deep as the default limits allow.
pub fn deepest() -> String {
    let (structs, selections) = (254, 1023);
    let closings: String = (0..selections).rev().map(|n| format!("OpBranch %m{n} %m{n} = OpLabel ")).collect();
    Parts {
        interface: "%buffer".into(),
        annotations: each(structs + 1, "OpMemberDecorate %s# 0 Offset 0")
            + &format!("OpDecorate %s{structs} Block OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0"),
        types: format!(
            "%s0 = OpTypeStruct %uint {} %ptr = OpTypePointer StorageBuffer %s{structs}
             %element = OpTypePointer StorageBuffer %uint %buffer = OpVariable %ptr StorageBuffer",
            each(structs, "%s@ = OpTypeStruct %s#")
        ),
        body: each(selections, "OpSelectionMerge %m# None OpBranchConditional %yes %t# %m# %t# = OpLabel")
            + &format!("%leaf = OpAccessChain %element %buffer {} {closings}", each(structs + 1, "%zero")),
        ..Parts::default()
    }
    .text()
}

impl Parts {
    /// The vertex shader, and a fragment shader `%frag` with this interface and body.
    fn with_fragment(mut self, interface: &str, body: &str) -> String {
        self.entry_points +=
            &format!("OpEntryPoint Fragment %frag \"main\" {interface} OpExecutionMode %frag OriginUpperLeft");
        self.functions += &format!(" %frag = OpFunction %void None %fn %top = OpLabel {body} OpReturn OpFunctionEnd");
        self.text()
    }
}

/// `n` outputs of `%given` and as many inputs of `%taken`, `step` locations apart.
fn interfaces(n: usize, step: usize, types: &str) -> String {
    let locations = |n| format!("OpDecorate %o{n} Location {0} OpDecorate %i{n} Location {0}\n", n * step);
    Parts {
        interface: each(n, "%o#"),
        annotations: (0..n).map(locations).collect(),
        types: format!("%float = OpTypeFloat 32 {types} %out = OpTypePointer Output %given ")
            + "%in = OpTypePointer Input %taken "
            + &each(n, "%o# = OpVariable %out Output %i# = OpVariable %in Input"),
        ..Parts::default()
    }
    .with_fragment(&each(n, "%i#"), "")
}

fn matching_interfaces(n: usize) -> String {
    interfaces(n, 1, "%given = OpTypeVector %float 4 %taken = OpTypeVector %float 2")
}

pub fn mismatching_interfaces(n: usize) -> String {
    interfaces(n, 1, "%given = OpTypeVector %float 2 %taken = OpTypeVector %float 4")
}

pub fn interfaces_sharing_a_struct(n: usize) -> String {
    let members = each(n, "%float");
    interfaces(n, n, &format!("%given = OpTypeStruct {members} %taken = OpTypeStruct {members}"))
}

/// A fragment shader whose `%differs` is a condition that each invocation has its own value of.
fn divergent(locals: &str, body: &str, functions: String) -> String {
    Parts {
        annotations: "OpDecorate %input Location 0".into(),
        types: "%float = OpTypeFloat 32 %half = OpConstant %float 0.5 %local = OpTypePointer Function %float
                %in = OpTypePointer Input %float %input = OpVariable %in Input"
            .into(),
        functions,
        ..Parts::default()
    }
    .with_fragment(
        "%input",
        &format!("{locals} %x = OpLoad %float %input %differs = OpFOrdLessThan %bool %x %half {body}"),
    )
}

/// Each variable is read at the start and the end, and written under its own branch in between.
pub fn variables_across_divergent_branches(n: usize) -> String {
    let branch = "OpSelectionMerge %m# None OpBranchConditional %differs %t# %m#
                  %t# = OpLabel OpStore %v# %half %d# = OpDPdx %float %x OpBranch %m# %m# = OpLabel";
    let body = each(n, "%a# = OpLoad %float %v#") + &each(n, branch) + &each(n, "%b# = OpLoad %float %v#");
    divergent(&each(n, "%v# = OpVariable %local Function"), &body, String::new())
}

fn derivatives_behind_divergent_calls(n: usize) -> String {
    let body = "OpSelectionMerge %end None OpBranchConditional %differs %then %end
                %then = OpLabel %call = OpFunctionCall %void %f0 OpBranch %end %end = OpLabel";
    divergent("", body, call_chain(n, "%d# = OpDPdx %float %half OpReturn"))
}

fn loop_with_many_divergent_exits(n: usize) -> String {
    let exits = each(n, "%b# = OpLabel %s# = OpFAdd %float %half %half OpBranchConditional %differs %end %b@");
    let body = format!(
        "OpBranch %head %head = OpLabel OpLoopMerge %end %b{n} None OpBranch %b0 {exits}
         %b{n} = OpLabel OpBranch %head %end = OpLabel %d = OpDPdx %float %s0"
    );
    divergent("", &body, String::new())
}
