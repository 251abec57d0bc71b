//! The pipelines that a painter picks from, with their states.

use crate::glass_shadows;
use crate::object::Object;
use crate::shaders::{
    GLASS, GLASS_SHADOW, GlassShadowKey, OVERLAY, OverlayKey, PBR, PBR_DEPTH, PbrDepthKey, PbrKey,
    SUBSURFACE,
};
use crate::state::{in_target, mesh_state, shadow_state};
use crate::subsurface::PARTS;
use crate::surface_shaders::{Extension, Pipelines, SurfaceShaders};
use crate::target::{HDR_FORMAT, TargetFormats};
use drift_runtime::wgpu::{self, Face};
use drift_runtime::{Compiler, RenderState};

/// How a draw meets its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blending {
    Opaque,
    Blended,
    Covering,
}

/// The pipelines of one shader, for each face that may be culled.
#[derive(Debug)]
pub(super) struct Culled<K>([Box<dyn Pipelines<K>>; 3]);

impl<K> Culled<K> {
    fn new(pipelines: impl Fn(Option<Face>) -> Box<dyn Pipelines<K>>) -> Self {
        Self([None, Some(Face::Front), Some(Face::Back)].map(pipelines))
    }

    pub fn of(&self, object: &Object) -> &dyn Pipelines<K> {
        &*self.0[object.culled_face().map_or(0, |face| 1 + face as usize)]
    }
}

/// The pipelines of the shaders that a surface of the user's may replace.
#[derive(Debug)]
pub(super) struct Surface {
    /// By blending.
    pub pictures: [Culled<PbrKey>; 3],
    pub shadow: Box<dyn Pipelines<PbrDepthKey>>,
    pub overlay: Culled<OverlayKey>,
}

impl Surface {
    /// With no `shaders`, the library's.
    pub fn new(
        compiler: &Compiler,
        formats: TargetFormats,
        shaders: Option<SurfaceShaders>,
    ) -> Self {
        let picture = |state| match shaders {
            Some(shaders) => shaders.picture.pipelines(compiler, state),
            None => Box::new(compiler.render(&PBR, state)),
        };
        let overlay = shaders.and_then(|shaders| shaders.overlay).unwrap_or(&OVERLAY);
        Self {
            pictures: [Blending::Opaque, Blending::Blended, Blending::Covering]
                .map(|blending| Culled::new(|face| picture(state(formats, blending, face)))),
            shadow: match shaders {
                Some(shaders) => shaders.shadow.pipelines(compiler, shadow_state()),
                None => Box::new(compiler.render(&PBR_DEPTH, shadow_state())),
            },
            overlay: Culled::new(|face| {
                overlay.pipelines(compiler, state(formats, Blending::Blended, face))
            }),
        }
    }
}

/// The pipelines of glass and of blurred skin.
#[derive(Debug)]
pub(super) struct Substances {
    pub glass: Culled<PbrKey>,
    pub glass_shadow: Culled<GlassShadowKey>,
    pub subsurface: Culled<PbrKey>,
}

impl Substances {
    pub fn new(compiler: &Compiler, formats: TargetFormats) -> Self {
        let opaque = |face| state(formats, Blending::Opaque, face);
        let parts =
            |face| (0..PARTS).fold(opaque(face), |state, _| state.with_target(formats.color));
        let tints = |cull_mode| {
            let blend = Some(glass_shadows::BLENDING);
            mesh_state(name("tints", cull_mode))
                .with_primitive(wgpu::PrimitiveState { cull_mode, ..Default::default() })
                .with_target(wgpu::ColorTargetState { blend, ..HDR_FORMAT.into() })
        };
        Self {
            glass: Culled::new(|face| GLASS.pipelines(compiler, opaque(face))),
            glass_shadow: Culled::new(|face| Box::new(compiler.render(&GLASS_SHADOW, tints(face)))),
            subsurface: Culled::new(|face| SUBSURFACE.pipelines(compiler, parts(face))),
        }
    }
}

fn name(start: &str, culled: Option<Face>) -> String {
    let culling = culled.map(|face| format!(" {face:?}-culled")).unwrap_or_default();
    format!("{start}{culling}").to_lowercase()
}

fn state(formats: TargetFormats, blending: Blending, cull_mode: Option<Face>) -> RenderState {
    let is_blended = blending == Blending::Blended;
    in_target(mesh_state, &name(&format!("{blending:?}"), cull_mode), formats, !is_blended)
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
