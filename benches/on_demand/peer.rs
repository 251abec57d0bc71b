//! Runs `benches/wesl-peer` on some keys, with no validation.

use drift_types::table::{Constant, Key, Shader, Table, Values};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The mean time in which the `wesl` crate composes one of `keys`.
pub fn milliseconds(dir: &Path, table: &Table, shader: &Shader, keys: &[Key]) -> f64 {
    let demand = shader.on_demand.as_ref().expect("the shader is on demand");
    let root = &table.sources.modules[demand.roots[0].module as usize].shown_path;
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut peer = Command::new(env!("CARGO"))
        .args(["run", "--release", "--locked", "--ignore-rust-version", "--manifest-path"])
        .arg(workspace.join("benches/wesl-peer/Cargo.toml"))
        .arg("--target-dir")
        .arg(workspace.join("target/wesl-peer"))
        .arg("--")
        .arg(dir)
        .args([&root.trim_end_matches(".wesl").replace('/', "::"), "--compose-only"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = peer.stdin.take().unwrap();
    for &key in keys {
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
        writeln!(input, "{}", Vec::from_iter(constants.chain(features)).join(" ")).unwrap();
    }
    drop(input);
    let seconds = String::from_utf8(peer.wait_with_output().unwrap().stdout).unwrap();
    seconds.trim().parse::<f64>().expect("the peer composes every key") * 1e3 / keys.len() as f64
}
