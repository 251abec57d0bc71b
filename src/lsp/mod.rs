//! `drift lsp`: the Language Server Protocol over `drift_shaders::analysis`.

mod actions;
mod client;
mod commands;
mod diagnostics;
mod documents;
mod requests;
mod server;
mod state;
mod transport;
mod uri;

pub use server::serve;
