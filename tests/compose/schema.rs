//! The JSON Schema of `drift.toml` that editors are given.

use std::path::Path;

#[test]
fn the_schema_is_that_of_the_manifests_types() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("editors/vscode/drift.schema.json");
    let fresh = format!("{:#}\n", drift_shaders::tool::manifest_schema());
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n") == fresh,
        "the schema is stale: run \
         `UPDATE_SCHEMA=1 cargo test --workspace --all-features --test compose schema`"
    );
}
