//! The modules that a table holds for its on-demand shaders.

use serde::{Deserialize, Serialize};

/// All that the on-demand shaders of a table can import.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    /// The modules, in the order in which the build found them.
    pub modules: Vec<StoredModule>,
    /// The number of each WESL package that has a name.
    pub packages: Vec<(String, u32)>,
}

/// One file, and where it stands among the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredModule {
    /// Its text, with no comments or indentation. Every token is on its author's line.
    pub text: String,
    /// Why the build could not read the file.
    pub unreadable: Option<String>,
    /// Its path as errors show it, which holds nothing of the machine that built the table.
    pub shown_path: String,
    /// Its path from its own manifest.
    pub manifest_path: String,
    /// Its paths under an include folder.
    pub include_paths: Vec<String>,
    /// The number of its WESL package.
    pub package: u32,
    /// The name of that package.
    pub package_name: Option<String>,
    /// Its paths under that package's root.
    pub package_paths: Vec<String>,
    /// The name of a module of records.
    pub stated_name: Option<String>,
    /// Whether its manifest has `undeclared = "off"`.
    pub undeclared_is_off: bool,
    /// Whether its manifest has `bare_imports = "include"`.
    pub imports_include: bool,
    /// Whether drift wrote it, for a shader to read its `override` and `dynamic` features.
    pub is_generated: bool,
}

/// A file that an on-demand shader's texts are composed from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredRoot {
    /// An index into [`Sources::modules`].
    pub module: u32,
    /// The overrides that every text has whether it reads them or not, each with its module.
    pub kept_overrides: Vec<(String, u32)>,
    /// The modules that the manifest names for their replacements.
    pub replacements: Vec<u32>,
}

/// The value of a name that is the same for every key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    /// A flag.
    Bool(bool),
    /// A number, as WGSL spells it.
    Number(String),
    /// The words of a feature, and the index of one.
    Named(Vec<String>, u32),
    /// A name that only another shader has.
    Off,
    /// As `Named`, with the type or the function that the word stands for. Only in format 3.
    Meant(Vec<String>, u32, String),
}
