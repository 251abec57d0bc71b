//! Culls a scene for one view, orders it, and records its draws.

use super::changes::mover;
use super::content::{Drawable, Kind, Role};
use super::frustum::Frustum;
use super::lights::Gathered;
use super::packing::Packer;
use super::shot::{Drawn, Shot};
use super::store::Scene;
use super::update::sprite_size;
use crate::error::Error;
use crate::frame::{Camera, Frame};
use crate::lighting::Lighting;
use crate::painter::Painter;
use crate::records::{Mover, ShadowLayer};
use crate::shaders::Shadows;
use crate::shadow::SunShadows;
use crate::view::View;
use drift_runtime::{Warmup, wgpu};
use drift_types::glam::{Affine3A, Mat3A, Mat4};
use std::sync::{Arc, Weak};

/// What a view keeps from one frame of a scene to the next.
#[derive(Debug, Default)]
pub(super) struct Memory {
    packer: Packer,
    scene: Weak<()>,
    /// How many of each layer's changes it has seen.
    seen: [u64; 2],
    time: f32,
    /// Whether the still layer of the ordinary map holds every still caster as it is now.
    has_still_layer: bool,
}

/// One frame of one view.
pub(super) struct Passes<'a> {
    scene: &'a mut Scene,
    memory: &'a mut Memory,
    pub camera: Camera,
    /// The places of the drawables that the camera may see, in order: the opaque, and the blended.
    lists: [Vec<usize>; 2],
    pub drawn: Drawn,
}

impl<'a> Passes<'a> {
    /// Updates the scene and the view, and culls for `camera`, which takes the place of the shot's.
    /// `depth` is the picture's depth buffer.
    pub fn new(
        encoder: &mut wgpu::CommandEncoder,
        (scene, view, memory): (&'a mut Scene, &mut View, &'a mut Memory),
        (shot, camera, depth): (&Shot<'_>, Camera, &wgpu::Texture),
    ) -> Result<Self, Error> {
        scene.update()?;
        scene.drawables.iter_mut().for_each(Drawable::unite);
        let [still, moving] = [ShadowLayer::Still, ShadowLayer::Moving]
            .map(|layer| memory.movers(scene, layer, shot.frame.time));

        let Gathered { mut sun, points, locals } = gather_lights(scene, shot, camera);
        // Pages are found by reading the depth buffer, which GL cannot do under MSAA.
        if let SunShadows::Virtual { still, moving, .. } = sun.shadows
            && !depth.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING)
        {
            sun.shadows = SunShadows::Map { still, moving };
        }
        let movers = [shot.frame.movers, still.as_deref().unwrap_or_default()].concat();
        let frame =
            Frame { camera, sun, point_lights: &points, movers: &movers, ..shot.frame.linear() };
        view.update_with(encoder, &frame, &Lighting { local_lights: &locals, ..shot.lighting })?;

        match moving.as_ref().filter(|_| still.is_some()) {
            Some(moving) => view.mark_shadow_tiles_that_see(moving),
            None => view.mark_shadow_tiles_stale(),
        }
        if let Some(pages) = view.virtual_shadows().filter(|_| still.is_none()) {
            pages.clear();
        }
        memory.has_still_layer &= still.is_some() && movers.is_empty();
        memory.seen = scene.changes.each_ref().map(|changes| changes.count);
        (memory.scene, memory.time) = (Arc::downgrade(&scene.identity), frame.time);
        memory.packer.restart();

        let (lists, culled) = cull(scene, camera, shot.layers.unwrap_or(scene.layers));
        Ok(Self { scene, memory, camera, lists, drawn: Drawn { culled, ..Drawn::default() } })
    }

    /// Queues the stand-ins of everything in the scene, whether or not it is seen.
    pub fn warm(self, shot: &Shot<'_>, painter: &Painter, view: &View) -> Result<Warmup, Error> {
        let mut objects = Vec::from_iter(shot.casters.iter().map(|&(object, _)| object));
        for drawable in &mut self.scene.drawables {
            match &mut drawable.kind {
                Kind::Records(records) => records.warm(painter.formats())?,
                _ => objects.push(&drawable.object),
            }
        }
        painter.warm(view.pbr_key(), objects)
    }

    /// Draws the layers, pages and tiles that are out of date.
    pub fn draw_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot<'_>,
        painter: &Painter,
        view: &mut View,
    ) -> Result<(), Error> {
        let casts = |&at: &usize| {
            let drawable = &self.scene.drawables[at];
            drawable.is_shown
                && drawable.options.shadow.is_some()
                && drawable.options.layers & self.scene.layers != 0
        };
        let casters = Vec::from_iter((0..self.scene.drawables.len()).filter(casts));
        let needs_still = !self.memory.has_still_layer || view.is_still_layer_stale();
        // Returns whether it had a pipeline for each.
        let mut cast =
            |pass: &mut wgpu::RenderPass<'_>, light: Mat4, layer: Option<ShadowLayer>| {
                let (frustum, skipped) = (Frustum::new(light), self.drawn.skipped);
                for &at in &casters {
                    let drawable = &self.scene.drawables[at];
                    if layer.is_none_or(|layer| drawable.options.shadow == Some(layer))
                        && drawable.reach().is_none_or(|reach| frustum.may_see(reach))
                    {
                        self.draw(pass, (painter, None), at, &frustum)?;
                    }
                }
                for (object, _) in
                    shot.casters.iter().filter(|(_, own)| layer.is_none_or(|l| l == *own))
                {
                    let is_drawn = painter.draw_shadow(pass, object)?;
                    self.drawn.shadow_draws += usize::from(is_drawn);
                    self.drawn.skipped += usize::from(!is_drawn);
                }
                Ok::<_, Error>(self.drawn.skipped == skipped)
            };

        let ([still, moving], mut has_still_layer) = (view.sun_matrices(), false);
        if view.key().shadows() != Shadows::Off {
            let layer = ShadowLayer::Still;
            if let Some(pages) = view.virtual_shadows() {
                let mut are_whole = true;
                pages.draw_pages(encoder, |pass, page| {
                    cast(pass, page.clip_from_world, Some(layer)).map(|whole| are_whole &= whole)
                })?;
                if !are_whole {
                    pages.clear();
                }
            } else {
                has_still_layer = !needs_still
                    || cast(&mut view.shadow_pass(encoder, layer), still, Some(layer))?;
            }
            let layer = ShadowLayer::Moving;
            cast(&mut view.shadow_pass(encoder, layer), moving, Some(layer))?;
        }
        view.draw_shadow_tiles(encoder, |pass, tile| cast(pass, tile.clip_from_world, None))?;
        self.memory.has_still_layer = has_still_layer;
        self.memory.packer.send(&self.scene.context);
        Ok(())
    }

    /// Draws the opaque or the blended.
    pub fn draw_list(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        painter: &Painter,
        view: &View,
        are_blended: bool,
    ) -> Result<(), Error> {
        let frustum = Frustum::new(self.camera.clip_from_view * self.camera.view_from_world);
        view.bind_pbr(pass);
        for at in self.lists[usize::from(are_blended)].clone() {
            self.draw(pass, (painter, Some(view)), at, &frustum)?;
            // A record mesh that lists no group has its stand-in's in the place of the view's.
            if matches!(self.scene.drawables[at].kind, Kind::Records(_)) {
                view.bind_pbr(pass);
            }
        }
        self.memory.packer.send(&self.scene.context);
        Ok(())
    }

    /// Draws one drawable's picture in a view, or with none its shadow.
    fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        (painter, view): (&Painter, Option<&View>),
        at: usize,
        frustum: &Frustum,
    ) -> Result<(), Error> {
        let Scene { context, graph, drawables, .. } = &mut *self.scene;
        let Drawable { node, object, shape, kind, options, style, .. } = &mut drawables[at];
        let (rows, count) = match kind {
            Kind::Crowd(crowd) if options.instance_culling && !object.is_blended() => {
                let members = crowd.members.iter().flatten();
                let seen =
                    members.filter(|member| frustum.may_see(member.bounds.grown(options.margin)));
                let rows = Vec::from_iter(seen.map(|member| (member.pose, member.style)));
                let count = rows.len();
                (rows, count)
            }
            Kind::Crowd(_) => (Vec::new(), object.instance_count()),
            Kind::Sprite => (vec![(facing(self.camera, graph[node.index].world), *style)], 1),
            Kind::Records(records) => (Vec::new(), records.count() as usize),
            Kind::Mesh { .. } | Kind::Cloth(_) => (Vec::new(), 1),
        };
        if count == 0 {
            return Ok(());
        }
        let is_drawn = if let Kind::Records(records) = kind {
            object.bind_draw_group(pass);
            records.draw(pass, painter.formats(), shape.mesh())?
        } else {
            let is_bound = match view {
                Some(view) => painter.bind(pass, view.pbr_key(), object)?,
                None => painter.bind_shadow(pass, object)?,
            };
            if is_bound && rows.is_empty() {
                object.draw_pbr(pass);
            } else if is_bound {
                object.draw_packed(pass, self.memory.packer.pack(context, &rows)?, count as u32);
            }
            is_bound
        };
        let drawn = &mut self.drawn;
        match (is_drawn, view) {
            (false, _) => drawn.skipped += 1,
            (true, None) => drawn.shadow_draws += 1,
            (true, Some(_)) => {
                (drawn.draws, drawn.instances) = (drawn.draws + 1, drawn.instances + count)
            }
        }
        Ok(())
    }
}

impl Memory {
    /// Where the casters of a layer have changed since the last frame. `None` is everywhere.
    fn movers(&self, scene: &Scene, layer: ShadowLayer, time: f32) -> Option<Vec<Mover>> {
        self.scene.ptr_eq(&Arc::downgrade(&scene.identity)).then_some(())?;
        let mut movers = scene.changes[layer as usize].since(self.seen[layer as usize])?;
        for drawable in scene.drawables.iter().filter(|_| time != self.time) {
            let plays = matches!(&drawable.kind, Kind::Crowd(crowd) if crowd.clip.is_some());
            if plays && drawable.options.shadow == Some(layer) {
                movers.extend(mover(drawable.place()?));
            }
        }
        movers.iter().all(|mover| mover.radius.is_finite()).then_some(movers)
    }
}

fn gather_lights(scene: &Scene, shot: &Shot<'_>, camera: Camera) -> Gathered {
    let entries = scene.lights.iter().map(|node| &scene.graph[node.index]);
    let lights =
        entries.filter(|entry| entry.is_shown).filter_map(|entry| match entry.value.role {
            Role::Light(light) => Some((light, entry.world)),
            _ => None,
        });
    let (points, locals) = (shot.frame.point_lights.to_vec(), shot.lighting.local_lights.to_vec());
    let eye = camera.view_from_world.inverse().w_axis.truncate();
    Gathered { sun: shot.frame.sun, points, locals }.with(lights, eye)
}

/// The two lists of [`Passes`], and how many drawables were culled.
fn cull(scene: &Scene, camera: Camera, layers: u32) -> ([Vec<usize>; 2], usize) {
    let frustum = Frustum::new(camera.clip_from_view * camera.view_from_world);
    let (mut lists, mut culled) = ([Vec::new(), Vec::new()], 0);
    for (at, drawable) in scene.drawables.iter().enumerate() {
        if !drawable.is_shown || drawable.options.layers & layers == 0 {
            continue;
        }
        if drawable.reach().is_some_and(|reach| !frustum.may_see(reach)) {
            culled += 1;
            continue;
        }
        let origin = || scene.graph[drawable.node.index].world.translation.into();
        let center = || drawable.bounds.map_or_else(origin, |bounds| bounds.center());
        let is_blended = drawable.is_blended();
        // The camera looks along -z, so the farthest has the least.
        let z = if is_blended { camera.view_from_world.transform_point3(center()).z } else { 0.0 };
        lists[usize::from(is_blended)].push((drawable.options.order, z, drawable.node, at));
    }
    let ordered = lists.map(|mut list| {
        list.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        list.into_iter().map(|(.., at)| at).collect()
    });
    (ordered, culled)
}

/// The pose of a sprite that has the transform `world`.
fn facing(camera: Camera, world: Affine3A) -> Affine3A {
    let turn = Mat3A::from_mat4(camera.view_from_world).transpose();
    Affine3A { matrix3: turn * Mat3A::from_diagonal(sprite_size(world).extend(1.0)), ..world }
}
