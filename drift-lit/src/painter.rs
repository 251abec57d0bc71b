//! Picks the pipeline of each draw, by its key and by how it blends and culls.

use crate::context::Context;
use crate::error::Error;
use crate::material_options::AlphaMode;
use crate::object::Object;
use crate::shaders::{PBR, PBR_DEPTH, PBR_SKY, PbrDepthKey, PbrKey, PbrSkyKey, Shadows, pbr_sky};
use crate::state::{mesh_state, shadow_state};
use crate::surface_shaders::{Pipelines, SurfaceShaders};
use crate::target::TargetFormats;
use crate::view::View;
use drift_runtime::wgpu::{self, CompareFunction, Face};
use drift_runtime::{Compiler, RenderEncoder, RenderPipelines, RenderState, Status, Warmup};
use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

/// How a draw meets its target.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Blending {
    Opaque,
    Blended,
    Covering,
}

const BLENDINGS: [Blending; 3] = [Blending::Opaque, Blending::Blended, Blending::Covering];
const CULLED_FACES: [Option<Face>; 3] = [None, Some(Face::Front), Some(Face::Back)];

/// The pipelines of one pair of shaders.
#[derive(Debug)]
struct Pair {
    /// By blending, and then by the face that is culled.
    pictures: [[Box<dyn Pipelines<PbrKey>>; 3]; 3],
    shadow: Box<dyn Pipelines<PbrDepthKey>>,
}

/// Draws objects with the `pbr` shaders, or with their materials' own, into one kind of target.
/// Clones are cheap.
///
/// Each `draw` follows the compiler's policy, and returns whether it had a pipeline to draw with.
#[derive(Clone, Debug)]
pub struct Painter {
    compiler: Compiler,
    formats: TargetFormats,
    standard: Arc<Pair>,
    custom: Arc<RwLock<HashMap<[usize; 2], Arc<Pair>>>>,
    sky: RenderPipelines<PbrSkyKey>,
}

impl Painter {
    /// For passes that have these formats. It compiles nothing yet.
    pub fn new(context: &Context, formats: TargetFormats) -> Self {
        let compiler = context.compiler().clone();
        let standard = Pair::new(
            formats,
            |state| Box::new(compiler.render(&PBR, state)),
            Box::new(compiler.render(&PBR_DEPTH, shadow_state())),
        );
        let sky = in_target(RenderState::new, "sky", formats, false)
            .with_target(formats.color)
            .with_override(pbr_sky::overrides::FAR_DEPTH, formats.far_depth());
        let sky = compiler.render(&PBR_SKY, sky);
        Self { compiler, formats, standard: standard.into(), custom: Arc::default(), sky }
    }

    /// The formats that it was made for.
    pub fn formats(&self) -> TargetFormats {
        self.formats
    }

    /// Queues the stand-ins that `objects` and their shadows need under a view's
    /// [key](View::pbr_key), and the sky's pipeline. Returns all that the compiler has queued.
    pub fn warm<'a>(
        &self,
        view: PbrKey,
        objects: impl IntoIterator<Item = &'a Object>,
    ) -> Result<Warmup, Error> {
        self.sky.warm([PbrSkyKey::new()])?;
        for object in objects {
            self.with_pair(object, |pair| {
                let (pipelines, key) = self.choose(pair, view, object);
                if view.shadows() != Shadows::Off {
                    pair.shadow.warm_stand_in(key.into())?;
                }
                pipelines.warm_stand_in(key)
            })?;
        }
        Ok(self.compiler.ready())
    }

    /// Draws an object, in a pass where [`View::bind_pbr`] has been called.
    pub fn draw<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        view: &View,
        object: &Object,
    ) -> Result<bool, Error> {
        let is_bound = self.bind(encoder, view.pbr_key(), object)?;
        Ok(is_bound.then(|| object.draw_pbr(encoder)).is_some())
    }

    /// Draws an object's shadow: in a layer of the sun's map, a virtual page or a tile.
    pub fn draw_shadow<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        object: &Object,
    ) -> Result<bool, Error> {
        let is_bound = self.bind_shadow(encoder, object)?;
        Ok(is_bound.then(|| object.draw_pbr(encoder)).is_some())
    }

    /// Draws the environment, or else the sky, wherever the depth buffer is still clear. Call it
    /// after what is opaque and before what is blended.
    pub fn draw_sky<'e>(&self, encoder: &mut impl RenderEncoder<'e>) -> Result<bool, Error> {
        let is_bound = bind(self.sky.get(PbrSkyKey::new())?, encoder);
        Ok(is_bound.then(|| encoder.draw(0..3, 0..1)).is_some())
    }

    /// Sets the pipeline of [`Self::draw`] under a view's key, and draws nothing.
    pub fn bind<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        view: PbrKey,
        object: &Object,
    ) -> Result<bool, Error> {
        self.with_pair(object, |pair| {
            let (pipelines, key) = self.choose(pair, view, object);
            Ok(bind(pipelines.get(key)?, encoder))
        })
    }

    /// Sets the pipeline of [`Self::draw_shadow`], and draws nothing.
    pub fn bind_shadow<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        object: &Object,
    ) -> Result<bool, Error> {
        let key = object.pbr_key(PbrKey::new()).into();
        self.with_pair(object, |pair| Ok(bind(pair.shadow.get(key)?, encoder)))
    }

    fn choose<'a>(
        &self,
        pair: &'a Pair,
        view: PbrKey,
        object: &Object,
    ) -> (&'a dyn Pipelines<PbrKey>, PbrKey) {
        let blending = match object.material().alpha_mode() {
            AlphaMode::Blend | AlphaMode::Add => Blending::Blended,
            AlphaMode::Coverage if self.formats.samples > 1 => Blending::Covering,
            AlphaMode::Coverage | AlphaMode::Opaque => Blending::Opaque,
        };
        let culled = object.culled_face().map_or(0, |face| 1 + face as usize);
        let key = object.pbr_key(view).with_alpha(blending != Blending::Opaque);
        (&*pair.pictures[blending as usize][culled], key)
    }

    fn with_pair<T>(&self, object: &Object, work: impl FnOnce(&Pair) -> T) -> T {
        match object.material().surface {
            None => work(&self.standard),
            Some(shaders) => work(&self.custom_pair(shaders)),
        }
    }

    fn custom_pair(&self, shaders: SurfaceShaders) -> Arc<Pair> {
        let known = self.custom.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(pair) = known.get(&shaders.id()) {
            return pair.clone();
        }
        drop(known);
        let pair = Pair::new(
            self.formats,
            |state| shaders.picture.pipelines(&self.compiler, state),
            shaders.shadow.pipelines(&self.compiler, shadow_state()),
        );
        let mut known = self.custom.write().unwrap_or_else(PoisonError::into_inner);
        known.entry(shaders.id()).or_insert(pair.into()).clone()
    }
}

impl Pair {
    fn new(
        formats: TargetFormats,
        picture: impl Fn(RenderState) -> Box<dyn Pipelines<PbrKey>>,
        shadow: Box<dyn Pipelines<PbrDepthKey>>,
    ) -> Self {
        let of = |blending| CULLED_FACES.map(|face| picture(state(formats, blending, face)));
        Self { pictures: BLENDINGS.map(of), shadow }
    }
}

fn bind<'e>(
    status: Status<'_, wgpu::RenderPipeline>,
    encoder: &mut impl RenderEncoder<'e>,
) -> bool {
    status.ready().map(|pick| pick.bind(encoder)).is_some()
}

fn state(formats: TargetFormats, blending: Blending, cull_mode: Option<Face>) -> RenderState {
    let culling = cull_mode.map(|face| format!(" {face:?}-culled")).unwrap_or_default();
    let name = format!("{blending:?}{culling}").to_lowercase();
    let is_blended = blending == Blending::Blended;
    in_target(mesh_state, &name, formats, !is_blended)
        .with_primitive(wgpu::PrimitiveState { cull_mode, ..Default::default() })
        .with_target(wgpu::ColorTargetState {
            blend: is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..formats.color.into()
        })
        .with_multisample(wgpu::MultisampleState {
            count: formats.samples,
            alpha_to_coverage_enabled: blending == Blending::Covering,
            ..Default::default()
        })
}

/// A state with a target's depth buffer and samples. Its name has the formats, since a usage file
/// tells states apart by name alone.
pub(crate) fn in_target(
    start: fn(String) -> RenderState,
    name: &str,
    formats: TargetFormats,
    writes_depth: bool,
) -> RenderState {
    let TargetFormats { color, depth, samples, reversed_depth } = formats;
    let compare = match (reversed_depth, writes_depth) {
        (false, true) => CompareFunction::Less,
        (false, false) => CompareFunction::LessEqual,
        (true, true) => CompareFunction::Greater,
        (true, false) => CompareFunction::GreaterEqual,
    };
    start(format!("{name} {color:?} {depth:?} {compare:?} x{samples}"))
        .with_multisample(wgpu::MultisampleState { count: samples, ..Default::default() })
        .with_depth_stencil(wgpu::DepthStencilState {
            format: depth,
            depth_write_enabled: Some(writes_depth),
            depth_compare: Some(compare),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState::default(),
        })
}
