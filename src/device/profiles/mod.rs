//! Vulkan Profiles files.

mod block;
mod read;
mod select;
#[cfg(test)]
mod tests;
mod write;

pub use read::Profiles;
