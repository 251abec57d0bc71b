//! What each of drift-lit's effects and characters adds to a frame: its exhibit, on against off.

use crate::exhibits::{Booth, EXHIBITS, POSED};
use crate::scene::picture;
use crate::stage::{FORMAT, size};
use crate::support::gpu;
use crate::trials::{FRAME_PERIOD, is_software, median, milliseconds};
use crate::{Result, round};
use drift_lit::Context;
use drift_runtime::{Compiler, Policy};
use serde_json::{Map, Value, json};
use std::time::Instant;

/// The first of them compile, and the median leaves those out.
const FRAMES: u32 = 121;

pub fn measure() -> Result<Value> {
    let context = Context::new(&Compiler::new(&gpu().adapter, &gpu().device), &gpu().queue)?;
    context.compiler().set_policy(Policy::Wait);
    let size = size(is_software(gpu()));
    let target = picture::target(&gpu().device, size, FORMAT, wgpu::TextureUsages::empty());
    let target = target.create_view(&Default::default());
    let mut figures = Map::new();
    for &exhibit in EXHIBITS {
        let booth = |is_on| {
            let mut booth = Booth::new(&context, exhibit, FORMAT)?;
            booth.pose(is_on).map(|()| (booth, is_on, Vec::new()))
        };
        let mut sides = [booth(false)?, booth(true)?];
        // The two take turns, so that a change in the GPU's clock falls on both.
        for frame in 0..FRAMES {
            for (booth, is_on, times) in &mut sides {
                let (time, start) = (POSED + (FRAME_PERIOD * frame).as_secs_f32(), Instant::now());
                assert_eq!(booth.draw(time, *is_on, &target)?.skipped, 0);
                gpu().device.poll(wgpu::PollType::wait_indefinitely())?;
                times.push(start.elapsed());
            }
        }
        let [off, on] = sides.map(|(.., times)| milliseconds(median(times)));
        let costs =
            json!({"off_ms": off, "added_ms": round(on - off), "on_vs_off": round(on / off)});
        figures.insert(exhibit.0.into(), costs);
    }
    Ok(json!({"adapter": gpu().adapter.get_info().name, "size": size, "exhibits": figures}))
}
