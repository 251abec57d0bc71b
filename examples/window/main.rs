//! Flies through the gallery in a window, with a graph of frame times.
//!
//! `cargo run --release --example window`
//!
//! Turn a feature off or on under each policy, and watch the graph: `WAIT` stalls, `SKIP` drops
//! draws, and `SUBSTITUTE` does neither. Drivers cache what they compile, so to see it twice, set
//! `MESA_SHADER_CACHE_DISABLE=true` or `__GL_SHADER_DISK_CACHE=0`. Save a file of
//! `drift-lit/shaders` while it runs, and the picture follows. `E` walks through the exhibits of
//! effects and characters, and `O` turns the one that is shown off and on.

#[path = "../gallery/canvas.rs"]
#[expect(dead_code, reason = "a window saves no picture")]
mod canvas;
mod controls;
#[path = "../gallery/exhibits/mod.rs"]
mod exhibits;
mod overlay;
mod reload;
#[path = "../gallery/scene/mod.rs"]
mod scene;
mod screen;

use controls::Controls;
use drift_lit::Context;
use drift_lit::shaders::{DepthKey, SkyKey};
use drift_runtime::{Compiler, Warmup};
use exhibits::Booth;
use overlay::{Overlay, Sample};
use reload::Reload;
use scene::{Renderer, Scene, picture};
use screen::Screen;
use std::process::ExitCode;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let mut app = App { game: None, outcome: Ok(()) };
    let ran = EventLoop::new().and_then(|events| events.run_app(&mut app));
    match ran.map_err(Into::into).and(app.outcome) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

struct App {
    game: Option<Game>,
    outcome: Result<()>,
}

impl App {
    fn end_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.game.is_none() {
            let outcome = Game::new(events).map(|game| self.game = Some(game));
            self.end_on_error(events, outcome);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.game else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::KeyboardInput {
                event:
                    KeyEvent { text: Some(text), state: ElementState::Pressed, repeat: false, .. },
                ..
            } => text.chars().for_each(|key| game.controls.press(key)),
            WindowEvent::RedrawRequested => {
                let outcome = game.frame();
                self.end_on_error(events, outcome);
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.game = None;
    }
}

struct Game {
    screen: Screen,
    context: Context,
    scene: Scene,
    renderer: Renderer,
    /// What is shown in place of the valley.
    booth: Option<Booth>,
    loading: Warmup,
    controls: Controls,
    overlay: Overlay,
    reload: Reload,
    last_frame: Instant,
}

impl Game {
    fn new(events: &ActiveEventLoop) -> Result<Self> {
        let screen = Screen::new(events)?;
        let compiler = Compiler::new(&screen.adapter, &screen.device);
        let context = Context::new(&compiler, &screen.queue)?;
        let (scene, renderer) =
            (Scene::new(&context)?, Renderer::new(&context, screen::FORMAT, 2048)?);

        // With these stand-ins ready, no key that the controls can reach needs a compile to draw.
        let keys = Controls::view_keys()
            .flat_map(|view| scene.objects().map(move |(object, _)| object.key(view)));
        let keys = Vec::from_iter(keys);
        renderer.lit.warm_stand_ins(keys.iter().copied())?;
        renderer.depth.warm_stand_ins(keys.into_iter().map(DepthKey::from))?;
        renderer.sky.warm([SkyKey::new()])?;
        Ok(Self {
            screen,
            scene,
            renderer,
            booth: None,
            loading: compiler.ready(),
            controls: Controls::default(),
            overlay: Overlay::default(),
            reload: Reload::start(&compiler)?,
            last_frame: Instant::now(),
            context,
        })
    }

    /// Opens the exhibit that the controls ask for, behind a loading screen.
    fn follow_controls(&mut self) -> Result<()> {
        let asked = self.controls.exhibit();
        if asked.map(|(title, _)| title) != self.booth.as_ref().map(|booth| booth.title) {
            let open = |exhibit| Booth::new(&self.context, exhibit, screen::FORMAT);
            self.booth = asked.map(open).transpose()?;
            if let Some(booth) = &mut self.booth {
                self.loading = booth.warm()?;
            }
        }
        Ok(())
    }

    /// Returns how many draws it left out.
    fn draw(&mut self, picture: &wgpu::TextureView) -> Result<usize> {
        let shot = self.controls.shot();
        let Some(booth) = &mut self.booth else {
            let features = |key| self.controls.features(key);
            return Ok(self.renderer.draw_with(&mut self.scene, &shot, features, picture)?);
        };
        self.context.compiler().set_policy(shot.policy);
        Ok(booth.draw(shot.time, self.controls.is_exhibit_on, picture)?.skipped)
    }

    fn frame(&mut self) -> Result<()> {
        let compiler = self.context.compiler().clone();
        compiler.begin_frame();
        compiler.take_failures().iter().for_each(|failure| eprintln!("error: {failure}"));
        let Some(picture) = self.screen.begin() else { return Ok(()) };
        self.follow_controls()?;

        let (progress, before) = (self.loading.progress(), compiler.stats());
        let skipped = if progress.is_finished() { self.draw(&picture)? } else { 0 };
        let time = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.controls.advance(time);

        let after = compiler.stats();
        self.overlay.record(Sample {
            time,
            substituted: after.substituted > before.substituted,
            skipped: skipped > 0,
        });
        let status = match progress.is_finished() {
            true => format!(
                "COMPILED {}  PENDING {}  {}",
                after.compiled,
                after.pending,
                self.reload.status()
            ),
            false => format!("LOADING {} OF {}", progress.compiled, progress.total),
        };
        self.screen.present(&self.overlay.draw(&self.controls, &status));
        Ok(())
    }
}
