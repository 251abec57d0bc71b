//! Finds what a ray meets.

use super::bounds::Bounds;
use super::content::{Kind, Role};
use super::geometry::Deformation;
use super::node::Node;
use super::ray::Ray;
use super::store::Scene;
use crate::check;
use crate::error::Error;
use drift_types::glam::{Vec2, Vec3};

/// What to [pick](Scene::pick). A [`Ray`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// In the world.
    pub ray: Ray,
    /// The mask that a mesh's must meet, in place of the scene's.
    pub layers: Option<u32>,
    /// Whether hidden nodes are hit too.
    pub hidden: bool,
    /// The frame's time, by which the instances of a crowd with a clip are posed.
    pub time: f32,
}

impl Query {
    /// For what is shown under the scene's mask, at time 0.
    pub const fn new(ray: Ray) -> Self {
        Self { ray, layers: None, hidden: false, time: 0.0 }
    }

    setters!(with_layers => layers: Option<u32>);
    setters!(with_hidden => hidden: bool, with_time => time: f32);

    fn checked(mut self) -> Result<Self, Error> {
        check::finite("ray.origin", self.ray.origin.to_array())?;
        check::finite("query.time", [self.time])?;
        self.ray.direction = check::direction("ray.direction", self.ray.direction)?;
        Ok(self)
    }
}

impl From<Ray> for Query {
    fn from(ray: Ray) -> Self {
        Self::new(ray)
    }
}

/// The nearest place where a ray meets one node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// A mesh, an instance, a sprite, a record mesh or a cloth.
    pub node: Node,
    /// The metres from the ray's origin.
    pub distance: f32,
    /// In the world.
    pub point: Vec3,
    /// `None` for a sprite, a record mesh or a cloth, of which only the box is hit.
    pub surface: Option<SurfaceHit>,
}

/// Where on a mesh a ray meets it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// The unit normal of the triangle's front, in the world.
    pub normal: Vec3,
    /// The triangle's place in the mesh, where its indices start at three times this.
    pub triangle: u32,
    /// The first UV.
    pub uv: Vec2,
}

impl Scene {
    /// The nodes that a ray meets, nearest first. It follows skins, morphs and clips, and passes through
    /// the backs of one-sided materials. It knows nothing of holes in a map, or of what a surface of your
    /// own does to vertices.
    ///
    /// The first call builds an index of the nodes, and later ones bring it up to date.
    pub fn pick(&mut self, query: impl Into<Query>) -> Result<Vec<Hit>, Error> {
        let query = query.into().checked()?;
        self.update()?;
        let graph = &self.graph;
        self.index.catch_up(|at| graph.get(at).map_or(Bounds::EMPTY, |entry| entry.value.bounds));
        let (enters, mut hits) = (query.ray.box_test(), Vec::new());
        let visit = |index| hits.extend(self.hit(index, &query, &enters));
        self.index.search(|bounds| enters(bounds).is_some(), visit);
        Ok(nearest_first(hits))
    }

    /// As [`Self::pick`], among some nodes alone. It tests each, and needs no index.
    pub fn pick_among(
        &mut self,
        nodes: &[Node],
        query: impl Into<Query>,
    ) -> Result<Vec<Hit>, Error> {
        let query = query.into().checked()?;
        self.update()?;
        let (enters, mut hits) = (query.ray.box_test(), Vec::new());
        for (at, &node) in nodes.iter().enumerate() {
            let index = self.graph.find(format_args!("nodes[{at}]"), node)?;
            hits.extend(self.hit(index, &query, &enters));
        }
        Ok(nearest_first(hits))
    }

    fn hit(
        &self,
        index: u32,
        query: &Query,
        enters: impl Fn(&Bounds) -> Option<f32>,
    ) -> Option<Hit> {
        let entry = self.graph.get(index)?;
        let to_box = enters(&entry.value.bounds).filter(|_| entry.is_shown || query.hidden)?;
        let (place, slot) = match entry.value.role {
            Role::Drawable(place) => (place, 0),
            Role::Instance { crowd, instance } => (self.drawable_at(crowd)?, instance.slot()),
            _ => return None,
        };
        let drawable = &self.drawables[place];
        if drawable.options.layers & query.layers.unwrap_or(self.layers) == 0 {
            return None;
        }
        let Ray { origin, direction } = query.ray;
        let hit = |distance, surface| {
            Some(Hit { node: entry.node, distance, point: origin + direction * distance, surface })
        };
        let posed;
        let (world, by) = match &drawable.kind {
            Kind::Cloth(_) if drawable.options.bounds.is_none() => return None,
            Kind::Sprite | Kind::Records(_) | Kind::Cloth(_) => return hit(to_box, None),
            Kind::Mesh { weights, skin } => {
                posed = skin.posed().unwrap_or((entry.world, Vec::new()));
                (posed.0, Deformation { weights, joints: &posed.1, ..Deformation::default() })
            }
            Kind::Crowd(crowd) => {
                let [phase, rate] = crowd.members[slot as usize]?.style.clock.to_array();
                let seconds = query.time * rate + phase;
                let clip = crowd.clip.as_ref().map(|clip| (clip, seconds * clip.frames_per_second));
                (entry.world, Deformation { clip, ..Deformation::default() })
            }
        };
        let only_fronts = drawable.object.material().is_one_sided();
        let met = drawable.shape.geometry.cast(&query.ray, world, by, only_fronts)?;
        hit(
            met.distance,
            Some(SurfaceHit { normal: met.normal, triangle: met.triangle, uv: met.uv }),
        )
    }
}

fn nearest_first(mut hits: Vec<Hit>) -> Vec<Hit> {
    hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.node.cmp(&b.node)));
    hits
}
