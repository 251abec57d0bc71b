//! What a view's bind groups hold.

use super::clusters::Clusters;
use crate::context::Context;
use crate::error::Error;
use crate::glass_shadows::TintMap;
use crate::lights::environment::Environment;
use crate::lights::volume::LightVolume;
use crate::records::{self, ClusteredLights, Panels, PbrView};
use crate::shaders::{LitPbrViewGroup, LitViewGroup};
use crate::shadow::{SUN_LAYERS, ShadowMap};
use crate::virtual_shadows::VirtualShadows;
use drift_runtime::wgpu;
use drift_types::glam::Vec3;

#[derive(Debug)]
pub(super) struct Resources {
    pub uniform: wgpu::Buffer,
    pub pbr_uniform: wgpu::Buffer,
    pub point_lights: wgpu::Buffer,
    pub panels: wgpu::Buffer,
    pub shadow_map: ShadowMap,
    /// `None` if the device has no room for them.
    pub clusters: Option<Clusters>,
    pub volume: Option<LightVolume>,
    pub virtual_shadows: Option<VirtualShadows>,
    pub environment: Option<Environment>,
    /// Made when glass first casts a shadow.
    pub tints: Option<TintMap>,
}

#[derive(Debug)]
pub(super) struct Groups {
    pub lit: wgpu::BindGroup,
    pub pbr: wgpu::BindGroup,
}

impl Resources {
    pub fn new(context: &Context, shadow_size: u32) -> Result<Self, Error> {
        let gpu = &context.gpu;
        let shadow_map = ShadowMap::new(context, shadow_size, SUN_LAYERS)?;
        let uniform = gpu.uniform("view", &records::View::default())?;
        let no_lights = ClusteredLights::new(&[], std::iter::empty());
        let clusters = || Clusters::new(context, &uniform, &no_lights, &no_lights);
        Ok(Self {
            pbr_uniform: gpu.uniform("pbr view", &PbrView::default())?,
            point_lights: gpu.uniform("point lights", &no_lights.nearest(Vec3::ZERO))?,
            panels: gpu.uniform("area lights", &Panels::default())?,
            clusters: context.room.clustered().then(clusters).transpose()?,
            volume: None,
            virtual_shadows: None,
            environment: None,
            tints: None,
            shadow_map,
            uniform,
        })
    }

    pub fn groups(&self, context: &Context) -> Result<Groups, Error> {
        let (compiler, all) = (context.compiler(), self.all(context));
        Ok(Groups { lit: compiler.bind_group(&all.base)?, pbr: compiler.bind_group(&all)? })
    }

    pub fn all<'a>(&'a self, context: &'a Context) -> LitPbrViewGroup<'a> {
        let (neutral, clusters, volume) =
            (&context.neutral, self.clusters.as_ref(), self.volume.as_ref());
        let (pages, environment) = (self.virtual_shadows.as_ref(), self.environment.as_ref());
        let rows = pages.map_or(&neutral.no_virtual_map, |pages| &pages.rows);
        let table = pages.map_or(&neutral.no_virtual_map, |pages| &pages.table);
        let base = LitViewGroup {
            view: self.uniform.as_entire_buffer_binding(),
            point_lights: self.point_lights.as_entire_buffer_binding(),
            panels: self.panels.as_entire_buffer_binding(),
            shadow_map: Some(&self.shadow_map.view),
            shadow_sampler: Some(&self.shadow_map.sampler),
            clustered_lights: clusters.map(|clusters| clusters.lights.as_entire_buffer_binding()),
            froxels: clusters.map(|clusters| clusters.froxels.as_entire_buffer_binding()),
            volume_cells: Some(volume.map_or(&neutral.no_cells, |volume| &volume.cells)),
            volume_colors: Some(volume.map_or(&neutral.no_bricks, |volume| &volume.colors)),
            volume_directions: Some(volume.map_or(&neutral.no_bricks, |volume| &volume.directions)),
            volume_sampler: Some(&neutral.clamp_sampler),
            virtual_rows: Some(rows.as_entire_buffer_binding()),
            page_table: Some(table.as_entire_buffer_binding()),
            page_pool: Some(pages.map_or(&neutral.zeroes, |pages| &pages.pool)),
        };
        let harmonics = environment.map_or(&neutral.no_harmonics, |all| &all.harmonics);
        LitPbrViewGroup {
            base,
            environment_harmonics: harmonics.as_entire_buffer_binding(),
            pbr_view: self.pbr_uniform.as_entire_buffer_binding(),
            environment_map: environment.map_or(&neutral.no_environment, |all| &all.cube),
            environment_sampler: &neutral.clamp_sampler,
            shadow_tint: self.tints.as_ref().map_or(&neutral.white_map, |tints| &tints.view),
        }
    }
}
