//! Prints each distinct WGSL text of drift-lit, stand-ins included, as a line of JSON.
//! `scripts/tint` reads them.

use drift_runtime::Variant;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let (hasher, mut seen) = (RandomState::new(), HashSet::new());
    let mut print = |name: String, variant: Variant| {
        let texts = variant.vertex_wgsl().into_iter().chain([variant.wgsl()]);
        let mut new = texts.filter(|wgsl| seen.insert(hasher.hash_one(wgsl)));
        new.try_for_each(|wgsl| {
            writeln!(out, "{}", serde_json::json!({"name": name, "wgsl": wgsl}))
        })
    };
    for shader in drift_lit::shaders::TABLE.shaders()? {
        for key in shader.keys()? {
            let name = format!("{} ({})", shader.name(), shader.format_key(key)?);
            if let Some(stand_in) = shader.stand_in(key)? {
                print(format!("the stand-in for {name}"), stand_in)?;
            }
            print(name, shader.variant(key)?)?;
        }
    }
    Ok(out.flush()?)
}
