//! Finds what a camera may see, and puts that in the order of drawing.

use super::content::Drawable;
use super::frustum::Frustum;
use super::store::Scene;
use crate::frame::Camera;

/// A stage of the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum List {
    Opaque,
    Subsurface,
    Glass,
    Blended,
}

/// What a camera may see.
pub(super) struct Seen {
    /// The places of the drawables, in order, by [`List`].
    pub lists: [Vec<usize>; 4],
    /// How many were left out.
    pub culled: usize,
}

impl List {
    /// In a plain picture skin is among the opaque, and glass among the blended.
    pub fn of(drawable: &Drawable, is_plain: bool) -> Self {
        match drawable.object.material() {
            material if material.is_glass() && !is_plain => Self::Glass,
            material if material.has_subsurface() && !is_plain => Self::Subsurface,
            _ if drawable.is_blended() => Self::Blended,
            _ => Self::Opaque,
        }
    }
}

/// A picture `is_plain` if it can neither blur skin nor copy a backdrop.
pub(super) fn cull(scene: &Scene, camera: Camera, layers: u32, is_plain: bool) -> Seen {
    let frustum = Frustum::new(camera.clip_from_view * camera.view_from_world);
    let (mut lists, mut culled) = ([const { Vec::new() }; 4], 0);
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
        let list = List::of(drawable, is_plain);
        // The camera looks along -z, so the farthest has the least.
        let z = match list {
            List::Blended => camera.view_from_world.transform_point3(center()).z,
            _ => 0.0,
        };
        lists[list as usize].push((drawable.options.order, z, drawable.node, at));
    }
    let lists = lists.map(|mut list| {
        list.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        list.into_iter().map(|(.., at)| at).collect()
    });
    Seen { lists, culled }
}
