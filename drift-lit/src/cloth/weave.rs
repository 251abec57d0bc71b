//! Turns a mesh into particles, the links between them, and the way back to its vertices.

use super::descriptor::ClothDescriptor;
use crate::records::{ClothCorner, ClothLink, ClothParticle, ClothVertex, MeshVertex};
use drift_types::glam::{UVec2, UVec4, Vec2, Vec3, Vec4};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The metres within which vertices are one particle. A tube's seam seldom closes to the last bit.
const WELD: f32 = 1e-5;
/// The kilograms of a particle that has no area to weigh.
const LEAST_MASS: f32 = 1e-9;
/// The cosine above which the normals at a seam are one smooth normal, and below which it is a crease.
const SMOOTH: f32 = 0.999;

/// All that a solver needs of a cloth.
#[derive(Debug)]
pub(super) struct Weave {
    pub particles: Vec<ClothParticle>,
    /// Batch by batch.
    pub links: Vec<ClothLink>,
    /// The start and the end of each run of links that share no particle.
    pub batches: Vec<UVec2>,
    pub corners: Vec<ClothCorner>,
    pub sources: Vec<ClothVertex>,
}

/// A triangle at one particle: the vertex that it has there, and its other two particles.
type Wedge = (usize, [u32; 2]);

impl Weave {
    /// The descriptor has been checked.
    pub fn new(cloth: &ClothDescriptor<'_>) -> Self {
        let vertices = cloth.mesh.vertices;
        let (owners, firsts) = weld(vertices);
        let mut fans = vec![Vec::<Wedge>::new(); firsts.len()];
        for &[a, b, c] in cloth.mesh.indices.as_chunks().0 {
            for turned in [[a, b, c], [b, c, a], [c, a, b]] {
                let [own, others @ ..] = turned.map(|vertex| owners[vertex as usize]);
                fans[own as usize].push((turned[0] as usize, others));
            }
        }
        let particles = particles(cloth, &owners, &firsts, &fans);
        let (links, batches) = in_batches(links(cloth, &particles, &fans));
        let mut weave =
            Self { particles, links, batches, corners: Vec::new(), sources: Vec::new() };
        for (at, (fan, &first)) in fans.iter().zip(&firsts).enumerate() {
            weave.particles[at].corners = weave.add_corners(&vertices[first], fan.iter());
        }
        for (vertex, &particle) in vertices.iter().zip(&owners) {
            let normal = vertex.normal.normalize();
            let is_smooth =
                |wedge: &&Wedge| vertices[wedge.0].normal.normalize().dot(normal) > SMOOTH;
            let corners =
                weave.add_corners(vertex, fans[particle as usize].iter().filter(is_smooth));
            weave.sources.push(ClothVertex { corners, particle, handedness: vertex.tangent.w });
        }
        weave
    }

    /// Adds corners that face as `vertex` does and give its tangent. Returns their start and end.
    fn add_corners<'a>(
        &mut self,
        vertex: &MeshVertex,
        fan: impl Iterator<Item = &'a Wedge>,
    ) -> UVec2 {
        let start = self.corners.len() as u32;
        let edge = |to: u32| self.particles[to as usize].rest - vertex.position;
        let tangent = vertex.tangent.truncate();
        self.corners.extend(fan.map(|&(_, [a, b])| {
            let is_front = edge(a).cross(edge(b)).dot(vertex.normal) >= 0.0;
            let others = if is_front { [a, b] } else { [b, a] };
            let [first, second] = others.map(edge);
            // By Cramer's rule, less its division, which leaves each triangle weighted by its area.
            let normal = first.cross(second).normalize_or_zero();
            let shares = [tangent.cross(second), first.cross(tangent)].map(|area| area.dot(normal));
            ClothCorner { others: others.into(), tangent: Vec2::from(shares) }
        }));
        UVec2::new(start, self.corners.len() as u32)
    }
}

/// The particle of each vertex, and the first vertex of each particle.
fn weld(vertices: &[MeshVertex]) -> (Vec<u32>, Vec<usize>) {
    let cell_of = |position: Vec3| position.to_array().map(|x| (x / (2.0 * WELD)).floor() as i64);
    let (mut cells, mut firsts) = (HashMap::<_, Vec<u32>>::new(), Vec::<usize>::new());
    let owners = vertices.iter().enumerate().map(|(at, &MeshVertex { position, .. })| {
        let near = box_corners([position - WELD, position + WELD]).map(cell_of);
        let known = near.iter().filter_map(|cell| cells.get(cell)).flatten().copied();
        let is_at =
            |&other: &u32| vertices[firsts[other as usize]].position.distance(position) <= WELD;
        known.filter(is_at).min().unwrap_or_else(|| {
            let particle = firsts.len() as u32;
            cells.entry(cell_of(position)).or_default().push(particle);
            firsts.push(at);
            particle
        })
    });
    (owners.collect(), firsts)
}

/// The corners of the box that has this least and this greatest one.
pub(super) fn box_corners(ends: [Vec3; 2]) -> [Vec3; 8] {
    std::array::from_fn(|at| Vec3::new(ends[at & 1].x, ends[at >> 1 & 1].y, ends[at >> 2].z))
}

fn particles(
    cloth: &ClothDescriptor<'_>,
    owners: &[u32],
    firsts: &[usize],
    fans: &[Vec<Wedge>],
) -> Vec<ClothParticle> {
    let rest = |particle: u32| cloth.mesh.vertices[firsts[particle as usize]].position;
    let (mut reaches, mut masses) = (vec![f32::MAX; firsts.len()], vec![0.0; firsts.len()]);
    for (vertex, &owner) in owners.iter().enumerate() {
        reaches[owner as usize] = reaches[owner as usize].min(cloth.reaches[vertex]);
        masses[owner as usize] += cloth.masses.get(vertex).unwrap_or(&0.0);
    }
    let particle = |at: usize| {
        let own = rest(at as u32);
        let thirds = fans[at].iter().map(|&(_, [a, b])| (rest(a) - own).cross(rest(b) - own));
        let area = thirds.map(|doubled| doubled.length() / 6.0).sum::<f32>();
        let mass = if cloth.masses.is_empty() { cloth.density * area } else { masses[at] };
        let skin = cloth.mesh.skin.get(firsts[at]);
        let weights = skin.map_or(Vec4::X, |skin| skin.weights / skin.weights.element_sum());
        let joints = skin.map_or(UVec4::ZERO, |skin| skin.joints.map(u32::from).into());
        ClothParticle {
            inverse_mass: if reaches[at] > 0.0 { mass.max(LEAST_MASS).recip() } else { 0.0 },
            reach: reaches[at],
            rest: own,
            // A joint with no pull need not exist.
            joints: UVec4::from_array(std::array::from_fn(|at| {
                joints[at] * u32::from(weights[at] > 0.0)
            })),
            weights,
            ..ClothParticle::default()
        }
    };
    (0..firsts.len()).map(particle).collect()
}

/// A link along each edge, and one across each edge that two triangles share.
fn links(
    cloth: &ClothDescriptor<'_>,
    particles: &[ClothParticle],
    fans: &[Vec<Wedge>],
) -> Vec<ClothLink> {
    let pair = |a: u32, b: u32| [a.min(b), a.max(b)];
    let mut facing = BTreeMap::<_, Vec<u32>>::new();
    for (own, fan) in (0..).zip(fans) {
        fan.iter().for_each(|&(_, [a, b])| facing.entry(pair(a, b)).or_default().push(own));
    }
    let edges = facing.keys().map(|&edge| (edge, cloth.stretch_compliance));
    let hinges = facing.iter().filter(|([a, b], _)| a != b).flat_map(|(_, far)| far.windows(2));
    let hinges = hinges.map(|far| (pair(far[0], far[1]), cloth.bend_compliance));
    let mut seen = HashSet::new();
    let links = edges.chain(hinges).filter_map(|(ends, compliance)| {
        let [a, b] = ends.map(|end| &particles[end as usize]);
        let can_move = ends[0] != ends[1] && a.inverse_mass + b.inverse_mass > 0.0;
        let link =
            ClothLink { ends: ends.into(), rest_length: a.rest.distance(b.rest), compliance };
        (can_move && seen.insert(ends)).then_some(link)
    });
    links.collect()
}

/// Puts each link in the first batch that has neither of its particles.
fn in_batches(links: Vec<ClothLink>) -> (Vec<ClothLink>, Vec<UVec2>) {
    let (mut batches, mut taken) = (Vec::<Vec<ClothLink>>::new(), HashSet::new());
    for link in links {
        let ends = link.ends.to_array();
        let is_free = |&batch: &usize| ends.iter().all(|&end| !taken.contains(&(batch, end)));
        let batch = (0..batches.len()).find(is_free).unwrap_or(batches.len());
        batches.resize(batches.len().max(batch + 1), Vec::new());
        batches[batch].push(link);
        taken.extend(ends.map(|end| (batch, end)));
    }
    let ranges = batches.iter().scan(0, |end, batch| {
        let start = std::mem::replace(end, *end + batch.len() as u32);
        Some(UVec2::new(start, *end))
    });
    (batches.concat(), ranges.collect())
}
