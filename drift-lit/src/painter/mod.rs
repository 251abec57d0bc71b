//! Picks the pipeline of each draw, by its key and by how it blends and culls.

mod pipelines;

use crate::backdrop::Backdrop;
use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::material_options::AlphaMode;
use crate::object::Object;
use crate::overlay::Overlay;
use crate::shaders::{
    LitGlassViewGroup, LitOverlayGroup, OverlayKey, PBR_SKY, PbrKey, PbrSkyKey, Shadows,
    SubsurfaceBlurKey, pbr_sky,
};
use crate::state::in_target;
use crate::subsurface::blur_pipelines;
use crate::surface_shaders::Pipelines;
use crate::target::TargetFormats;
use crate::view::View;
use drift_runtime::{Compiler, RenderEncoder, RenderPipelines, RenderState, Warmup, wgpu};
use pipelines::{Blending, Substances, Surface};
use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

/// One of the ways in which an object is drawn.
#[derive(Clone, Copy)]
pub(crate) enum Coat<'a> {
    Picture(&'a View),
    Subsurface(&'a View),
    Glass(&'a Backdrop),
    Overlay(&'a View, &'a Overlay),
    Shadow,
    GlassShadow,
}

/// Draws objects with the `pbr` shaders, or with their materials' own, into one kind of target.
/// Clones are cheap.
///
/// Each `draw` follows the compiler's policy, and returns whether it had a pipeline to draw with.
#[derive(Clone, Debug)]
pub struct Painter {
    compiler: Compiler,
    formats: TargetFormats,
    standard: Arc<Surface>,
    custom: Arc<RwLock<HashMap<[usize; 3], Arc<Surface>>>>,
    substances: Arc<Substances>,
    sky: RenderPipelines<PbrSkyKey>,
}

impl Painter {
    /// For passes that have these formats. It compiles nothing yet, and makes the states of the library's
    /// surfaces at once, so that a usage file can be replayed before anything is drawn.
    pub fn new(context: &Context, formats: TargetFormats) -> Self {
        let compiler = context.compiler().clone();
        let sky = in_target(RenderState::new, "sky", formats, false)
            .with_target(formats.color)
            .with_override(pbr_sky::overrides::FAR_DEPTH, formats.far_depth());
        Self {
            standard: Surface::new(&compiler, formats, None).into(),
            custom: Arc::default(),
            substances: Substances::new(&compiler, formats).into(),
            sky: compiler.render(&PBR_SKY, sky),
            compiler,
            formats,
        }
    }

    /// The formats that it was made for.
    pub fn formats(&self) -> TargetFormats {
        self.formats
    }

    /// Queues the stand-ins that `objects` and their shadows need under a view's
    /// [key](View::pbr_key), as glass and as blurred skin too, and the sky's pipeline. Returns all that
    /// the compiler has queued.
    pub fn warm<'a>(
        &self,
        view: PbrKey,
        objects: impl IntoIterator<Item = &'a Object>,
    ) -> Result<Warmup, Error> {
        self.sky.warm([PbrSkyKey::new()])?;
        let (substances, has_half_floats) = (&self.substances, self.formats.has_half_floats());
        for object in objects {
            let (material, (blending, key)) = (object.material(), self.choose(view, object));
            self.with_surface(object, |surface| {
                if view.shadows() != Shadows::Off && !material.is_glass() {
                    surface.shadow.warm_stand_in(key.into())?;
                }
                surface.pictures[blending as usize].of(object).warm_stand_in(key)
            })?;
            if material.is_glass() && view.shadows() != Shadows::Off {
                substances.glass_shadow.of(object).warm_stand_in(key.into())?;
            }
            if material.is_glass() && has_half_floats {
                substances.glass.of(object).warm_stand_in(glass_key(key))?;
            }
            if material.has_subsurface() && has_half_floats {
                substances.subsurface.of(object).warm_stand_in(key.with_skin(false))?;
                blur_pipelines(&self.compiler, self.formats).warm([SubsurfaceBlurKey::new()])?;
            }
        }
        Ok(self.compiler.ready())
    }

    /// Queues the pipelines that overlays on `objects` need. Returns all that the compiler has queued.
    pub fn warm_overlays<'a>(
        &self,
        objects: impl IntoIterator<Item = &'a Object>,
    ) -> Result<Warmup, Error> {
        for object in objects {
            let key = overlay_key(self.choose(PbrKey::new(), object).1);
            self.with_surface(object, |surface| surface.overlay.of(object).warm_stand_in(key))?;
        }
        Ok(self.compiler.ready())
    }

    /// Draws an object, in a pass where [`View::bind_pbr`] has been called. Here glass is blended and
    /// bends nothing, and skin wraps its light.
    pub fn draw<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        view: &View,
        object: &Object,
    ) -> Result<bool, Error> {
        self.draw_coat(encoder, Coat::Picture(view), object)
    }

    /// Draws an object's shadow: in a layer of the sun's map, a virtual page or a tile. Glass has none there.
    pub fn draw_shadow<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        object: &Object,
    ) -> Result<bool, Error> {
        Ok(object.material().is_glass() || self.draw_coat(encoder, Coat::Shadow, object)?)
    }

    /// Draws the environment, or else the sky, wherever the depth buffer is still clear. Call it
    /// after what is opaque and before what is blended.
    pub fn draw_sky<'e>(&self, encoder: &mut impl RenderEncoder<'e>) -> Result<bool, Error> {
        let is_bound = bind(&self.sky, PbrSkyKey::new(), encoder)?;
        Ok(is_bound.then(|| encoder.draw(0..3, 0..1)).is_some())
    }

    /// Draws [skin](crate::Material::has_subsurface) in the pass of
    /// [`HdrTarget::draw_subsurface`](crate::HdrTarget::draw_subsurface).
    pub fn draw_subsurface<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        view: &View,
        object: &Object,
    ) -> Result<bool, Error> {
        let cause = "is not opaque skin with distances and the library's own surface";
        check::that(object.material().has_subsurface(), "object.material()", cause)?;
        self.draw_coat(encoder, Coat::Subsurface(view), object)
    }

    /// Draws glass that shows a backdrop, and writes its depth. It leaves the backdrop's view bound.
    pub fn draw_glass<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        backdrop: &Backdrop,
        object: &Object,
    ) -> Result<bool, Error> {
        check::that(object.material().is_glass(), "object.material()", "is not glass")?;
        self.draw_coat(encoder, Coat::Glass(backdrop), object)
    }

    /// Draws the tint of glass in a [`View::glass_shadow_pass`]. Each face that is not culled counts.
    pub fn draw_glass_shadow<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        object: &Object,
    ) -> Result<bool, Error> {
        check::that(object.material().is_glass(), "object.material()", "is not glass")?;
        self.draw_coat(encoder, Coat::GlassShadow, object)
    }

    /// Draws an overlay on an object that has been drawn. It leaves the view bound.
    pub fn draw_overlay<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        view: &View,
        object: &Object,
        overlay: &Overlay,
    ) -> Result<bool, Error> {
        self.draw_coat(encoder, Coat::Overlay(view, overlay), object)
    }

    pub(crate) fn draw_coat<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        coat: Coat<'_>,
        object: &Object,
    ) -> Result<bool, Error> {
        self.paint(encoder, coat, object, |encoder, material| {
            object.draw_with(encoder, material);
            Ok(())
        })
    }

    /// If a coat has its pipeline, binds all that is not the object's and gives `draw` the material's group.
    pub(crate) fn paint<'e, E: RenderEncoder<'e>>(
        &self,
        encoder: &mut E,
        coat: Coat<'_>,
        object: &Object,
        draw: impl FnOnce(&mut E, &wgpu::BindGroup) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        if !self.bind_pipeline(encoder, coat, object)? {
            return Ok(false);
        }
        let material = object.material();
        match coat {
            Coat::Glass(backdrop) => {
                encoder.set_bind_group(LitGlassViewGroup::INDEX, Some(&backdrop.group), &[]);
                draw(encoder, &material.pbr_group)?;
                encoder.set_bind_group(LitGlassViewGroup::INDEX, Some(&backdrop.view_group), &[]);
            }
            Coat::Overlay(view, overlay) => {
                let has_own = material.surface.is_some_and(|shaders| shaders.overlay.is_some());
                view.bind(encoder);
                encoder.set_bind_group(LitOverlayGroup::INDEX, Some(&overlay.group), &[]);
                draw(encoder, if has_own { &material.pbr_group } else { &material.library_group })?;
                view.bind_pbr(encoder);
            }
            _ => draw(encoder, &material.pbr_group)?,
        }
        Ok(true)
    }

    fn bind_pipeline<'e>(
        &self,
        encoder: &mut impl RenderEncoder<'e>,
        coat: Coat<'_>,
        object: &Object,
    ) -> Result<bool, Error> {
        let view = match coat {
            Coat::Picture(view) | Coat::Subsurface(view) => view.pbr_key(),
            Coat::Glass(backdrop) => backdrop.key,
            Coat::Overlay(..) | Coat::Shadow | Coat::GlassShadow => PbrKey::new(),
        };
        let (Substances { glass, glass_shadow, subsurface }, (blending, key)) =
            (&*self.substances, self.choose(view, object));
        self.with_surface(object, |surface| match coat {
            Coat::Picture(_) => bind(surface.pictures[blending as usize].of(object), key, encoder),
            Coat::Subsurface(_) => bind(subsurface.of(object), key.with_skin(false), encoder),
            Coat::Glass(_) => bind(glass.of(object), glass_key(key), encoder),
            Coat::Overlay(..) => bind(surface.overlay.of(object), overlay_key(key), encoder),
            Coat::Shadow => bind(&*surface.shadow, key.into(), encoder),
            Coat::GlassShadow => bind(glass_shadow.of(object), key.into(), encoder),
        })
    }

    fn choose(&self, view: PbrKey, object: &Object) -> (Blending, PbrKey) {
        let blending = match object.material().alpha_mode() {
            _ if object.is_blended() => Blending::Blended,
            AlphaMode::Coverage if self.formats.samples > 1 => Blending::Covering,
            _ => Blending::Opaque,
        };
        (blending, object.pbr_key(view).with_alpha(blending != Blending::Opaque))
    }

    fn with_surface<T>(&self, object: &Object, work: impl FnOnce(&Surface) -> T) -> T {
        let Some(shaders) = object.material().surface else { return work(&self.standard) };
        let read = self.custom.read().unwrap_or_else(PoisonError::into_inner);
        let known = read.get(&shaders.id()).cloned();
        drop(read);
        work(&known.unwrap_or_else(|| {
            let surface = Surface::new(&self.compiler, self.formats, Some(shaders));
            let mut known = self.custom.write().unwrap_or_else(PoisonError::into_inner);
            known.entry(shaders.id()).or_insert(surface.into()).clone()
        }))
    }
}

/// Glass that shows a backdrop is not blended, and takes no tint from other glass.
fn glass_key(key: PbrKey) -> PbrKey {
    key.with_alpha(false).with_glass_shadows(false)
}

/// It always dithers, since it has no stand-in for the moment at which its object starts to fade.
fn overlay_key(key: PbrKey) -> OverlayKey {
    OverlayKey::from(key)
        .with_alpha(key.alpha())
        .with_vertex_data(key.vertex_data())
        .with_layered(key.layered())
        .with_world_uvs(key.world_uvs())
}

fn bind<'e, K>(
    pipelines: &dyn Pipelines<K>,
    key: K,
    encoder: &mut impl RenderEncoder<'e>,
) -> Result<bool, Error> {
    Ok(pipelines.get(key)?.ready().map(|pick| pick.bind(encoder)).is_some())
}
