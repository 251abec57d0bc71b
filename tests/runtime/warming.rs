//! Loading screens and usage files.

use crate::canvas::*;
use crate::shaders::{PAINT, PaintKey, Shade};
use crate::support::gpu;
use drift_runtime::{Compiler, Policy, Source, Usage};
use std::time::Duration;

const KEYS: [PaintKey; 3] =
    [PaintKey::new(), PaintKey::new().with_tinted(true), PaintKey::new().with_shade(Shade::Flat)];

#[test]
fn stand_ins_come_first_and_progress_counts_them() {
    let compiler = stepping(gpu());
    let paint = compiler.render(&PAINT, paint_state());
    let warmup = paint.warm(KEYS).unwrap();
    assert_eq!(warmup.progress().fraction(), 0.0);
    (0..2).for_each(|_| compiler.begin_frame());
    assert_eq!((warmup.progress().fraction(), compiler.ready().progress().total), (0.4, 3));
    for key in KEYS {
        assert_eq!(paint.get(key).unwrap().ready().unwrap().source(), Source::StandIn);
    }
    assert!(warmup.wait_timeout(Duration::MAX).is_finished());
}

#[test]
fn a_frame_passes_the_warm_up() {
    let compiler = stepping(gpu());
    let paint = compiler.render(&PAINT, paint_state());
    paint.warm(KEYS).unwrap();
    assert!(paint.get_with(KEYS[2], Policy::Skip).unwrap().ready().is_none());
    compiler.begin_frame();
    assert!(paint.get_with(KEYS[2], Policy::Skip).unwrap().ready().is_some());
}

#[test]
fn ready_is_a_future_with_or_without_workers() {
    for workers in [0, 2] {
        let compiler =
            Compiler::builder(&gpu().adapter, &gpu().device).with_workers(workers).build();
        let warmup = compiler.render(&PAINT, paint_state()).warm(KEYS).unwrap();
        assert!(pollster::block_on(compiler.ready()).is_finished());
        assert_eq!(warmup.progress().compiled, 5);
    }
}

#[test]
fn a_forbidden_key_queues_nothing() {
    let compiler = stepping(gpu());
    let keys = [PaintKey::new(), PaintKey::new().with_faded(true)];
    assert_says(compiler.render(&PAINT, paint_state()).warm(keys).unwrap_err(), &["FADED"]);
    assert_eq!(compiler.stats().pending, 0);
}

#[test]
fn a_run_is_replayed_from_its_file_less_what_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/usage.txt");
    assert!(Usage::load(&path).unwrap().is_empty());

    let first = waiting(gpu());
    let paint = first.render(&PAINT, paint_state());
    paint.warm([KEYS[0]]).unwrap();
    assert!(paint.get(KEYS[1]).unwrap().ready().is_some());
    assert_eq!(first.usage().to_string(), "drift-usage 1\npaint opaque TINTED\n");
    let mut usage: Usage =
        "drift-usage 1\npaint glass default\npaint opaque FOG\n".parse().unwrap();
    usage.merge(&first.usage());
    usage.save(&path).unwrap();

    let second = stepping(gpu());
    let paint = second.render(&PAINT, paint_state());
    let replay = second.replay(&Usage::load(&path).unwrap());
    let [glass, fog] = &replay.skipped[..] else { panic!("{replay:?}") };
    assert_says(glass, &["`glass`"]);
    assert_says(fog, &["no feature `FOG`"]);
    assert_eq!(replay.warmup.wait().compiled, 2);
    assert_eq!(paint.get(KEYS[1]).unwrap().ready().unwrap().source(), Source::Variant);
}

#[cfg(unix)]
#[test]
fn a_usage_file_that_is_a_link_stays_one() {
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    let private = || std::os::unix::fs::PermissionsExt::from_mode(0o100600);
    std::os::unix::fs::symlink("real", &link).unwrap();
    Usage::default().save(&link).unwrap();
    std::fs::set_permissions(&real, private()).unwrap();
    Usage::default().save(&link).unwrap();
    assert!(link.is_symlink() && real.metadata().unwrap().permissions() == private());
    assert_eq!(std::fs::read_to_string(real).unwrap(), Usage::default().to_string());
}
