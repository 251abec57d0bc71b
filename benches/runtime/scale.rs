//! How the runtime's costs grow in a program that runs long or has many states.

use crate::Result;
use crate::support::Gpu;
use drift_lit::shaders::{CLEAR_SLOT, ClearSlotKey};
use drift_runtime::{Compiler, RenderState, Table, UntypedKey};
use serde_json::{Value, json};
use std::hint::black_box;
use std::time::Instant;

pub fn measure() -> Result<Value> {
    let noop = Gpu::open(wgpu::Backends::NOOP, wgpu::Limits::default());
    Ok(json!({
        "hit_after_reloads_vs_before": crate::round(hit_after_reloads(&noop)?),
        "replay_8000_vs_800": crate::round(replay(&noop, 8000)? / replay(&noop, 800)?),
    }))
}

/// The seconds of the quickest of several runs, which is the one that was disturbed least.
fn quickest(mut run: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64()
    };
    (0..15).map(time).fold(f64::MAX, f64::min)
}

/// The time of a hit after 1,000 reloads that each change its text, over its time before them.
fn hit_after_reloads(gpu: &Gpu) -> Result<f64> {
    let table = |size: u32| -> Result<Table> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("drift.toml"), "shaders.main.source = 'main.wgsl'")?;
        let text = format!("@compute @workgroup_size(1) fn main() {{ _ = {size}; }}");
        std::fs::write(folder.path().join("main.wgsl"), text)?;
        let built = drift_shaders::Build::new().manifest(folder.path()).compile()?;
        Ok(Table::from_bytes(built.table_bytes())?)
    };
    let (tables, compiler) = ([table(1)?, table(2)?], Compiler::new(&gpu.adapter, &gpu.device));
    let (pipelines, key) =
        (compiler.compute(&tables[0].shader("main")?, Default::default()), UntypedKey::default());
    pipelines.wait(key)?;
    let hits =
        || quickest(|| (0..20_000).for_each(|_| _ = black_box(pipelines.get(black_box(key)))));
    let before = hits();
    for replacement in tables.iter().rev().cycle().take(1000) {
        compiler.reload(&tables[0], replacement)?.wait();
    }
    Ok(hits() / before)
}

/// The seconds that it takes to replay one key of each of `count` states.
fn replay(gpu: &Gpu, count: usize) -> Result<f64> {
    let compiler = Compiler::new(&gpu.adapter, &gpu.device);
    for number in 0..count {
        let state = RenderState::new(format!("state{number}"))
            .with_depth(drift_lit::SHADOW_FORMAT, wgpu::CompareFunction::Always);
        compiler.render(&CLEAR_SLOT, state).wait(ClearSlotKey::new())?;
    }
    let usage = compiler.usage();
    Ok(quickest(|| assert!(compiler.replay(&usage).skipped.is_empty())))
}
