//! WGSL's grammar, with what the two dialects add to it.
//!
//! A file is lexed once. Its tokens, or the live ones of a variant, are cut into items
//! (`outline`) and parsed into a [`Tree`], which folding, scoping and printing all read. Parsing
//! never fails, and loses no token. Types are left to naga.

mod expression;
mod grammar;
mod lex;
mod outline;
mod parse;
mod print;
mod scope;
mod templates;
mod token;
mod tree;
pub mod words;

pub use expression::expression;
pub use grammar::first_grammar_fault;
pub(crate) use lex::lex_in_place;
pub use lex::{lex, substitution};
pub use outline::{Extent, outline};
pub use parse::parse;
pub(crate) use print::print;
pub use scope::{Referent, referents};
pub use templates::{check_depth, group};
pub(crate) use token::Cursor;
pub use token::{Provenance, Token, TokenKind};
pub use tree::{Node, NodeKind, Tree};
