//! Plays the runtime benchmark's scene in a browser: `scripts/web --bench`. `docs/performance.md` has
//! the method.

#[path = "../../examples/gallery/scene/mod.rs"]
mod scene;
#[path = "../runtime/stage.rs"]
mod stage;

use drift_lit::shaders::DepthKey;
use drift_runtime::{Compiler, Policy};
use futures_channel::oneshot;
use stage::{ARRIVAL, Stage};
use wasm_bindgen::prelude::*;
use web_time::Instant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[wasm_bindgen]
extern "C" {
    /// Resolves when the page next draws.
    #[wasm_bindgen(js_name = nextFrame)]
    async fn next_frame();
}

/// What came of playing the scene.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Play {
    /// Each frame's milliseconds, from its start until the browser has given it to the GPU.
    pub frames: Vec<f64>,
    /// The same, until the GPU has finished it.
    pub finished: Vec<f64>,
    /// Objects that were left out, over all frames.
    pub skipped: usize,
    /// The largest difference of a channel from the same frame drawn by variants alone.
    pub pixel_error: u8,
}

/// Plays until a frame has every variant. With `is_budgeted`, the frames make the pipelines themselves.
#[wasm_bindgen]
pub async fn play(is_budgeted: bool) -> std::result::Result<Play, JsError> {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    try_play(is_budgeted).await.map_err(|error| JsError::new(&error.to_string()))
}

async fn try_play(is_budgeted: bool) -> Result<Play> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = instance.request_adapter(&Default::default()).await?;
    let (device, queue) = adapter.request_device(&Default::default()).await?;
    let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    let builder = Compiler::builder(&adapter, &device);
    let compiler = if is_budgeted { builder.with_workers(0) } else { builder }.build();
    let mut stage = Stage::new(&compiler, &queue, is_software)?;

    // The loading screen: all that is there from the start, and the guests' shadows and stand-in.
    stage.draw(0, Policy::Wait)?;
    let keys = stage.guest_keys();
    stage.renderer.depth.warm(keys.iter().copied().map(DepthKey::from))?.await;
    stage.renderer.lit.warm_stand_ins(keys)?.await;
    compiler.ready().await;
    finish(&queue).await?;
    let loaded = compiler.stats();

    let (mut play, mut pictures, mut is_whole) = (Play::default(), Vec::new(), false);
    while play.frames.len() <= ARRIVAL || !is_whole {
        next_frame().await;
        let (index, start) = (play.frames.len(), Instant::now());
        if index == ARRIVAL {
            stage.admit_guests();
        }
        compiler.begin_frame();
        is_whole = index != ARRIVAL && compiler.stats().pending == 0;
        play.skipped += stage.draw(index, Policy::Substitute)?;
        // The browser answers in order, so this follows the frame's compiles and its submission.
        device.push_error_scope(wgpu::ErrorFilter::Validation).pop().await;
        play.frames.push(start.elapsed().as_secs_f64() * 1e3);
        finish(&queue).await?;
        play.finished.push(start.elapsed().as_secs_f64() * 1e3);
        pictures.push(pixels(&stage, &device, &queue).await?);
    }
    let stats = compiler.stats();
    assert_eq!((stats.compiled - loaded.compiled, stats.failed), (8, 0));
    assert!(stats.substituted > loaded.substituted, "no stand-in drew");

    if is_budgeted {
        return Ok(play);
    }
    let mut stage = Stage::new(&compiler, &queue, is_software)?;
    for (index, picture) in pictures.iter().enumerate() {
        if index == ARRIVAL {
            stage.admit_guests();
        }
        stage.draw(index, Policy::Wait)?;
        let wanted = pixels(&stage, &device, &queue).await?;
        let errors = picture.iter().zip(wanted).map(|(a, b)| a.abs_diff(b));
        play.pixel_error = errors.fold(play.pixel_error, u8::max);
    }
    Ok(play)
}

/// Resolves once the GPU has done all that was submitted.
async fn finish(queue: &wgpu::Queue) -> Result<()> {
    let (sender, done) = oneshot::channel();
    queue.on_submitted_work_done(|| _ = sender.send(()));
    Ok(done.await?)
}

async fn pixels(stage: &Stage, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<u8>> {
    let (buffer, (sender, mapped)) =
        (stage.picture(device, queue, wgpu::BufferUsages::MAP_READ), oneshot::channel());
    buffer.map_async(wgpu::MapMode::Read, .., |outcome| _ = sender.send(outcome));
    mapped.await??;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
