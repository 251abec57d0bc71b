//! Runs `benches/wesl-peer` on some keys, with no validation.

use drift_types::table::{Constant, Key, Shader, Table, Values};
use std::path::Path;

/// The mean time in which the `wesl` crate composes one of `keys`.
pub fn milliseconds(dir: &Path, table: &Table, shader: &Shader, keys: &[Key]) -> f64 {
    let demand = shader.on_demand.as_ref().expect("the shader is on demand");
    let root = &table.sources.modules[demand.roots[0].module as usize].shown_path;
    let variants = keys.iter().map(|&key| {
        let constants = demand.constants.iter().filter_map(|(name, value)| match value {
            Constant::Bool(true) => Some(name.clone()),
            Constant::Number(number) => Some(format!("{name}={number}")),
            _ => None,
        });
        let features = shader.features.features.iter().filter_map(|feature| {
            let (name, label) = (&feature.name, feature.values.label(feature.get(key)));
            match feature.values {
                Values::Flag => (feature.get(key) == 1).then(|| name.clone()),
                Values::Named(_) => Some(format!("{name}_{label}")),
                Values::Numbers(_) => Some(format!("{name}={label}")),
            }
        });
        constants.chain(features).collect()
    });
    let module = root.trim_end_matches(".wesl").replace('/', "::");
    crate::wesl::seconds(dir, &[&module, "--compose-only"], variants) * 1e3 / keys.len() as f64
}
