//! Runs `benches/wesl-peer`, which is a workspace of its own.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The seconds that the peer takes over a tree. Each of `variants` is the features that are on.
pub fn seconds(dir: &Path, arguments: &[&str], variants: impl Iterator<Item = Vec<String>>) -> f64 {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut peer = Command::new(env!("CARGO"))
        .args(["run", "--release", "--locked", "--ignore-rust-version", "--manifest-path"])
        .arg(workspace.join("benches/wesl-peer/Cargo.toml"))
        .arg("--target-dir")
        .arg(workspace.join("target/wesl-peer"))
        .arg("--")
        .arg(dir)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = peer.stdin.take().unwrap();
    variants.for_each(|features| writeln!(input, "{}", features.join(" ")).unwrap());
    drop(input);
    let seconds = String::from_utf8(peer.wait_with_output().unwrap().stdout).unwrap();
    seconds.trim().parse().expect("the peer builds every variant")
}
