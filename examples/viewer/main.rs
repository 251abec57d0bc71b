//! Shows a glTF model under a default environment.
//!
//! `cargo run --release --example viewer -- MODEL --out PNG`
//!
//! With no `--out` it opens a window. Drag to orbit, scroll to zoom, click to pick, press space to pause,
//! and press `A` for the next animation.

#[path = "../gallery/canvas.rs"]
#[expect(dead_code, reason = "the viewer reads no pixel back from a canvas")]
mod canvas;
#[path = "../gallery/picture.rs"]
mod picture;
#[path = "../window/screen.rs"]
mod screen;
mod studio;
mod window;

use canvas::Canvas;
use clap::Parser;
use drift_lit::Context;
use drift_runtime::{Compiler, Policy};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use studio::{Options, Studio};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Shows a glTF model under a default environment.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Saves a picture here, and opens no window
    #[arg(long, value_name = "PNG")]
    out: Option<PathBuf>,
    /// The pixels to a side of that picture
    #[arg(long, default_value_t = 1024)]
    size: u32,
}

fn main() -> ExitCode {
    let Arguments { options, out, size } = Arguments::parse();
    let outcome = match out {
        Some(out) => save(&options, &out, [size; 2]),
        None => window::run(options),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn save(options: &Options, out: &Path, size: [u32; 2]) -> Result<()> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let descriptor =
        wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
    let compiler = Compiler::new(&adapter, &device);
    compiler.set_policy(Policy::Wait);
    let mut studio = Studio::new(&Context::new(&compiler, &queue)?, options, size, screen::FORMAT)?;

    let target = picture::target(&device, size, screen::FORMAT, wgpu::TextureUsages::COPY_SRC);
    studio.draw(&target.create_view(&Default::default()))?;
    if let Some(failure) = compiler.take_failures().pop() {
        return Err(failure.into());
    }
    let pixels = picture::read(&device, &queue, &target)?.into_iter().map(|[r, g, b, _]| [r, g, b]);
    let saved = Canvas { size, pixels: pixels.collect() }.save(out);
    Ok(saved.map_err(|error| format!("cannot write {}: {error}", out.display()))?)
}
