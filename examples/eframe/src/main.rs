//! A drift shader in an eframe window, with a checkbox for each feature and hot reload.
//!
//! It watches its own `drift.toml`, or the one in the folder that its argument names.

mod sea;
mod shaders {
    drift_runtime::include_shaders!();
}

use drift_runtime::{Compiler, Table};
use drift_shaders::{Build, Output, Watcher};
use eframe::{egui, egui_wgpu};
use sea::Sea;
use shaders::SeaKey;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

type Failure = Box<dyn std::error::Error + Send + Sync>;

struct App {
    sea: Arc<Sea>,
    key: SeaKey,
    _watcher: Watcher,
    /// The error of each build, if it has one.
    builds: Receiver<Option<String>>,
    error: Option<String>,
}

impl App {
    fn new(context: &eframe::CreationContext<'_>) -> Result<Self, Failure> {
        let host = context.wgpu_render_state.as_ref().ok_or("eframe is not drawing with wgpu")?;
        let sea = Arc::new(Sea::new(host)?);

        let folder = std::env::args_os().nth(1).unwrap_or(env!("CARGO_MANIFEST_DIR").into());
        let (compiler, (sender, builds)) = (sea.compiler.clone(), channel());
        let watcher = Build::new().manifest(folder).watch(move |built| {
            _ = sender.send(reload(&compiler, built).err().map(|error| error.to_string()));
        })?;
        Ok(Self { sea, key: SeaKey::new().with_sun(true), _watcher: watcher, builds, error: None })
    }

    fn controls(&mut self, ui: &mut egui::Ui) {
        let mut checkbox = |label: &str, mut is_on: bool| {
            ui.checkbox(&mut is_on, label);
            is_on
        };
        self.key = SeaKey::new()
            .with_dusk(checkbox("Dusk", self.key.dusk()))
            .with_sun(checkbox("Sun", self.key.sun()))
            .with_waves(checkbox("Waves", self.key.waves()));
    }
}

fn reload(compiler: &Compiler, built: Result<Output, drift_shaders::Error>) -> Result<(), Failure> {
    compiler.reload(&shaders::TABLE, &Table::from_bytes(built?.table_bytes())?)?;
    Ok(())
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if let Some(error) = self.builds.try_iter().last() {
            self.error = error;
        }
        egui::CentralPanel::default().show(ui, |ui| {
            ui.horizontal(|ui| self.controls(ui));
            if let Some(error) = &self.error {
                ui.label(egui::RichText::new(error).monospace().color(ui.visuals().error_fg_color));
            }
            let (area, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::empty());
            let seconds = ui.input(|input| input.time) as f32;
            let paint = self.sea.frame(self.key, seconds, area.aspect_ratio());
            ui.painter().add(egui_wgpu::Callback::new_paint_callback(area, paint));
        });
        // The waves move, and a pipeline that was compiling may be ready by the next frame.
        ui.ctx().request_repaint();
    }
}

fn main() -> eframe::Result {
    let viewport = egui::ViewportBuilder::default().with_inner_size([640.0, 400.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native("drift", options, Box::new(|context| Ok(Box::new(App::new(context)?))))
}
