//! Fading one object into another, whatever the opacities of their instances.

use crate::check;
use crate::error::Error;
use crate::records::Draw;

/// An object's part of the pixels that its style, or each instance's, keeps. Two objects that differ
/// only in `complement` cover each of those once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossfade {
    /// The share that it keeps, from 0 to 1.
    pub fade: f32,
    /// Keeps the rest instead.
    pub complement: bool,
}

impl Crossfade {
    /// Keeps this share.
    pub const fn new(fade: f32) -> Self {
        Self { fade, complement: false }
    }

    setters!(with_complement => complement: bool);

    pub(crate) fn check(self) -> Result<Self, Error> {
        check::fraction("crossfade.fade", self.fade).map(|()| self)
    }
}

impl Draw {
    /// Users' tables hold this record, so it cannot grow. A crowd has no morph weights and any other object
    /// has no clip, and `pbr/stages.wgsl` finds the crossfade there.
    pub(crate) fn set_crossfade(&mut self, crossfade: Option<Crossfade>, is_crowd: bool) {
        let sign = |crossfade: Crossfade| if crossfade.complement { -1.0 } else { 1.0 };
        let value = crossfade.map_or(0.0, |crossfade| sign(crossfade) * (1.0 + crossfade.fade));
        if is_crowd {
            self.morph_weights[0].x = value;
        } else {
            self.frames_per_second = value;
        }
    }
}
