//! The viewer in a window.

use crate::Result;
use crate::canvas::{CHARACTER_WIDTH, Canvas};
use crate::screen::{FORMAT, Screen};
use crate::studio::{Options, Studio};
use drift_lit::Context;
use drift_runtime::Compiler;
use drift_types::glam::{Vec2, vec2};
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

const RADIANS_PER_PIXEL: f32 = 0.006;
/// A press that moves no further than this many pixels is a click.
const CLICK_PIXELS: f32 = 4.0;

pub fn run(options: Options) -> Result<()> {
    let mut app = App { options, viewer: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App {
    options: Options,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.viewer.is_none() {
            self.outcome =
                Viewer::new(events, &self.options).map(|viewer| self.viewer = Some(viewer));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (&mut self.viewer, event) {
            (_, WindowEvent::CloseRequested) => events.exit(),
            (Some(viewer), event) if self.outcome.is_ok() => self.outcome = viewer.handle(event),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.outcome.is_err() {
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.viewer = None;
    }
}

struct Viewer {
    screen: Screen,
    compiler: Compiler,
    studio: Studio,
    cursor: Vec2,
    /// How far the cursor has moved since the button went down.
    dragged: Option<f32>,
    is_paused: bool,
    last_frame: Instant,
    status: String,
}

impl Viewer {
    fn new(events: &ActiveEventLoop, options: &Options) -> Result<Self> {
        let screen = Screen::new(events)?;
        let compiler = Compiler::new(&screen.adapter, &screen.device);
        let mut studio =
            Studio::new(&Context::new(&compiler, &screen.queue)?, options, [1, 1], FORMAT)?;
        studio.warm()?.wait();
        let (cursor, dragged, is_paused) = Default::default();
        let status =
            "drag to orbit   click to pick   space to pause   a for the next animation".into();
        Ok(Self {
            screen,
            compiler,
            studio,
            cursor,
            dragged,
            is_paused,
            last_frame: Instant::now(),
            status,
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => self.frame()?,
            WindowEvent::CursorMoved { position, .. } => {
                let to = vec2(position.x as f32, position.y as f32);
                let moved = to - std::mem::replace(&mut self.cursor, to);
                if let Some(dragged) = &mut self.dragged {
                    *dragged += moved.length();
                    let angles = self.studio.angles + vec2(-moved.x, moved.y) * RADIANS_PER_PIXEL;
                    self.studio.angles = angles.with_y(angles.y.clamp(-1.5, 1.5));
                }
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                let before =
                    std::mem::replace(&mut self.dragged, state.is_pressed().then_some(0.0));
                if before.is_some_and(|pixels| pixels <= CLICK_PIXELS) {
                    self.status = self.studio.pick(self.cursor)?;
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                self.studio.zoom = (self.studio.zoom * 0.9f32.powf(lines)).clamp(0.01, 20.0);
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { text: Some(text), state: ElementState::Pressed, .. },
                ..
            } => match &*text.to_lowercase() {
                " " => self.is_paused ^= true,
                "a" => {
                    self.status =
                        format!("animation {}", self.studio.next_animation().unwrap_or("none"))
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        self.compiler.begin_frame();
        self.compiler.take_failures().iter().for_each(|failure| eprintln!("error: {failure}"));
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.studio.time += if self.is_paused { 0.0 } else { elapsed.as_secs_f32() };
        let Some(picture) = self.screen.begin() else { return Ok(()) };
        self.studio.draw(&picture)?;

        let line = String::from_iter(self.status.to_uppercase().chars().take(100));
        let mut overlay =
            Canvas::new([(line.chars().count() as u32 + 1) * CHARACTER_WIDTH, 26], [20; 3]);
        overlay.write([CHARACTER_WIDTH / 2, 6], &line, [230; 3]);
        self.screen.present(&overlay);
        Ok(())
    }
}
