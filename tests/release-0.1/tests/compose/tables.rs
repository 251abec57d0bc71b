//! Sources that use nothing new give the tables that release 0.1 gave, byte for byte.

use drift_runtime::Table;
use drift_shaders::Build;
use std::collections::BTreeMap;
use std::path::Path;

/// The WGSL and the reflection of each variant, by shader and key.
fn variants(table: &[u8]) -> BTreeMap<String, String> {
    let mut variants = BTreeMap::new();
    for shader in Table::from_bytes(table).unwrap().shaders().unwrap() {
        for key in shader.keys().unwrap() {
            let variant = shader.variant(key).unwrap();
            let bindings = Vec::from_iter(variant.bindings());
            let entry_points = Vec::from_iter(variant.entry_points());
            let name = format!("{} ({})", shader.name(), shader.format_key(key).unwrap());
            variants.insert(name, format!("{}\n{bindings:?}\n{entry_points:?}", variant.wgsl()));
        }
    }
    variants
}

/// How the table of `project` differs from the one in the file `pinned`, if it does.
fn difference(project: &Path, pinned: &Path) -> Option<String> {
    let pinned = std::fs::read(pinned).unwrap();
    let built = match Build::new().manifest(project).compile() {
        Ok(built) if built.table_bytes() == pinned => return None,
        Ok(built) => variants(built.table_bytes()),
        Err(error) => return Some(format!("{} no longer builds:\n{error}", project.display())),
    };
    let changed = variants(&pinned).into_iter().find(|(name, old)| built.get(name) != Some(old));
    let detail = changed.map_or("in its encoding, stand-ins or layouts".into(), |(name, old)| {
        let new = built.get(&name).map_or("nothing", String::as_str);
        format!("first at {name}, which was:\n{old}\nand is:\n{new}")
    });
    Some(format!("the table of {} differs, {detail}", project.display()))
}

#[test]
fn the_sources_of_drift_lit_keep_their_table() {
    if let Some(difference) = difference("drift-lit".as_ref(), "tables/drift-lit.drift".as_ref()) {
        panic!("{difference}");
    }
}

/// The pinned tables say which cases to build, so a case that is newer than 0.1 needs none.
#[test]
fn the_cases_keep_their_tables() {
    let pinned = std::fs::read_dir("tables/cases").unwrap().map(|entry| entry.unwrap().path());
    let pinned = Vec::from_iter(pinned);
    assert_eq!(pinned.len(), 26);
    let differences = Vec::from_iter(pinned.iter().filter_map(|table| {
        difference(&Path::new("../cases").join(table.file_stem().unwrap()), table)
    }));
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}
