//! Asks cargo which versions of wgpu a crate or a workspace uses.

use super::wgpu::Wgpu;
use super::workspace::{package_id, roots_above};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

/// The versions that the crate at `manifest` names itself, or else all that its dependencies bring.
/// The error is cargo's.
pub(super) fn of_crate(manifest: &Path) -> Result<BTreeSet<Wgpu>, String> {
    // A name alone may be a dependency's too.
    versions(manifest, &format!("--package={}", package_id(manifest)?))
}

/// The same for all the members of the workspace at `manifest`.
pub(super) fn of_workspace(manifest: &Path) -> Result<BTreeSet<Wgpu>, String> {
    versions(manifest, "--workspace")
}

fn versions(manifest: &Path, selection: &str) -> Result<BTreeSet<Wgpu>, String> {
    let tree = |flags: &[&str]| {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["tree", "--quiet", "--prefix", "depth", "--color", "never", selection]);
        let output = cargo.args(flags).current_dir(manifest.with_file_name("")).output();
        let output = output.map_err(|cause| format!("cargo did not start: {cause}"))?;
        match output.status.success() {
            true => Ok(nearest(&String::from_utf8_lossy(&output.stdout))),
            false => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
        }
    };
    keeping_locks(manifest, || {
        tree(&["--edges=normal"]).and_then(|found| match found.is_empty() {
            true => tree(&["--edges=normal,dev", "--all-features", "--target=all"]),
            false => Ok(found),
        })
    })
}

/// Runs `ask`, and puts back any lock file that cargo has written meanwhile.
fn keeping_locks<T>(manifest: &Path, ask: impl FnOnce() -> T) -> T {
    let roots = roots_above(&manifest.with_file_name("")).into_iter().map(|root| root.manifest);
    let locks = roots.chain([manifest.into()]).map(|owner| owner.with_file_name("Cargo.lock"));
    let before = Vec::from_iter(locks.map(|lock| (std::fs::read(&lock), lock)));
    let answer = ask();
    for (old, lock) in before {
        _ = match old {
            Ok(old) if std::fs::read(&lock).is_ok_and(|new| new != old) => {
                std::fs::write(lock, old)
            }
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                std::fs::remove_file(lock)
            }
            _ => Ok(()),
        };
    }
    answer
}

/// Reads what `cargo tree` prints, in which a line such as `2wgpu v30.0.2` starts with its depth.
/// What drift's own crates bring says nothing of the user's wgpu.
fn nearest(tree: &str) -> BTreeSet<Wgpu> {
    let (mut found, mut drifts_depth) = (Vec::new(), None);
    for line in tree.lines() {
        let package = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let Ok(depth) = line[..line.len() - package.len()].parse::<u32>() else { continue };
        if drifts_depth.is_some_and(|drifts| depth > drifts) {
            continue;
        }
        let is_drifts = ["drift-runtime", "drift-lit"].iter().any(|own| package.starts_with(own));
        drifts_depth = is_drifts.then_some(depth);
        let version = package.strip_prefix("wgpu v").and_then(|rest| rest.split(' ').next());
        found.extend(version.and_then(|text| Some((depth, text.parse::<Wgpu>().ok()?))));
    }
    let has_own = found.iter().any(|&(depth, _)| depth == 1);
    found.into_iter().filter(|&(depth, _)| depth == 1 || !has_own).map(|(_, wgpu)| wgpu).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_wgpu_under_drifts_runtime_is_not_the_users() {
        let tree =
            "0game v0.1.0\n1drift-runtime v0.1.0\n2wgpu v31.0.1\n1eframe v0.38.0\n2wgpu v30.0.2";
        assert_eq!(Vec::from_iter(super::nearest(tree).iter().map(ToString::to_string)), ["30"]);
    }
}
