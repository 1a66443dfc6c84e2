//! What invocations do together: atomics, barriers and group instructions.

pub mod atomics;
pub mod groups;
pub mod interlocks;
pub mod operands;
