//! `drift.toml` as it is written. `docs/manifest.md` and the pages that it lists describe each key,
//! and the comments here are what an editor shows of it, through the JSON Schema.

#[cfg(feature = "schema")]
use super::json_types::{Scalar, StageName};
use super::spanned::Spanned;
use drift_types::reflect::Stage;
use indexmap::IndexMap;
use serde::Deserialize;

/// A table whose keys are the user's names, in the order written.
pub(super) type Named<T> = IndexMap<Spanned<String>, T>;
pub(super) type Text = Spanned<String>;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "schema", schemars(title = "drift.toml"))]
pub(super) struct Manifest {
    /// Folders that hold modules. By default, the manifest's own.
    pub include: Option<Vec<Text>>,
    /// Patterns for the files and folders that are not searched for modules.
    pub exclude: Vec<Text>,
    /// WESL packages, each a name and a folder.
    pub packages: Named<Text>,
    /// `"off"` lets a name that is tested but declared nowhere count as off.
    pub undeclared: Undeclared,
    /// `"include"` makes `#import noise` bring every name of the module.
    pub bare_imports: BareImports,
    /// The most variants that one shader may list, counted after the rules. By default, 4096.
    pub max_variants: Option<Spanned<u64>>,
    /// What every shader must run on.
    pub targets: Vec<Target>,
    /// For a library: the public module that holds its generated Rust.
    pub rust_path: Option<Text>,
    /// `false` writes Rust that needs no wgpu.
    pub wgpu: Option<bool>,
    /// Whether the table says where each part of a text was written.
    pub source_map: bool,
    /// Names with one value in every variant: a bool, an integer or a float.
    #[cfg_attr(feature = "schema", schemars(with = "Named<Scalar>"))]
    pub defines: Named<Spanned<toml::Value>>,
    /// Features that shaders share, by listing them in `shared`.
    pub features: Named<Feature>,
    /// Rules for each shader that has all of the shared features that they name.
    pub rules: Vec<Rule>,
    /// Named groups, whose layout several shaders share.
    pub groups: Named<Group>,
    /// Where shaders find the structs that the build script names.
    pub records: Records,
    /// Crates or folders whose modules, features and groups this manifest uses.
    pub libraries: Named<Library>,
    /// The shaders, by name.
    pub shaders: Named<Shader>,
}

#[derive(Default, Deserialize, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum Undeclared {
    #[default]
    Error,
    Off,
}

/// What `#import module` brings.
#[derive(Default, Deserialize, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum BareImports {
    #[default]
    Module,
    Include,
}

/// What composes a shader's modules.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", schemars(extend("enum" = ["drift", "naga_oil", "naga-oil"])))]
pub(crate) enum ComposerKind {
    #[default]
    Drift,
    #[serde(alias = "naga-oil")]
    NagaOil,
}

/// When a shader's variants are composed.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "schema", schemars(extend("enum" = ["all", "on-demand", "on_demand"])))]
pub(super) enum Variants {
    All,
    #[serde(alias = "on_demand")]
    OnDemand,
}

/// A kind of device that a shader must run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "schema", schemars(extend("enum" = ["native", "webgpu", "webgl2", "WebGPU", "WebGL2"])))]
pub(crate) enum Target {
    Native,
    #[serde(alias = "WebGPU")]
    WebGpu,
    #[serde(alias = "WebGL2")]
    WebGl2,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table: `{}` for a flag, or `{ values = [...] }`"
)]
pub(super) struct Feature {
    /// Makes it a choice of words or of integers. The first is the default.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Scalar>>"))]
    pub values: Option<Spanned<Vec<Spanned<toml::Value>>>>,
    /// Makes it a choice of WGSL types, with a text for each.
    pub types: Option<Spanned<Vec<Text>>>,
    /// Makes it a choice of WGSL functions, with a text for each.
    pub functions: Option<Spanned<Vec<Text>>>,
    /// `"override"` gives all its values one text, and makes it a pipeline constant.
    pub mode: Mode,
    /// Whether the stand-in reads it at run time.
    pub dynamic: bool,
    /// Whether it steps down to an earlier value on a device with no room for it.
    pub optional: bool,
}

#[derive(Default, Deserialize, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    #[default]
    Variant,
    Override,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table with `require` and `reason`")]
pub(super) struct Rule {
    /// A condition over features and defines. A combination that fails it is not built.
    pub require: Text,
    /// What someone is told who asks for such a combination.
    pub reason: String,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table with `module`")]
pub(super) struct Group {
    /// The module that declares its bindings.
    pub module: Text,
    /// Another group, whose bindings this one has too.
    pub extends: Option<Text>,
    /// The bindings of the extended group that this one leaves out.
    #[serde(default)]
    pub without: Vec<Text>,
    /// The stages that see its bindings. By default, all that may.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<StageName>>"))]
    pub visibility: Option<Vec<Stage>>,
    /// Facts about its bindings, by the variable's name.
    #[serde(default)]
    pub bindings: Named<BindingFacts>,
}

/// What reflection cannot know about a binding.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table of facts")]
pub(crate) struct BindingFacts {
    /// Whether `set_bind_group` takes an offset for this buffer.
    pub dynamic_offset: Option<bool>,
    /// `false` lets this texture take formats that cannot be filtered.
    pub filterable: Option<bool>,
    /// `false` for a sampler that does not filter.
    pub filtering: Option<bool>,
    /// Stages that see it even if they do not use it.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<StageName>>"))]
    pub visibility: Option<Vec<Stage>>,
    /// The length of a `binding_array`, where the WGSL gives none.
    pub count: Option<std::num::NonZeroU32>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table with `module` or `file`")]
pub(super) struct Records {
    /// The name of their module. By default, `records`.
    pub module: Option<Text>,
    /// A file in which the build script keeps that module, for the command and for editors.
    pub file: Option<Text>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table: `{}` for a crate, or `{ path = \"...\" }`")]
pub(super) struct Library {
    /// The folder of its `drift.toml`. By default, that of the dependency of this name.
    pub path: Option<Text>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table with `source`")]
pub(super) struct Shader {
    /// The file with the entry points.
    pub source: Option<Text>,
    /// Another file, or a module's name, that supplies the vertex stage.
    pub vertex: Option<Text>,
    /// What composes its modules.
    pub composer: Option<Spanned<ComposerKind>>,
    /// `"on-demand"` composes each variant at run time.
    pub variants: Option<Variants>,
    /// On demand: usage files whose keys are built whole even so.
    pub prebuilt: Option<Spanned<Vec<Text>>>,
    /// On demand: every combination of this many feature values is checked. By default, 2.
    pub strength: Option<Spanned<u32>>,
    /// The shared features that it has.
    pub shared: Vec<Text>,
    /// Its own features. `NAME = {}` is a flag, off by default.
    pub features: Named<Feature>,
    /// Its own rules.
    pub rules: Vec<Rule>,
    /// Defines for this shader alone.
    #[cfg_attr(feature = "schema", schemars(with = "Named<Scalar>"))]
    pub defines: Named<Spanned<toml::Value>>,
    /// The named groups that it binds.
    pub groups: Vec<Text>,
    /// By group, the features that get a layout for each value.
    pub split: Named<Vec<Text>>,
    /// Whether each entry point gets a layout with only its own bindings.
    pub layout_per_entry: Option<bool>,
    /// Facts about its bindings, by the variable's name.
    pub bindings: Named<BindingFacts>,
    /// Replaces the top-level `targets`.
    pub targets: Option<Vec<Target>>,
    /// A WGSL function, `module::name`, that gives the stand-in its features.
    pub dynamic_bits: Option<Text>,
    /// A library's shader, `library::name`, to build with fewer features.
    pub extends: Option<Text>,
    /// Modules whose `override fn`s it has, though it does not import them.
    pub replacements: Vec<Text>,
    /// The features of the extended shader that stay features.
    pub keep: Option<Spanned<Vec<Text>>>,
    /// Values for the features of the extended shader that it does not keep.
    #[cfg_attr(feature = "schema", schemars(with = "Named<Scalar>"))]
    pub fix: Named<Spanned<toml::Value>>,
}

/// The JSON Schema of a manifest, in the draft that editors' TOML tools read.
#[cfg(feature = "schema")]
pub fn json_schema() -> serde_json::Value {
    // TOML has no null, so a key that may be left out has only its own type.
    let without_null = |schema: &mut schemars::Schema| {
        if let Some(serde_json::Value::Array(types)) = schema.get_mut("type") {
            types.retain(|name| name != "null");
        }
        if let Some(serde_json::Value::Array(forms)) = schema.get_mut("anyOf") {
            forms.retain(|form| form["type"] != "null");
        }
        if schema.get("default").is_some_and(serde_json::Value::is_null) {
            schema.remove("default");
        }
    };
    let settings = schemars::generate::SchemaSettings::draft07()
        .with_transform(schemars::transform::RecursiveTransform(without_null));
    settings.into_generator().into_root_schema_for::<Manifest>().to_value()
}
