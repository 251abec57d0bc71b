//! Where a cloth can be, known with no look at its particles.

use super::weave::box_corners;
use crate::records::ClothParticle;
use drift_types::glam::{Affine3A, Vec3};

/// The least and the greatest corner of a box.
type Ends = [Vec3; 2];

const NOWHERE: Ends = [Vec3::INFINITY, Vec3::NEG_INFINITY];

/// For each joint that pulls any particle: their box at rest, and their longest reach.
#[derive(Debug)]
pub(super) struct Extent(Vec<Option<(Ends, f32)>>);

impl Extent {
    pub fn new(particles: &[ClothParticle]) -> Self {
        let mut joints = Vec::new();
        for particle in particles {
            for at in (0..4).filter(|&at| particle.weights[at] > 0.0) {
                let joint = particle.joints[at] as usize;
                joints.resize(joints.len().max(joint + 1), None);
                let (ends, reach) = joints[joint].get_or_insert((NOWHERE, 0.0));
                (*ends, *reach) = (grown(*ends, particle.rest, 0.0), particle.reach.max(*reach));
            }
        }
        Self(joints)
    }

    /// One more than the highest joint with any pull.
    pub fn joint_count(&self) -> usize {
        self.0.len()
    }

    /// Those of `joints` that have any pull.
    pub fn pulling(&self, joints: &[Affine3A]) -> Vec<Affine3A> {
        self.0.iter().zip(joints).filter_map(|(own, &joint)| own.map(|_| joint)).collect()
    }

    /// A skinned place is a mean of the points where its joints would put it, so this holds them all.
    pub fn under(&self, joints: &[Affine3A]) -> Ends {
        let pulling = self.0.iter().zip(joints).filter_map(|(own, joint)| Some(((*own)?, joint)));
        pulling.fold(NOWHERE, |all, ((ends, reach), joint)| {
            let corners = box_corners(ends).map(|corner| joint.transform_point3(corner));
            corners.into_iter().fold(all, |all, corner| grown(all, corner, reach))
        })
    }
}

fn grown([least, greatest]: Ends, point: Vec3, reach: f32) -> Ends {
    [least.min(point - reach), greatest.max(point + reach)]
}
