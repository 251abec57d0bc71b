//! The shaders that draw a material, whatever the types of their keys.

use crate::error::Error;
use crate::shaders::{LitPbrMaterialGroup, OverlayKey, PbrDepthKey, PbrKey};
use crate::state::mesh_state;
use drift_runtime::wgpu::{self, WasmNotSendSync};
use drift_runtime::{Compiler, Key, RenderPipelines, RenderState, Shader, Status, TypedKey};
use std::fmt::Debug;

/// Shaders of your own that extend `drift-lit::pbr` and `drift-lit::pbr_depth`, for
/// [`Material::with_surface`](crate::Material::with_surface).
#[derive(Clone, Copy, Debug)]
pub struct SurfaceShaders {
    pub(crate) picture: &'static dyn Extension<PbrKey>,
    pub(crate) shadow: &'static dyn Extension<PbrDepthKey>,
    pub(crate) overlay: Option<&'static dyn Extension<OverlayKey>>,
}

impl SurfaceShaders {
    /// Pairs two of the statics in your generated Rust.
    pub const fn new<P: TypedKey, S: TypedKey>(
        picture: &'static Shader<P>,
        shadow: &'static Shader<S>,
    ) -> Self {
        Self { picture, shadow, overlay: None }
    }

    /// Adds a shader that extends `drift-lit::overlay`. A surface that moves vertices or cuts holes needs
    /// one for its overlays to follow.
    #[must_use]
    pub const fn with_overlay<O: TypedKey>(self, overlay: &'static Shader<O>) -> Self {
        Self { overlay: Some(overlay), ..self }
    }

    /// The same for two values that have the same shaders.
    pub(crate) fn id(&self) -> [usize; 3] {
        let overlay = self.overlay.map_or(0, |overlay| std::ptr::from_ref(overlay).addr());
        [std::ptr::from_ref(self.picture).addr(), std::ptr::from_ref(self.shadow).addr(), overlay]
    }

    pub(crate) fn material_layouts(
        &self,
        compiler: &Compiler,
    ) -> Result<Vec<wgpu::BindGroupLayout>, Error> {
        let overlay = self.overlay.map(|overlay| overlay.material_layout(compiler));
        let pair = [self.picture.material_layout(compiler), self.shadow.material_layout(compiler)];
        pair.into_iter().chain(overlay).collect()
    }
}

/// A shader whose keys can be made from keys of type `K`.
pub(crate) trait Extension<K>: Debug + Sync {
    fn pipelines(&self, compiler: &Compiler, state: RenderState) -> Box<dyn Pipelines<K>>;
    fn material_layout(&self, compiler: &Compiler) -> Result<wgpu::BindGroupLayout, Error>;
}

/// The pipelines of one shader in one state, by the library's key.
pub(crate) trait Pipelines<K>: Debug + WasmNotSendSync {
    fn get(&self, key: K) -> Result<Status<'_, wgpu::RenderPipeline>, Error>;
    /// Queues the key's stand-in, or its variant if it has none.
    fn warm_stand_in(&self, key: K) -> Result<(), Error>;
}

impl<K: Key> Pipelines<K> for RenderPipelines<K> {
    fn get(&self, key: K) -> Result<Status<'_, wgpu::RenderPipeline>, Error> {
        Ok(self.get(key)?)
    }

    fn warm_stand_in(&self, key: K) -> Result<(), Error> {
        Ok(self.warm_stand_ins([key]).map(drop)?)
    }
}

#[derive(Debug)]
struct Converting<Own>(RenderPipelines<Own>);

impl<K: TypedKey, Own: TypedKey> Pipelines<K> for Converting<Own> {
    fn get(&self, key: K) -> Result<Status<'_, wgpu::RenderPipeline>, Error> {
        Ok(self.0.get(key.convert()?)?)
    }

    fn warm_stand_in(&self, key: K) -> Result<(), Error> {
        self.0.warm_stand_in(key.convert()?)
    }
}

impl<K: TypedKey, Own: TypedKey> Extension<K> for Shader<Own> {
    fn pipelines(&self, compiler: &Compiler, state: RenderState) -> Box<dyn Pipelines<K>> {
        Box::new(Converting(compiler.render(self, state)))
    }

    fn material_layout(&self, compiler: &Compiler) -> Result<wgpu::BindGroupLayout, Error> {
        let pipelines = compiler.render(self, mesh_state("layout"));
        Ok(pipelines.layout(Own::default(), LitPbrMaterialGroup::INDEX)?)
    }
}
