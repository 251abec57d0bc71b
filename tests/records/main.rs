//! Derived records against naga, encase and a real adapter.

mod corpus;
mod generate;
mod layout;
mod library;
mod module;
mod round_trip;
mod sample;
#[path = "../support/mod.rs"]
mod support;
