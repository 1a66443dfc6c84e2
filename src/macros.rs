//! The macros that reach the build step's output.

/// A file that the build step has written: its expression, that of a `pool`, or its `path` for `include!`.
macro_rules! generated {
    (path $name:literal) => {
        concat!(env!("OUT_DIR"), "/", $name, ".rs")
    };
    (pool $name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".pool.rs"))
    };
    ($name:literal) => {
        include!(generated!(path $name))
    };
}

include!(generated!(path "rule_macro"));

/// A table with the result of a `const fn` for each opcode.
macro_rules! by_opcode {
    ($function:path) => {{
        let (mut table, mut number) = ([$function(Op(0)); _], 0);
        while number < table.len() {
            table[number] = $function(Op(number as u16));
            number += 1;
        }
        table
    }};
}
