//! Renders drift-lit's gallery with no window: a valley, then each feature off beside on.
//!
//! `cargo run --release --example gallery -- OUT.png`

mod canvas;
mod panels;
mod picture;
mod scene;

use canvas::{CHARACTER_WIDTH, Canvas, Rgb};
use drift_lit::Context;
use drift_runtime::Compiler;
use scene::{Renderer, Scene, Shot};
use std::path::Path;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// Each pixel is the mean of this many by this many.
const SUPERSAMPLING: u32 = 2;
const COLUMNS: u32 = 3;
const HALF_PANEL: [u32; 2] = [204, 124];
const GAP: u32 = 12;
const CAPTION: u32 = 32;
const PANEL_STEP: [u32; 2] = [2 * HALF_PANEL[0] + 2 + GAP, HALF_PANEL[1] + CAPTION];
const OVERVIEW: [u32; 2] = [COLUMNS * PANEL_STEP[0] + GAP, 540];
const PAPER: Rgb = [20, 22, 28];

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [path] = &arguments[..] else {
        eprintln!("usage: gallery OUT.png");
        return ExitCode::from(2);
    };
    match render(path.as_ref()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn render(path: &Path) -> Result<()> {
    let panels = panels::panels();
    let rows = (panels.len() as u32).div_ceil(COLUMNS);
    let mut canvas = Canvas::new([OVERVIEW[0], OVERVIEW[1] + rows * PANEL_STEP[1] + GAP], PAPER);
    let mut studio = Studio::new()?;
    studio.shoot(&Shot::default(), &mut canvas, [0, 0], OVERVIEW)?;
    for (index, panel) in (0..).zip(&panels) {
        eprintln!("{}", panel.title);
        let left = GAP + index % COLUMNS * PANEL_STEP[0];
        let top = OVERVIEW[1] + index / COLUMNS * PANEL_STEP[1] + CAPTION;
        let right = left + PANEL_STEP[0] - GAP;
        canvas.write([left, top - 20], panel.title, [235, 228, 214]);
        for (shot, label, left) in
            [(&panel.off, "OFF", left), (&panel.on, "ON", right - HALF_PANEL[0])]
        {
            studio.shoot(shot, &mut canvas, [left, top], HALF_PANEL)?;
            canvas.fill([left, top], [label.len() as u32 * CHARACTER_WIDTH + 4, 20], |_, _| PAPER);
            canvas.write([left + 1, top + 2], label, [130, 137, 152]);
        }
    }
    canvas.save(path).map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

struct Studio {
    context: Context,
    scene: Scene,
    renderer: Renderer,
}

impl Studio {
    fn new() -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let context = Context::new(&Compiler::new(&adapter, &device), &queue)?;
        Ok(Self {
            scene: Scene::new(&context)?,
            renderer: Renderer::new(&context, FORMAT, 4096)?,
            context,
        })
    }

    /// Draws `shot` into a rectangle of the canvas.
    fn shoot(
        &mut self,
        shot: &Shot,
        canvas: &mut Canvas,
        corner: [u32; 2],
        size: [u32; 2],
    ) -> Result<()> {
        let [width, height] = size.map(|side| side * SUPERSAMPLING);
        let target = picture::target(
            self.context.compiler().device(),
            [width, height],
            FORMAT,
            wgpu::TextureUsages::COPY_SRC,
        );
        // A virtual shadow map learns which pages it needs from the frames before.
        for frame in 0.. {
            self.renderer.draw(&mut self.scene, shot, &target.create_view(&Default::default()))?;
            match self.renderer.view.virtual_shadows() {
                Some(shadows) if frame == 0 || shadows.stats().waiting > 0 => {
                    self.context.compiler().device().poll(wgpu::PollType::wait_indefinitely())?;
                }
                _ => break,
            }
        }
        if let Some(failure) = self.context.compiler().take_failures().pop() {
            return Err(failure.into());
        }
        let pixels =
            picture::read(self.context.compiler().device(), self.context.queue(), &target)?;
        let mean = |x: u32, y: u32, channel: usize| {
            // Squares are near enough to linear light for smoothing an edge.
            let square = |at: u32| {
                let (x, y) = (
                    x * SUPERSAMPLING + at % SUPERSAMPLING,
                    y * SUPERSAMPLING + at / SUPERSAMPLING,
                );
                u32::from(pixels[(y * target.width() + x) as usize][channel]).pow(2)
            };
            ((0..SUPERSAMPLING.pow(2)).map(square).sum::<u32>() / SUPERSAMPLING.pow(2)).isqrt()
                as u8
        };
        canvas.fill(corner, size, |x, y| [0, 1, 2].map(|channel| mean(x, y, channel)));
        Ok(())
    }
}
