//! `drift lsp`, through the protocol and the real command.

mod diagnostics;
#[path = "../support/editor.rs"]
mod editor;
mod fixes;
mod help;
mod navigation;
mod protocol;
mod session;
mod typing;
mod variants;
mod workspace;
