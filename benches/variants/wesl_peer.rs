//! Runs `benches/wesl-peer`, the peer for a tree in WESL.

use crate::peer::variant_defs;
use drift_types::table::Table;
use naga_oil::compose::ShaderDefValue;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The seconds that the `wesl` crate and naga take over the variants that `table` lists.
pub fn seconds(dir: &Path, manifest: &toml::Table, table: &Table) -> f64 {
    let of_shader = |shader: &drift_types::table::Shader| {
        let source = manifest["shaders"][&shader.name]["source"].as_str().unwrap();
        let module = source.trim_end_matches(".wesl").replace('/', "::");
        let packages = manifest.get("packages").and_then(toml::Value::as_table);
        let is_named =
            packages.is_some_and(|all| all.contains_key(source.split('/').next().unwrap()));
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut peer = Command::new(env!("CARGO"))
            .args(["run", "--release", "--locked", "--ignore-rust-version", "--manifest-path"])
            .arg(workspace.join("benches/wesl-peer/Cargo.toml"))
            .arg("--target-dir")
            .arg(workspace.join("target/wesl-peer"))
            .arg("--")
            .arg(dir)
            .arg(if is_named { module } else { format!("package::{module}") })
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = peer.stdin.take().unwrap();
        for (key, _) in shader.variants.iter() {
            let defs =
                variant_defs(manifest, shader, key).into_iter().map(|(name, value)| match value {
                    ShaderDefValue::Int(number) => format!("{name}={number}"),
                    _ => name,
                });
            writeln!(input, "{}", Vec::from_iter(defs).join(" ")).unwrap();
        }
        drop(input);
        let output = peer.wait_with_output().unwrap();
        String::from_utf8(output.stdout)
            .unwrap()
            .trim()
            .parse::<f64>()
            .expect("the peer builds every variant")
    };
    table.shaders.iter().map(of_shader).sum()
}
