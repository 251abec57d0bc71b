//! A camera's lights and shadows on the device.

mod clusters;

use crate::context::Context;
use crate::error::Error;
use crate::frame::Frame;
use crate::lights::area;
use crate::lights::volume::LightVolume;
use crate::records::{self, ClusteredLights, Panels, PointLight, ShadowLayer};
use crate::shaders::{LIT, LitKey, LitViewGroup, Shadows};
use crate::shadow::{ShadowMap, SunShadows};
use crate::virtual_shadows::VirtualShadows;
use clusters::Clusters;
use drift_runtime::RenderEncoder;
use drift_runtime::wgpu;
use drift_types::GpuType;
use drift_types::glam::Vec3;

/// A camera, with the lights and the shadow map that it sees.
///
/// Each frame: [`update`](Self::update) it, draw casters in each [`shadow_pass`](Self::shadow_pass),
/// and then [`bind`](Self::bind) it in your own pass. It holds one frame at a time, so submit that
/// frame's work before the next update, or keep a view for each camera.
#[derive(Debug)]
pub struct View {
    context: Context,
    resources: Resources,
    group: wgpu::BindGroup,
    record: records::View,
    key: LitKey,
    is_still_layer_stale: bool,
}

/// What the bind group holds.
#[derive(Debug)]
struct Resources {
    uniform: wgpu::Buffer,
    point_lights: wgpu::Buffer,
    panels: wgpu::Buffer,
    shadow_map: ShadowMap,
    /// `None` if the device has no room for them.
    clusters: Option<Clusters>,
    volume: Option<LightVolume>,
    virtual_shadows: Option<VirtualShadows>,
}

impl View {
    /// A view whose shadow map has `shadow_size` texels to a side: at least 16, and commonly 2,048.
    pub fn new(context: &Context, shadow_size: u32) -> Result<Self, Error> {
        let gpu = &context.gpu;
        let shadow_map = ShadowMap::new(context, shadow_size)?;
        let record = Frame::default().record(shadow_size)?;
        let uniform = gpu.uniform("view", &record)?;
        let no_lights = ClusteredLights::new(&[], std::iter::empty());
        let resources = Resources {
            point_lights: gpu.uniform("point lights", &no_lights.nearest(Vec3::ZERO))?,
            panels: gpu.uniform("area lights", &Panels::default())?,
            clusters: context
                .room
                .clustered()
                .then(|| Clusters::new(context, &uniform, &no_lights))
                .transpose()?,
            volume: None,
            virtual_shadows: None,
            shadow_map,
            uniform,
        };
        let group = resources.bind_group(context)?;
        let key = LitKey::new();
        Ok(Self {
            context: context.clone(),
            resources,
            group,
            record,
            key,
            is_still_layer_stale: true,
        })
    }

    /// Checks and uploads a frame. With clusters, it records their compute pass in `encoder`.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
    ) -> Result<(), Error> {
        let (context, resources) = (&self.context, &mut self.resources);
        let record = frame.record(resources.shadow_map.texture.width())?;
        let panels = area::panels(frame.area_lights)?;
        let key = context.compiler().fit(&LIT, wanted_key(frame))?;

        let baked = frame.light_volume.iter().flat_map(|volume| volume.lights.iter().copied());
        let is_exact = |light: &PointLight| {
            !key.light_volume() || light.gap_to(record.eye) < record.volume.fade_end
        };
        let lights = ClusteredLights::new(frame.point_lights, baked.filter(is_exact));

        let cells = |volume: Option<&LightVolume>| volume.map(|volume| volume.cells.clone());
        let mut needs_group = cells(frame.light_volume) != cells(resources.volume.as_ref());
        if let Some(clusters) = resources.clusters.as_mut().filter(|_| key.clustered()) {
            if clusters.lights.size() < lights.byte_len() as u64 {
                *clusters = Clusters::new(context, &resources.uniform, &lights)?;
                needs_group = true;
            }
            context.gpu.write(&clusters.lights, &lights);
        }
        match frame.sun.shadows {
            SunShadows::Virtual { settings, .. } if key.shadows() == Shadows::Virtual => {
                if !resources.virtual_shadows.as_ref().is_some_and(|map| map.suits(&settings)) {
                    resources.virtual_shadows =
                        Some(VirtualShadows::new(context, settings, &record)?);
                    needs_group = true;
                }
                resources
                    .virtual_shadows
                    .iter_mut()
                    .try_for_each(|map| map.update(settings, frame, &record))?;
            }
            _ => needs_group |= resources.virtual_shadows.take().is_some(),
        }
        if needs_group {
            resources.volume = frame.light_volume.cloned();
            self.group = resources.bind_group(context)?;
        }
        if let Some(clusters) = resources.clusters.as_ref().filter(|_| key.clustered()) {
            clusters.bin(encoder)?;
        }
        resources.shadow_map.aim(
            context,
            [record.still_shadow, record.moving_shadow],
            record.time,
        )?;
        context.gpu.write(&resources.uniform, &record);
        context.gpu.write(&resources.point_lights, &lights.nearest(record.eye));
        context.gpu.write(&resources.panels, &panels);
        self.is_still_layer_stale |= record.still_shadow != self.record.still_shadow;
        (self.record, self.key) = (record, key);
        Ok(())
    }

    /// The features that the last frame needs, less those that the device has no room for. Give it
    /// to [`Object::key`](crate::Object::key).
    pub fn key(&self) -> LitKey {
        self.key
    }

    /// Whether the still layer's light matrix has changed since its last
    /// [`shadow_pass`](Self::shadow_pass). If not, and no still caster has changed, that pass can
    /// be left out.
    pub fn is_still_layer_stale(&self) -> bool {
        self.is_still_layer_stale
    }

    /// Clears a layer of the shadow map, and begins a pass in which objects are drawn with the
    /// `depth` shader in [`shadow_state`](crate::shadow_state).
    pub fn shadow_pass<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        layer: ShadowLayer,
    ) -> wgpu::RenderPass<'e> {
        self.is_still_layer_stale &= layer != ShadowLayer::Still;
        self.resources.shadow_map.pass(encoder, layer)
    }

    /// The virtual shadow map, if the last frame asked for one and the device has room for it.
    pub fn virtual_shadows(&mut self) -> Option<&mut VirtualShadows> {
        self.resources.virtual_shadows.as_mut()
    }

    /// Sets its group, for the `lit` and `sky` shaders. An update may replace the group, when the
    /// light volume changes or the lights outgrow their buffer.
    pub fn bind<'e>(&self, encoder: &mut impl RenderEncoder<'e>) {
        encoder.set_bind_group(LitViewGroup::INDEX, Some(&self.group), &[]);
    }

    /// The [`Froxel`](records::Froxel)s, to copy from for a debug overlay. `None` if the device has
    /// no room for clusters.
    pub fn froxels(&self) -> Option<&wgpu::Buffer> {
        self.resources.clusters.as_ref().map(|clusters| &clusters.froxels)
    }
}

fn wanted_key(frame: &Frame<'_>) -> LitKey {
    let key = LitKey::new()
        .with_clustered(frame.cluster_depths.is_some())
        .with_light_volume(frame.light_volume.is_some())
        .with_area_lights(!frame.area_lights.is_empty());
    match frame.sun.shadows {
        SunShadows::Off => key,
        SunShadows::Virtual { moving, .. } => {
            key.with_shadows(Shadows::Virtual).with_moving_sun(moving.is_some())
        }
        SunShadows::Map { moving, .. } => {
            key.with_shadows(Shadows::Map).with_moving_sun(moving.is_some())
        }
    }
}

impl Resources {
    fn bind_group(&self, context: &Context) -> Result<wgpu::BindGroup, Error> {
        let (neutral, clusters, volume) =
            (&context.neutral, self.clusters.as_ref(), self.volume.as_ref());
        let pages = self.virtual_shadows.as_ref();
        Ok(context.compiler().bind_group(&LitViewGroup {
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
            virtual_rows: Some(
                pages
                    .map_or(&neutral.no_virtual_map, |pages| &pages.rows)
                    .as_entire_buffer_binding(),
            ),
            page_table: Some(
                pages
                    .map_or(&neutral.no_virtual_map, |pages| &pages.table)
                    .as_entire_buffer_binding(),
            ),
            page_pool: Some(pages.map_or(&neutral.zeroes, |pages| &pages.pool)),
        })?)
    }
}
