//! Renders drift-lit's gallery with no window: a valley, then each feature off beside on.
//!
//! `cargo run --release --example gallery -- OUT.png`. The title of an exhibit after that, such as
//! `GLASS`, draws that one alone, and large.

mod canvas;
mod exhibits;
mod panels;
mod scene;

use canvas::{CHARACTER_WIDTH, Canvas, Rgb};
use drift_lit::Context;
use drift_runtime::{Compiler, Policy};
use exhibits::{Booth, EXHIBITS, Make, POSED};
use scene::{Renderer, Scene, Shot, picture};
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
    let (path, canvas) = match &arguments[..] {
        [path] => (Path::new(path), whole()),
        [path, title] => (Path::new(path), alone(&title.to_string_lossy())),
        _ => {
            eprintln!("usage: gallery OUT.png [EXHIBIT]");
            return ExitCode::from(2);
        }
    };
    let refused = |error| format!("cannot write {}: {error}", path.display()).into();
    match canvas.and_then(|canvas| canvas.save(path).map_err(refused)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn whole() -> Result<Canvas> {
    let panels = panels::panels();
    let rows = ((panels.len() + EXHIBITS.len()) as u32).div_ceil(COLUMNS);
    let mut canvas = Canvas::new([OVERVIEW[0], OVERVIEW[1] + rows * PANEL_STEP[1] + GAP], PAPER);
    let mut studio = Studio::new()?;
    let overview = studio.shoot(&Shot::default(), OVERVIEW)?;
    canvas.fill([0, 0], OVERVIEW, |x, y| overview.pixel(x, y));
    let corner = |index: usize| {
        let (column, row) = (index as u32 % COLUMNS, index as u32 / COLUMNS);
        [GAP + column * PANEL_STEP[0], OVERVIEW[1] + row * PANEL_STEP[1] + CAPTION]
    };
    for (index, panel) in panels.iter().enumerate() {
        let halves = [studio.shoot(&panel.off, HALF_PANEL)?, studio.shoot(&panel.on, HALF_PANEL)?];
        hang(&mut canvas, corner(index), panel.title, &halves);
    }
    for (index, &exhibit) in (panels.len()..).zip(EXHIBITS) {
        hang(&mut canvas, corner(index), exhibit.0, &studio.exhibit(exhibit, HALF_PANEL)?);
    }
    Ok(canvas)
}

fn alone(title: &str) -> Result<Canvas> {
    let exhibit = exhibits::find(title)?;
    let size = HALF_PANEL.map(|side| side * 3);
    let mut canvas = Canvas::new([2 * (size[0] + GAP) + 2, size[1] + CAPTION + GAP], PAPER);
    hang(&mut canvas, [GAP, CAPTION], exhibit.0, &Studio::new()?.exhibit(exhibit, size)?);
    Ok(canvas)
}

/// Puts two pictures side by side, under a title.
fn hang(canvas: &mut Canvas, [left, top]: [u32; 2], title: &str, halves: &[Canvas; 2]) {
    eprintln!("{title}");
    canvas.write([left, top - 20], title, [235, 228, 214]);
    let lefts = [left, left + halves[0].size[0] + 2];
    for ((half, label), left) in halves.iter().zip(["OFF", "ON"]).zip(lefts) {
        canvas.fill([left, top], half.size, |x, y| half.pixel(x, y));
        canvas.fill([left, top], [label.len() as u32 * CHARACTER_WIDTH + 4, 20], |_, _| PAPER);
        canvas.write([left + 1, top + 2], label, [130, 137, 152]);
    }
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
        context.compiler().set_policy(Policy::Wait);
        Ok(Self {
            scene: Scene::new(&context)?,
            renderer: Renderer::new(&context, FORMAT, 4096)?,
            context,
        })
    }

    fn target(&self, size: [u32; 2]) -> wgpu::Texture {
        let size = size.map(|side| side * SUPERSAMPLING);
        let device = self.context.compiler().device();
        picture::target(device, size, FORMAT, wgpu::TextureUsages::COPY_SRC)
    }

    /// Pictures of an exhibit, off and on.
    fn exhibit(&self, exhibit: (&'static str, Make), size: [u32; 2]) -> Result<[Canvas; 2]> {
        let target = self.target(size);
        let shoot = |is_on| {
            let mut booth = Booth::new(&self.context, exhibit, FORMAT)?;
            booth.pose(is_on)?;
            booth.draw(POSED, is_on, &target.create_view(&Default::default()))?;
            self.develop(&target)
        };
        Ok([shoot(false)?, shoot(true)?])
    }

    /// A picture of the valley.
    fn shoot(&mut self, shot: &Shot, size: [u32; 2]) -> Result<Canvas> {
        let target = self.target(size);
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
        self.develop(&target)
    }

    /// Reads what was drawn, at the size that was asked for.
    fn develop(&self, target: &wgpu::Texture) -> Result<Canvas> {
        if let Some(failure) = self.context.compiler().take_failures().pop() {
            return Err(failure.into());
        }
        let pixels = picture::read(self.context.compiler().device(), self.context.queue(), target)?;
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
        let size = [target.width(), target.height()].map(|side| side / SUPERSAMPLING);
        let mut canvas = Canvas::new(size, PAPER);
        canvas.fill([0, 0], size, |x, y| [0, 1, 2].map(|channel| mean(x, y, channel)));
        Ok(canvas)
    }
}
