//! Failed compiles and lost devices. The scheduler's own tests inject panics.

use crate::canvas::*;
use crate::shaders::{PAINT, PaintKey};
use crate::support::{Gpu, gpu};
use drift_runtime::{Error, Policy, Source, Status};

const TINTED: PaintKey = PaintKey::new().with_tinted(true);

#[test]
fn a_failed_compile_is_reported_once_and_stops_nothing_else() {
    let compiler = waiting(gpu());
    let integers = [Some(wgpu::TextureFormat::Rgba8Uint.into())];
    let broken = compiler.render(&PAINT, paint_state().with_name("ids").with_targets(&integers));
    for _ in 0..3 {
        let Ok(Status::Failed(error)) = broken.get(TINTED) else { panic!("it must fail") };
        assert_says(error, &["`paint`", "TINTED", "`ids`", "Uint"]);
    }
    assert_eq!([compiler.take_failures().len(), compiler.take_failures().len()], [1, 0]);
    assert!(matches!(broken.wait(TINTED), Err(Error::Compile { .. })));
    assert_eq!(compiler.stats().failed, 1);

    let progress = broken.warm([TINTED]).unwrap().wait();
    assert_eq!((progress.failed, progress.is_finished()), (2, true));
    let canvas = Canvas::new(gpu(), &compiler);
    assert_color(canvas.draw(canvas.paint.get(TINTED).unwrap().ready().unwrap()), expected(TINTED));
}

#[test]
fn a_lost_device_ends_every_wait_and_a_new_one_resumes() {
    let lost = Gpu::open(wgpu::Backends::PRIMARY, wgpu::Limits::default());
    let compiler = stepping(&lost);
    let told = compiler.clone();
    lost.device.set_device_lost_callback(move |_, _| told.device_lost());
    let paint = compiler.render(&PAINT, paint_state());
    assert!(matches!(paint.get(TINTED), Ok(Status::Pending)));
    let warmup = compiler.ready();

    lost.device.destroy();
    _ = lost.device.poll(wgpu::PollType::wait_indefinitely());
    assert_eq!(pollster::block_on(warmup).failed, 2);
    for key in [TINTED, TINTED.with_textured(true)] {
        assert!(matches!(paint.get_with(key, Policy::Wait), Ok(Status::Failed(Error::DeviceLost))));
    }

    let next = stepping(gpu());
    let canvas = Canvas::new(gpu(), &next);
    assert_eq!(next.replay(&compiler.usage()).warmup.wait().compiled, 4);
    let pick = canvas.paint.get(TINTED).unwrap().ready().unwrap();
    assert_eq!(pick.source(), Source::Variant);
    assert_color(canvas.draw(pick), expected(TINTED));
}

#[test]
fn a_loss_that_nobody_reports_hangs_nothing() {
    let lost = Gpu::open(wgpu::Backends::PRIMARY, wgpu::Limits::default());
    let paint = waiting(&lost).render(&PAINT, paint_state());
    lost.device.destroy();
    assert!(paint.warm([TINTED]).unwrap().wait().is_finished());
}
