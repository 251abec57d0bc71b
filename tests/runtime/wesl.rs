//! A shader in WESL, from its embedded table to pixels.

/// What `drift build tests/runtime/wesl --out tests/runtime/wesl/generated` wrote.
#[path = "wesl/generated/shaders.rs"]
mod shaders;

use crate::canvas::{COLOR, Canvas, assert_color, stepping, wash_state};
use crate::support::gpu;
use drift_runtime::{Policy, Source};
use drift_types::glam::Vec3Swizzles;
use shaders::{GLAZE, Shade};

#[test]
fn its_generated_files_are_fresh() {
    const ADVICE: &str =
        "run `cargo run -- build tests/runtime/wesl --out tests/runtime/wesl/generated`";
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/runtime/wesl");
    let output = drift_shaders::Build::new().manifest(manifest).compile().unwrap();
    assert!(output.table_bytes() == include_bytes!("wesl/generated/shaders.drift"), "{ADVICE}");
    assert!(output.rust() == include_str!("wesl/generated/shaders.rs"), "{ADVICE}");
}

#[test]
fn each_variant_and_its_stand_in_draw_the_same_pixels() {
    let compiler = stepping(gpu());
    let (canvas, glaze) = (Canvas::new(gpu(), &compiler), compiler.render(&GLAZE, wash_state()));
    let keys = GLAZE.keys().unwrap();
    assert_eq!((keys.len(), glaze.warm_stand_ins(keys.clone()).unwrap().wait().compiled), (36, 6));
    for key in keys {
        let sources = [(Policy::Substitute, Source::StandIn), (Policy::Wait, Source::Variant)];
        let [stand_in, variant] = sources.map(|(policy, source)| {
            let pick = glaze.get_with(key, policy).unwrap().ready().unwrap();
            assert_eq!(pick.source(), source, "{key}");
            canvas.draw(pick)
        });
        assert_eq!(stand_in, variant, "{key}");
        let shade = match key.shade() {
            Shade::Off => 1.0,
            Shade::Flat => 0.5,
            Shade::Table => 0.75,
        };
        let color = COLOR.truncate() * shade * if key.halved() { 0.5 } else { 1.0 }
            / key.steps().get() as f32;
        assert_color(variant, if key.swapped() { color.zyx() } else { color }.extend(1.0));
    }
}
