//! A module, indexed: its ids, types, decorations, functions and entry points.
//!
//! [`Tables::index`] reads the words once and judges nothing but their framing. Checks then see the module through the
//! small `Copy` handles [`Inst`], [`Arg`], [`Def`] and [`Type`]. Every accessor is total: a word past the end of an
//! instruction is 0, and an id that names nothing has a type that passes no test. The commonest of them compare
//! and index where `get` would do, since an unoptimized build makes a call of each step of such a chain.

mod declare;
mod decoration_table;
mod decorations;
mod defs;
mod describe;
mod framing;
mod functions;
mod handles;
mod id_table;
pub mod ids;
mod index;
mod inst;
mod operands;
mod record;
mod renumber;
mod source_names;
mod tables;
mod text;
mod traits;
mod types;

pub use decorations::{Decorated, DecorationIndex};
pub use framing::{Frame, Frames, Misframed, in_host_order};
pub use handles::{Arg, Def, EntryPoint, Inst, Module, Type};
pub use ids::{BlockIndex, FunctionIndex, HEADER_WORDS, Id, IdNames, Offset};
pub use source_names::{FIRST_DEBUG_MEMBER, debug_instruction, string};
pub use tables::{Block, Call, Function, Tables};
pub use text::Text;
pub use traits::{Flags, Scalars, Traits};
