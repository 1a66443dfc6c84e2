//! Assembly text, as `spirv-as` reads it and `spirv-dis` writes it.
//!
//! ```
//! use spvet::{Target, text};
//!
//! let source = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450";
//! let assembly = text::assemble(source, Target::SPV_1_3)?;
//! assert!(text::disassemble(assembly.words())?.contains("; Version: 1.3"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assembler;
mod assembly;
mod disassembler;
mod lexer;
mod names;
pub(crate) mod numbers;

pub use assembler::assemble;
pub use assembly::{Assembly, AssemblyError};
pub use disassembler::{DisassemblyError, disassemble};
pub(crate) use disassembler::{line, whole_line};
pub(crate) use lexer::starts_as_assembly;
