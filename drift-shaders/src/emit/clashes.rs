//! Finds the names of a manifest that are one name in Rust, with no build.

use super::file::rust;
use super::input::Input;
use crate::input::manifest::Manifest;
use drift_types::order;
use drift_types::table::{FeatureSet, NamedGroup, Shader, Table};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// What the build would say of two such names. It writes the Rust of a table that has the
/// manifest's shaders, features and named groups, and no texts.
pub(crate) fn clash_in_rust(manifest: &Manifest) -> Option<String> {
    let shaders = manifest.shaders.iter().map(|spec| {
        let features = spec.features.iter().map(|spec| spec.feature.clone()).collect();
        let features = FeatureSet { features, rules: Vec::new() };
        Shader { name: spec.name.value.clone(), features, ..Shader::default() }
    });
    let own = manifest.groups.iter().filter(|(_, group)| manifest.owns(group.module.span));
    let listed = manifest.shaders.iter().flat_map(|spec| &spec.groups).map(|name| &name.value);
    let names = order::distinct(own.map(|(name, _)| name).chain(listed));
    let groups = names.into_iter().map(|name| NamedGroup {
        name: name.clone(),
        index: 0,
        features: FeatureSet::default(),
        forms: Vec::new(),
    });
    let table = Table { shaders: shaders.collect(), groups: groups.collect(), ..Table::default() };
    let input = Input {
        table: &table,
        structs: &[],
        buffers: &BTreeMap::new(),
        uses_wgpu: manifest.own().uses_wgpu,
        records: "",
        records_module: "",
        library_records: &[],
        fixed: &FxHashMap::default(),
        library_features: &FxHashMap::default(),
        library_groups: &FxHashMap::default(),
        base_groups: &FxHashMap::default(),
        library_keys: &[],
    };
    rust(&input).err()
}
