//! The command keeps, drops or refuses a fragment, by what the new grammar says.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

#[derive(Debug, PartialEq)]
enum Fate {
    Kept,
    Dropped,
    Refused,
}

fn core() -> Value {
    json!({
        "instructions": [{
            "opname": "OpNew", "aliases": ["OpOld"], "opcode": 7, "capabilities": ["A"],
            "operands": [{"kind": "IdRef", "name": "X"}, {"kind": "IdRef", "quantifier": "?"}],
        }],
        "operand_kinds": [{"kind": "Mask", "category": "BitEnum", "enumerants": [{"enumerant": "Bit", "value": "0x0010"}]}],
    })
}

/// Updates a checkout that has one fragment to `core()` and a set `known`.
fn fate(name: &str, fragment: &Value) -> Fate {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(std::thread::current().name().unwrap());
    let _ = fs::remove_dir_all(&root);
    for folder in ["headers", "grammar/khronos", "grammar/later"] {
        fs::create_dir_all(root.join(folder)).unwrap();
    }
    let path = root.join(format!("grammar/later/{name}.grammar.json"));
    fs::write(&path, fragment.to_string()).unwrap();
    for file in ["spirv.core", "extinst.known"] {
        fs::write(root.join(format!("headers/{file}.grammar.json")), core().to_string()).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_update-grammar"));
    let run = command.args(["headers", "--no-build", "--project", "."]).current_dir(&root).output().unwrap();
    let is_updated = root.join("grammar/khronos/spirv.core.grammar.json").exists();
    assert_eq!(is_updated, run.status.success());
    assert!(String::from_utf8(if is_updated { run.stdout } else { run.stderr }).unwrap().contains(name));
    match (is_updated, path.exists()) {
        (true, true) => Fate::Kept,
        (true, false) => Fate::Dropped,
        (false, exists) => exists.then_some(Fate::Refused).expect("a refusal deletes nothing"),
    }
}

#[test]
fn an_instruction_is_compared_by_names_number_and_operands() {
    let (id, optional) = (json!({"kind": "IdRef"}), json!({"kind": "IdRef", "quantifier": "?"}));
    for (wanted, instruction) in [
        (Fate::Dropped, json!({"opname": "OpOld", "opcode": 7, "capabilities": ["A"]})),
        (Fate::Dropped, json!({"opname": "OpNew", "opcode": 7, "operands": [id]})),
        (Fate::Dropped, json!({"opname": "OpNew", "opcode": 7, "operands": [id, optional], "corrects": true})),
        (Fate::Kept, json!({"opname": "OpOther", "opcode": 8})),
        (Fate::Kept, json!({"opname": "OpNewer", "aliases": ["OpNew"], "opcode": 7})),
        (Fate::Kept, json!({"opname": "OpNew", "opcode": 7, "extensions": ["SPV_B"]})),
        (Fate::Kept, json!({"opname": "OpNew", "opcode": 7, "operands": [id, optional, optional]})),
        (Fate::Kept, json!({"opname": "OpNew", "opcode": 7, "operands": [id, id], "corrects": true})),
        (Fate::Kept, json!({"opname": "OpNew", "opcode": 7, "capabilities": [], "corrects": true})),
        (Fate::Refused, json!({"opname": "OpNew", "opcode": 7, "operands": [id, id]})),
        (Fate::Refused, json!({"opname": "OpNew", "opcode": 8})),
        (Fate::Refused, json!({"opname": "OpOther", "opcode": 7})),
    ] {
        assert_eq!(fate("SPV_B", &json!({"instructions": [instruction]})), wanted, "{instruction}");
    }
}

#[test]
fn an_enumerant_is_compared_within_its_kind() {
    for (wanted, kind, category, value) in [
        (Fate::Dropped, "Mask", "BitEnum", 16),
        (Fate::Kept, "Other", "BitEnum", 16),
        (Fate::Refused, "Mask", "BitEnum", 32),
        (Fate::Refused, "Mask", "ValueEnum", 16),
    ] {
        let kind = json!({"kind": kind, "category": category, "enumerants": [{"enumerant": "Bit", "value": value}]});
        assert_eq!(fate("SPV_B", &json!({"operand_kinds": [kind]})), wanted, "{kind}");
    }
}

#[test]
fn an_instruction_set_is_compared_with_the_file_of_its_name() {
    assert_eq!(fate("extinst.known", &core()), Fate::Dropped);
    assert_eq!(fate("extinst.other", &core()), Fate::Kept);
}
