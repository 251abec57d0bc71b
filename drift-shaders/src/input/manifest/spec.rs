//! A checked manifest.

use super::patterns::Patterns;
use super::schema::{BindingFacts, ComposerKind, Target};
use drift_compose::base::{Fault, FileId, Span};
use drift_compose::front::{Condition, Defines};
use drift_types::reflect::Stage;
use drift_types::table::Feature;
use indexmap::IndexMap;
use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) const FILE_NAME: &str = "drift.toml";

/// A manifest, with everything that its libraries bring.
#[derive(Clone, Default)]
pub(crate) struct Manifest {
    /// Its own tree comes first.
    pub trees: Vec<SourceTree>,
    /// The WESL packages that it and its libraries name.
    pub packages: Vec<Package>,
    /// What is wrong with their `wesl.toml`s. It matters only to a build that has some WESL.
    pub wesl_faults: Vec<Fault>,
    pub max_variants: u64,
    pub has_source_map: bool,
    pub defines: Defines,
    pub shared_features: IndexMap<String, FeatureSpec>,
    pub shared_rules: Vec<RuleSpec>,
    pub groups: BTreeMap<String, GroupSpec>,
    /// Its own shaders, sorted by name.
    pub shaders: Vec<ShaderSpec>,
    /// The shaders of the libraries that it names itself.
    pub library_shaders: Vec<ShaderSpec>,
    /// The features and defines of single shaders, here and in libraries. In any other shader
    /// they are off.
    pub private_names: Vec<String>,
    /// The files of cargo's that decide where its libraries are.
    pub cargo_files: Vec<PathBuf>,
}

/// The files that one `drift.toml` brings.
#[derive(Clone)]
pub(crate) struct SourceTree {
    pub manifest: FileId,
    pub dir: PathBuf,
    pub include: Vec<PathBuf>,
    pub exclude: Patterns,
    /// What a `wesl.toml` beside the manifest says of the package that its files are in.
    pub wesl: Option<PackageFiles>,
    /// What its users call it, if it is a library.
    pub names: Vec<String>,
    pub undeclared_is_off: bool,
    pub imports_include: bool,
    pub records_module: String,
    pub records_file: Option<PathBuf>,
    /// Where a library's users find its generated Rust.
    pub rust_path: Option<String>,
    /// Whether its generated Rust may name wgpu.
    pub uses_wgpu: bool,
}

/// A WESL package that has a name.
#[derive(Clone)]
pub(crate) struct Package {
    pub name: Placed<String>,
    pub dir: PathBuf,
    /// The `drift.toml` that brings it, and whose settings its files have.
    pub manifest: FileId,
    pub files: PackageFiles,
}

/// Which files are a WESL package.
#[derive(Clone)]
pub(crate) struct PackageFiles {
    /// The folder that `package::` means.
    pub root: PathBuf,
    /// With none, every module under `root`.
    pub include: Option<Patterns>,
    pub exclude: Patterns,
}

/// A value, and where the manifest gives it.
#[derive(Clone, Debug)]
pub(crate) struct Placed<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) struct FeatureSpec {
    /// Its `shift` is set when a shader takes it.
    pub feature: Feature,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) struct RuleSpec {
    pub condition: Condition,
    pub require: Placed<String>,
    pub reason: String,
}

pub(crate) type FactsByName = BTreeMap<String, Placed<BindingFacts>>;

#[derive(Clone)]
pub(crate) struct GroupSpec {
    pub module: Placed<String>,
    /// The group whose bindings it has too.
    pub extends: Option<Placed<String>>,
    /// Those of that group's bindings that it leaves out.
    pub without: Vec<Placed<String>>,
    pub visibility: Option<Vec<Stage>>,
    pub bindings: FactsByName,
}

/// A file with entry points.
#[derive(Clone, Debug)]
pub(crate) enum RootSpec {
    File(PathBuf),
    Module(String),
}

#[derive(Clone)]
pub(crate) struct ShaderSpec {
    pub name: Placed<String>,
    pub source: Placed<RootSpec>,
    pub vertex: Option<Placed<RootSpec>>,
    /// The modules whose `override fn`s it takes, though it does not import them.
    pub replacements: Vec<Placed<String>>,
    pub composer: ComposerKind,
    pub is_on_demand: bool,
    /// The keys that its usage files list, as those spell them.
    pub prebuilt: Vec<Placed<String>>,
    /// Where it names the first of those files.
    pub first_usage_file: Option<Span>,
    /// Every combination of this many feature values is checked, if it is on demand.
    pub strength: u32,
    pub features: Vec<FeatureSpec>,
    /// Features of an extended shader that this one does not keep, each with its value's index.
    pub fixed: Vec<(FeatureSpec, u32)>,
    /// The names that only the extended shader declares. A top-level define does not reach those.
    pub inherited_names: Vec<String>,
    /// Its own rules, and the shared ones that apply.
    pub rules: Vec<RuleSpec>,
    pub defines: Defines,
    pub groups: Vec<Placed<String>>,
    /// For some groups, the features that split their layouts.
    pub split: Vec<(u32, String)>,
    pub layout_per_entry: bool,
    pub bindings: FactsByName,
    pub targets: Vec<Target>,
    pub dynamic_bits: Option<Placed<String>>,
}

/// How `cargo metadata` may be run to find libraries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Caller {
    /// Cargo is running, so the lock file is current and the crates are on disk.
    BuildScript,
    #[default]
    Other,
}

impl Manifest {
    pub fn own(&self) -> &SourceTree {
        &self.trees[0]
    }

    /// The index of the tree that the `drift.toml` which is `file` brings.
    pub fn tree_of(&self, file: FileId) -> usize {
        self.trees.iter().position(|tree| tree.manifest == file).unwrap_or(0)
    }

    /// The folders that are searched for modules.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        let unnamed = self.trees.iter().filter_map(|tree| tree.wesl.as_ref());
        let packages = unnamed.chain(self.packages.iter().map(|package| &package.files));
        self.trees.iter().flat_map(|tree| &tree.include).chain(packages.map(|files| &files.root))
    }

    /// The Rust path of the library whose manifest holds `span`, if it has one. Rust with wgpu and
    /// Rust without it have different runtimes, and so share nothing.
    pub fn library_path(&self, span: Span) -> Option<&str> {
        let tree = self.trees[1..].iter().find(|tree| tree.manifest == span.file)?;
        tree.rust_path.as_deref().filter(|_| tree.uses_wgpu == self.own().uses_wgpu)
    }

    /// Whether `span` is in this manifest rather than a library's.
    pub fn owns(&self, span: Span) -> bool {
        span.file == self.own().manifest
    }
}
