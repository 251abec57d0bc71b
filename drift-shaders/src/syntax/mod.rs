//! From the text of one module to its formatted declarations.
//!
//! A file is lexed and its directives are parsed once ([`Document`]). [`preprocess`] then gives
//! the live tokens of one form of it, [`split`] cuts those into top-level declarations, and
//! [`Declaration::parse`] folds, scopes and formats each distinct one. Checking WGSL is left to
//! naga: these steps accept anything whose brackets match.

pub(crate) mod condition;
mod declaration;
mod document;
mod fold;
mod format;
mod import;
mod lex;
mod preprocess;
mod scope;
mod split;
mod templates;
pub(crate) mod words;

pub(crate) use declaration::{Declaration, DeclarationKind, Filled, Name};
pub(crate) use document::Document;
pub(crate) use import::Import;
pub(crate) use lex::{Kind, Token, lex};
pub(crate) use preprocess::{Defines, Environment, GENERATED_MODULE, Meaning, preprocess};
pub(crate) use split::split;
