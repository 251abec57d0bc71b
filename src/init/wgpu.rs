//! Which wgpu a crate uses, and which of drift's runtimes serves it.

use super::cargo_toml::CargoToml;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::str::FromStr;

/// Each version that the runtime serves, with its package. The newest is first.
const RUNTIMES: [(&str, &str); 2] = [("31", "drift-runtime"), ("30", "drift-runtime-wgpu30")];
const NO_RUNTIME: &str = "drift-runtime-no-wgpu";

/// A version of wgpu, such as `30` or `0.20`, or none.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wgpu(Option<String>);

impl Default for Wgpu {
    fn default() -> Self {
        Self(Some(RUNTIMES[0].0.into()))
    }
}

impl FromStr for Wgpu {
    type Err = String;

    /// Keeps the part of a version that cargo takes to be its major.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut numbers = text.split(['.', '-', '+']).map(str::parse::<u32>);
        match (numbers.next(), numbers.next()) {
            (Some(Ok(0)), Some(Ok(minor))) => Ok(Self(Some(format!("0.{minor}")))),
            (Some(Ok(major @ 1..)), None | Some(Ok(_))) => Ok(Self(Some(major.to_string()))),
            _ if text == "none" => Ok(Self(None)),
            _ => Err("expected a version of wgpu, such as 30, or `none`".into()),
        }
    }
}

impl Wgpu {
    /// The version, if the runtime serves it.
    pub(super) fn served(&self) -> Option<&'static str> {
        self.entry().map(|(version, _)| version)
    }

    /// The package that a crate with this wgpu takes as its `drift-runtime`.
    pub(super) fn runtime(&self) -> &'static str {
        self.entry().map_or(NO_RUNTIME, |(_, package)| package)
    }

    fn entry(&self) -> Option<(&'static str, &'static str)> {
        RUNTIMES.into_iter().find(|(version, _)| self.0.as_deref() == Some(version))
    }

    /// What `init` says that it has chosen.
    pub(super) fn describe(&self) -> String {
        let keys_only = "typed keys, WGSL and reflection, for pipelines of your own making";
        match (self.served(), &self.0) {
            (Some(version), _) => format!("It is set up for wgpu {version}."),
            (None, None) => format!("It is set up with no wgpu: it gets {keys_only}."),
            (None, Some(version)) => format!(
                "drift's runtime does not serve wgpu {version}, only {}. So the crate is set up \
                 with no wgpu: it gets {keys_only}.",
                RUNTIMES.map(|(version, _)| version).join(" and "),
            ),
        }
    }

    /// The wgpu of the runtime that the crate already has.
    pub(super) fn of_runtime_in(manifest: &CargoToml) -> Option<Self> {
        let served = RUNTIMES.map(|(version, _)| Self(Some(version.into())));
        let mut all = served.into_iter().chain([Self(None)]);
        all.find(|wgpu| {
            manifest.find(wgpu.runtime()).is_some_and(|found| found.package == wgpu.runtime())
        })
    }

    /// The versions that the crate at `path` names itself, or else all that its dependencies bring.
    /// The error is cargo's.
    pub(super) fn in_graph(path: &Path, manifest: &CargoToml) -> Result<BTreeSet<Self>, String> {
        let tree = |flags: &[&str]| {
            let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
            cargo.args(["tree", "--prefix", "depth", "--color", "never"]).args(flags);
            cargo.args(manifest.name().map(|name| format!("--package={name}")));
            let output = cargo.current_dir(path.with_file_name("")).output();
            let output = output.map_err(|cause| format!("cargo did not start: {cause}"))?;
            match output.status.success() {
                true => Ok(nearest(&String::from_utf8_lossy(&output.stdout))),
                false => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
            }
        };
        let found = tree(&["--edges=normal"]).and_then(|found| match found.is_empty() {
            true => tree(&["--edges=normal,dev", "--all-features", "--target=all"]),
            false => Ok(found),
        });
        // With no network, a version that the manifest states is still known.
        found.or_else(|cause| {
            let stated = manifest.find("wgpu").and_then(|found| found.version);
            let stated =
                stated.and_then(|text| text.trim_start_matches(['^', '~', '=', ' ']).parse().ok());
            stated.map(|wgpu| BTreeSet::from([wgpu])).ok_or(cause)
        })
    }
}

impl std::fmt::Display for Wgpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.as_deref().unwrap_or("none"))
    }
}

/// Reads what `cargo tree` prints, in which a line such as `2wgpu v30.0.2` starts with its depth.
fn nearest(tree: &str) -> BTreeSet<Wgpu> {
    let found = Vec::from_iter(tree.lines().filter_map(|line| {
        let (depth, rest) = line.split_once("wgpu v")?;
        Some((depth.parse::<u32>().ok()?, rest.split(' ').next()?.parse::<Wgpu>().ok()?))
    }));
    let has_own = found.iter().any(|&(depth, _)| depth == 1);
    found.into_iter().filter(|&(depth, _)| depth == 1 || !has_own).map(|(_, wgpu)| wgpu).collect()
}
