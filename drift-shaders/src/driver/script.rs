//! A build inside a build script: what it tells cargo.

use super::builder::Build;
use crate::base::{Diagnostic, Error, unwind};
use crate::input::manifest::Caller;
use crate::input::{Watched, is_module_file};
use drift_types::order;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

impl Build {
    /// Builds in a build script. The table and its Rust go to `OUT_DIR`, where
    /// `drift_runtime::include_shaders!` finds them, and errors become cargo's errors.
    ///
    /// Cargo runs the script again when a manifest or a module is edited, added or removed.
    pub fn run(mut self) -> ExitCode {
        let Some(out_dir) = std::env::var_os("OUT_DIR").map(PathBuf::from) else {
            eprintln!(
                "error: `Build::run` is for build scripts, and `OUT_DIR` is not set; use `Build::compile`"
            );
            return ExitCode::FAILURE;
        };
        unwind::silence_guarded_panics();
        self.caller = Caller::BuildScript;
        self.cache_dir.get_or_insert_with(|| out_dir.join("drift-cache"));
        let mut watched = Watched::default();
        let built = self.compile_watching(&mut watched, |inputs| self.keep_records(inputs));
        for path in rerun_paths(&watched) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        match built.and_then(|output| output.overwrite(&out_dir).map(|()| output)) {
            Ok(output) => {
                output.warnings().iter().for_each(tell_cargo);
                ExitCode::SUCCESS
            }
            Err(error) => fail(&error),
        }
    }
}

fn fail(error: &Error) -> ExitCode {
    error.diagnostics().iter().for_each(tell_cargo);
    ExitCode::FAILURE
}

/// Cargo takes one line at a time, and puts the level before each itself.
fn tell_cargo(diagnostic: &Diagnostic) {
    let level = if diagnostic.is_error() { "error" } else { "warning" };
    let text = diagnostic.to_string();
    for line in text.strip_prefix(&format!("{level}: ")).unwrap_or(&text).lines() {
        println!("cargo::{level}={line}");
    }
}

/// Cargo sees a new file only by watching a folder, and then reruns for any change at any depth in
/// it. So a folder that holds a crate, or Rust, is not watched whole: only its modules are, and
/// those of its folders that hold modules and no Rust. A module that is added beside Rust is seen
/// as soon as anything imports it, since that is an edit.
fn rerun_paths(watched: &Watched) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for folder in &watched.folders {
        let folder = folder.join(".");
        if is_all_shaders(&folder) {
            paths.insert(folder);
            continue;
        }
        let modules = watched.files.iter().filter(|file| is_module_file(file));
        let parents = modules.flat_map(|file| file.ancestors().skip(1));
        let parents = parents.filter(|parent| parent.starts_with(&folder) && *parent != folder);
        for parent in order::distinct(parents) {
            if !paths.iter().any(|whole| parent.starts_with(whole)) && is_all_shaders(parent) {
                paths.insert(parent.to_owned());
            }
        }
    }
    let folders = paths.clone();
    let is_covered =
        |file: &Path| folders.iter().any(|folder| file.starts_with(folder)) && !file.is_symlink();
    paths.extend(watched.files.iter().filter(|file| !is_covered(file)).cloned());
    paths
}

fn is_all_shaders(folder: &Path) -> bool {
    let mut entries = walkdir::WalkDir::new(folder).into_iter().filter_map(Result::ok);
    !entries.any(|entry| {
        let name = entry.file_name();
        entry.path().extension().is_some_and(|end| end == "rs")
            || ["Cargo.toml", "CACHEDIR.TAG", ".git"].iter().any(|sign| name == *sign)
    })
}
