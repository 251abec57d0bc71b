//! An on-demand shader: composing its keys at run time against the `wesl` crate, the composer's
//! memory, and how well its rules tell valid keys from others.
//!
//! `cargo bench --bench on_demand -- [DIR SHADER]`. `DIR` is a WESL tree with a manifest, in which
//! each folder is a package. With none, a tree is generated and adopted.

mod generate;
#[path = "../support/memory.rs"]
mod memory;
mod peer;
#[path = "../support/wesl.rs"]
mod wesl;

use drift_compose::demand::TableComposer;
use drift_compose::front::Choice;
use drift_shaders::Build;
use drift_types::table::{Key, Shader, Table, scattered_key};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use serde_json::json;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// Makes this program compose many keys of a table, and print its own peak memory as it goes.
const MEMORY_FLAG: &str = "--memory";
const TIMED_KEYS: usize = 200;
const JUDGED_KEYS: usize = 1_000;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let scratch = tempfile::tempdir().unwrap();
    let (dir, name) = match &arguments[..] {
        [flag, table, name] if flag == MEMORY_FLAG => return print_peaks(Path::new(table), name),
        [dir, name] => (PathBuf::from(dir), name.as_str()),
        _ => (generate::adopted_tree(scratch.path()), "main"),
    };
    let output = Build::new().manifest(&dir).compile().unwrap();
    let table = Table::from_bytes(output.table_bytes()).unwrap();
    let shader = table.shader(name).expect("the manifest has the shader");

    let composer = TableComposer::new(&table.sources);
    let judged = allowed_keys(shader).take(JUDGED_KEYS);
    let (valid, failing): (Vec<_>, Vec<_>) =
        judged.partition(|&key| is_valid(&composer, shader, key));
    let walked = walk(&composer, shader, valid[0]);
    let forbidden = walked.iter().filter(|&&key| shader.features.check(key).is_err()).count();

    let timed = &valid[..TIMED_KEYS];
    let milliseconds = |work: &dyn Fn(&TableComposer, Key)| {
        let start = Instant::now();
        let composer = TableComposer::new(&table.sources);
        timed.iter().for_each(|&key| work(&composer, key));
        start.elapsed().as_secs_f64() * 1e3 / timed.len() as f64
    };
    let compose_ms = milliseconds(&|composer, key| drop(black_box(wgsl(composer, shader, key))));
    let peer_ms = peer::milliseconds(&dir, &table, shader, timed);
    let reflected_ms = milliseconds(&|composer, key| {
        drop(black_box(composer.program((&table, shader), key, false)))
    });

    let stored = scratch.path().join("table");
    std::fs::write(&stored, output.table_bytes()).unwrap();
    let child = Command::new(std::env::current_exe().unwrap())
        .arg(MEMORY_FLAG)
        .arg(stored)
        .arg(name)
        .output();
    let peaks = String::from_utf8(child.unwrap().stdout).unwrap();
    let peaks = Vec::from_iter(peaks.lines().map(|line| line.parse::<f64>().unwrap()));

    let round = |figure: f64| format!("{figure:.2e}").parse::<f64>().unwrap();
    let figures = json!({
        "features": shader.features.features.len(),
        "rules": shader.features.rules.len(),
        "table_bytes": output.table_bytes().len(),
        "allowed_that_fail": failing.len() as f64 / JUDGED_KEYS as f64,
        "valid_that_are_forbidden": forbidden as f64 / walked.len() as f64,
        "compose_vs_wesl": round(compose_ms / peer_ms),
        "compose_ms": round(compose_ms),
        "compose_and_reflect_ms": round(reflected_ms),
        "wesl_ms": round(peer_ms),
        "peak_mb_after_1000_keys": peaks.first().copied().map(round),
        "peak_mb_after_10000_keys": peaks.last().copied().map(round),
    });
    println!("{figures}");
}

/// Random keys that the rules allow, from seeds that neither a build nor an adoption uses.
fn allowed_keys(shader: &Shader) -> impl Iterator<Item = Key> {
    let (features, solver) = (&shader.features.features, shader.features.solver());
    (1 << 40..)
        .step_by(2)
        .map(move |seed| solver.nearest(scattered_key(features, seed), 0, seed).unwrap())
}

/// The text of a key, unless the composer finds a fault.
fn wgsl(composer: &TableComposer, shader: &Shader, key: Key) -> Option<String> {
    let text = composer.texts(shader, Choice::variant(key)).remove(0);
    let is_sound = text.emitted.roots.iter().chain(&text.checked.roots).all(|root| root.is_sound);
    (is_sound && text.faults.is_empty()).then(|| text.wgsl(|_| true))
}

fn is_valid(composer: &TableComposer, shader: &Shader, key: Key) -> bool {
    let module =
        wgsl(composer, shader, key).and_then(|wgsl| naga::front::wgsl::parse_str(&wgsl).ok());
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    module.is_some_and(|module| {
        !module.entry_points.is_empty() && validator.validate(&module).is_ok()
    })
}

/// Valid keys that owe nothing to the rules: a walk that changes a few features at a time, and keeps
/// each change that naga accepts.
fn walk(composer: &TableComposer, shader: &Shader, mut key: Key) -> Vec<Key> {
    const CHANGES: usize = 5;
    let (features, mut random, mut found) =
        (&shader.features.features, fastrand::Rng::with_seed(1), Vec::new());
    while found.len() < JUDGED_KEYS {
        let next = (0..CHANGES).fold(key, |key, _| {
            let feature = &features[random.usize(..features.len())];
            feature.set(key, random.u32(..feature.values.count()))
        });
        if next != key && is_valid(composer, shader, next) {
            key = next;
            found.push(key);
        }
    }
    found
}

/// Prints the megabytes that this process has had after each thousand keys. Off Linux, nothing.
fn print_peaks(table: &Path, name: &str) {
    let table = Table::from_bytes(&std::fs::read(table).unwrap()).unwrap();
    let (shader, composer) = (table.shader(name).unwrap(), TableComposer::new(&table.sources));
    for (count, key) in (1..=10_000).zip(allowed_keys(shader)) {
        black_box(wgsl(&composer, shader, key));
        if count % 1_000 == 0
            && let Some(peak) = memory::megabytes(std::process::id(), "VmHWM")
        {
            println!("{peak}");
        }
    }
}
