//! Everything that the generated Rust is made from.

use drift_compose::reflect::{StructLayout, TypeLayout};
use drift_types::table::{Feature, Table};
use rustc_hash::FxHashMap;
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
    /// The type of each buffer binding, by its `layout_hash`.
    pub buffers: &'a BTreeMap<u32, TypeLayout>,
    /// Whether to write the structs of bind groups, which alone name wgpu.
    pub uses_wgpu: bool,
    /// The text of this manifest's records module. Empty if it has none.
    pub records: &'a str,
    /// The name of that module.
    pub records_module: &'a str,
    pub library_records: &'a [LibraryRecords<'a>],
    /// By shader, the features that it fixes at other than their defaults, each with its value.
    pub fixed: &'a FxHashMap<&'a str, Vec<(&'a str, String)>>,
    /// The shared features that come from a library, each with the path of the module that holds
    /// the library's generated Rust, such as `drift_lit::shaders`.
    pub library_features: &'a FxHashMap<String, String>,
    /// The same for named groups.
    pub library_groups: &'a FxHashMap<String, String>,
    /// For each group that extends another, the name of that one.
    pub base_groups: &'a FxHashMap<&'a str, &'a str>,
    pub library_keys: &'a [LibraryKey<'a>],
}

impl Input<'_> {
    /// The layouts that typed buffers are checked against, each with its `layout_hash`.
    pub(super) fn buffer_layouts(&self) -> impl Iterator<Item = (u32, &TypeLayout)> {
        self.buffers.iter().filter(|_| self.uses_wgpu).map(|(hash, layout)| (*hash, layout))
    }
}

/// The records module of a library.
pub(crate) struct LibraryRecords<'a> {
    pub module: &'a str,
    pub text: &'a str,
    /// The offset in `text` of each declaration that the table holds.
    pub used: Vec<usize>,
    /// The module that holds the library's generated Rust, if this crate can name it.
    pub rust_path: Option<&'a str>,
    /// The name of the library's crate, if this crate can use that.
    pub crate_name: Option<&'a str>,
}

/// The key of a library's shader.
pub(crate) struct LibraryKey<'a> {
    /// The module that holds the library's generated Rust.
    pub module: &'a str,
    pub shader: &'a str,
    /// Those of its features that are this manifest's shared features too.
    pub shared: Vec<&'a Feature>,
}
