//! The command, run as people run it. `SPVET_BLESS=1 cargo test --test cli` rewrites snapshots and `docs/rules.md`.

#![cfg(feature = "cli")]

mod baseline;
mod checker;
mod ci;
mod config;
mod devices;
mod examples;
mod files;
mod formats;
mod inputs;
mod levels;
mod messages;
mod needs;
mod pipelines;
mod reference;
mod sandbox;
mod sources;
mod specialization;
#[path = "../support/mod.rs"]
mod support;
