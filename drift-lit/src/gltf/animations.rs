//! Reads a file's animations.

use super::accessors::Wanted;
use super::file::{File, item, known, within};
use crate::error::Error;
use crate::scene::{Channel, Interpolation, Keys};
use drift_types::glam::{Quat, Vec3};
use gltf::json::animation::{self, Property};

/// A channel, and the node of the file that it moves.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub node: usize,
    pub channel: Channel,
    /// For morph weights, how many targets it has them for.
    pub targets: Option<usize>,
}

impl File<'_> {
    /// The tracks of the animation at `at`.
    pub fn tracks(&self, at: usize) -> Result<Vec<Track>, Error> {
        let animation = &self.root.animations[at];
        let tracks = animation.channels.iter().enumerate().map(|(index, channel)| {
            let (what, target) = (format!("animations[{at}].channels[{index}]"), &channel.target);
            item(format_args!("{what}.target.node"), &self.root.nodes, target.node)?;
            let property = known(format_args!("{what}.target.path"), &target.path)?;
            let sampler =
                item(format_args!("{what}.sampler"), &animation.samplers, channel.sampler)?;
            let what = format!("animations[{at}].samplers[{}]", channel.sampler);
            let (channel, targets) = self.channel(&what, sampler, property)?;
            Ok(Track { node: target.node.value(), channel, targets })
        });
        tracks.collect()
    }

    fn channel(
        &self,
        what: &str,
        sampler: &animation::Sampler,
        property: Property,
    ) -> Result<(Channel, Option<usize>), Error> {
        let times = self
            .floats::<1>(format_args!("{what}.input"), sampler.input, Wanted::All)?
            .into_flattened();
        let (interpolation, entries) =
            match known(format_args!("{what}.interpolation"), &sampler.interpolation)? {
                animation::Interpolation::Step => (Interpolation::Step, times.len()),
                animation::Interpolation::Linear => (Interpolation::Linear, times.len()),
                animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3 * times.len()),
            };
        let (output, values) = (format!("{what}.output"), sampler.output);
        let vectors = || {
            Ok::<_, Error>(
                self.floats(&output, values, Wanted::All)?
                    .into_iter()
                    .map(Vec3::from_array)
                    .collect(),
            )
        };
        let keys = match property {
            Property::Translation => Keys::Translation(vectors()?),
            Property::Scale => Keys::Scale(vectors()?),
            Property::Rotation => Keys::Rotation(
                self.floats(&output, values, Wanted::All)?
                    .into_iter()
                    .map(Quat::from_array)
                    .collect(),
            ),
            Property::MorphTargetWeights => {
                Keys::Weights(self.floats::<1>(&output, values, Wanted::All)?.into_flattened())
            }
        };
        let targets =
            if let Keys::Weights(all) = &keys { all.len().checked_div(entries) } else { None };
        Ok((within(what, Channel::new(&times, keys, interpolation))?, targets))
    }
}
