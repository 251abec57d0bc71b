//! What is fixed for all the variants of one root file.

use super::modules::Modules;
use super::session::Session;
use crate::base::{FileId, Name, Span};
use crate::front::Switches;
use std::sync::Arc;

/// What a root file supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supplies {
    /// All its entry points.
    AllStages,
    /// All but its vertex entry points, as the `source` of a shader that has a `vertex`.
    AllButVertex,
    /// Only its vertex entry points.
    Vertex,
    /// Only its types and values, to lay them out. No module's functions are read, nor what only
    /// those import.
    Data,
    /// The bindings of a named group.
    Bindings,
    /// A function that a test calls. Under this an entry point is a plain function.
    Function,
}

impl Supplies {
    /// What a shader's `source` and its `vertex` supply.
    pub fn of_roots(has_vertex: bool) -> [Self; 2] {
        if has_vertex { [Self::AllButVertex, Self::Vertex] } else { [Self::AllStages; 2] }
    }
}

/// A file that texts are composed from.
#[derive(Clone)]
pub struct Root {
    /// The session that has the file.
    pub session: Arc<Session>,
    /// The file.
    pub file: FileId,
    /// What is taken from it.
    pub supplies: Supplies,
    /// The features and defines of its shader.
    pub switches: Arc<Switches>,
    /// The [module](crate::front::generated_module) through which it reads `override` and
    /// `dynamic` features.
    pub generated: Option<FileId>,
    /// Modules that it imports last, for their `override fn`s, each with the place that names it.
    pub replacements: Vec<(FileId, Span)>,
    /// The overrides of other modules that every text has, whether it reads them or not, by where
    /// their names are written. wgpu refuses a value for an override that a text lacks.
    pub kept_overrides: Vec<(Name, Span)>,
}

impl Root {
    pub(super) fn modules(&self) -> &Modules {
        &self.session.modules
    }
}
