//! A tree shaped like a renderer's: a root, a few stages that features change, and many helpers.
//! It keeps to what plain naga_oil can read.

use fastrand::Rng;
use std::fmt::Write;
use std::path::Path;

const FEATURES: usize = 9;
const HELPERS: usize = 12;
const STAGES: usize = 6;
const FUNCTIONS: usize = 8;
const STATEMENTS: usize = 7;

pub fn tree(dir: &Path) {
    std::fs::create_dir_all(dir).unwrap();
    let write = |name: &str, text: String| std::fs::write(dir.join(name), text).unwrap();
    let mut rng = Rng::with_seed(7);

    let members: String = (0..32).map(|at| format!("    field_{at}_value: vec4f,\n")).collect();
    let binding = "@group(0) @binding(0) var<uniform> view: View;";
    write(
        "scene.wgsl",
        format!("#define_import_path scene\nstruct View {{\n{members}}}\n{binding}\n"),
    );

    for module in 0..HELPERS {
        let mut text = format!("#define_import_path helper{module}\n#import scene::view\n");
        for at in 0..FUNCTIONS {
            let next = (at + 1 < FUNCTIONS).then(|| format!("    c = step{}(c);\n", at + 1));
            text += &function(&format!("step{at}"), &next.unwrap_or_default(), &mut rng);
        }
        write(&format!("helper{module}.wgsl"), text);
    }

    let mut calls = String::new();
    for stage in 0..STAGES {
        let mut body = format!("    c = helper{stage}::step0(c);\n");
        for feature in (stage..FEATURES).step_by(STAGES) {
            let helper = STAGES + feature % (HELPERS - STAGES);
            _ = writeln!(
                body,
                "#ifdef F{feature}\n    c += helper{helper}::step{}(c);\n#endif",
                feature / STAGES
            );
        }
        let run = function("run", &body, &mut rng);
        write(
            &format!("stage{stage}.wgsl"),
            format!("#define_import_path stage{stage}\n#import scene::view\n{run}"),
        );
        _ = writeln!(calls, "    c = stage{stage}::run(c);");
    }
    let signature = "@fragment\nfn fragment(@location(0) start: vec4f) -> @location(0) vec4f";
    write("root.wgsl", format!("{signature} {{\n    var c = start;\n{calls}    return c;\n}}\n"));

    let features: String = (0..FEATURES).map(|at| format!("F{at} = {{}}\n")).collect();
    write(
        "drift.toml",
        format!("[shaders.root]\nsource = \"root.wgsl\"\n[shaders.root.features]\n{features}"),
    );
}

fn function(name: &str, calls: &str, rng: &mut Rng) -> String {
    let mut text = format!(
        "\n// One step of the shading.\nfn {name}(start: vec4f) -> vec4f {{\n    var c = start;\n"
    );
    for _ in 0..STATEMENTS {
        let (field, weight) = (format!("view.field_{}_value", rng.usize(..32)), rng.u32(1..99));
        text += &match rng.u32(0..3) {
            0 => format!("    c = mix(c, {field}, saturate(dot(c.xyz, c.zyx) * 0.{weight}));\n"),
            1 => format!(
                "    if c.w > 0.{weight} {{\n        c *= max({field}, vec4f(0.0));\n    }}\n"
            ),
            _ => format!("    c += vec4f(normalize(cross(c.xyz, {field}.xyz)), 0.{weight});\n"),
        };
    }
    text + calls + "    return c;\n}\n"
}
