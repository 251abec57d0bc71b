//! Freeing pipelines, and programs that have many states or reloads.

use crate::canvas::*;
use crate::shaders::{PaintKey, TABLE, WASH, WashKey};
use crate::support::gpu;
use drift_runtime::{Policy, Source};

#[test]
fn trimming_frees_what_was_dropped_and_nothing_else() {
    let compiler = stepping(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    canvas.paint.wait(PaintKey::new()).unwrap();
    let modules = compiler.stats().modules;

    let key = WashKey::new();
    let [wash, twin] =
        ["wash", "twin"].map(|name| compiler.render(&WASH, wash_state().with_name(name)));
    wash.wait(key).unwrap();
    wash.wait(key.with_halved(true)).unwrap();
    twin.wait(key).unwrap();
    let usage = compiler.usage();
    assert_eq!(compiler.trim(), 0);
    drop(wash);
    assert_eq!(compiler.trim(), 1, "the twin holds the other");
    drop(twin);
    assert_eq!([compiler.trim(), compiler.trim()], [1, 0]);
    assert_eq!((compiler.stats().modules, compiler.usage()), (modules, usage));

    let compiled = compiler.stats().compiled;
    assert_color(canvas.draw(canvas.paint.wait(PaintKey::new()).unwrap()), COLOR);
    assert_color(canvas.draw(compiler.render(&WASH, wash_state()).wait(key).unwrap()), COLOR);
    assert_eq!(compiler.stats().compiled, compiled + 1);
}

#[test]
fn what_is_queued_outlasts_a_trim() {
    let compiler = stepping(gpu());
    let warmup = compiler.render(&WASH, wash_state()).warm([WashKey::new()]).unwrap();
    assert_eq!((compiler.trim(), warmup.wait().compiled, compiler.trim()), (0, 1, 0));
    drop(warmup);
    assert_eq!(compiler.trim(), 1);
}

#[test]
fn the_last_of_many_reloads_draws_and_a_pick_from_before_them_stays_valid() {
    let compiler = stepping(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let first = canvas.paint.wait(PaintKey::new()).unwrap();
    let tables = ["bgra", "grba"].map(|order| {
        table_edited(&[("frame.wgsl", "view.color;", &format!("view.color.{order};"))])
    });
    for table in tables.iter().cycle().take(1000) {
        compiler.reload(&TABLE, table).unwrap().wait();
    }
    let last = canvas.paint.get_with(PaintKey::new(), Policy::Skip).unwrap().ready().unwrap();
    assert_eq!((last.source(), canvas.draw(last)), (Source::Variant, [102, 204, 255, 255]));
    assert_color(canvas.draw(first), COLOR);
}
