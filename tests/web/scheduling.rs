//! With the browser compiling, requests behave as they do with workers.

use crate::page::{Calls, Gpu, next_task, take_warnings};
use crate::shaders::{COUNT, CountKey, PAINT, PaintKey};
use drift_runtime::{
    Compiler, ComputePipelines, ComputeState, Error, RenderPipelines, RenderState, Source, Status,
};

fn count(compiler: &Compiler) -> ComputePipelines<CountKey> {
    compiler.compute(&COUNT, ComputeState::default().with_entry("fill"))
}

fn paint(compiler: &Compiler, format: wgpu::TextureFormat) -> RenderPipelines<PaintKey> {
    let corners = wgpu::VertexBufferLayout {
        array_stride: 8,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2],
    };
    compiler
        .render(&PAINT, RenderState::new("opaque").with_vertex_layout(corners).with_target(format))
}

async fn frame(compiler: &Compiler) {
    next_task().await;
    compiler.begin_frame();
}

pub async fn a_stand_in_serves_until_the_browser_is_done(gpu: &Gpu) {
    let compiler = gpu.compiler(1);
    let (count, mut sources) = (count(&compiler), Vec::new());
    while sources.last() != Some(&Some(Source::Variant)) {
        sources.push(count.get(CountKey::new()).unwrap().ready().map(|pick| pick.source()));
        frame(&compiler).await;
    }
    sources.dedup();
    assert_eq!(sources, [None, Some(Source::StandIn), Some(Source::Variant)]);
    let (calls, stats) = (Calls::take(), compiler.stats());
    assert_eq!((calls.background.len(), calls.blocking.len()), (2, 0));
    assert_eq!((stats.compiled, stats.pending, compiler.generation()), (2, 0, 2));
    assert!(!stats.longest_compile.is_zero());
}

pub async fn a_frame_passes_a_warm_up(gpu: &Gpu) {
    let compiler = gpu.compiler(1);
    let (paint, key) = (paint(&compiler, wgpu::TextureFormat::Rgba8Unorm), PaintKey::new());
    let warmup = paint.warm([key, key.with_tinted(true)]).unwrap();
    compiler.begin_frame();
    assert!(matches!(paint.get(key.with_textured(true)).unwrap(), Status::Pending));
    assert_eq!((compiler.ready().progress().total, warmup.progress().compiled), (5, 0));
    assert_eq!(warmup.await.compiled, 3);
    let order = Calls::take().background;
    let wanted = ["stand-in for default", "stand-in for TEXTURED", "TEXTURED", "default", "TINTED"];
    assert_eq!(order.len(), wanted.len());
    for (descriptor, key) in order.iter().zip(wanted) {
        assert!(descriptor.contains(&format!("paint ({key}) opaque")), "{key}: {descriptor}");
    }
}

pub async fn a_frame_parses_one_module(gpu: &Gpu) {
    let compiler = gpu.compiler(8);
    let (paint, key) = (paint(&compiler, wgpu::TextureFormat::Rgba8Unorm), PaintKey::new());
    let warmup = paint.warm([key, key.with_tinted(true), key.with_textured(true)]).unwrap();
    let mut modules = Vec::new();
    while !warmup.progress().is_finished() {
        frame(&compiler).await;
        modules.push(Calls::take().modules);
    }
    modules.retain(|&count| count > 0);
    assert_eq!(modules, [1; 5]);
}

pub async fn a_waiter_takes_over_from_the_browser(gpu: &Gpu) {
    let compiler = gpu.compiler(2);
    let (count, doubled) = (count(&compiler), CountKey::new().with_doubled(true));
    let warmup = count.warm([CountKey::new(), doubled]).unwrap();
    compiler.begin_frame();
    assert_eq!(count.wait(CountKey::new()).unwrap().source(), Source::Variant);
    assert_eq!(Calls::take().blocking.len(), 1);
    warmup.wait();
    assert_eq!(Calls::take().blocking.len(), 2);
    assert_eq!((warmup.await.compiled, compiler.stats().compiled), (3, 3));
}

pub async fn a_refusal_is_reported_once_with_its_cause(gpu: &Gpu) {
    let compiler = gpu.compiler(1);
    let paint = paint(&compiler, wgpu::TextureFormat::Rgba8Uint);
    assert_eq!(paint.warm([PaintKey::new()]).unwrap().await.failed, 2);
    let Status::Failed(Error::Compile { cause, .. }) = paint.get(PaintKey::new()).unwrap() else {
        panic!("a float cannot be written to a target of integers");
    };
    assert!(cause.contains("RGBA8Uint"), "{cause}");
    frame(&compiler).await;
    assert_eq!([compiler.take_failures().len(), compiler.take_failures().len()], [2, 0]);
    assert_eq!(Calls::take().blocking.len(), 0);
}

pub async fn a_lost_device_ends_a_warm_up(gpu: &Gpu) {
    let compiler = gpu.compiler(1);
    let count = count(&compiler);
    let warmup = count.warm([CountKey::new()]).unwrap();
    compiler.begin_frame();
    compiler.loss_reporter().device_lost();
    assert_eq!(warmup.await.failed, 2);
    assert!(matches!(count.get(CountKey::new()).unwrap(), Status::Failed(Error::DeviceLost)));
}

pub async fn a_sealed_device_compiles_in_the_frame_and_says_so_once(gpu: &Gpu) {
    wasm_bindgen_futures::js_sys::Object::seal(gpu.device.as_webgpu().unwrap());
    let compiler = gpu.compiler(1);
    assert_eq!(count(&compiler).warm([CountKey::new()]).unwrap().await.compiled, 2);
    assert_eq!(Calls::take().blocking.len(), 2);
    let warnings = take_warnings();
    assert!(matches!(&warnings[..], [only] if only.contains("sealed")), "{warnings:?}");
}
