//! A mesh that hangs, drapes and flaps.

mod descriptor;
mod device;
mod extent;
mod host;
mod surroundings;
mod weave;

pub use descriptor::ClothDescriptor;
pub use surroundings::Surroundings;

use crate::check;
use crate::context::Context;
use crate::error::Error;
use crate::instances::mostly_mirror;
use crate::mesh::{Mesh, MeshDescriptor};
use crate::records::{ClothStep, Collider};
use crate::shadow::Sphere;
use device::{DeviceSolver, MOST_SUBSTEPS};
use drift_runtime::wgpu::{self, BufferUsages};
use drift_types::Vertex;
use drift_types::glam::{Affine3A, Vec3};
use extent::Extent;
use host::HostSolver;
use weave::Weave;

/// The share of a substep that a step may borrow from the next, so that rounding does not make a
/// sixtieth of a second nine substeps in one frame and eleven in another.
const SLACK: f32 = 1e-3;

/// Particles and constraints that write the vertices of a [`Mesh`], which any shader draws.
///
/// Compute shaders solve it, or the host on a device that has none.
#[derive(Debug)]
pub struct Cloth {
    context: Context,
    mesh: Mesh,
    solver: Solver,
    extent: Extent,
    /// A point of the mesh and the joint that carries it, which the origin of a step follows.
    anchor: (Vec3, usize),
    substep: f32,
    kept_velocity: f32,
    /// The part of a substep that is left over from the last step.
    owed: f32,
    /// The origin and the colliders of the last step. `None` has the next start afresh.
    last: Option<(Vec3, Vec<Collider>)>,
    /// The least and the greatest corner of a box that holds it.
    pub(crate) ends: [Vec3; 2],
}

#[derive(Debug)]
enum Solver {
    Device(Box<DeviceSolver>),
    Host(HostSolver),
}

impl Cloth {
    /// A cloth that is as its mesh has it until its first step. It starts to compile its pipelines.
    pub fn new(context: &Context, cloth: &ClothDescriptor<'_>) -> Result<Self, Error> {
        cloth.check()?;
        let (weave, has_compute) = (Weave::new(cloth), context.gpu.has_compute());
        let writing = if has_compute { BufferUsages::STORAGE } else { BufferUsages::COPY_DST };
        let rigid = MeshDescriptor { skin: &[], ..cloth.mesh };
        let mesh = Mesh::of_cloth(context, &rigid, writing | BufferUsages::COPY_SRC)?;
        let extent = Extent::new(&weave.particles);
        let held = weave.particles.iter().min_by(|a, b| a.reach.total_cmp(&b.reach));
        let anchor = held.map(|it| (it.rest, it.joints[it.weights.max_position()] as usize));
        let solver = match has_compute {
            true => Solver::Device(DeviceSolver::new(context, &weave, &mesh.vertices)?.into()),
            false => Solver::Host(HostSolver { weave, vertices: cloth.mesh.vertices.to_vec() }),
        };
        Ok(Self {
            context: context.clone(),
            mesh,
            solver,
            ends: extent.under(&vec![Affine3A::IDENTITY; extent.joint_count()]),
            extent,
            anchor: anchor.unwrap_or_default(),
            substep: cloth.substep,
            kept_velocity: (-cloth.damping * cloth.substep).exp(),
            owed: 0.0,
            last: None,
        })
    }

    /// Its mesh, for an [`Object`](crate::Object). It has no skin, since the cloth applies that.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The buffer of its [`MeshVertex`](crate::MeshVertex)es, to copy from or to draw yourself.
    pub fn vertices(&self) -> &wgpu::Buffer {
        &self.mesh.vertices
    }

    /// A sphere that holds all that is within reach of the last step's skinned places.
    pub fn bounds(&self) -> Sphere {
        let [least, greatest] = self.ends;
        Sphere { center: least.midpoint(greatest), radius: least.distance(greatest) / 2.0 }
    }

    /// Has the next step start still, from its skinned places, as the first does. Call it when the
    /// joints leap.
    pub fn reset(&mut self) {
        (self.last, self.owed) = (None, 0.0);
    }

    /// Runs the substeps that fit in `seconds`, submits them, and returns how many there were. What
    /// is left of one carries over. Time past 64 substeps is dropped, so a long frame slows the cloth.
    pub fn step(&mut self, seconds: f32, surroundings: &Surroundings<'_>) -> Result<u32, Error> {
        check::not_negative("seconds", [seconds])?;
        surroundings.check(self.extent.joint_count())?;
        let due = (self.owed + seconds / self.substep).min(MOST_SUBSTEPS as f32);
        let count = (due + SLACK) as u32;
        if count > 0 || self.last.is_none() {
            self.run(count, surroundings)?;
        }
        self.owed = due - count as f32;
        Ok(count)
    }

    fn run(&mut self, substep_count: u32, surroundings: &Surroundings<'_>) -> Result<(), Error> {
        let Surroundings { gravity, wind, colliders, joints } = *surroundings;
        let joint = |at| joints.get(at).copied().unwrap_or_default();
        let mut joints = Vec::from_iter((0..self.extent.joint_count()).map(joint));
        let ends = self.extent.under(&joints);
        let is_mirrored = mostly_mirror(&self.extent.pulling(&joints));
        let origin = joints[self.anchor.1].transform_point3(self.anchor.0);
        joints.iter_mut().for_each(|joint| *joint = Affine3A::from_translation(-origin) * *joint);

        let relative = |colliders: &[Collider]| {
            std::array::from_fn(|at| {
                let Collider { start, radius, end } =
                    colliders.get(at).copied().unwrap_or_default();
                Collider::capsule(start - origin, end - origin, radius)
            })
        };
        // Colliders that have come or gone leave no way to tell which was which.
        let last = self.last.as_ref().filter(|(_, last)| last.len() == colliders.len());
        let step = ClothStep {
            gravity,
            substep: self.substep,
            wind,
            kept_velocity: self.kept_velocity,
            origin,
            substep_count,
            shift: self.last.as_ref().map_or(Vec3::ZERO, |&(last, _)| origin - last),
            collider_count: colliders.len() as u32,
            is_reset: self.last.is_none(),
            facing: if is_mirrored { -1.0 } else { 1.0 },
            last_colliders: relative(last.map_or(colliders, |(_, last)| last)),
            colliders: relative(colliders),
        };
        match &mut self.solver {
            Solver::Device(solver) => solver.step(&self.context, &step, &joints)?,
            Solver::Host(solver) => {
                solver.step(&step, &joints);
                let bytes = Vertex::vertex_bytes(&solver.vertices);
                self.context.queue().write_buffer(&self.mesh.vertices, 0, &bytes);
            }
        }
        self.mesh.set_mirrored(is_mirrored);
        (self.last, self.ends) = (Some((origin, colliders.to_vec())), ends);
        Ok(())
    }
}
