//! The modules that shaders are composed from, and what those shaders share.

use super::modules::Modules;
use crate::base::{DeclarationId, Digest, Fault, Ids, Memo, digest};
use crate::front::{Constants, Declaration};
use crate::syntax::{Provenance, Token};
use std::sync::Arc;

/// A set of modules, and the declarations that have been read from them. Composing keeps nothing
/// outside a session and its composers, so dropping those frees it all.
pub struct Session {
    /// The modules.
    pub modules: Modules,
    declarations: Memo<Digest, Result<Arc<Declaration>, Fault>>,
    pub(super) ids: Ids,
}

impl Session {
    /// A session that has composed nothing yet.
    pub fn new(modules: Modules) -> Self {
        Self { modules, declarations: Memo::default(), ids: Ids::default() }
    }

    /// The one declaration that has these tokens. The same file may be a root here and a module
    /// there, which matters only to entry points.
    pub(super) fn declaration(
        &self,
        tokens: &[Token],
        in_root: bool,
        constants: &Constants,
    ) -> Result<Arc<Declaration>, Fault> {
        // A written token is known by its place, which is cheaper to hash than its text.
        let places = Vec::from_iter(tokens.iter().map(|token| token.span.start));
        let supplied = tokens.iter().filter(|token| token.provenance != Provenance::Written);
        let supplied = Vec::from_iter(supplied.map(|token| (token.str(), token.provenance)));
        let make = |key, constants: &Constants| {
            self.declarations.get_or(key, || {
                Declaration::new(DeclarationId::new(&self.ids), tokens, in_root, constants)
                    .map(Arc::new)
            })
        };
        let plain =
            make(digest(&(tokens[0].span.file, in_root, places, supplied)), &Constants::default())?;
        if constants.is_empty() || !plain.uses.iter().any(|name| constants.contains_key(name)) {
            return Ok(plain);
        }
        let values = Vec::from_iter(plain.uses.iter().map(|name| constants.get(name)));
        make(digest(&(plain.id, values)), constants)
    }
}
