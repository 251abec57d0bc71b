//! `drift.toml` as it is written. `docs/manifest.md` describes each key.

use drift_types::reflect::Stage;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

/// A table whose keys are the user's names, in the order written.
pub(super) type Named<T> = IndexMap<Spanned<String>, T>;
pub(super) type Text = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Manifest {
    pub include: Option<Vec<Text>>,
    pub exclude: Vec<Text>,
    pub packages: Named<Text>,
    pub undeclared: Undeclared,
    pub bare_imports: BareImports,
    pub max_variants: Option<Spanned<u64>>,
    pub targets: Vec<Target>,
    pub rust_path: Option<Text>,
    pub wgpu: Option<bool>,
    pub source_map: bool,
    pub defines: Named<Spanned<toml::Value>>,
    pub features: Named<Feature>,
    pub rules: Vec<Rule>,
    pub groups: Named<Group>,
    pub records: Records,
    pub libraries: Named<Library>,
    pub shaders: Named<Shader>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Undeclared {
    #[default]
    Error,
    Off,
}

/// What `#import module` brings.
#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum BareImports {
    #[default]
    Module,
    Include,
}

/// What composes a shader's modules.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ComposerKind {
    #[default]
    Drift,
    #[serde(alias = "naga-oil")]
    NagaOil,
}

/// When a shader's variants are composed.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Variants {
    All,
    #[serde(alias = "on_demand")]
    OnDemand,
}

/// A kind of device that a shader must run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Target {
    Native,
    #[serde(alias = "WebGPU")]
    WebGpu,
    #[serde(alias = "WebGL2")]
    WebGl2,
}

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table: `{}` for a flag, or `{ values = [...] }`"
)]
pub(super) struct Feature {
    pub values: Option<Spanned<Vec<Spanned<toml::Value>>>>,
    pub types: Option<Spanned<Vec<Text>>>,
    pub functions: Option<Spanned<Vec<Text>>>,
    pub mode: Mode,
    pub dynamic: bool,
    pub optional: bool,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    #[default]
    Variant,
    Override,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `require` and `reason`")]
pub(super) struct Rule {
    pub require: Text,
    pub reason: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `module`")]
pub(super) struct Group {
    pub module: Text,
    pub extends: Option<Text>,
    #[serde(default)]
    pub without: Vec<Text>,
    pub visibility: Option<Vec<Stage>>,
    #[serde(default)]
    pub bindings: Named<BindingFacts>,
}

/// What reflection cannot know about a binding.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of facts")]
pub(crate) struct BindingFacts {
    pub dynamic_offset: Option<bool>,
    pub filterable: Option<bool>,
    pub filtering: Option<bool>,
    pub visibility: Option<Vec<Stage>>,
    pub count: Option<std::num::NonZeroU32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `module` or `file`")]
pub(super) struct Records {
    pub module: Option<Text>,
    pub file: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table: `{}` for a crate, or `{ path = \"...\" }`")]
pub(super) struct Library {
    pub path: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `source`")]
pub(super) struct Shader {
    pub source: Option<Text>,
    pub vertex: Option<Text>,
    pub composer: Option<Spanned<ComposerKind>>,
    pub variants: Option<Variants>,
    pub prebuilt: Option<Spanned<Vec<Text>>>,
    pub strength: Option<Spanned<u32>>,
    pub shared: Vec<Text>,
    pub features: Named<Feature>,
    pub rules: Vec<Rule>,
    pub defines: Named<Spanned<toml::Value>>,
    pub groups: Vec<Text>,
    pub split: Named<Vec<Text>>,
    pub layout_per_entry: Option<bool>,
    pub bindings: Named<BindingFacts>,
    pub targets: Option<Vec<Target>>,
    pub dynamic_bits: Option<Text>,
    pub extends: Option<Text>,
    pub replacements: Vec<Text>,
    pub keep: Option<Spanned<Vec<Text>>>,
    pub fix: Named<Spanned<toml::Value>>,
}
