//! GL with a second device that compiles ahead of the frame.

#![cfg(target_os = "linux")]

use crate::canvas::*;
use crate::shaders::{PAINT, PaintKey};
use crate::support::{Gpu, gpu};
use drift_runtime::{Compiler, Source, Status};
use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};

fn open() -> Gpu {
    Gpu::open(wgpu::Backends::GL, wgpu::Limits::downlevel_defaults())
}

/// A compiler whose second device opens, or fails to, once the sender is dropped.
fn held_back(gl: &Gpu, opens: bool) -> (Compiler, Sender<()>) {
    let (release, released) = channel();
    let released = Mutex::new(released);
    let builder = Compiler::builder(&gl.adapter, &gl.device).with_second_device(move || {
        _ = released.lock().unwrap().recv();
        opens.then(|| open().device)
    });
    let compiler = builder.build();
    compiler.begin_frame();
    (compiler, release)
}

#[test]
fn a_frame_compiles_only_what_the_second_device_has() {
    let (gl, key) = (open(), PaintKey::new().with_tinted(true));
    for opens in [true, false] {
        let (compiler, release) = held_back(&gl, opens);
        let canvas = Canvas::new(&gl, &compiler);
        for _ in 0..3 {
            assert!(matches!(canvas.paint.get(key).unwrap(), Status::Pending));
            compiler.begin_frame();
        }
        assert_eq!((compiler.stats().modules, compiler.stats().pending), (0, 2));

        drop(release);
        assert_eq!(pollster::block_on(compiler.ready()).compiled, 2);
        let pick = canvas.paint.get(key).unwrap().ready().unwrap();
        assert_eq!(pick.source(), Source::Variant);
        assert_color(canvas.draw(pick), expected(key));
    }
}

#[test]
fn a_layout_of_the_programs_own_and_a_waiter_do_without_it() {
    let gl = open();
    let (compiler, release) = held_back(&gl, true);
    let canvas = Canvas::new(&gl, &compiler);
    let tint = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        },
        count: None,
    };
    let other = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[tint] };
    let other = gl.device.create_bind_group_layout(&other);
    let own = compiler.render(&PAINT, paint_state().with_layout(1, &other));
    let warmup = own.warm([PaintKey::new()]).unwrap();
    (0..2).for_each(|_| compiler.begin_frame());
    assert_eq!(warmup.progress().compiled, 2);

    assert_eq!(canvas.paint.warm([PaintKey::new()]).unwrap().wait().compiled, 2);
    drop(release);
}

#[test]
fn an_error_is_reported_by_the_first_device() {
    let gl = open();
    let (compiler, _) = held_back(&gl, true);
    let state = paint_state().with_targets(&[Some(wgpu::TextureFormat::Rgba8Uint.into())]);
    let warmup = compiler.render(&PAINT, state).warm([PaintKey::new()]).unwrap();
    assert_eq!(pollster::block_on(warmup).failed, 2);
    assert_says(&compiler.take_failures()[0], &["paint", "Uint"]);
}

#[test]
fn other_backends_open_none() {
    let (opened, has_opened) = channel();
    let builder = Compiler::builder(&gpu().adapter, &gpu().device);
    drop(builder.with_second_device(move || opened.send(()).ok().and(None)).build());
    assert!(has_opened.recv().is_err());
}
