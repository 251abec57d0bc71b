//! drift's build against a plain loop on the same tree: of naga_oil, or for WESL of the `wesl` crate.
//!
//! `cargo bench --bench variants -- [DIR]`. With no folder, a tree is generated. A folder is copied
//! first, since the benchmark edits it.

mod axes;
#[path = "../support/edited.rs"]
mod edited;
mod generate;
mod measure;
#[path = "../support/memory.rs"]
mod memory;
mod peer;
#[path = "../support/wesl.rs"]
mod wesl;
mod wesl_peer;

use drift_shaders::{Build, Output, tool};
use drift_types::table::Table;
use measure::{median, seconds};
use serde_json::json;
use std::hint::black_box;
use std::path::{Path, PathBuf};

/// Makes this program build the tree once, and print its own peak memory.
const MEMORY_FLAG: &str = "--peak-memory";

fn main() {
    let arguments =
        Vec::from_iter(std::env::args().skip(1).filter(|argument| argument != "--bench"));
    if let [flag, dir] = &arguments[..]
        && flag == MEMORY_FLAG
    {
        compile(&Build::new().manifest(dir));
        return println!(
            "{}",
            memory::megabytes(std::process::id(), "VmHWM")
                .map_or("null".into(), |megabytes| megabytes.to_string())
        );
    }
    let scratch = tempfile::tempdir().unwrap();
    match &arguments[..] {
        [flag, dir] if flag == axes::BUILD_FLAG => return axes::build(Path::new(dir)),
        [flag] if flag == "--axes" => {
            return println!("{}", axes::add_to(json!({}), scratch.path()));
        }
        _ => {}
    }
    let dir = scratch.path().join("tree");
    match arguments.first() {
        Some(source) => copy(Path::new(source), &dir),
        None => generate::tree(&dir),
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let cold = tool::with_threads(Build::new().manifest(&dir), threads);
    let cached = cold.clone().cache_dir(scratch.path().join("cache"));
    let output = compile(&cached);
    let table = Table::from_bytes(output.table_bytes()).unwrap();

    let manifest: toml::Table =
        std::fs::read_to_string(dir.join("drift.toml")).unwrap().parse().unwrap();
    let is_wesl =
        manifest["shaders"][&table.shaders[0].name]["source"].as_str().is_some_and(is_wesl);
    let peer_s = match is_wesl {
        true => wesl_peer::seconds(&dir, &manifest, &table),
        false => seconds(|| peer::build(&dir, &manifest, &table)),
    };
    let cold_s = median(|_| seconds(|| compile(&cold)));
    let one_thread_s = median(|_| seconds(|| compile(&tool::with_threads(cold.clone(), 1))));
    let unchanged_s = median(|_| seconds(|| compile(&cached)));
    let edit_s = after_edits(&dir, &table, &cached, &output);
    let peak_mb = peak_megabytes(&dir);

    let variants = variants_of(&table);
    multiply_variants(&dir, &table);
    assert_eq!(
        variants_of(&Table::from_bytes(compile(&cold).table_bytes()).unwrap()),
        variants * 10
    );
    let tenfold_s = median(|_| seconds(|| compile(&cold)));
    let tenfold_mb = peak_megabytes(&dir);

    let round = |figure: f64| format!("{figure:.3e}").parse::<f64>().unwrap();
    let figures = json!({
        "variants": variants,
        "threads": threads,
        "cold_vs_peer": round(peer_s / cold_s),
        "cold_one_thread_vs_peer": round(peer_s / one_thread_s),
        "edit_vs_peer": round(peer_s / edit_s),
        "unchanged_vs_peer": round(peer_s / unchanged_s),
        "peak_memory_mb": peak_mb.map(round),
        "table_bytes": output.table_bytes().len(),
        "unpack_vs_parse": round(unpack_vs_parse(&table)),
        "tenfold_time": round(tenfold_s / cold_s),
        "tenfold_memory": tenfold_mb.zip(peak_mb).map(|(tenfold, plain)| round(tenfold / plain)),
        "peer_s": round(peer_s),
        "cold_s": round(cold_s),
        "cold_one_thread_s": round(one_thread_s),
        "edit_s": round(edit_s),
        "unchanged_s": round(unchanged_s),
    });
    println!("{}", axes::add_to(figures, scratch.path()));
}

fn compile(build: &Build) -> Output {
    build.compile().unwrap()
}

fn variants_of(table: &Table) -> usize {
    table.shaders.iter().map(|shader| shader.variants.keys.len()).sum()
}

/// Every file under `dir`.
fn files(dir: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let mut files = Vec::from_iter(
        paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }),
    );
    files.sort();
    files
}

fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "wgsl" || extension == "wesl")
}

fn is_wesl(source: &str) -> bool {
    source.ends_with(".wesl")
}

fn copy(from: &Path, to: &Path) {
    for file in files(from)
        .iter()
        .filter(|file| is_module(file) || file.extension().is_some_and(|end| end == "toml"))
    {
        let copy = to.join(file.strip_prefix(from).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(file, copy).unwrap();
    }
}

/// `text` with `statement` first in the body of each function of that name.
fn with_statement(text: &str, function: &str, statement: &str) -> String {
    let head = format!("fn {function}(");
    let mut parts = text.split(&head);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        text + &head + &part.replacen('{', &format!("{{\n{statement}\n"), 1)
    })
}

/// Edits the longest function that every variant has, so that every variant changes.
fn after_edits(dir: &Path, table: &Table, build: &Build, before: &Output) -> f64 {
    let name = edited::longest_common_function(table).rsplit("__").next().unwrap();
    let modules = files(dir).into_iter().filter(|file| is_module(file));
    let originals =
        Vec::from_iter(modules.map(|file| (std::fs::read_to_string(&file).unwrap(), file)));
    let write = |statement: Option<String>| {
        for (text, file) in
            originals.iter().filter(|(text, _)| text.contains(&format!("fn {name}(")))
        {
            let edited = statement.as_ref().map(|statement| with_statement(text, name, statement));
            std::fs::write(file, edited.as_ref().unwrap_or(text)).unwrap();
        }
    };
    let time = median(|run| {
        write(Some(format!("let edit = {run};")));
        seconds(|| assert_ne!(compile(build).table_bytes(), before.table_bytes()))
    });
    write(None);
    time
}

/// Gives each shader a feature of ten values that its entry points read, so that there are ten
/// times the texts too.
fn multiply_variants(dir: &Path, table: &Table) {
    let path = dir.join("drift.toml");
    let mut manifest: toml::Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
    manifest.insert("max_variants".into(), (1 << 20).into());
    for shader in &table.shaders {
        let spec = manifest["shaders"][&shader.name].as_table_mut().unwrap();
        let source = dir.join(spec["source"].as_str().unwrap());
        let read = match spec["source"].as_str().is_some_and(is_wesl) {
            true => "_ = constants::TENFOLD;",
            false => "_ = #{TENFOLD};",
        };
        let features =
            spec.entry("features").or_insert(toml::Table::new().into()).as_table_mut().unwrap();
        features.insert(
            "TENFOLD".into(),
            toml::toml! { values = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] }.into(),
        );
        let entry = table.entry_point(shader.entries.last().unwrap());
        let text = std::fs::read_to_string(&source).unwrap();
        std::fs::write(source, with_statement(&text, &entry.name, read)).unwrap();
    }
    std::fs::write(path, manifest.to_string()).unwrap();
}

fn unpack_vs_parse(table: &Table) -> f64 {
    let shader = &table.shaders[0];
    let sample = shader.variants.texts.iter().step_by(shader.variants.texts.len().div_ceil(64));
    let texts = Vec::from_iter(sample.clone().map(|&text| table.wgsl(shader, text)));
    let unpack = median(|_| {
        seconds(|| sample.clone().for_each(|&text| _ = black_box(table.wgsl(shader, text))))
    });
    let parse = median(|_| {
        seconds(|| texts.iter().for_each(|text| _ = black_box(naga::front::wgsl::parse_str(text))))
    });
    unpack / parse
}

/// Of a process that does one cold build and nothing else. `None` off Linux.
fn peak_megabytes(dir: &Path) -> Option<f64> {
    let child = std::process::Command::new(std::env::current_exe().unwrap())
        .arg(MEMORY_FLAG)
        .arg(dir)
        .output();
    String::from_utf8(child.unwrap().stdout).unwrap().trim().parse().ok()
}
