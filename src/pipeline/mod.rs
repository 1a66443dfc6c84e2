//! Checks the stages of a pipeline together, by Vulkan's rules.
//!
//! Each module leaves a small summary of its stages, and matching reads only those. A finding goes to the report of
//! one module, and its [labels](crate::Label::module) may lie in others.
//!
//! ```
//! use spvet::{Options, Target, pipeline, text};
//!
//! let shader = |model: &str, mode: &str, storage: &str, location: u32| {
//!     let source = format!(
//!         r#"OpCapability Shader
//!            OpMemoryModel Logical GLSL450
//!            OpEntryPoint {model} %main "main" %fog
//!            {mode}
//!            OpDecorate %fog Location {location}
//!            %void = OpTypeVoid
//!            %fn = OpTypeFunction %void
//!            %float = OpTypeFloat 32
//!            %pointer = OpTypePointer {storage} %float
//!            %fog = OpVariable %pointer {storage}
//!            %main = OpFunction %void None %fn
//!            %entry = OpLabel
//!            OpReturn
//!            OpFunctionEnd"#
//!     );
//!     text::assemble(&source, Target::VULKAN_1_0).unwrap().into_words()
//! };
//! let vertex = shader("Vertex", "", "Output", 0);
//! let fragment = shader("Fragment", "OpExecutionMode %main OriginUpperLeft", "Input", 1);
//!
//! let reports = pipeline::validate(&[&vertex, &fragment], &Options::new(Target::VULKAN_1_0))?;
//! assert!(reports[0].is_valid());
//! assert_eq!(reports[1].diagnostics()[0].vuids, ["VUID-RuntimeSpirv-OpEntryPoint-08743"]);
//! # Ok::<(), pipeline::PipelineError>(())
//! ```

mod builder;
mod builtins;
mod error;
mod faults;
mod interface;
mod resources;
mod selection;
mod shapes;
mod stages;
mod summarize;
mod summary;
mod tessellation;
mod usage;

pub use builder::{Pipeline, validate};
pub use error::PipelineError;
