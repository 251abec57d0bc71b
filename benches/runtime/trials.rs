//! Each measurement.

use crate::stage::{ARRIVAL, FORMAT, Stage};
use crate::support::{Gpu, gpu};
use crate::{Result, round};
use drift_lit::shaders::{DepthKey, LIT, LitKey, Shadows};
use drift_lit::{SHADOW_FORMAT, mesh_state};
use drift_runtime::{Compiler, Policy, RenderPipelines};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

pub const FRAME_PERIOD: Duration = Duration::from_micros(16_667);
const HEAVY_VARIANTS: usize = 64;

pub fn milliseconds(time: Duration) -> f64 {
    round(time.as_secs_f64() * 1e3)
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

pub fn is_software(gpu: &Gpu) -> bool {
    gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

pub fn stage(gpu: &Gpu, compiler: &Compiler) -> Result<Stage> {
    Stage::new(compiler, &gpu.queue, is_software(gpu))
}

/// How a frame went.
pub struct Frame {
    /// From its start until the GPU has finished it.
    time: Duration,
    /// The part of that after it was submitted.
    gpu_time: Duration,
    pub skipped: usize,
}

pub fn frame(gpu: &Gpu, stage: &mut Stage, index: usize, policy: Policy) -> Result<Frame> {
    let start = Instant::now();
    let skipped = stage.draw(index, policy)?;
    let submitted = Instant::now();
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(Frame { time: start.elapsed(), gpu_time: submitted.elapsed(), skipped })
}

/// The loading screen: all that is there from the start, and the guests' shadows and stand-in. Returns
/// the time of that stand-in.
pub fn load(gpu: &Gpu, compiler: &Compiler, stage: &mut Stage) -> Result<Duration> {
    frame(gpu, stage, 0, Policy::Skip)?;
    compiler.ready().wait();
    frame(gpu, stage, 0, Policy::Wait)?;
    let keys = stage.guest_keys();
    stage.renderer.depth.warm(keys.iter().copied().map(DepthKey::from))?.wait();
    let start = Instant::now();
    assert_eq!(stage.renderer.lit.warm_stand_ins(keys)?.wait().compiled, 1);
    Ok(start.elapsed())
}

/// Plays at least `frames` frames, and on until one has every variant. Each picture goes to `folder`.
pub fn play(policy: Policy, frames: usize, folder: &Path) -> Result<Value> {
    let compiler = Compiler::new(&gpu().adapter, &gpu().device);
    let mut stage = stage(gpu(), &compiler)?;

    let stand_in_warmup = load(gpu(), &compiler, &mut stage)?;
    let loaded = compiler.stats();

    let (mut times, mut pictures, mut skipped, mut is_whole) = (Vec::new(), Vec::new(), 0, false);
    while times.len() <= ARRIVAL || times.len() < frames || !is_whole {
        let (index, start) = (times.len(), Instant::now());
        if index == ARRIVAL {
            stage.admit_guests();
        }
        compiler.begin_frame();
        is_whole = index != ARRIVAL && compiler.stats().pending == 0;
        let frame = frame(gpu(), &mut stage, index, policy)?;
        skipped += frame.skipped;
        times.push(frame.time);
        let picture = stage.picture(&gpu().device, &gpu().queue, wgpu::BufferUsages::COPY_SRC);
        pictures.push(gpu().read_buffer(&picture));
        std::thread::sleep(FRAME_PERIOD.saturating_sub(start.elapsed()));
    }
    let compiled = (0..21).map(|_| Ok(frame(gpu(), &mut stage, times.len(), policy)?.time));
    let compiled = median(compiled.collect::<Result<_>>()?);
    for (index, picture) in pictures.iter().enumerate() {
        std::fs::write(folder.join(index.to_string()), picture)?;
    }

    let stats = compiler.stats();
    assert_eq!((stats.compiled - loaded.compiled, stats.failed), (8, 0));
    assert_eq!(stats.substituted > loaded.substituted, policy == Policy::Substitute);
    Ok(json!({
        "adapter": gpu().adapter.get_info().name,
        "frames": times.len(),
        "worst_frame_ms": times.iter().copied().max().map(milliseconds),
        "median_frame_ms": milliseconds(median(times)),
        "compiled_frame_ms": milliseconds(compiled),
        "skipped_draws": skipped,
        "stand_in_warmup_ms": milliseconds(stand_in_warmup),
    }))
}

/// Variants with every light and material feature, spread over the other features.
fn heavy(compiler: &Compiler) -> Result<(RenderPipelines<LitKey>, Vec<LitKey>)> {
    let is_heavy = |key: &LitKey| {
        key.shadows() != Shadows::Off
            && key.clustered()
            && key.light_volume()
            && key.layered()
            && key.world_uvs()
    };
    let keys = LIT.keys()?.into_iter().filter(is_heavy).map(|key| key.with_area_lights(true));
    let state = mesh_state("opaque")
        .with_target(FORMAT)
        .with_depth(SHADOW_FORMAT, wgpu::CompareFunction::Less);
    Ok((compiler.render(&LIT, state), keys.take(HEAVY_VARIANTS).collect()))
}

pub fn warm(workers: usize) -> Result<Value> {
    let compiler = Compiler::builder(&gpu().adapter, &gpu().device).with_workers(workers).build();
    let (lit, keys) = heavy(&compiler)?;
    let start = Instant::now();
    let progress = lit.warm(keys)?.wait();
    assert_eq!(progress.failed, 0);
    Ok(json!({"pipelines": progress.compiled, "ms": milliseconds(start.elapsed())}))
}

/// The GPU's time for one frame drawn all by stand-ins, and all by variants.
pub fn draw() -> Result<Value> {
    // With no workers and no more calls of `begin_frame`, no variant lands until one is waited for.
    let compiler = Compiler::builder(&gpu().adapter, &gpu().device).with_workers(0).build();
    compiler.begin_frame();
    let mut stage = stage(gpu(), &compiler)?;
    stage.admit_guests();
    frame(gpu(), &mut stage, 0, Policy::Substitute)?;
    let (renderer, view) = (&stage.renderer, stage.renderer.view.key());
    let keys = || stage.scene.objects().map(|(object, _)| object.key(view));
    renderer.lit.warm_stand_ins(keys())?.wait();
    renderer.depth.warm_stand_ins(keys().map(DepthKey::from))?.wait();
    renderer.sky.wait(Default::default())?;

    let mut time = |policy| -> Result<_> {
        let frames =
            (0..21).map(|_| frame(gpu(), &mut stage, 0, policy)).collect::<Result<Vec<_>>>()?;
        assert!(frames.iter().all(|frame| frame.skipped == 0));
        Ok(milliseconds(median(frames.iter().map(|frame| frame.gpu_time).collect())))
    };
    Ok(json!({"stand_in_ms": time(Policy::Substitute)?, "variant_ms": time(Policy::Wait)?}))
}

/// The nanoseconds of a hit, and of finding the same key in a `HashMap`.
pub fn pick() -> Result<(f64, f64)> {
    const ROUNDS: usize = 10_000;

    let noop = Gpu::open(wgpu::Backends::NOOP, wgpu::Limits::default());
    let (lit, keys) = heavy(&Compiler::new(&noop.adapter, &noop.device))?;
    let entry = |&key: &LitKey| Ok((key, lit.wait(key)?.pipeline().clone()));
    let map = keys.iter().map(entry).collect::<Result<HashMap<_, _>>>()?;

    fn time<'a>(keys: &[LitKey], find: impl Fn(LitKey) -> Option<&'a wgpu::RenderPipeline>) -> f64 {
        let run = |_| {
            let start = Instant::now();
            for _ in 0..ROUNDS {
                keys.iter()
                    .for_each(|&key| _ = black_box(find(black_box(key)).expect("it is a hit")));
            }
            start.elapsed()
        };
        median((0..15).map(run).collect()).as_secs_f64() * 1e9 / (ROUNDS * keys.len()) as f64
    }
    Ok((
        time(&keys, |key| Some(lit.get(key).ok()?.ready()?.pipeline())),
        time(&keys, |key| map.get(&key)),
    ))
}
