//! The tiles of the shadow map that local lights and area lights cast into.

use crate::context::Context;
use crate::error::Error;
use crate::lighting::Lighting;
use crate::lights::area::SortedPanels;
use crate::records::{Caster, Mover, Panel, PbrView, PointLight, SHADOW_TILES, Tile};
use crate::shaders::{CLEAR_SLOT, ClearSlotKey, LitCasterGroup};
use crate::shadow::{SUN_LAYERS, ShadowMap, begin_slot};
use crate::target::SHADOW_FORMAT;
use drift_runtime::{RenderPipelines, RenderState, UniformRing, wgpu};
use drift_types::glam::camera::rh::{proj::directx::perspective, view::look_to_mat4};
use drift_types::glam::{Mat4, UVec2, Vec3};

/// The tiles across a layer of the map.
const ACROSS: u32 = 4;
/// The texels on each side of a tile that only filtering reads.
const MARGIN: f32 = 2.0;
/// The radians from its axis that one tile covers at most. It has few texels for its middle by then.
const WIDEST: f32 = 75f32.to_radians();
/// In the order of `cube_face` in `drift_lit::local_lights`.
const FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

/// A shadow tile that is being drawn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShadowTile {
    /// Its light matrix. Draw the casters that this can see.
    pub clip_from_world: Mat4,
}

/// A square of the map that is in use.
#[derive(Clone, Copy, Debug)]
struct Slot {
    clip_from_world: Mat4,
    is_stale: bool,
    caster: wgpu::DynamicOffset,
}

#[derive(Debug)]
pub(super) struct ShadowTiles {
    slots: [Option<Slot>; SHADOW_TILES],
    casters: UniformRing<Caster>,
    group: wgpu::BindGroup,
    clear: RenderPipelines<ClearSlotKey>,
}

/// A light that asks for tiles.
enum Asker {
    Lamp(usize),
    Panel(usize),
}

/// Gives tiles to the lights that ask for them and reach nearest to the eye, for as long as there
/// are any, and notes them in `record`. Returns the tiles, which have no place in the map yet.
pub(super) fn share_out(
    record: &mut PbrView,
    (lighting, panels): (&Lighting<'_>, &SortedPanels),
    eye: Vec3,
    map_size: u32,
) -> Vec<Tile> {
    let lamps = lighting.local_lights.iter().enumerate().filter(|(_, light)| light.shadow);
    let lamps = lamps.map(|(at, light)| (Asker::Lamp(at), light.point));
    let panels = panels.nearest();
    let shadowed = panels.iter().enumerate();
    let shadowed = shadowed.filter(|(_, (index, _))| lighting.shadowed_area_lights.contains(index));
    let shadowed = shadowed.map(|(at, (_, panel))| (Asker::Panel(at), panel.sphere()));
    let mut askers = Vec::from_iter(lamps.chain(shadowed));
    askers.sort_by(|(_, a), (_, b)| a.gap_to(eye).total_cmp(&b.gap_to(eye)));

    let mut tiles = Vec::new();
    for (asker, sphere) in askers {
        let tile = |direction, angle| tile(&sphere, direction, angle, map_size);
        let wanted = match asker {
            Asker::Panel(at) => {
                let Panel { up, right, .. } = panels[at].1;
                vec![tile(up.cross(right), WIDEST)]
            }
            Asker::Lamp(at) => match lighting.local_lights[at].cone {
                Some(cone) => {
                    vec![tile(record.lamps[at].direction, cone.outer.clamp(1e-3, WIDEST))]
                }
                None => FACES.map(|face| tile(face, 45f32.to_radians())).into(),
            },
        };
        if tiles.len() + wanted.len() > SHADOW_TILES {
            continue;
        }
        let (first, count) = (tiles.len() as u32, wanted.len() as u32);
        match asker {
            Asker::Panel(at) => record.panel_tiles[at / 4][at % 4] = first + 1,
            Asker::Lamp(at) => {
                (record.lamps[at].first_tile, record.lamps[at].tile_count) = (first, count);
            }
        }
        tiles.extend(wanted);
    }
    tiles
}

/// The view from a light, out to `angle` radians from the unit vector `direction`.
fn tile(light: &PointLight, direction: Vec3, angle: f32, map_size: u32) -> Tile {
    let texels = (map_size / ACROSS) as f32;
    let tangent = angle.tan() * (1.0 + 2.0 * MARGIN / texels);
    let near = (light.range / 100.0).min(0.05);
    let view = look_to_mat4(light.position, direction, direction.any_orthonormal_vector());
    Tile {
        clip_from_world: perspective(2.0 * tangent.atan(), 1.0, near, light.range) * view,
        size: texels / map_size as f32,
        texel: (map_size as f32).recip(),
        spread: 2.0 * tangent / texels,
        ..Tile::default()
    }
}

/// A slot's layer of the map, and its column and row there.
fn place_of(slot: usize) -> (u32, UVec2) {
    let slot = slot as u32;
    (SUN_LAYERS + slot / (ACROSS * ACROSS), UVec2::new(slot % ACROSS, slot / ACROSS % ACROSS))
}

/// Never false for a sphere that a matrix sees any of.
fn may_see(clip_from_world: Mat4, center: Vec3, radius: f32) -> bool {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
    let planes = [w - x, w + x, w - y, w + y, w - z, z];
    planes.iter().all(|plane| plane.dot(center.extend(1.0)) >= -radius * plane.truncate().length())
}

impl ShadowTiles {
    pub fn new(context: &Context) -> Result<Self, Error> {
        let compiler = context.compiler();
        let casters = UniformRing::new(compiler.device());
        let state =
            RenderState::new("clear").with_depth(SHADOW_FORMAT, wgpu::CompareFunction::Always);
        let clear = compiler.render(&CLEAR_SLOT, state);
        clear.warm([ClearSlotKey::new()])?;
        let group = compiler.bind_group(&LitCasterGroup { caster: casters.binding() })?;
        Ok(Self { slots: [None; SHADOW_TILES], casters, group, clear })
    }

    /// Places this frame's `tiles` in the map. One whose matrix has not changed keeps its place, and
    /// what is drawn there unless it sees one of `movers`.
    pub fn place(
        &mut self,
        context: &Context,
        tiles: &mut [Tile],
        movers: &[Mover],
        time: f32,
    ) -> Result<(), Error> {
        let mut before = self.slots;
        let kept = Vec::from_iter(tiles.iter().map(|tile| {
            let is_its = |slot: &mut Slot| slot.clip_from_world == tile.clip_from_world;
            before.iter_mut().enumerate().find_map(|(at, slot)| Some((at, slot.take_if(is_its)?)))
        }));
        let mut free = (0..).filter(|&at| kept.iter().flatten().all(|&(taken, _)| taken != at));
        let mut slots = [None; SHADOW_TILES];
        self.casters.clear();
        for (tile, kept) in tiles.iter_mut().zip(&kept) {
            let clip_from_world = tile.clip_from_world;
            let is_stale = kept.is_none_or(|(_, slot)| slot.is_stale);
            let at = kept.map(|(at, _)| at).or_else(|| free.next()).unwrap_or_default();
            let caster = self.casters.push(&Caster { clip_from_world, time })?;
            slots[at] = Some(Slot { clip_from_world, is_stale, caster });
            let (layer, cell) = place_of(at);
            (tile.layer, tile.corner) = (layer, cell.as_vec2() * tile.size);
        }
        if self.casters.upload(context.queue()).grew {
            let group = LitCasterGroup { caster: self.casters.binding() };
            self.group = context.compiler().bind_group(&group)?;
        }
        self.slots = slots;
        self.mark_those_that_see(movers);
        Ok(())
    }

    pub fn mark_those_that_see(&mut self, movers: &[Mover]) {
        for slot in self.slots.iter_mut().flatten() {
            slot.is_stale |= movers.iter().any(|&Mover { before, radius, after }| {
                [before, after].iter().any(|&center| may_see(slot.clip_from_world, center, radius))
            });
        }
    }

    pub fn clear(&mut self) {
        self.slots = [None; SHADOW_TILES];
    }

    pub fn mark_stale(&mut self) {
        self.slots.iter_mut().flatten().for_each(|slot| slot.is_stale = true);
    }

    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        map: &ShadowMap,
        mut draw_casters: impl FnMut(&mut wgpu::RenderPass<'_>, &ShadowTile) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let size = map.texture.width() / ACROSS;
        let slots = self.slots.iter_mut().enumerate();
        let stale = slots.filter_map(|(at, slot)| Some((place_of(at), slot.as_mut()?)));
        let mut stale = Vec::from_iter(stale.filter(|(_, slot)| slot.is_stale));
        for in_layer in stale.chunk_by_mut(|((a, _), _), ((b, _), _)| a == b) {
            let clear = self.clear.wait(ClearSlotKey::new())?;
            let ((layer, _), _) = in_layer[0];
            let mut pass = map.layer_pass(encoder, layer, wgpu::LoadOp::Load);
            for ((_, cell), slot) in in_layer {
                begin_slot(&mut pass, clear, *cell, size);
                pass.set_bind_group(LitCasterGroup::INDEX, &self.group, &[slot.caster]);
                let tile = ShadowTile { clip_from_world: slot.clip_from_world };
                slot.is_stale = !draw_casters(&mut pass, &tile)?;
            }
        }
        Ok(())
    }
}
