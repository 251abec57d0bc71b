//! Runs `benches/wesl-peer`, the peer for a tree in WESL.

use crate::peer::variant_defs;
use drift_types::table::Table;
use naga_oil::compose::ShaderDefValue;
use std::path::Path;

/// The seconds that the `wesl` crate and naga take over the variants that `table` lists.
pub fn seconds(dir: &Path, manifest: &toml::Table, table: &Table) -> f64 {
    let of_shader = |shader: &drift_types::table::Shader| {
        let source = manifest["shaders"][&shader.name]["source"].as_str().unwrap();
        let module = source.trim_end_matches(".wesl").replace('/', "::");
        let packages = manifest.get("packages").and_then(toml::Value::as_table);
        let is_named =
            packages.is_some_and(|all| all.contains_key(source.split('/').next().unwrap()));
        let variants = shader.variants.iter().map(|(key, _)| {
            let defs =
                variant_defs(manifest, shader, key).into_iter().map(|(name, value)| match value {
                    ShaderDefValue::Int(number) => format!("{name}={number}"),
                    _ => name,
                });
            defs.collect()
        });
        let root = if is_named { module } else { format!("package::{module}") };
        crate::wesl::seconds(dir, &[&root], variants)
    };
    table.shaders.iter().map(of_shader).sum()
}
