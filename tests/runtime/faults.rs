//! Failed compiles and lost devices. The scheduler's own tests inject panics.

use crate::canvas::*;
use crate::shaders::{PAINT, PaintKey};
use crate::support::{Gpu, gpu};
use drift_runtime::{Compiler, Error, InstanceBuffer, Policy, Source, Status, UniformRing};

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
    let told = compiler.loss_reporter();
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

// Only Vulkan has a pipeline cache.
#[cfg(target_os = "linux")]
#[test]
fn a_loss_reporter_lets_the_compiler_end_and_save_its_cache() {
    let (own, folder) =
        (Gpu::open(wgpu::Backends::PRIMARY, Default::default()), tempfile::tempdir().unwrap());
    let compiler =
        Compiler::builder(&own.adapter, &own.device).with_cache_dir(folder.path()).build();
    let (reporter, kept) = (compiler.loss_reporter(), compiler.loss_reporter());
    own.device.set_device_lost_callback(move |_, _| reporter.device_lost());
    compiler.render(&PAINT, paint_state()).wait(TINTED).unwrap();
    drop(compiler);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    kept.device_lost();
}

#[test]
fn uploads_go_on_without_a_panic_on_a_lost_device() {
    let lost = Gpu::open(wgpu::Backends::PRIMARY, wgpu::Limits::default());
    let made_before = UniformRing::new(&lost.device);
    lost.device.destroy();
    _ = lost.device.poll(wgpu::PollType::wait_indefinitely());
    for mut ring in [made_before, UniformRing::new(&lost.device)] {
        for count in [200, 1] {
            (0..count).for_each(|_| _ = ring.push(&COLOR).unwrap());
            assert_eq!(ring.upload(&lost.queue).bytes, 0);
        }
    }
    let mut crowd = InstanceBuffer::new(&lost.device);
    for _ in 0..200 {
        crowd.insert(&Pose { offset_and_scale: COLOR.truncate() }, &Style { fade: 1.0 }).unwrap();
    }
    assert_eq!(crowd.upload(&lost.queue).bytes, 0);
}
