//! Records the draws of a scene for one view.

use super::changes::mover;
use super::content::{Drawable, Kind, Role};
use super::culling::{List, Seen, cull};
use super::frustum::Frustum;
use super::lights::Gathered;
use super::packing::Packer;
use super::shot::{Drawn, Shot};
use super::store::Scene;
use super::update::sprite_size;
use crate::error::Error;
use crate::frame::{Camera, Frame};
use crate::lighting::Lighting;
use crate::object::Object;
use crate::painter::{Coat, Painter};
use crate::records::{Mover, ShadowLayer};
use crate::shaders::Shadows;
use crate::shadow::SunShadows;
use crate::view::View;
use drift_runtime::{Warmup, wgpu};
use drift_types::glam::{Affine3A, Mat3A, Mat4};
use std::sync::{Arc, Weak};

const LAYERS: [ShadowLayer; 2] = [ShadowLayer::Still, ShadowLayer::Moving];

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
    camera: Camera,
    lists: [Vec<usize>; 4],
    casters: Vec<usize>,
    pub drawn: Drawn,
}

impl<'a> Passes<'a> {
    /// Updates the scene and the view, and culls for `camera`, which takes the place of the shot's.
    /// `depth` is the picture's depth buffer, and `is_plain` is as for [`cull`].
    pub fn new(
        encoder: &mut wgpu::CommandEncoder,
        (scene, view, memory): (&'a mut Scene, &mut View, &'a mut Memory),
        (shot, camera, depth): (&Shot<'_>, Camera, &wgpu::Texture),
        is_plain: bool,
    ) -> Result<Self, Error> {
        scene.update()?;
        scene.drawables.iter_mut().for_each(Drawable::unite);
        let [still, moving] = LAYERS.map(|layer| memory.movers(scene, layer, shot.frame.time));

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
        let casters = casters(scene);
        let own = casters.iter().map(|&at| &scene.drawables[at].object);
        let mut objects = own.chain(shot.casters.iter().map(|&(object, _)| object));
        let glass_shadows = !matches!(sun.shadows, SunShadows::Off)
            && objects.any(|object| object.material().is_glass());
        let lighting = Lighting { local_lights: &locals, glass_shadows, ..shot.lighting };
        view.update_with(encoder, &frame, &lighting)?;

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

        let layers = shot.layers.unwrap_or(scene.layers);
        let Seen { lists, culled } = cull(scene, camera, layers, is_plain);
        let drawn = Drawn { culled, ..Drawn::default() };
        Ok(Self { scene, memory, camera, lists, casters, drawn })
    }

    /// Queues the stand-ins of everything in the scene, whether or not it is seen.
    pub fn warm(self, shot: &Shot<'_>, painter: &Painter, view: &View) -> Result<Warmup, Error> {
        let overlaid = self.scene.drawables.iter().filter(|drawable| drawable.overlay.is_some());
        painter.warm_overlays(overlaid.map(|drawable| &drawable.object))?;
        let mut objects = Vec::from_iter(shot.casters.iter().map(|&(object, _)| object));
        for drawable in &mut self.scene.drawables {
            match &mut drawable.kind {
                Kind::Records(records) => records.warm(painter.formats())?,
                _ => objects.push(&drawable.object),
            }
        }
        painter.warm(view.pbr_key(), objects)
    }

    /// Draws the layers, pages and tiles that are out of date. Call it once.
    pub fn draw_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot<'_>,
        painter: &Painter,
        view: &mut View,
    ) -> Result<(), Error> {
        let casters = std::mem::take(&mut self.casters);
        let needs_still = !self.memory.has_still_layer || view.is_still_layer_stale();
        // Returns whether it had a pipeline for each.
        let mut cast_coat = |pass: &mut wgpu::RenderPass<'_>,
                             coat: Coat<'_>,
                             light: Mat4,
                             layer: Option<ShadowLayer>| {
            let (frustum, skipped) = (Frustum::new(light), self.drawn.skipped);
            let belongs = |object: &Object, own| {
                object.material().is_glass() == matches!(coat, Coat::GlassShadow)
                    && (layer.is_none() || layer == own)
            };
            for &at in &casters {
                let drawable = &self.scene.drawables[at];
                if belongs(&drawable.object, drawable.options.shadow)
                    && drawable.reach().is_none_or(|reach| frustum.may_see(reach))
                {
                    self.draw(pass, (painter, coat), at, &frustum)?;
                }
            }
            for (object, _) in shot.casters.iter().filter(|&&(it, own)| belongs(it, Some(own))) {
                self.drawn.count(coat, painter.draw_coat(pass, coat, object)?, 1);
            }
            Ok::<_, Error>(self.drawn.skipped == skipped)
        };
        for (layer, light) in LAYERS.into_iter().zip(view.sun_matrices()) {
            if let Some(mut pass) = view.glass_shadow_pass(encoder, layer) {
                cast_coat(&mut pass, Coat::GlassShadow, light, Some(layer))?;
            }
        }
        let mut cast = |pass: &mut wgpu::RenderPass<'_>, light, layer| {
            cast_coat(pass, Coat::Shadow, light, layer)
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

    /// How many drawables a list has.
    pub fn len(&self, list: List) -> usize {
        self.lists[list as usize].len()
    }

    /// Whether any drawable of a list has an overlay.
    pub fn has_overlays(&self, list: List) -> bool {
        self.lists[list as usize].iter().any(|&at| self.scene.drawables[at].overlay.is_some())
    }

    /// Draws a coat of each drawable of a list, and then its overlay. With no coat it draws only the
    /// overlays, which the pass of [`Coat::Subsurface`] has no place for.
    pub fn draw_list(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        (painter, view): (&Painter, &View),
        list: List,
        coat: Option<Coat<'_>>,
    ) -> Result<(), Error> {
        let frustum = Frustum::new(self.camera.clip_from_view * self.camera.view_from_world);
        let takes_overlays = !matches!(coat, Some(Coat::Subsurface(_)));
        view.bind_pbr(pass);
        for at in self.lists[list as usize].clone() {
            let overlay = self.scene.drawables[at].overlay.clone().filter(|_| takes_overlays);
            let overlay = overlay.as_ref().map(|overlay| Coat::Overlay(view, overlay));
            for coat in coat.into_iter().chain(overlay) {
                self.draw(pass, (painter, coat), at, &frustum)?;
            }
            // A record mesh that lists no group has its stand-in's in the place of the view's.
            if matches!(self.scene.drawables[at].kind, Kind::Records(_)) {
                view.bind_pbr(pass);
            }
        }
        self.memory.packer.send(&self.scene.context);
        Ok(())
    }

    /// Draws one coat of one drawable.
    fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        (painter, coat): (&Painter, Coat<'_>),
        at: usize,
        frustum: &Frustum,
    ) -> Result<(), Error> {
        let Scene { context, graph, drawables, .. } = &mut *self.scene;
        let is_packable = List::of(&drawables[at], false) != List::Blended;
        let Drawable { node, object, shape, kind, options, style, .. } = &mut drawables[at];
        let (rows, count) = match kind {
            Kind::Crowd(crowd) if options.instance_culling && is_packable => {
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
        } else if rows.is_empty() {
            painter.draw_coat(pass, coat, object)?
        } else {
            painter.paint(pass, coat, object, |pass, material| {
                let packed = self.memory.packer.pack(context, &rows)?;
                object.draw_packed(pass, material, packed, count as u32);
                Ok(())
            })?
        };
        self.drawn.count(coat, is_drawn, count);
        Ok(())
    }
}

impl Drawn {
    fn count(&mut self, coat: Coat<'_>, is_drawn: bool, instances: usize) {
        match coat {
            _ if !is_drawn => self.skipped += 1,
            Coat::Shadow | Coat::GlassShadow => self.shadow_draws += 1,
            _ => (self.draws, self.instances) = (self.draws + 1, self.instances + instances),
        }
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

/// The places of the drawables that cast shadows.
fn casters(scene: &Scene) -> Vec<usize> {
    Vec::from_iter((0..scene.drawables.len()).filter(|&at| {
        let Drawable { is_shown, options, .. } = &scene.drawables[at];
        *is_shown && options.shadow.is_some() && options.layers & scene.layers != 0
    }))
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

/// The pose of a sprite that has the transform `world`.
fn facing(camera: Camera, world: Affine3A) -> Affine3A {
    let turn = Mat3A::from_mat4(camera.view_from_world).transpose();
    Affine3A { matrix3: turn * Mat3A::from_diagonal(sprite_size(world).extend(1.0)), ..world }
}
