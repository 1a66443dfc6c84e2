//! Wide and deep types, with their constants, variables and pointers.

use super::parts::{Parts, each, wide_buffers};

pub fn nested_arrays(n: usize) -> String {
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

pub fn buffers_sharing_a_struct(n: usize) -> String {
    wide_buffers(n, 4, n).text()
}

pub fn accesses_of_a_wide_struct(n: usize) -> String {
    Parts {
        body: each(n, "%x# = OpLoad %wide %b0 OpStore %b0 %x# %y# = OpCopyObject %wide %x#"),
        ..wide_buffers(n, 4, 1)
    }
    .text()
}

pub fn long_pointer_chain(n: usize) -> String {
    let mut parts = wide_buffers(1, 4, 1);
    parts.types += "%element = OpTypePointer StorageBuffer %uint";
    parts.body = "%p0 = OpAccessChain %element %b0 %zero ".to_owned()
        + &each(n, "%p@ = OpAccessChain %element %p# OpStore %p@ %one");
    parts.text()
}

pub fn locals_of_a_laid_out_struct(n: usize) -> String {
    Parts {
        annotations: each(n, "OpMemberDecorate %wide # RelaxedPrecision")
            + &format!("OpMemberDecorate %wide {n} Offset 0"),
        types: format!("%wide = OpTypeStruct {} %ptr = OpTypePointer Function %wide", each(n + 1, "%uint")),
        body: each(n, "%v# = OpVariable %ptr Function"),
        ..Parts::default()
    }
    .text()
}

pub fn calls_between_twin_structs(n: usize) -> String {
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
pub fn nested_arrays_of_matrices(n: usize) -> String {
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

pub fn array_of_pointers(n: usize) -> String {
    Parts {
        types: format!("%ptr = OpTypePointer Function %uint %n = OpConstant %uint {n} %array = OpTypeArray %ptr %n"),
        body: "%v = OpVariable %ptr Function %all = OpCompositeConstruct %array ".to_owned() + &each(n, "%v"),
        ..Parts::default()
    }
    .text()
}

pub fn constants_of_a_tensor_of_high_rank(n: usize) -> String {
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

pub fn tensors_sharing_a_shape(n: usize) -> String {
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

pub fn part_of_a_large_insert(n: usize) -> String {
    let types = format!(
        "%length = OpConstant %uint {n} %array = OpTypeArray %uint %length %null = OpConstantNull %array
         %changed = OpSpecConstantOp %array CompositeInsert %one %null 0
         %part = OpSpecConstantOp %uint CompositeExtract %changed 0"
    );
    Parts { types, ..Parts::default() }.text()
}

/// The size of the workgroup has all constants folded, though one has a component for each of its operands.
pub fn long_operation_on_a_long_vector(n: usize) -> String {
    let types = format!(
        "%two = OpSpecConstantOp %uint IAdd %one %one %vector = OpTypeVector %uint {n}
         %long = OpSpecConstantOp %vector AccessChain {}",
        "%one ".repeat(n)
    );
    let entry_points =
        "OpEntryPoint GLCompute %main \"work\" OpExecutionModeId %main LocalSizeId %two %one %one".into();
    Parts { entry_points, types, ..Parts::default() }.text()
}

/// Each insert passes through 200 arrays of 16 elements.
pub fn deep_inserts(n: usize) -> String {
    let arrays = "%length = OpConstant %uint 16 %a0 = OpTypeArray %uint %length ".to_owned()
        + &each(199, "%a@ = OpTypeArray %a# %length");
    let insert = format!("%i# = OpSpecConstantOp %a199 CompositeInsert %one %null {}", "0 ".repeat(200));
    Parts { types: arrays + "%null = OpConstantNull %a199 " + &each(n, &insert), ..Parts::default() }.text()
}
