//! Prints seeded shaders as lines of JSON, each with drift's verdict on its uniformity.
//! `scripts/tint` compares those with Tint's. The argument is how many to print.

mod program;

use std::io::Write;

const MANIFEST: &str = "targets = ['webgpu']\n[shaders.main]\nsource = 'main.wgsl'";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count: u64 = std::env::args().nth(1).ok_or("how many programs?")?.parse()?;
    let (folder, mut out) = (tempfile::tempdir()?, std::io::stdout().lock());
    std::fs::write(folder.path().join("drift.toml"), MANIFEST)?;
    for seed in 0..count {
        let (mut wgsl, has_subgroups) = program::program(seed);
        std::fs::write(folder.path().join("main.wgsl"), &wgsl)?;
        let outcome = drift_shaders::Build::new().manifest(folder.path()).compile();
        let errors = outcome.as_ref().err().into_iter().flat_map(|error| error.diagnostics());
        // wgpu offers no subgroups in a browser, so the target refuses them besides.
        let errors = errors.map(ToString::to_string).filter(|error| !error.contains("`SUBGROUP`"));
        let errors = Vec::from_iter(errors);
        if let Some(other) = errors.iter().find(|error| !error.contains("is not uniform")) {
            return Err(format!("seed {seed} is not valid: {other}").into());
        }
        if has_subgroups {
            wgsl.insert_str(0, "enable subgroups; ");
        }
        let (name, refusal) = (format!("seed {seed}"), errors.first());
        writeln!(out, "{}", serde_json::json!({"name": name, "wgsl": wgsl, "refusal": refusal}))?;
    }
    Ok(())
}
