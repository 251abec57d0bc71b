//! Prints seeded shaders as lines of JSON, each with drift's verdict on its uniformity, after the cases
//! of the browsers' other rules. `scripts/tint` compares those verdicts with Tint's. The argument is
//! how many seeds to print.

#[path = "../../tests/compose/browser_cases.rs"]
mod browser_cases;
mod program;

use serde_json::json;
use std::io::Write;

const MANIFEST: &str = "targets = ['webgpu']\n[shaders.main]\nsource = 'main.wgsl'";
/// A pattern that Tint's error for a seeded program must match.
const CAUSE: &str = "uniform control flow|to be uniform";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count: u64 = std::env::args().nth(1).ok_or("how many programs?")?.parse()?;
    let (folder, mut out) = (tempfile::tempdir()?, std::io::stdout().lock());
    std::fs::write(folder.path().join("drift.toml"), MANIFEST)?;
    for (wgsl, refusal) in browser_cases::cases() {
        // Chrome has an extension that relaxes the layout of uniforms, and other browsers may not.
        if !refusal.is_some_and(|words| words.contains("alignment")) {
            writeln!(out, "{}", json!({"name": wgsl, "wgsl": wgsl, "refusal": refusal}))?;
        }
    }
    for seed in 0..count {
        let (mut wgsl, has_subgroups) = program::program(seed);
        if has_subgroups {
            wgsl.insert_str(0, "enable subgroups; ");
        }
        std::fs::write(folder.path().join("main.wgsl"), &wgsl)?;
        let outcome = drift_shaders::Build::new().manifest(folder.path()).compile();
        let errors = outcome.as_ref().err().into_iter().flat_map(|error| error.diagnostics());
        let errors = Vec::from_iter(errors.map(ToString::to_string));
        if let Some(other) = errors.iter().find(|error| !error.contains("is not uniform")) {
            return Err(format!("seed {seed} is not valid: {other}").into());
        }
        let (name, refusal) = (format!("seed {seed}"), errors.first());
        writeln!(
            out,
            "{}",
            json!({"name": name, "wgsl": wgsl, "refusal": refusal, "cause": CAUSE})
        )?;
    }
    Ok(())
}
