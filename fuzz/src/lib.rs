//! What the fuzz targets share.

use drift_shaders::Build;
use drift_types::table::Table;
use std::sync::LazyLock;

/// Builds `files`, which must be the same names each time. A refusal must be one that can be shown.
pub fn build(files: &[(&str, &[u8])]) -> Result<Table, String> {
    static DIR: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
        // libFuzzer's hook aborts on any panic, even one of naga's that drift catches.
        drop(std::panic::take_hook());
        tempfile::tempdir().unwrap()
    });
    for (name, contents) in files {
        std::fs::write(DIR.path().join(name), contents).unwrap();
    }
    let built = Build::new().manifest(DIR.path()).compile();
    let diagnostics =
        built.as_ref().map_or_else(|error| error.diagnostics(), |output| output.warnings());
    let shown = String::from_iter(diagnostics.iter().map(|diagnostic| diagnostic.to_json()));
    assert!(!shown.contains("cannot say why"), "{shown}");
    built.map(|output| Table::from_bytes(output.table_bytes()).unwrap()).map_err(|_| shown)
}
