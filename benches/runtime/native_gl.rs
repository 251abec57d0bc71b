//! The worst frame on native GL, with and without a second device.

use crate::Result;
use crate::stage::ARRIVAL;
use crate::support::Gpu;
use crate::trials::{FRAME_PERIOD, frame, load, milliseconds, stage};
use drift_runtime::{Compiler, Policy};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

fn open() -> Gpu {
    Gpu::open(wgpu::Backends::GL, wgpu::Limits::downlevel_defaults())
}

/// Plays until every variant has landed. A frame's time includes its compiles.
pub fn play(has_second_device: bool) -> Result<Value> {
    let gl = open();
    let mut builder = Compiler::builder(&gl.adapter, &gl.device);
    if has_second_device {
        builder = builder.with_second_device(|| Some(open().device));
    }
    let compiler = builder.build();
    let mut stage = stage(&gl, &compiler)?;
    load(&gl, &compiler, &mut stage)?;
    let loaded = compiler.stats().compiled;

    let (mut index, mut worst) = (0, Duration::ZERO);
    while index <= ARRIVAL || compiler.stats().pending > 0 {
        let start = Instant::now();
        if index == ARRIVAL {
            stage.admit_guests();
        }
        compiler.begin_frame();
        assert_eq!(frame(&gl, &mut stage, index, Policy::Substitute)?.skipped, 0);
        (index, worst) = (index + 1, worst.max(start.elapsed()));
        std::thread::sleep(FRAME_PERIOD.saturating_sub(start.elapsed()));
    }
    assert_eq!(compiler.stats().compiled - loaded, 8);
    Ok(json!({"adapter": gl.adapter.get_info().name, "worst_frame_ms": milliseconds(worst)}))
}
