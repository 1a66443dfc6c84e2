//! Each kind of change that the fragments of `grammar/later` make reaches the tables.

use spvet::grammar::{Capability, ExtSet, Extension, Op, OperandKind, Quantity};

#[test]
fn fragments_add_instructions_enumerants_kinds_and_sets() {
    assert_eq!(Op::from_name("OpPredicatedLoadINTEL"), Some(Op(6258)));
    assert!(Capability::WeakLinkageAMD.implies(Capability::Linkage));
    assert_eq!(OperandKind::GatherModes.enumerant(1).unwrap().name(), "GatherDQCOM");
    let set = ExtSet::from_name("NonSemantic.Graph.DebugInfo.1").unwrap();
    assert_eq!(set.instruction(3).unwrap().name(), "DebugTensor");
}

#[test]
fn a_promoted_name_keeps_its_old_one_and_both_extensions() {
    assert_eq!(Capability::SplitBarrierINTEL, Capability::SplitBarrierEXT);
    let entry = Capability::SplitBarrierINTEL.entry().unwrap();
    assert_eq!(entry.name(), "SplitBarrierEXT");
    for name in ["SPV_EXT_split_barrier", "SPV_INTEL_split_barrier"] {
        assert!(entry.extensions().contains(&Extension::from_name(name).unwrap()));
    }
}

#[test]
fn fragments_extend_and_correct_entries() {
    let operands = |op: Op| op.entry().unwrap().operands();
    assert_eq!(operands(Op::HitObjectRecordFromQueryEXT)[4].quantity(), Quantity::Optional);
    assert_eq!(operands(Op::ReadPipeBlockingALTERA)[0].name(), "Pipe");
    assert_eq!(Capability::Int64ImageEXT.entry().unwrap().capabilities(), [Capability::Int64]);
}

#[test]
fn a_set_for_one_version_comes_before_the_set_for_all() {
    let set = |name| ExtSet::from_name(name).unwrap().name();
    assert_eq!(set("NonSemantic.Shader.DebugInfo.100"), "NonSemantic.Shader.DebugInfo.100");
    assert_eq!(set("NonSemantic.Shader.DebugInfo.101"), "NonSemantic.Shader.DebugInfo");
}
