//! Trials of the `storage` statements.

use spvet::grammar::OperandKind;

use crate::module::Module;
use crate::notation::{Clause, Tokens, enumerants, others};
use crate::trial::{Trial, each};

/// One of these fits each pattern of the table.
const FIT_DATA: [&str; 3] = ["OpTypeStruct", "OpTypeSampler", "OpTypeImage %d0 TileImageDataEXT 0 0 0 2 Unknown"];

fn holding(storage: &str, data: &str) -> Module {
    let mut module = Module::new("GLCompute");
    module.uint();
    let data = module.declare(data);
    module.variable(storage, &data, "");
    module
}

/// A module whose variable does not fit a pattern of the table.
fn holding_unfit(storage: &str, pattern: Tokens) -> Module {
    if pattern == ["storage_2d_image"] {
        return holding(storage, "OpTypeImage %d0 3D 0 0 0 2 Unknown");
    }
    let mut module = Module::new("GLCompute");
    let (flag, byte) = (module.declare("OpTypeBool"), module.declare("OpTypeInt 8 0"));
    let pair = module.declare(format!("OpTypeStruct {flag} {byte}"));
    let row = module.array(&pair, 2);
    let grid = module.array(&row, 2);
    module.variable(storage, &grid, "");
    module
}

/// A module that reads a number, and perhaps writes it.
fn accessing(storage: &str, model: &'static str, writes: bool) -> Module {
    let mut module = Module::new(model);
    let uint = module.uint();
    let variable = module.variable(storage, &uint, "");
    module.body.extend(writes.then(|| format!("OpStore {variable} %loaded")));
    module
}

fn initialized(storage: &str, value: u32) -> Module {
    let mut module = Module::new("GLCompute");
    let uint = module.uint();
    let initializer =
        if value == 0 { module.declare(format!("OpConstantNull {uint}")) } else { module.constant(value) };
    module.variable(storage, &uint, &initializer);
    module
}

pub fn trials(clause: &Clause) -> Vec<Trial> {
    let trial = |storage: &'static str| {
        let reading = || accessing(storage, "GLCompute", false);
        Some(match clause.demand() {
            [word @ ("in" | "written-in"), models @ ..] => {
                let (kind, writes) = (OperandKind::ExecutionModel, *word == "written-in");
                let rule = if writes { "read-only-storage" } else { "storage-execution-model" };
                let module = |model| accessing(storage, model, writes);
                Trial::new(storage, rule, each(&others(models, kind), module), each(&enumerants(models, kind), module))
            }
            ["read-only"] => {
                Trial::new(storage, "read-only-storage", vec![accessing(storage, "GLCompute", true)], vec![reading()])
            }
            ["needs", condition @ ..] => Trial::of_condition(storage, "pointer-storage-class", condition, reading()),
            [word @ ("holds" | "pointee"), pattern @ ..] => {
                let rule = if *word == "holds" { "variable-type" } else { "pointer-storage-class" };
                let twins = FIT_DATA.map(|data| holding(storage, data));
                Trial::new(storage, rule, vec![holding_unfit(storage, pattern)], twins.into())
            }
            ["initializer", ..] => Trial::new(
                storage,
                "variable-initializer",
                vec![initialized(storage, 1)],
                vec![initialized(storage, 0)],
            ),
            ["uninitialized"] => {
                Trial::new(storage, "variable-initializer", vec![initialized(storage, 0)], vec![reading()])
            }
            [bits @ ("bits8" | "bits16"), condition @ ..] => {
                let narrow = holding(storage, &format!("OpTypeInt {} 0", &bits[4..]));
                Trial::of_condition(storage, "narrow-storage", condition, narrow)
            }
            _ => return None,
        })
    };
    clause.subjects(OperandKind::StorageClass).iter().filter_map(|class| trial(class.name())).collect()
}
