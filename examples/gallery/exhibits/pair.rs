//! An exhibit that is two scenes: one with its system off, and one with it on.

use super::{Exhibit, Moment, POSED, Viewer, room};
use drift_lit::scene::Scene;
use drift_lit::{Context, Error};
use drift_types::glam::{Quat, Vec3};

/// Brings a scene to a time.
pub type Motion = Box<dyn Fn(&mut Scene, f32) -> Result<(), Error>>;

pub fn motionless() -> Motion {
    Box::new(|_, _| Ok(()))
}

struct Pair {
    scenes: [(Scene, Motion); 2],
    target: Vec3,
    offset: Vec3,
}

/// `furnish` fills a paved scene, with the system off or on. The camera looks at `target` from about
/// `offset` away.
pub fn pair(
    context: &Context,
    (target, offset): (Vec3, Vec3),
    furnish: impl Fn(&mut Scene, bool) -> Result<Motion, Error>,
) -> Result<Box<dyn Exhibit>, Error> {
    let scene = |is_on| {
        let mut scene = room::paved(context)?;
        furnish(&mut scene, is_on).map(|motion| (scene, motion))
    };
    Ok(Box::new(Pair { scenes: [scene(false)?, scene(true)?], target, offset }))
}

impl Exhibit for Pair {
    fn show(&mut self, moment: Moment, viewer: Viewer<'_>) -> Result<(), Error> {
        let (scene, motion) = &mut self.scenes[usize::from(moment.is_on)];
        motion(scene, moment.time)?;
        let sway = Quat::from_rotation_y(0.5 * (0.4 * (moment.time - POSED)).sin());
        viewer(
            scene,
            &room::afternoon(moment, self.target + sway * self.offset, self.target).into(),
        )
    }
}
