//! The gallery in a browser, through WebGPU. `scripts/web --serve` builds and serves it.

pub mod compute;
#[path = "../../gallery/exhibits/mod.rs"]
mod exhibits;
#[path = "../../gallery/scene/mod.rs"]
mod scene;

use drift_lit::shaders::{DepthKey, LitKey, Shadows, SkyKey};
use drift_lit::{Context, SunShadows};
use drift_runtime::Compiler;
use drift_runtime::Policy;
use exhibits::{Booth, EXHIBITS};
use scene::{Renderer, Scene, Shot};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, js_sys::Promise};

#[wasm_bindgen]
pub struct Gallery {
    context: Context,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
    scene: Scene,
    renderer: Renderer,
    booth: Option<Booth>,
}

/// How a frame went.
#[wasm_bindgen]
pub struct Report {
    /// Requests that were given a stand-in.
    pub substituted: u32,
    /// Objects that were left out.
    pub skipped: usize,
    /// Pages of the virtual shadow map that were drawn.
    pub pages: usize,
}

#[wasm_bindgen]
impl Gallery {
    /// Resolves once the stand-ins are ready, so that every frame draws everything.
    pub async fn start(canvas: web_sys::HtmlCanvasElement) -> Result<Self, JsError> {
        std::panic::set_hook(Box::new(|panic| {
            web_sys::console::error_1(&panic.to_string().into())
        }));
        let (width, height) = (canvas.width(), canvas.height());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        device.on_uncaptured_error(std::sync::Arc::new(|error| {
            web_sys::console::error_1(&error.to_string().into())
        }));
        let config = surface.get_default_config(&adapter, width, height);
        let config = config.ok_or_else(|| JsError::new("the adapter cannot draw to the canvas"))?;
        let format = config.format.add_srgb_suffix();
        surface.configure(
            &device,
            &wgpu::SurfaceConfiguration { view_formats: vec![format], ..config },
        );

        let compiler = Compiler::new(&adapter, &device);
        let context = Context::new(&compiler, &queue)?;
        let (scene, renderer) = (Scene::new(&context)?, Renderer::new(&context, format, 2048)?);
        let views = [Shadows::Off, Shadows::Map, Shadows::Virtual]
            .map(|shadows| LitKey::new().with_shadows(shadows));
        let keys = Vec::from_iter(
            scene.objects().flat_map(|(object, _)| views.map(|view| object.key(view))),
        );
        renderer.lit.warm_stand_ins(keys.iter().copied())?;
        renderer.depth.warm_stand_ins(keys.into_iter().map(DepthKey::from))?;
        renderer.sky.warm([SkyKey::new()])?;
        compiler.ready().await;
        Ok(Self { context, surface, format, scene, renderer, booth: None })
    }

    /// The titles of the exhibits of effects and characters.
    pub fn exhibits() -> Vec<String> {
        EXHIBITS.iter().map(|&(title, _)| title.into()).collect()
    }

    /// Makes an exhibit, and queues its stand-ins. Await `ready` before `draw_exhibit`.
    pub fn open(&mut self, title: &str) -> Result<(), JsError> {
        let exhibit = exhibits::find(title).map_err(|fault| JsError::new(&fault))?;
        _ = self.booth.insert(Booth::new(&self.context, exhibit, self.format)?).warm()?;
        Ok(())
    }

    /// Draws the valley at `time` seconds. `shadows` is a value of `SHADOWS`.
    pub fn draw(&mut self, time: f32, shadows: &str) -> Result<Report, JsError> {
        let mut shot = Shot { time, policy: Policy::Substitute, ..Shot::default() };
        shot.shadows = match (LitKey::new().try_with("SHADOWS", shadows)?.shadows(), shot.shadows) {
            (Shadows::Virtual, SunShadows::Map { still, moving }) => {
                SunShadows::Virtual { settings: Default::default(), still, moving }
            }
            (Shadows::Off, _) => SunShadows::Off,
            (_, shadows) => shadows,
        };
        let report =
            self.present(|this, output| Ok(this.renderer.draw(&mut this.scene, &shot, output)?))?;
        let pages = self.renderer.view.virtual_shadows().map_or(0, |shadows| shadows.stats().drawn);
        Ok(Report { pages, ..report })
    }

    /// Draws the open exhibit at `time` seconds, with its system off or on.
    pub fn draw_exhibit(&mut self, time: f32, is_on: bool) -> Result<Report, JsError> {
        self.present(|this, output| {
            let booth = this.booth.as_mut().ok_or_else(|| JsError::new("no exhibit is open"))?;
            Ok(booth.draw(time, is_on, output)?.skipped)
        })
    }

    /// `draw` returns how many objects it left out.
    fn present(
        &mut self,
        draw: impl FnOnce(&mut Self, &wgpu::TextureView) -> Result<usize, JsError>,
    ) -> Result<Report, JsError> {
        let compiler = self.context.compiler().clone();
        compiler.begin_frame();
        if let Some(failure) = compiler.take_failures().pop() {
            return Err(failure.into());
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas has no texture"));
        };
        let view = wgpu::TextureViewDescriptor { format: Some(self.format), ..Default::default() };
        let before = compiler.stats().substituted;
        let skipped = draw(self, &frame.texture.create_view(&view))?;
        self.context.queue().present(frame);
        let substituted = (compiler.stats().substituted - before) as u32;
        Ok(Report { substituted, skipped, pages: 0 })
    }

    /// Resolves once the pipelines that frames have asked for are ready.
    pub fn ready(&self) -> Promise {
        let warmup = self.context.compiler().ready();
        future_to_promise(async { Ok(warmup.await.compiled.into()) })
    }
}
