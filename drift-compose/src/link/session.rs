//! The modules that shaders are composed from, and what those shaders share.

use super::modules::Modules;
use crate::base::{DeclarationId, Digest, Fault, FaultKind, Ids, Memo, digest};
use crate::front::{Constants, Declaration, Import};
use crate::syntax::{Provenance, Token};
use std::sync::Arc;

/// A set of modules, and the declarations that have been read from them. Composing keeps nothing
/// outside a session and its composers, so dropping those frees it all.
pub struct Session {
    /// The modules.
    pub modules: Modules,
    declarations: Memo<Digest, Result<Arc<Declaration>, Fault>>,
    imports_of_nothing: Memo<Import, Option<Fault>>,
    pub(super) ids: Ids,
}

impl Session {
    /// A session that has composed nothing yet.
    pub fn new(modules: Modules) -> Self {
        Self {
            modules,
            declarations: Memo::default(),
            imports_of_nothing: Memo::default(),
            ids: Ids::default(),
        }
    }

    /// Lets go of the declarations that have been read. With its composers dropped too, a session
    /// then holds only its modules.
    pub fn forget(&self) {
        self.declarations.clear();
    }

    /// The warning for an import that leads nowhere under any key.
    pub(super) fn import_of_nothing(&self, import: &Import) -> Option<Fault> {
        self.imports_of_nothing.get_or(import.clone(), || {
            let (modules, Import { path, span, .. }) = (&self.modules, import);
            let from = modules.get(span.file);
            if modules.has_anything_at(from, path) {
                return None;
            }
            let Some((module, item)) = path.rsplit_once("::") else {
                return modules.find(Some(from), path, None, *span).err();
            };
            Some(match modules.find(Some(from), module, Some(item), *span) {
                Ok(file) => {
                    let kind = FaultKind::NoItem { module: module.into(), item: item.into() };
                    Fault::at(*span, kind).suggest(item, modules.get(file).declared_near(item))
                }
                Err(fault) if fault.help.is_some() => fault,
                Err(_) => modules.find(Some(from), path, None, *span).err()?,
            })
        })
    }

    /// The one declaration that has these tokens, which another composer wrote.
    pub(super) fn foreign_declaration(&self, tokens: &[Token]) -> Result<Arc<Declaration>, Fault> {
        let key = digest(&(tokens[0].span, Vec::from_iter(tokens.iter().map(Token::str))));
        self.declaration_by_key(key, tokens, true, &Constants::default())
    }

    fn declaration_by_key(
        &self,
        key: Digest,
        tokens: &[Token],
        in_root: bool,
        constants: &Constants,
    ) -> Result<Arc<Declaration>, Fault> {
        self.declarations.get_or(key, || {
            Declaration::new(DeclarationId::new(&self.ids), tokens, in_root, constants)
                .map(Arc::new)
        })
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
        let make =
            |key, constants: &Constants| self.declaration_by_key(key, tokens, in_root, constants);
        let plain =
            make(digest(&(tokens[0].span.file, in_root, places, supplied)), &Constants::default())?;
        if constants.is_empty() || !plain.uses.iter().any(|name| constants.contains_key(name)) {
            return Ok(plain);
        }
        let values = Vec::from_iter(plain.uses.iter().map(|name| constants.get(name)));
        make(digest(&(plain.id, values)), constants)
    }
}
