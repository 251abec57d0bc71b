//! Everything that the generated Rust is made from.

use drift_types::table::{Feature, Table};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The name of the generated Rust file.
pub(crate) const RUST_FILE: &str = "shaders.rs";
/// The name of the table's file, which lies beside the Rust.
pub(crate) const TABLE_FILE: &str = "shaders.drift";

/// A finished build.
pub(crate) struct Input<'a> {
    pub table: &'a Table,
    /// The structs that buffer bindings reach, sorted and distinct. One whose members depend on
    /// features is here once for each layout.
    pub structs: &'a [StructLayout],
    /// The text of this manifest's records module. Empty if it has none.
    pub records: &'a str,
    /// The shared features that come from a library, each with the path of the module that holds
    /// the library's generated Rust, such as `drift_lit::shaders`.
    pub library_features: &'a BTreeMap<String, String>,
    /// The same for named groups.
    pub library_groups: &'a BTreeMap<String, String>,
    pub library_keys: &'a [LibraryKey<'a>],
}

/// The key of a library's shader.
pub(crate) struct LibraryKey<'a> {
    /// The module that holds the library's generated Rust.
    pub module: &'a str,
    pub shader: &'a str,
    /// Those of its features that are this manifest's shared features too.
    pub shared: Vec<&'a Feature>,
}

/// A WGSL struct as naga lays it out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct StructLayout {
    /// The name of the module that declares it, such as `fx::fog`.
    pub module: String,
    /// Its name as the author wrote it.
    pub name: String,
    /// Its size, with one element of a trailing runtime-sized array.
    pub size: u32,
    pub members: Vec<MemberLayout>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct MemberLayout {
    pub name: String,
    pub offset: u32,
    pub ty: TypeLayout,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum TypeLayout {
    /// A scalar, vector, matrix or atomic, spelt in full: `f32`, `vec3<u32>`, `mat4x4<f32>`,
    /// `atomic<u32>`.
    Plain {
        wgsl: String,
        size: u32,
    },
    /// `len` is `None` for a runtime-sized array.
    Array {
        element: Box<TypeLayout>,
        stride: u32,
        len: Option<u32>,
    },
    Struct(StructLayout),
}
