//! A WESL tree with a hundred flags, some of which need others.

use std::fmt::Write;
use std::path::{Path, PathBuf};

const MODULES: usize = 20;
const FUNCTIONS: usize = 5;

/// Writes the tree under `scratch`, adopts it, and returns its folder.
pub fn adopted_tree(scratch: &Path) -> PathBuf {
    let dir = scratch.join("tree");
    std::fs::create_dir_all(dir.join("effects")).unwrap();
    let mut main = String::from(
        "@fragment fn main(@location(0) at: vec4f) -> @location(0) vec4f {\n    var color = at;\n",
    );
    for module in 0..MODULES {
        let mut text = format!("@if(F{module}X0) const GAIN = 1.5;\n");
        for function in 0..FUNCTIONS {
            let steps = "    color = fract(color * 1.7 + sin(color.yzwx));\n".repeat(12);
            let gain = if function == 1 { "GAIN" } else { "0.5" };
            let body = format!(
                "    var color = given;\n{steps}    @if(F{module}X{function}) {{ color *= {gain}; }}\n"
            );
            _ = writeln!(
                text,
                "fn step{function}(given: vec4f) -> vec4f {{\n{body}    return color;\n}}"
            );
            _ = writeln!(main, "    color = package::part{module}::step{function}(color);");
        }
        std::fs::write(dir.join(format!("effects/part{module}.wesl")), text).unwrap();
    }
    std::fs::write(dir.join("effects/main.wesl"), main + "    return color;\n}\n").unwrap();
    drift_shaders::adopt::adopt(&drift_shaders::Build::new().manifest(&dir)).unwrap();
    dir
}
