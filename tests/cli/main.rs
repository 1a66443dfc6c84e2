//! The command, run as people run it. `SPVET_BLESS=1 cargo test --test cli` rewrites snapshots and `docs/rules.md`.

#![cfg(feature = "cli")]

mod devices;
mod files;
mod formats;
mod inputs;
mod levels;
mod reference;
mod sandbox;
mod sources;
mod specialization;
