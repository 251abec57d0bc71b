//! A camera's lights and shadows on the device.

mod clusters;
mod resources;
mod tiles;

pub use tiles::ShadowTile;

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::frame::Frame;
use crate::glass_shadows::TintMap;
use crate::lighting::Lighting;
use crate::lights::area::SortedPanels;
use crate::lights::volume::LightVolume;
use crate::records::{
    self, ClusteredLights, MAX_AREA_LIGHTS, Panel, PointLight, ShadowLayer, ShadowView, Tile,
    ToneMap,
};
use crate::shaders::{LIT, LitKey, LitPbrViewGroup, LitViewGroup, PbrKey, Shadows};
use crate::shadow::{ShadowMap, SunShadows};
use crate::virtual_shadows::VirtualShadows;
use clusters::Clusters;
use drift_runtime::RenderEncoder;
use drift_runtime::wgpu;
use drift_types::glam::Mat4;
use resources::{Groups, Resources};
use std::sync::Arc;
use tiles::ShadowTiles;

/// A camera, with the lights and the shadow map that it sees.
///
/// Each frame: [`update`](Self::update) it, draw casters in each [`shadow_pass`](Self::shadow_pass),
/// and then [`bind`](Self::bind) it in your own pass. It holds one frame at a time, so submit that
/// frame's work before the next update, or keep a view for each camera.
#[derive(Debug)]
pub struct View {
    context: Context,
    resources: Resources,
    groups: Groups,
    /// Whether a resource has been replaced since `groups` were made.
    needs_groups: bool,
    /// Made when a light first asks for one.
    tiles: Option<ShadowTiles>,
    record: records::View,
    key: LitKey,
    pbr_key: PbrKey,
    is_still_layer_stale: bool,
    /// Lets a cache tell one view from another, and know when one is gone.
    pub(crate) identity: Arc<()>,
}

impl View {
    /// A view whose shadow map has `shadow_size` texels to a side: at least 16, and commonly 2,048.
    /// A shadow tile has a quarter of that.
    pub fn new(context: &Context, shadow_size: u32) -> Result<Self, Error> {
        let resources = Resources::new(context, shadow_size)?;
        let record = Frame::default().record(shadow_size)?;
        context.gpu.write(&resources.uniform, &record);
        Ok(Self {
            context: context.clone(),
            groups: resources.groups(context)?,
            needs_groups: false,
            resources,
            tiles: None,
            record,
            key: LitKey::new(),
            pbr_key: PbrKey::new(),
            is_still_layer_stale: true,
            identity: Arc::default(),
        })
    }

    /// Checks and uploads a frame. With clusters, it records their compute pass in `encoder`.
    ///
    /// It refuses [`ToneMap::Neutral`], which the `lit` and `sky` shaders do not have.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
    ) -> Result<(), Error> {
        check::within("frame.area_lights.len()", frame.area_lights.len(), 0..=MAX_AREA_LIGHTS)?;
        let cause = "is `Neutral`, which the `lit` and `sky` shaders do not have. Use \
            `View::update_with` and a `Painter`, or draw `frame.linear()` into an `HdrTarget` and \
            resolve it with `Resolve::of(&frame)`";
        check::that(frame.tone_map != ToneMap::Neutral, "frame.tone_map", cause)?;
        self.update_with(encoder, frame, &Lighting::default())
    }

    /// As [`Self::update`], with what only the `pbr` shaders read, and any number of area lights.
    /// It takes [`ToneMap::Neutral`] too, under which `lit` and `sky` would apply no curve.
    pub fn update_with(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        lighting: &Lighting<'_>,
    ) -> Result<(), Error> {
        let (context, map_size) = (self.context.clone(), self.resources.shadow_map.texture.width());
        let mut record = frame.record(map_size)?;
        let panels = SortedPanels::new(frame.area_lights, record.eye)?;
        let mut pbr = lighting.record(frame.area_lights.len())?;
        let key = context.compiler().fit(&LIT, wanted_key(frame))?;
        let mut pbr_key = PbrKey::from(key)
            .with_moving_sun(key.moving_sun())
            .with_environment(lighting.environment.is_some())
            .with_glass_shadows(lighting.glass_shadows && key.shadows() != Shadows::Off)
            .with_local_lights(pbr.lamp_count > 0);

        let baked = frame.light_volume.iter().flat_map(|volume| volume.lights.iter().copied());
        let is_exact = |light: &PointLight| {
            !key.light_volume() || light.gap_to(record.eye) < record.volume.fade_end
        };
        let mut lights = ClusteredLights::new(frame.point_lights, baked.filter(is_exact));
        let plain_lights = lights.nearest(record.eye);
        if key.clustered() {
            lights.lights.extend(panels.others().flat_map(Panel::rows));
            let lamps = lighting.local_lights.iter().map(|light| light.point);
            let spheres =
                ClusteredLights::new(&[], lamps.chain(panels.others().map(Panel::sphere)));
            pbr.is_binned = spheres.count > 0;
            self.bin(encoder, &lights, &spheres)?;
        }

        let mut tiles = match context.room.shadows() {
            Shadows::Off => Vec::new(),
            _ => tiles::share_out(&mut pbr, (lighting, &panels), record.eye, map_size),
        };
        self.place_tiles(&mut tiles, frame)?;
        pbr.tiles[..tiles.len()].copy_from_slice(&tiles);
        if !tiles.is_empty() && key.shadows() == Shadows::Off {
            // Tiles are in the sun's map, which only `SHADOWS` binds.
            pbr_key = pbr_key.with_shadows(Shadows::Map);
            record.still_shadow = ShadowView::of_nothing();
        }
        self.update_virtual_shadows(frame, key, &record)?;
        if pbr_key.glass_shadows() && self.resources.tints.is_none() {
            self.resources.tints = Some(TintMap::new(&context, map_size)?);
            self.needs_groups = true;
        }
        self.update_groups(frame, lighting)?;

        let resources = &mut self.resources;
        let views = [record.still_shadow, record.moving_shadow];
        resources.shadow_map.aim(&context, views, record.time)?;
        context.gpu.write(&resources.uniform, &record);
        context.gpu.write(&resources.pbr_uniform, &pbr);
        context.gpu.write(&resources.point_lights, &plain_lights);
        context.gpu.write(&resources.panels, &panels.uniform());
        self.is_still_layer_stale |= record.still_shadow != self.record.still_shadow;
        (self.record, self.key, self.pbr_key) = (record, key, pbr_key);
        Ok(())
    }

    fn bin(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        lights: &ClusteredLights,
        spheres: &ClusteredLights,
    ) -> Result<(), Error> {
        let Some(clusters) = &mut self.resources.clusters else { return Ok(()) };
        if !clusters.has_room(lights, spheres) {
            *clusters = Clusters::new(&self.context, &self.resources.uniform, lights, spheres)?;
            self.needs_groups = true;
        }
        clusters.bin(&self.context, encoder, lights, spheres)
    }

    /// Gives each tile its place in the shadow map, which gains layers if it must.
    fn place_tiles(&mut self, tiles: &mut [Tile], frame: &Frame<'_>) -> Result<(), Error> {
        if self.tiles.is_none() && !tiles.is_empty() {
            self.tiles = Some(ShadowTiles::new(&self.context)?);
        }
        let Some(slots) = &mut self.tiles else { return Ok(()) };
        slots.place(&self.context, tiles, frame.movers, frame.time)?;
        let map = &mut self.resources.shadow_map;
        let layers = tiles.iter().map(|tile| tile.layer + 1).max().unwrap_or(0);
        if layers > map.texture.depth_or_array_layers() {
            let larger = ShadowMap::new(&self.context, map.texture.width(), layers);
            *map = larger.inspect_err(|_| slots.clear())?;
            slots.mark_stale();
            (self.needs_groups, self.is_still_layer_stale) = (true, true);
        }
        Ok(())
    }

    fn update_virtual_shadows(
        &mut self,
        frame: &Frame<'_>,
        key: LitKey,
        record: &records::View,
    ) -> Result<(), Error> {
        let map = &mut self.resources.virtual_shadows;
        match frame.sun.shadows {
            SunShadows::Virtual { settings, .. } if key.shadows() == Shadows::Virtual => {
                if !map.as_ref().is_some_and(|map| map.suits(&settings)) {
                    *map = Some(VirtualShadows::new(&self.context, settings, record)?);
                    self.needs_groups = true;
                }
                map.iter_mut().try_for_each(|map| map.update(settings, frame, record))?;
            }
            _ => self.needs_groups |= map.take().is_some(),
        }
        Ok(())
    }

    fn update_groups(&mut self, frame: &Frame<'_>, lighting: &Lighting<'_>) -> Result<(), Error> {
        let resources = &mut self.resources;
        let cells = |volume: Option<&LightVolume>| volume.map(|volume| volume.cells.clone());
        self.needs_groups |= cells(frame.light_volume) != cells(resources.volume.as_ref())
            || lighting.environment != resources.environment.as_ref();
        if self.needs_groups {
            resources.volume = frame.light_volume.cloned();
            resources.environment = lighting.environment.cloned();
            self.groups = resources.groups(&self.context)?;
            self.needs_groups = false;
        }
        Ok(())
    }

    /// The features that the last frame needs, less those that the device has no room for. Give it
    /// to [`Object::key`](crate::Object::key).
    pub fn key(&self) -> LitKey {
        self.key
    }

    /// As [`Self::key`], for [`Object::pbr_key`](crate::Object::pbr_key). It has `SHADOWS` for tiles
    /// too, so ask [`Self::key`] whether the sun's layers are to be drawn.
    pub fn pbr_key(&self) -> PbrKey {
        self.pbr_key
    }

    /// Draws the shadow tiles that are stale: those that are new, whose light has moved, or that see
    /// one of the frame's `movers`. The others keep what they hold.
    ///
    /// `draw_casters` is called for each, in a pass like a [`Self::shadow_pass`], and returns whether
    /// it drew them all. If not, the tile stays stale.
    pub fn draw_shadow_tiles(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        draw_casters: impl FnMut(&mut wgpu::RenderPass<'_>, &ShadowTile) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let map = &self.resources.shadow_map;
        self.tiles.as_mut().map_or(Ok(()), |tiles| tiles.draw(encoder, map, draw_casters))
    }

    /// Makes every shadow tile stale, for casters that have changed and are not among the `movers`.
    pub fn mark_shadow_tiles_stale(&mut self) {
        self.tiles.iter_mut().for_each(ShadowTiles::mark_stale);
    }

    /// Makes stale the tiles that see one of `movers`, which are in no virtual shadow map.
    #[cfg(feature = "scene")]
    pub(crate) fn mark_shadow_tiles_that_see(&mut self, movers: &[records::Mover]) {
        self.tiles.iter_mut().for_each(|tiles| tiles.mark_those_that_see(movers));
    }

    /// That of the last frame's camera.
    pub(crate) fn view_from_world(&self) -> Mat4 {
        self.record.clusters.view_from_world
    }

    /// The light matrices of the still layer and of the moving one.
    #[cfg(feature = "scene")]
    pub(crate) fn sun_matrices(&self) -> [Mat4; 2] {
        [self.record.still_shadow, self.record.moving_shadow].map(|view| view.clip_from_world)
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

    /// Clears the tints of a layer, and begins a pass for
    /// [`Painter::draw_glass_shadow`](crate::Painter::draw_glass_shadow). `None` unless the last frame has
    /// [`GLASS_SHADOWS`](Lighting::glass_shadows). A layer keeps its tints until its next pass.
    pub fn glass_shadow_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        layer: ShadowLayer,
    ) -> Option<wgpu::RenderPass<'e>> {
        let tints = self.resources.tints.as_ref().filter(|_| self.pbr_key.glass_shadows())?;
        let mut pass = tints.pass(encoder, layer);
        self.resources.shadow_map.bind(&mut pass, layer);
        Some(pass)
    }

    /// The virtual shadow map, if the last frame asked for one and the device has room for it.
    pub fn virtual_shadows(&mut self) -> Option<&mut VirtualShadows> {
        self.resources.virtual_shadows.as_mut()
    }

    /// Sets its group, for the `lit` and `sky` shaders. An update may replace the group, when the
    /// light volume changes or the lights outgrow their buffer.
    pub fn bind<'e>(&self, encoder: &mut impl RenderEncoder<'e>) {
        encoder.set_bind_group(LitViewGroup::INDEX, Some(&self.groups.lit), &[]);
    }

    /// As [`Self::bind`], for the `pbr` shaders.
    pub fn bind_pbr<'e>(&self, encoder: &mut impl RenderEncoder<'e>) {
        encoder.set_bind_group(LitViewGroup::INDEX, Some(self.pbr_group()), &[]);
    }

    pub(crate) fn pbr_group(&self) -> &wgpu::BindGroup {
        &self.groups.pbr
    }

    /// What [`Self::pbr_group`] holds.
    pub(crate) fn pbr_resources(&self) -> LitPbrViewGroup<'_> {
        self.resources.all(&self.context)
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
