//! The compiler and the command, from files to what an adapter computes.

mod adopt;
mod cache;
mod cases;
mod command;
mod defines;
mod errors;
mod explanations;
mod extension;
mod files;
mod imports;
mod init;
mod language;
mod layouts;
mod libraries;
mod limits;
mod locate;
mod manifest;
mod manual;
mod naga_oil;
mod on_demand;
mod outputs;
mod overrides;
mod packages;
mod programs;
mod shared_check;
mod snapshots;
mod stand_ins;
mod structure;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod targets;
mod tree;
mod uniformity;
mod watch;
mod wesl;
