//! Solves a cloth on the host, for a device with no compute shaders.
//!
//! Each function is the twin of the one of its name in `cloth.wgsl`, `solve_cloth.wgsl` or
//! `write_cloth.wgsl`, which say why. Change both together.

use super::weave::Weave;
use crate::records::{ClothParticle, ClothStep, Collider, MeshVertex};
use drift_types::glam::{Affine3A, UVec2, Vec3};

const AIR_DRAG: f32 = 0.6;
const SKIN_DRAG: f32 = 0.04;
const LEAST_SQUARE: f32 = 1e-30;

#[derive(Debug)]
pub(super) struct HostSolver {
    pub weave: Weave,
    pub vertices: Vec<MeshVertex>,
}

impl HostSolver {
    pub fn step(&mut self, step: &ClothStep, joints: &[Affine3A]) {
        self.weave.particles.iter_mut().for_each(|particle| aim(particle, step, joints));
        for substep in 1..=step.substep_count {
            let progress = substep as f32 / step.substep_count as f32;
            self.predict(step, progress);
            self.solve(step);
            self.settle(step, progress);
        }
        self.write(step);
    }

    fn predict(&mut self, step: &ClothStep, progress: f32) {
        for at in 0..self.weave.particles.len() {
            let particle = &self.weave.particles[at];
            let [area, _] = self.normal_and_tangent(particle.settled, particle.corners);
            let sail = area * (particle.inverse_mass / 6.0);
            let damped = particle.velocity * step.kept_velocity;
            let velocity =
                blown(damped, step.wind, sail, step.substep) + step.gravity * step.substep;
            self.weave.particles[at].position = match particle.inverse_mass > 0.0 {
                true => particle.settled + velocity * step.substep,
                false => particle.last_place.lerp(particle.place, progress),
            };
        }
    }

    /// The links are in the order of their batches, so this gives what the device does.
    fn solve(&mut self, step: &ClothStep) {
        let Weave { particles, links, .. } = &mut self.weave;
        for link in links {
            let (a, b) = (link.ends.x as usize, link.ends.y as usize);
            let (first, second) = (particles[a].inverse_mass, particles[b].inverse_mass);
            let offset = particles[b].position - particles[a].position;
            let give = first + second + link.compliance / (step.substep * step.substep);
            let correction = unit(offset) * ((offset.length() - link.rest_length) / give);
            particles[a].position += correction * first;
            particles[b].position -= correction * second;
        }
    }

    fn settle(&mut self, step: &ClothStep, progress: f32) {
        let paths = step.last_colliders.iter().zip(&step.colliders);
        let colliders =
            Vec::from_iter(paths.take(step.collider_count as usize).map(|(last, next)| {
                let radius = last.radius + (next.radius - last.radius) * progress;
                let (start, end) =
                    (last.start.lerp(next.start, progress), last.end.lerp(next.end, progress));
                Collider::capsule(start, end, radius)
            }));
        for particle in &mut self.weave.particles {
            let free = colliders.iter().fold(particle.position, pushed_out);
            let place = particle.last_place.lerp(particle.place, progress);
            let position = within_reach(free, place, particle.reach);
            particle.velocity = (position - particle.settled) / step.substep;
            particle.settled = position;
        }
    }

    fn write(&mut self, step: &ClothStep) {
        let direction = |sum: Vec3| (sum.length_squared() > LEAST_SQUARE).then(|| sum.normalize());
        for (at, source) in self.weave.sources.iter().enumerate() {
            let position = self.weave.particles[source.particle as usize].settled;
            let [normal, tangent] = self.normal_and_tangent(position, source.corners);
            let along_normal = normal.dot(tangent) / normal.length_squared().max(LEAST_SQUARE);
            let vertex = &mut self.vertices[at];
            vertex.position = position + step.origin;
            vertex.normal = direction(normal * step.facing).unwrap_or(vertex.normal);
            let tangent = direction(tangent - normal * along_normal);
            let along = tangent.unwrap_or(vertex.tangent.truncate());
            vertex.tangent = along.extend(source.handedness * step.facing);
        }
    }

    /// Each is summed over some corners at `position`, and weighted by twice their areas.
    fn normal_and_tangent(&self, position: Vec3, corners: UVec2) -> [Vec3; 2] {
        let edge = |to: u32| self.weave.particles[to as usize].settled - position;
        let (mut normal, mut tangent) = (Vec3::ZERO, Vec3::ZERO);
        for corner in &self.weave.corners[corners.x as usize..corners.y as usize] {
            let (first, second) = (edge(corner.others.x), edge(corner.others.y));
            normal += first.cross(second);
            tangent += corner.tangent.x * first + corner.tangent.y * second;
        }
        [normal, tangent]
    }
}

fn aim(particle: &mut ClothParticle, step: &ClothStep, joints: &[Affine3A]) {
    let pulled = |at: usize| joints[particle.joints[at] as usize].transform_point3(particle.rest);
    let place = (0..4).map(|at| particle.weights[at] * pulled(at)).sum();
    particle.last_place = particle.place - step.shift;
    particle.settled -= step.shift;
    particle.place = place;
    if step.is_reset {
        (particle.last_place, particle.settled, particle.velocity) = (place, place, Vec3::ZERO);
    }
}

fn unit(vector: Vec3) -> Vec3 {
    vector / vector.length_squared().max(LEAST_SQUARE).sqrt()
}

fn blown(velocity: Vec3, wind: Vec3, sail: Vec3, seconds: f32) -> Vec3 {
    let (relative, normal) = (wind - velocity, unit(sail));
    let across = normal * normal.dot(relative);
    let share = AIR_DRAG * sail.length() * relative.length() * seconds;
    velocity + across * share.min(1.0) + (relative - across) * (SKIN_DRAG * share).min(1.0)
}

fn pushed_out(position: Vec3, collider: &Collider) -> Vec3 {
    let axis = collider.end - collider.start;
    let along = (position - collider.start).dot(axis) / axis.length_squared().max(1e-12);
    let offset = position - (collider.start + axis * along.clamp(0.0, 1.0));
    position + unit(offset) * (collider.radius - offset.length()).max(0.0)
}

fn within_reach(position: Vec3, place: Vec3, reach: f32) -> Vec3 {
    let offset = position - place;
    if offset.length() > reach { place + unit(offset) * reach } else { position }
}
