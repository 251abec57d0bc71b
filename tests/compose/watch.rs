//! A watch builds after each save, however the editor makes it.

use crate::tree::{command, tree};
use drift_types::table::Table;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn saves_renames_errors_and_new_folders_are_all_seen() {
    let tree = tree("OUT; MAIN { out[0] = lib::VALUE; }\n-- lib.wgsl\nconst VALUE = 1u;");
    let (sender, builds) = mpsc::channel();
    let watcher = tree.build().watch(move |built| _ = sender.send(built)).unwrap();
    // A slow machine may build a half-made change first.
    let expect = |words: &str| loop {
        let outcome = match builds
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|_| panic!("no build with `{words}`"))
        {
            Ok(output) => Table::from_bytes(output.table_bytes()).unwrap().declarations.concat(),
            Err(error) => error.to_string(),
        };
        if outcome.contains(words) {
            break;
        }
    };
    expect("= 1u");
    for value in ["2u", "3u"] {
        tree.write("lib.wgsl.tmp", format!("const VALUE = {value};"));
        std::fs::rename(tree.path("lib.wgsl.tmp"), tree.path("lib.wgsl")).unwrap();
        expect(value);
    }
    tree.write("lib.wgsl", "const VALUE = fx::deep::more::VALUE;");
    expect("no module `fx::deep::more`");
    tree.write("fx/deep/more.wgsl", "const VALUE = 4u;");
    expect("4u");
    tree.edit("drift.toml", "source", "sauce");
    expect("unknown key");
    tree.edit("drift.toml", "sauce", "source");
    tree.write("fx/deep/more.wgsl", "const VALUE = 5u;");
    expect("5u");
    // A folder that takes another's place needs a watch of its own, as do those inside it.
    tree.write(".next/deep/more.wgsl", "const VALUE = 6u;");
    std::fs::rename(tree.path("fx"), tree.path(".last")).unwrap();
    std::fs::rename(tree.path(".next"), tree.path("fx")).unwrap();
    expect("6u");
    tree.write("fx/deep/more.wgsl", "const VALUE = 7u;");
    expect("7u");
    std::fs::remove_dir_all(tree.path("fx")).unwrap();
    for value in ["8u", "9u"] {
        tree.write("fx/deep/more.wgsl", format!("const VALUE = {value};"));
        expect(value);
    }

    drop(watcher);
    let end = std::iter::repeat_with(|| builds.recv_timeout(PATIENCE)).find_map(Result::err);
    assert_eq!(end, Some(mpsc::RecvTimeoutError::Disconnected));
}

#[test]
fn check_watch_goes_on_after_an_error() {
    let tree = tree("MAIN { nope(); }");
    let mut command = command(tree.dir());
    let mut child = command
        .args(["check", ".", "--watch"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (sender, lines) = mpsc::channel();
    let streams: [Box<dyn std::io::Read + Send>; 2] =
        [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
    for stream in streams {
        let sender = sender.clone();
        std::thread::spawn(move || {
            BufReader::new(stream)
                .lines()
                .map_while(Result::ok)
                .for_each(|line| _ = sender.send(line))
        });
    }
    let says = |words: &str| {
        std::iter::from_fn(|| lines.recv_timeout(PATIENCE).ok()).any(|line| line.contains(words))
    };
    let showed_error = says("`nope`");
    tree.edit("main.wgsl", "nope();", "");
    let recovered = says("checked 1 variant");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(showed_error && recovered);
}
