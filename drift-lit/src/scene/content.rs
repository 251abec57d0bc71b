//! What a node holds.

use super::bounds::Bounds;
use super::lights::{Light, Projection};
use super::node::Node;
use super::options::MeshOptions;
use super::records::Records;
use super::shape::Shape;
use crate::clip::Clip;
use crate::cloth::Cloth;
use crate::instances::mostly_mirror;
use crate::object::Object;
use crate::overlay::Overlay;
use crate::records;
use drift_runtime::Instance;
use drift_types::glam::{Affine3A, Vec3};

#[derive(Debug)]
pub(super) struct Content {
    pub name: String,
    pub role: Role,
    /// The box in the world that a ray must meet to hit it, as of the last update.
    pub bounds: Bounds,
    /// The skinned meshes that it is a joint of.
    pub pulls: Vec<Node>,
}

#[derive(Debug)]
pub(super) enum Role {
    Group,
    /// Its place among the scene's drawables.
    Drawable(usize),
    Instance {
        /// The index of its crowd's node.
        crowd: u32,
        instance: Instance,
    },
    Light(Light),
    Camera(Projection),
}

/// Something that is one draw in a pass.
#[derive(Debug)]
pub(super) struct Drawable {
    pub node: Node,
    pub object: Object,
    pub shape: Shape,
    pub kind: Kind,
    pub options: MeshOptions,
    pub style: records::Style,
    pub overlay: Option<Overlay>,
    /// Whether it has changed since the last update.
    pub is_stale: bool,
    /// These two are as of the last update. It has no box if only its shader knows where it is.
    pub is_shown: bool,
    pub bounds: Option<Bounds>,
}

#[derive(Debug)]
pub(super) enum Kind {
    Mesh { weights: Vec<f32>, skin: Skin },
    Crowd(Box<Crowd>),
    Sprite,
    Records(Box<Records>),
    Cloth(Box<Cloth>),
}

/// Empty for a mesh that has been given no joints.
#[derive(Debug, Default)]
pub(super) struct Skin {
    /// Each with its inverse bind matrix.
    pub joints: Vec<(Node, Affine3A)>,
    /// From the mesh's space to the world's. That of a removed joint stays as it was.
    pub matrices: Vec<Affine3A>,
}

#[derive(Debug)]
pub(super) struct Crowd {
    pub clip: Option<Clip>,
    /// Of one instance, in its own space.
    pub reach: Bounds,
    /// By slot.
    pub members: Vec<Option<Member>>,
    /// The slots whose records the object has yet to be given.
    pub changed: Vec<u32>,
    /// Whether the drawable's box is older than its members'.
    pub needs_union: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub instance: Instance,
    /// Zero while it is hidden.
    pub pose: Affine3A,
    pub style: records::Style,
    /// In the world. It is empty while the instance is hidden.
    pub bounds: Bounds,
}

impl Drawable {
    pub fn is_blended(&self) -> bool {
        match &self.kind {
            Kind::Records(records) => records.is_blended(),
            _ => self.object.is_blended(),
        }
    }

    /// Brings a crowd's box up to date. An update leaves that to whoever wants the box, since it takes
    /// a look at every instance.
    pub fn unite(&mut self) {
        if let Kind::Crowd(crowd) = &mut self.kind
            && self.options.bounds.is_none()
            && std::mem::take(&mut crowd.needs_union)
        {
            self.bounds =
                Some(crowd.members.iter().flatten().map(|member| member.bounds).collect());
        }
    }

    /// The box that views test.
    pub fn reach(&self) -> Option<Bounds> {
        self.bounds.filter(|_| self.options.culling).map(|b| b.grown(self.options.margin))
    }

    /// Where it casts a shadow from, which is `None` if that may be anywhere.
    pub fn place(&self) -> Option<Bounds> {
        if self.is_shown { self.reach() } else { Some(Bounds::EMPTY) }
    }
}

impl Skin {
    /// The transform of a skinned object, and its joints below that. Where the joints mirror, the object
    /// does instead, so that the right faces are culled.
    pub fn posed(&self) -> Option<(Affine3A, Vec<Affine3A>)> {
        let x = if mostly_mirror(&self.matrices) { -1.0 } else { 1.0 };
        let flip = Affine3A::from_scale(Vec3::ONE.with_x(x));
        (!self.matrices.is_empty())
            .then(|| (flip, self.matrices.iter().map(|&j| flip * j).collect()))
    }
}

impl Crowd {
    pub fn new(shape: &Shape, clip: Option<Clip>) -> Self {
        let reach = Self::reach_of(shape, clip.as_ref());
        Self { clip, reach, members: Vec::new(), changed: Vec::new(), needs_union: true }
    }

    pub fn reach_of(shape: &Shape, clip: Option<&Clip>) -> Bounds {
        clip.map_or(shape.bounds(), |clip| shape.geometry.bounds_through(clip))
    }
}
