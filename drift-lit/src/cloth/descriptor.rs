//! What a cloth is made of.

use crate::check;
use crate::error::Error;
use crate::mesh::MeshDescriptor;
use crate::vertex_data::VertexData;

/// The most metres of a reach, a collider or a joint. It keeps their squares, and the box of the cloth, finite.
pub(super) const FARTHEST: f32 = 1e9;

/// Describes a [`Cloth`](crate::Cloth).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClothDescriptor<'a> {
    /// Its shape at rest. Its skin gives each vertex a place, and with none all follow joint 0.
    /// Vertices within 0.01 mm of each other are one particle, so seams stay shut.
    pub mesh: MeshDescriptor<'a>,
    /// The metres that each vertex may be from its skinned place, up to 10⁹. 0 pins it. A particle
    /// has the least of its vertices'.
    pub reaches: &'a [f32],
    /// The kilograms of each vertex, or empty to go by `density`. A particle has their sum.
    pub masses: &'a [f32],
    /// In kilograms a square metre. The default is 0.2, as for a shirt.
    pub density: f32,
    /// The metres that an edge gives under a newton. The default is 0.01. At 0 triangles are rigid,
    /// and snap from one fold to another as they drape.
    pub stretch_compliance: f32,
    /// The same between the far corners of two triangles that share an edge. The default is 1.
    pub bend_compliance: f32,
    /// Each second leaves `exp(-damping)` of a velocity. The default is 0.2.
    pub damping: f32,
    /// The seconds of a substep, from 0.00001 to 0.1. The default is 1/600. Shorter is stiffer.
    pub substep: f32,
}

impl<'a> ClothDescriptor<'a> {
    /// A light cloth that bends easily and hardly stretches.
    pub const fn new(mesh: MeshDescriptor<'a>, reaches: &'a [f32]) -> Self {
        Self {
            mesh,
            reaches,
            masses: &[],
            density: 0.2,
            stretch_compliance: 0.01,
            bend_compliance: 1.0,
            damping: 0.2,
            substep: 1.0 / 600.0,
        }
    }

    setters!(with_masses => masses: &'a [f32], with_density => density: f32);
    setters!(with_stretch_compliance => stretch_compliance: f32);
    setters!(with_bend_compliance => bend_compliance: f32);
    setters!(with_damping => damping: f32, with_substep => substep: f32);

    pub(super) fn check(&self) -> Result<(), Error> {
        self.mesh.check(&VertexData::default())?;
        let cause = "must be empty in a cloth";
        check::that(self.mesh.morph_targets.is_empty(), "mesh.morph_targets", cause)?;
        check::that(self.mesh.bones.is_empty(), "mesh.bones", cause)?;
        let (count, reason) = (self.mesh.vertices.len(), "one for each vertex");
        check::len("cloth.reaches", self.reaches.len(), count, reason)?;
        for (at, &reach) in self.reaches.iter().enumerate() {
            check::within(format_args!("cloth.reaches[{at}]"), reach, 0.0..=FARTHEST)?;
        }
        if !self.masses.is_empty() {
            check::len("cloth.masses", self.masses.len(), count, reason)?;
        }
        for (at, &mass) in self.masses.iter().enumerate() {
            check::positive(format_args!("cloth.masses[{at}]"), mass)?;
        }
        check::positive("cloth.density", self.density)?;
        check::not_negative("cloth.stretch_compliance", [self.stretch_compliance])?;
        check::not_negative("cloth.bend_compliance", [self.bend_compliance])?;
        check::not_negative("cloth.damping", [self.damping])?;
        check::within("cloth.substep", self.substep, 1e-5..=0.1)
    }
}
