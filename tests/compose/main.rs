//! The compiler and the command, from files to what an adapter computes.

mod cache;
mod cases;
mod command;
mod errors;
mod files;
mod language;
mod layouts;
mod limits;
mod manifest;
mod manual;
mod programs;
mod shared_check;
mod snapshots;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod targets;
mod tree;
mod watch;
