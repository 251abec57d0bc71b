//! Adds drift's dependencies and profile lines to a `Cargo.toml`, keeping all that it has.

use crate::terminal::Failure;
use std::path::{Path, PathBuf};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, value};

/// Where drift's crates come from.
pub enum Origin {
    Git(String),
    /// A checkout of drift, or a folder of its unpacked packages.
    Path(PathBuf),
    Registry,
}

pub(super) struct Update {
    /// `None` if nothing was missing.
    pub text: Option<String>,
    /// The path of the crate's build script, unless it has turned that off.
    pub build_script: Option<String>,
    pub advice: Vec<String>,
}

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Cargo leaves build scripts and their dependencies unoptimised, which makes drift seven times slower.
const PROFILES: [&[&str]; 2] =
    [&["profile", "dev", "build-override"], &["profile", "release", "build-override"]];

impl Origin {
    fn dependency(&self, name: &str) -> Result<InlineTable, Failure> {
        let (key, place) = match self {
            Self::Git(url) => ("git", url.clone()),
            Self::Registry => ("version", VERSION.into()),
            Self::Path(dir) => {
                let candidates =
                    [name.to_owned(), format!("{name}-{VERSION}")].map(|folder| dir.join(folder));
                let found = candidates.iter().find(|folder| folder.join("Cargo.toml").is_file());
                let found =
                    found.and_then(|folder| std::path::absolute(folder).ok()).ok_or_else(|| {
                        Failure::Other(format!(
                            "`{}` is not a checkout of drift: it has no `{name}`",
                            dir.display()
                        ))
                    })?;
                ("path", found.display().to_string())
            }
        };
        Ok(InlineTable::from_iter([(key, place)]))
    }
}

/// `with_program` adds what the starter's own code needs.
pub(super) fn update(dir: &Path, origin: &Origin, with_program: bool) -> Result<Update, Failure> {
    let path = dir.join("Cargo.toml");
    let refuse = |why: &dyn std::fmt::Display| {
        Failure::Other(format!("cannot use `{}`: {why}", path.display()))
    };
    let absolute = std::path::absolute(dir).map_err(|cause| refuse(&cause))?;
    let absolute = absolute.canonicalize().unwrap_or(absolute);
    let workspace = absolute.ancestors().skip(1).map(|dir| dir.join("Cargo.toml")).find(|path| {
        let document =
            std::fs::read_to_string(path).ok().and_then(|text| text.parse::<DocumentMut>().ok());
        document.is_some_and(|document| document.contains_key("workspace"))
    });
    let old = match std::fs::read_to_string(&path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => None,
        read => Some(read.map_err(|cause| refuse(&cause))?),
    };
    let text = old.clone().unwrap_or_else(|| new_package(&absolute, workspace.is_some()));
    let mut document: DocumentMut = text.parse().map_err(|cause| refuse(&cause))?;
    if !document.contains_key("package") {
        return Err(refuse(&"it has no [package]; run `drift init` in a member of the workspace"));
    }
    let before = document.to_string();

    let mut snapshots = origin.dependency("drift-shaders")?;
    snapshots.insert("features", Array::from_iter(["snapshot"]).into());
    let mut lines = vec![
        (&["dependencies"][..], "drift-runtime", value(origin.dependency("drift-runtime")?)),
        (&["dependencies"], "drift-types", value(origin.dependency("drift-types")?)),
        (&["build-dependencies"], "drift-shaders", value(origin.dependency("drift-shaders")?)),
        (&["build-dependencies"], "drift-types", value(origin.dependency("drift-types")?)),
        (&["dev-dependencies"], "drift-shaders", value(snapshots)),
    ];
    if with_program {
        let crates = [("png", "0.18"), ("pollster", "1"), ("wgpu", "31")];
        lines.extend(crates.map(|(name, version)| (&["dependencies"][..], name, value(version))));
    }
    let mut advice = Vec::new();
    match workspace.filter(|_| !document.contains_key("workspace")) {
        None => lines.extend(PROFILES.map(|profile| (profile, "opt-level", value(1)))),
        Some(root) => advice.push(format!(
            "to do: in {}, set `opt-level = 1` under [profile.dev.build-override] and [profile.release.build-override]\n",
            root.display()
        )),
    }
    if matches!(origin, Origin::Registry) && !before.contains("drift-runtime") {
        advice.push("to do: say where drift's crates are in Cargo.toml, as `--git URL` or `--path DIR` would have\n".into());
    }
    for (section, key, item) in lines {
        let table = table_at(&mut document, section)
            .ok_or_else(|| refuse(&format!("`{}` is not a table", section.join("."))))?;
        table.entry(key).or_insert(item);
    }

    if !document["dev-dependencies"]["drift-shaders"].to_string().contains("snapshot") {
        advice.push(
            "to do: give drift-shaders the feature \"snapshot\" under [dev-dependencies]\n".into(),
        );
    }
    let build_script = match document["package"].get("build") {
        Some(off) if off.as_bool() == Some(false) => None,
        stated => Some(stated.and_then(Item::as_str).unwrap_or("build.rs").to_owned()),
    };

    let mut text = document.to_string();
    let is_changed = old.is_none() || text != before;
    if old.is_some_and(|old| old.contains("\r\n")) {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Ok(Update { text: is_changed.then_some(text), build_script, advice })
}

fn table_at<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Option<&'a mut dyn TableLike> {
    path.iter().try_fold(document.as_table_mut() as &mut dyn TableLike, |table, key| {
        let mut new = Table::new();
        new.set_implicit(true);
        table.entry(key).or_insert(Item::Table(new)).as_table_like_mut()
    })
}

/// Inside another workspace's folder, a new crate is a workspace of its own, or cargo refuses it.
fn new_package(dir: &Path, is_in_workspace: bool) -> String {
    let folder = dir.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = folder
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-");
    let is_usable = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !["build", "deps", "examples", "incremental", "test", "png", "pollster", "wgpu"]
            .contains(&name.as_str())
        && !["runtime", "shaders", "types", "macros"]
            .iter()
            .any(|own| name == format!("drift-{own}"));
    if !is_usable {
        name = format!("sky-{name}").trim_end_matches('-').to_owned();
    }
    let workspace = if is_in_workspace { "\n[workspace]\n" } else { "" };
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n{workspace}")
}
