//! Animation that instances play, each on its own clock.

use crate::check;
use crate::context::Context;
use crate::error::Error;
use drift_runtime::wgpu::{self, TextureFormat, TextureViewDimension};
use drift_types::GpuType;
use drift_types::glam::{Quat, Vec3};

/// The most bones, and the most frames: the largest texture that every device allows.
const MOST: usize = 2048;

/// Where a bone takes the vertices that follow it: they are rotated, then translated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BonePose {
    /// In the mesh's space.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

/// Describes a [`Clip`].
#[derive(Clone, Copy, Debug)]
pub struct ClipDescriptor<'a> {
    /// From 1 to 2,048.
    pub bones: usize,
    /// From 1 to 2,048. The last blends into the first, so do not repeat the first.
    pub frames: usize,
    /// How many frames play in a second, at a rate of 1.
    pub frames_per_second: f32,
    /// Every bone of the first frame, then every bone of the second, and so on.
    pub poses: &'a [BonePose],
}

/// A looping clip on the device. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(crate) translations: wgpu::TextureView,
    pub(crate) rotations: wgpu::TextureView,
    pub(crate) bones: usize,
    pub(crate) frames_per_second: f32,
    /// For the boxes and the picking of a scene.
    #[cfg(feature = "scene")]
    poses: std::sync::Arc<[BonePose]>,
}

impl Clip {
    /// Checks and uploads a clip.
    pub fn new(context: &Context, clip: &ClipDescriptor<'_>) -> Result<Self, Error> {
        let &ClipDescriptor { bones, frames, frames_per_second, poses } = clip;
        check::within("clip.bones", bones, 1..=MOST)?;
        check::within("clip.frames", frames, 1..=MOST)?;
        check::positive("clip.frames_per_second", frames_per_second)?;
        let reason = format_args!("{bones} bones in each of {frames} frames");
        check::len("clip.poses", poses.len(), bones * frames, reason)?;

        let (mut translations, mut rotations) = (Vec::new(), Vec::new());
        for (at, pose) in poses.iter().enumerate() {
            check::finite(
                format_args!("clip.poses[{at}].translation"),
                pose.translation.to_array(),
            )?;
            translations.push(pose.translation);
            rotations
                .push(check::rotation(format_args!("clip.poses[{at}].rotation"), pose.rotation)?);
        }
        let texture = |bytes: Vec<u8>| {
            let (format, size) = (TextureFormat::Rgba32Float, [bones, frames, 1]);
            context.gpu.texture_view("clip", format, TextureViewDimension::D2, size, &bytes)
        };
        Ok(Self {
            translations: texture(translations.to_bytes())?,
            rotations: texture(rotations.to_bytes())?,
            bones,
            frames_per_second,
            #[cfg(feature = "scene")]
            poses: poses
                .iter()
                .zip(rotations)
                .map(|(&pose, rotation)| BonePose { rotation, ..pose })
                .collect(),
        })
    }

    /// The translations, for `drift_lit::animation` in a shader of your own. Neither texture can be
    /// filtered, so state `filterable = false` for their bindings.
    pub fn translations(&self) -> &wgpu::TextureView {
        &self.translations
    }

    /// The rotations, likewise.
    pub fn rotations(&self) -> &wgpu::TextureView {
        &self.rotations
    }
}

#[cfg(feature = "scene")]
impl Clip {
    pub(crate) fn frames(&self) -> usize {
        self.poses.len() / self.bones
    }

    /// The clip repeats.
    pub(crate) fn pose(&self, bone: usize, frame: usize) -> BonePose {
        self.poses[frame % self.frames() * self.bones + bone]
    }

    /// As `sample_clip` in `drift_lit::animation`.
    pub(crate) fn sample(&self, bone: usize, frame: f32) -> BonePose {
        let (whole, blend) =
            (frame.floor().rem_euclid(self.frames() as f32) as usize, frame - frame.floor());
        let [start, end] = [whole, whole + 1].map(|frame| self.pose(bone, frame));
        BonePose {
            translation: start.translation.lerp(end.translation, blend),
            rotation: start.rotation.lerp(end.rotation, blend),
        }
    }
}
