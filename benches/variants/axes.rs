//! How the time of a build grows along each axis of its input.

use crate::measure::{median, seconds};
use drift_shaders::Build;
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

/// Makes this program [`build`] a tree.
pub const BUILD_FLAG: &str = "--build-once";
const OUT: &str = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;\n";
const MANIFEST: &str = "[shaders.main]\nsource = 'main.wgsl'\n";

/// Files, each a path and a text.
type Tree = Vec<(String, String)>;

/// One way in which an input can grow.
struct Axis {
    name: &'static str,
    size: usize,
    tree: fn(usize) -> Tree,
    /// How many errors a tree of some size has.
    errors: fn(usize) -> usize,
}

const AXES: [Axis; 4] = [
    Axis { name: "declarations", size: 2_000, tree: declarations, errors: |_| 0 },
    Axis { name: "values", size: 40, tree: named_values, errors: |_| 0 },
    Axis { name: "unknown_names", size: 200, tree: unknown_names, errors: |size| size },
    Axis { name: "modules", size: 200, tree: modules, errors: |_| 0 },
];

/// `figures`, with one more for each axis.
pub fn add_to(mut figures: Value, scratch: &Path) -> Value {
    for axis in AXES {
        let tenfold = (axis.tenfold(scratch) * 100.0).round() / 100.0;
        figures[format!("tenfold_{}", axis.name)] = tenfold.into();
    }
    figures
}

/// Builds a tree once, and prints the seconds that took and how many errors it has.
pub fn build(dir: &Path) {
    let mut shown = String::new();
    let took =
        seconds(|| shown.extend(Build::new().manifest(dir).compile().err().map(|e| e.to_string())));
    println!("{}", json!([took, shown.matches("error: ").count()]));
}

impl Axis {
    /// The time of a cold build at ten times the size, over that at the size.
    ///
    /// Each build has a process of its own, as a user's does, and its clock starts inside it. In one
    /// process, the allocator keeps a small build's memory for the next and gives a large one's back, so
    /// only the large would pay for fresh pages.
    fn tenfold(&self, scratch: &Path) -> f64 {
        let [small, large] = [self.size, self.size * 10].map(|size| {
            let dir = scratch.join(format!("{}-{size}", self.name));
            std::fs::create_dir(&dir).unwrap();
            for (path, text) in (self.tree)(size) {
                std::fs::write(dir.join(path), text).unwrap();
            }
            median(|_| {
                let mut child = Command::new(std::env::current_exe().unwrap());
                let output = child.arg(BUILD_FLAG).arg(&dir).output().unwrap();
                let (took, errors): (f64, usize) = serde_json::from_slice(&output.stdout).unwrap();
                assert_eq!(errors, (self.errors)(size));
                took
            })
        });
        eprintln!("{}: {small:.4} s, and {large:.4} s at ten times the size", self.name);
        large / small
    }
}

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn root(declarations: &str, body: &str, manifest: &str) -> Tree {
    let main = format!("{OUT}{declarations}@compute @workgroup_size(1) fn main() {{\n{body}}}\n");
    vec![("main.wgsl".into(), main), ("drift.toml".into(), format!("{MANIFEST}{manifest}"))]
}

/// Constants, structs, variables and functions, all of which the entry point reaches. No function is
/// long, since the time of naga itself is quadratic in the length of one.
fn declarations(count: usize) -> Tree {
    const CALLS: usize = 50;
    let group = |at| {
        format!(
            "const k{at} = {at}u;\nstruct S{at} {{ v: u32 }}\nvar<private> p{at}: S{at};\n\
             fn f{at}() -> u32 {{ return p{at}.v + k{at}; }}\n"
        )
    };
    let stage = |at: usize| {
        let calls = each(CALLS, |call| format!("out[0] += f{}();\n", at * CALLS + call));
        format!("fn stage{at}() {{\n{calls}}}\n")
    };
    let stages = count / 4 / CALLS;
    root(
        &(each(count / 4, group) + &each(stages, stage)),
        &each(stages, |at| format!("stage{at}();\n")),
        "",
    )
}

/// One feature, each of whose values is tested once.
fn named_values(count: usize) -> Tree {
    let body = each(count, |at| format!("#if MODE == V{at}\nout[0] = {at}u;\n#endif\n"));
    root("", &body, &format!("features.MODE.values = [{}]", each(count, |at| format!("'V{at}', "))))
}

/// Functions that each misspell the name of a constant.
fn unknown_names(count: usize) -> Tree {
    let pair = |at| format!("const weight{at} = 1u;\nfn f{at}() -> u32 {{ return wieght{at}; }}\n");
    root(&each(count, pair), "", "")
}

fn modules(count: usize) -> Tree {
    let imports = each(count, |at| format!("#import m{at}\n"));
    let mut tree = root(&imports, &each(count, |at| format!("out[0] += m{at}::f();\n")), "");
    let module = |at| format!("const k = {at}u;\nfn f() -> u32 {{ return k + m{}::k; }}\n", at / 2);
    tree.extend((0..count).map(|at| (format!("m{at}.wgsl"), module(at))));
    tree
}
