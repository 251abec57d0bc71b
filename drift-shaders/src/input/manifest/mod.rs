//! Reads `drift.toml` and the manifests of its libraries into one checked description.

mod groups;
#[cfg(feature = "schema")]
mod json_types;
mod library;
mod meanings;
mod packages;
mod patterns;
mod prebuilt;
mod read;
mod schema;
mod shader;
mod spanned;
mod spec;
mod switches;
mod values;

pub(crate) use library::real_path;
#[cfg(feature = "naga-oil")]
pub(crate) use schema::ComposerKind;
#[cfg(feature = "schema")]
pub use schema::json_schema;
pub(crate) use schema::{BindingFacts, Target};
pub(crate) use spec::{
    Caller, FILE_NAME, FactsByName, FeatureSpec, GroupSpec, Manifest, PackageFiles, Placed,
    RootSpec, ShaderSpec, SourceTree,
};
pub(crate) use switches::{PlacedSwitches, compile_condition};
