//! Carries a scene's changes to its boxes and its buffers.

use super::bounds::Bounds;
use super::content::{Drawable, Kind, Member, Role};
use super::node::Node;
use super::store::Scene;
use crate::error::Error;
use drift_runtime::Instance;
use drift_types::glam::{Affine3A, Vec2, Vec3};

impl Scene {
    /// Works out the subtrees that have changed, and sends what has changed with the queue's next
    /// submission. Drawing and picking call it. Returns how many nodes it worked out.
    pub fn update(&mut self) -> Result<usize, Error> {
        let refreshed = self.graph.refresh();
        for &index in &refreshed {
            match self.graph[index].value.role {
                Role::Drawable(place) => _ = self.change(place),
                Role::Instance { crowd, instance } => self.place_instance(index, crowd, instance),
                _ => {}
            }
            for at in 0..self.graph[index].value.pulls.len() {
                let mesh = self.graph[index].value.pulls[at];
                self.drawable_at(mesh.index).into_iter().for_each(|place| _ = self.change(place));
            }
        }
        while let Some(node) = self.stale.pop() {
            if let Some(place) = self.drawable_at(node.index).filter(|_| self.contains(node)) {
                self.send(place)?;
            }
        }
        Ok(refreshed.len())
    }

    /// The box in the world of all that is shown at or below a node, or with `None` in the whole scene.
    pub fn bounds(&mut self, node: impl Into<Option<Node>>) -> Result<Bounds, Error> {
        let root = node.into().map(|node| self.index_of(node)).transpose()?;
        self.update()?;
        let all = || self.nodes().map(|node| node.index).collect();
        let entries = root.map_or_else(all, |root| self.graph.subtree(root)).into_iter();
        let shown = entries.filter(|&index| self.graph[index].is_shown);
        Ok(shown.map(|index| self.graph[index].value.bounds).collect())
    }

    /// Changes one instance of the crowd at the index `crowd`.
    pub(super) fn set_member(
        &mut self,
        crowd: u32,
        instance: Instance,
        change: impl FnOnce(&mut Option<Member>),
    ) {
        let Some(place) = self.drawable_at(crowd) else { return };
        let Drawable { kind: Kind::Crowd(crowd), options, .. } = self.change(place) else { return };
        let (member, options) = (&mut crowd.members[instance.slot() as usize], *options);
        let before = member.map(|member| member.bounds);
        change(member);
        let places = [before, member.map(|member| member.bounds)];
        crowd.needs_union |= places[0] != places[1];
        crowd.changed.push(instance.slot());
        if let Some(layer) = options.shadow {
            for bounds in places.into_iter().flatten() {
                self.changes[layer as usize]
                    .note(options.culling.then(|| bounds.grown(options.margin)));
            }
        }
    }

    fn place_instance(&mut self, index: u32, crowd: u32, instance: Instance) {
        let place = self.drawable_at(crowd).map(|place| &self.drawables[place].kind);
        let Some(Kind::Crowd(held)) = place else { return };
        let (entry, graph) = (&self.graph[index], &self.graph);
        let bounds = finite(held.reach.transformed(entry.world));
        // An instance above it has been placed already, which keeps a long chain from being quadratic.
        let pose_of = |at: u32| match graph[at].value.role {
            Role::Instance { crowd: its, instance } if its == crowd => {
                Some((at, held.members[instance.slot() as usize]?.pose))
            }
            _ => (at == crowd).then_some((at, Affine3A::IDENTITY)),
        };
        let anchor = graph.lineage(entry.parent).find_map(pose_of).filter(|_| entry.is_shown);
        let pose = anchor.map(|(at, pose)| pose * graph.transform_below(Some(at), index));
        let shown = pose.filter(Affine3A::is_finite).map(|pose| (pose, bounds));
        self.set_member(crowd, instance, |member| {
            let Some(member) = member else { return };
            (member.pose, member.bounds) = shown.unwrap_or((Affine3A::ZERO, Bounds::EMPTY));
        });
        self.graph[index].value.bounds = bounds;
        self.index.touch(index);
    }

    /// Works out a stale drawable's box, and writes its buffers.
    fn send(&mut self, place: usize) -> Result<(), Error> {
        // The instances of a crowd have noted their own shadows.
        let is_crowd = matches!(self.drawables[place].kind, Kind::Crowd(_));
        if !is_crowd {
            self.note_caster(place);
        }
        let (graph, drawable) = (&self.graph, &mut self.drawables[place]);
        let Drawable { node, object, shape, kind, options, style, .. } = drawable;
        let entry = &graph[node.index];
        let world = if entry.world.is_finite() { entry.world } else { Affine3A::ZERO };
        let stated = options.bounds.map(|bounds| bounds.transformed(world));
        let own = match kind {
            Kind::Mesh { weights, skin } => {
                for (matrix, &(joint, inverse_bind)) in skin.matrices.iter_mut().zip(&skin.joints) {
                    let posed =
                        graph.contains(joint).then(|| graph[joint.index].world * inverse_bind);
                    *matrix = posed.filter(Affine3A::is_finite).unwrap_or(*matrix);
                }
                let (world, joints) = skin.posed().unwrap_or((world, Vec::new()));
                if !joints.is_empty() {
                    object.set_joints(&joints)?;
                }
                object.send(world, style, weights);
                Some(shape.geometry.bounds_under(weights, &joints).transformed(world))
            }
            Kind::Crowd(crowd) => {
                let changed =
                    crowd.changed.drain(..).filter_map(|slot| crowd.members[slot as usize]);
                object.send_instances(changed.map(|m| (m.instance, m.pose, m.style)))?;
                object.send(world, style, &[]);
                drawable.bounds
            }
            Kind::Sprite => {
                object.send(Affine3A::IDENTITY, style, &[]);
                let half = Vec3::splat(sprite_size(world).length() / 2.0);
                Some(Bounds::around(world.translation.into(), half))
            }
            Kind::Cloth(cloth) => {
                object.send(world, style, &[]);
                Some(Bounds::from_iter(cloth.ends).transformed(world))
            }
            Kind::Records(_) => {
                object.send(world, style, &[]);
                None
            }
        };
        drawable.bounds = stated.or(own).map(finite);
        (drawable.is_shown, drawable.is_stale) = (entry.is_shown, false);
        if !is_crowd {
            let index = node.index;
            self.graph[index].value.bounds = drawable.bounds.unwrap_or(Bounds::EMPTY);
            self.index.touch(index);
            self.note_caster(place);
        }
        Ok(())
    }
}

/// The width and the height of a sprite that has this transform.
pub(super) fn sprite_size(world: Affine3A) -> Vec2 {
    Vec2::new(world.matrix3.x_axis.length(), world.matrix3.y_axis.length())
}

/// What has grown past all floats is nowhere.
fn finite(bounds: Bounds) -> Bounds {
    if (bounds.max - bounds.min).is_finite() { bounds } else { Bounds::EMPTY }
}
