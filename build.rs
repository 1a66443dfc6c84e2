//! Compiles `grammar/` into the static tables that drive the validator.

mod codegen;

fn main() {
    if let Err(cause) = codegen::run() {
        eprintln!("error: {cause}");
        std::process::exit(1);
    }
}
