//! Gathers what the generated Rust is made from.

use crate::base::Error;
use crate::emit;
use crate::input::Project;
use crate::input::manifest::FeatureSpec;
use crate::pack::Packed;
use rustc_hash::FxHashMap;

pub(super) fn generate(project: &Project, packed: &Packed) -> Result<String, Error> {
    let manifest = &project.manifest;
    let in_library =
        |name: &String, span| Some((name.clone(), manifest.library_path(span)?.to_owned()));
    let features =
        manifest.shared_features.iter().filter_map(|(name, spec)| in_library(name, spec.span));
    let groups =
        manifest.groups.iter().filter_map(|(name, spec)| in_library(name, spec.module.span));
    let keys = manifest.library_shaders.iter().filter_map(|shader| {
        // This manifest may hide a library's feature behind one of its own.
        let is_ours = |spec: &&FeatureSpec| {
            manifest
                .shared_features
                .get(&spec.feature.name)
                .is_some_and(|ours| ours.span == spec.span)
        };
        let shared = shader.features.iter().filter(is_ours).map(|spec| &spec.feature).collect();
        let module = manifest.library_path(shader.name.span)?;
        Some(emit::LibraryKey { module, shader: &shader.name.value, shared })
    });
    let (features, groups) = (FxHashMap::from_iter(features), FxHashMap::from_iter(groups));

    let records = project.library_records().map(|(tree, text, crate_name)| {
        let module = tree.records_module.as_str();
        let used = packed.origins.iter().flatten().filter(|item| item.module == module);
        // A library of a library need not be a dependency of this crate.
        let can_be_named = |path: &&str| {
            path.trim_start_matches("::").split("::").next() == crate_name
                || features.values().chain(groups.values()).any(|named| named == path)
        };
        emit::LibraryRecords {
            module,
            text,
            used: used.map(|item| item.place as usize).collect(),
            rust_path: tree.rust_path.as_deref().filter(can_be_named),
            crate_name,
        }
    });
    let fixed = manifest.shaders.iter().map(|shader| {
        let fixed = shader.fixed.iter().filter(|(_, index)| *index != 0);
        let fixed = fixed.map(|(FeatureSpec { feature, .. }, index)| {
            (feature.name.as_str(), feature.values.label(*index))
        });
        (shader.name.value.as_str(), fixed.collect())
    });
    let bases = manifest
        .groups
        .iter()
        .filter_map(|(name, group)| Some((name.as_str(), group.extends.as_ref()?.value.as_str())));
    let input = emit::Input {
        table: &packed.table,
        structs: &packed.structs,
        buffers: &packed.buffers,
        uses_wgpu: manifest.own().uses_wgpu,
        records_module: &manifest.own().records_module,
        library_records: &Vec::from_iter(records),
        fixed: &fixed.collect(),
        records: &project.records,
        library_features: &features,
        library_groups: &groups,
        base_groups: &bases.collect(),
        library_keys: &Vec::from_iter(keys),
    };
    emit::rust(&input).map_err(|cause| {
        let manifest = project.sources.get(manifest.own().manifest).display_path();
        Error::plain(format!("in `{manifest}`: {cause}"))
    })
}
