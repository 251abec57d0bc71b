//! A version of wgpu, and which of drift's runtimes serves it.

use super::cargo_toml::CargoToml;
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
}

impl std::fmt::Display for Wgpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.as_deref().unwrap_or("none"))
    }
}
