//! Pins what a build generates, in files that stay readable with thousands of variants.

mod code;
mod layouts;
mod merge;
mod on_demand;

use crate::base::Error;
use crate::driver::{Build, Output};
use drift_compose::demand::TableComposer;
use drift_types::table::Table;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Component, Path, PathBuf};

pub use insta;

/// Fails the test if a generated shader, record layout or binding layout differs from its
/// snapshot, or if a snapshot is no longer used. `cargo insta review` accepts the changes.
///
/// ```no_run
/// // tests/shaders.rs
/// #[test]
/// fn shaders_are_pinned() {
///     drift_shaders::assert_snapshots!();
/// }
/// ```
///
/// It takes a [`Build`](crate::Build) for another manifest, or for records that are in no file,
/// and variants to pin whole, each as a shader and a key:
///
/// ```no_run
/// let build = drift_shaders::Build::new().manifest("effects");
/// drift_shaders::assert_snapshots!(build, pin = [("lit", "INSTANCED,SHADOWS=MAP")]);
/// ```
///
/// The files are in `snapshots/shaders`, or for a manifest in another folder, under that folder's
/// path in `snapshots`.
#[macro_export]
macro_rules! assert_snapshots {
    () => {
        $crate::assert_snapshots!($crate::Build::new())
    };
    ($build:expr $(,)?) => {
        $crate::assert_snapshots!($build, pin = [])
    };
    ($build:expr, pin = $pinned:expr $(,)?) => {
        // insta finds the workspace from where its macro is expanded.
        $crate::snapshot::assert(
            &$build,
            &$pinned,
            ::core::env!("CARGO_MANIFEST_DIR"),
            &|name, text| $crate::snapshot::insta::assert_snapshot!(name, text, ""),
        )
    };
}

/// The body of [`assert_snapshots`]. `compare` panics if a snapshot differs.
#[track_caller]
pub fn assert(
    build: &Build,
    pinned: &[(&str, &str)],
    crate_dir: &str,
    compare: &dyn Fn(&str, &str),
) {
    let snapshots = match build.compile().and_then(|output| render(&output, pinned)) {
        Ok(snapshots) => snapshots,
        Err(error) => panic!("the shaders do not build:\n\n{error}\n"),
    };
    let dir = folder(Path::new(crate_dir), &build.manifest_path());
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(&dir);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);

    // Each is compared, so that one review covers all of them.
    let differs = |name: &str, text: &str| {
        catch_unwind(AssertUnwindSafe(|| settings.bind(|| compare(name, text)))).is_err()
    };
    let stale = snapshots.iter().filter(|(name, text)| differs(name, text));
    let mut complaints: Vec<_> =
        stale.map(|(name, _)| format!("{name}.snap is new or has changed")).collect();

    let accepts_all =
        std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always" || mode == "force");
    for entry in std::fs::read_dir(&dir).into_iter().flatten().flatten() {
        let file = entry.file_name().to_string_lossy().into_owned();
        let is_unused = file
            .strip_suffix(".snap")
            .is_some_and(|name| is_ours(name) && !snapshots.contains_key(name));
        if is_unused && !(accepts_all && std::fs::remove_file(entry.path()).is_ok()) {
            complaints.push(format!("{file} is no longer used: delete it"));
        }
    }
    assert!(
        complaints.is_empty(),
        "in {}:\n  {}\nAccept changes with `cargo insta review`, or all at once with INSTA_UPDATE=always.",
        dir.display(),
        complaints.join("\n  "),
    );
}

/// Whether [`render`] gives such names. Other tests may keep their snapshots in the same folder.
fn is_ours(name: &str) -> bool {
    ["directives", "records"].contains(&name)
        || ["group-", "module-", "pinned-", "shader-", "source-"]
            .iter()
            .any(|kind| name.starts_with(kind))
}

fn folder(crate_dir: &Path, manifest: &Path) -> PathBuf {
    let canonical = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (base, dir) = (canonical(crate_dir), canonical(&manifest.with_file_name(".")));
    let inside = dir.strip_prefix(&base).unwrap_or(dir.file_name().map_or(&dir, Path::new));
    let inside: PathBuf =
        inside.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    crate_dir.join("snapshots").join(if inside.as_os_str().is_empty() {
        "shaders".into()
    } else {
        inside
    })
}

/// Each snapshot's text, by its name.
pub fn render(output: &Output, pinned: &[(&str, &str)]) -> Result<BTreeMap<String, String>, Error> {
    let table =
        Table::from_bytes(output.table_bytes()).map_err(|error| Error::plain(error.to_string()))?;
    let mut pages = code::modules(&table, &output.0.origins);
    let composer = TableComposer::new(&table.sources);
    pages.extend(on_demand::sources(&table));
    pages.extend(table.shaders.iter().map(|shader| {
        let page = match &shader.on_demand {
            Some(demand) => on_demand::shader(&table, shader, demand, &composer),
            None => layouts::shader(&table, shader),
        };
        (format!("shader-{}", shader.name), page)
    }));
    pages.extend(
        table.groups.iter().map(|g| (format!("group-{}", g.name), layouts::group(&table, g))),
    );
    pages.push(("records".into(), layouts::records(output.records(), &output.0.structs)));
    for &(name, key) in pinned {
        let refuse = |why: &dyn std::fmt::Display| {
            Error::plain(format!("cannot pin `{key}` of `{name}`: {why}"))
        };
        let shader = table.shader(name).ok_or_else(|| refuse(&"there is no such shader"))?;
        let key = shader.features.parse(key).map_err(|error| refuse(&error))?;
        let texts = if shader.must_compose(key) {
            on_demand::pinned(&table, shader, key, &composer).map_err(|cause| refuse(&cause))?
        } else {
            let texts = shader.variant(key).map_err(|error| refuse(&error))?.texts();
            texts.map(|text| table.wgsl(shader, text)).collect()
        };
        let name = format!("pinned-{name}-{}", shader.features.describe(key));
        pages.push((name, texts.join("\n// The other stages, in a module of their own:\n\n")));
    }

    // Names that a file system could not tell apart share a file.
    let mut files = BTreeMap::<String, String>::new();
    for (name, text) in pages.into_iter().filter(|(_, text)| !text.is_empty()) {
        let name = name.replace("::", "-").to_lowercase();
        let name = name.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' });
        files.entry(name.take(120).collect()).or_default().push_str(&text);
    }
    Ok(files)
}
