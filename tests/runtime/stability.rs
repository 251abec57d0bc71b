//! Files that release 0.1 wrote, which every later release must open. Never regenerate them.

#[path = "../fixtures/0.1/shaders.rs"]
mod old;

use crate::canvas::*;
use crate::support::gpu;
use drift_runtime::{Source, Usage};

#[test]
fn the_table_rust_and_usage_file_of_release_0_1_still_draw() {
    let compiler = stepping(gpu());
    let mut canvas = Canvas::new(gpu(), &compiler);
    let paint = compiler.render(&old::PAINT, paint_state().with_name("old opaque"));
    let replay =
        compiler.replay(&include_str!("../fixtures/0.1/usage.txt").parse::<Usage>().unwrap());
    assert_eq!((replay.warmup.wait().compiled, replay.skipped), (4, Vec::new()));

    let key = old::PaintKey::new()
        .with_shade(old::Shade::Table)
        .with_tinted(true)
        .with_steps(old::PaintSteps::N2);
    let frame = old::FrameGroup {
        view: canvas.view.as_entire_buffer_binding(),
        shades: Some(canvas.shades.as_entire_buffer_binding()),
    };
    let material =
        old::PaintGroup1 { tint: canvas.tint.as_entire_buffer_binding(), picture: &canvas.picture };
    canvas.groups =
        [compiler.bind_group(&frame), paint.bind_group(key, &material)].map(Result::unwrap);
    for (key, source) in [(key, Source::Variant), (key.with_inverted(true), Source::StandIn)] {
        let pick = paint.get(key).unwrap().ready().unwrap();
        assert_eq!(pick.source(), source);
        assert_color(canvas.draw(pick), expected(key.to_string().parse().unwrap()));
    }
}
