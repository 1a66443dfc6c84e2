//! Imports, GLSL.std.450 and OpenCL.std.

pub mod glsl;
pub mod imports;
pub mod opencl;
