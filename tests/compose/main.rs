//! The compiler and the command, from files to what an adapter computes.

mod cache;
mod cases;
mod command;
mod errors;
mod files;
mod init;
mod language;
mod layouts;
mod libraries;
mod limits;
mod manifest;
mod manual;
mod outputs;
mod programs;
mod shared_check;
mod snapshots;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod targets;
mod tree;
mod watch;
