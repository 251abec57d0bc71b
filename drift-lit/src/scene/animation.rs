//! Keyframes that move the nodes of a scene.

use super::node::Node;
use super::store::Scene;
use crate::check;
use crate::error::Error;
use drift_types::glam::{Quat, Vec3, Vec4};
use std::ops::{Add, Mul};
use std::sync::Arc;

/// How a value goes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// It stays until the next.
    Step,
    /// Evenly, and for a rotation by the shorter arc.
    #[default]
    Linear,
    /// By a Hermite spline. Each key has three entries: its incoming tangent, its value and its outgoing
    /// tangent, with tangents in units a second.
    Cubic,
}

/// What a channel sets, with its values in the order of its keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Keys {
    /// A node's translation.
    Translation(Vec<Vec3>),
    /// A node's rotation.
    Rotation(Vec<Quat>),
    /// A node's scale.
    Scale(Vec<Vec3>),
    /// A mesh's morph weights. Each entry is a run with a weight for each target.
    Weights(Vec<f32>),
}

/// The keys of one property. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Channel {
    times: Arc<[f32]>,
    keys: Arc<Keys>,
    interpolation: Interpolation,
    /// How many of the keys' items make one entry.
    width: usize,
}

impl Channel {
    /// `times` are in seconds, and never go back. Before the first and after the last, the value stays.
    pub fn new(times: &[f32], keys: Keys, interpolation: Interpolation) -> Result<Self, Error> {
        check::that(!times.is_empty(), "times", "is empty")?;
        check::finite("times", times)?;
        if let Some(at) = times.windows(2).position(|pair| pair[0] > pair[1]) {
            let cause = format_args!(
                "is {}, which is before the {} in front of it",
                times[at + 1],
                times[at]
            );
            return Err(check::invalid(format_args!("times[{}]", at + 1), cause));
        }
        let entries = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let (len, width, is_finite) = match &keys {
            Keys::Translation(all) | Keys::Scale(all) => {
                (all.len(), 1, all.iter().all(|v| v.is_finite()))
            }
            Keys::Rotation(all) => (all.len(), 1, all.iter().all(|v| v.is_finite())),
            Keys::Weights(all) => {
                (all.len(), (all.len() / entries).max(1), all.iter().all(|v| v.is_finite()))
            }
        };
        let reason = format_args!("there are {} times, and it is {interpolation:?}", times.len());
        check::len("keys", len, entries * width, reason)?;
        check::that(is_finite, "keys", "holds a number that is not finite")?;
        Ok(Self { times: times.into(), keys: keys.into(), interpolation, width })
    }

    fn apply(&self, scene: &mut Scene, node: Node, time: f32) -> Result<(), Error> {
        let mut transform = scene.transform(node)?;
        match &*self.keys {
            Keys::Translation(all) => {
                transform.translation = self.sample(time, |at| all[at], Vec3::lerp)
            }
            Keys::Scale(all) => transform.scale = self.sample(time, |at| all[at], Vec3::lerp),
            Keys::Rotation(all) => {
                let unit = |sum: Vec4| Quat::from_vec4(sum.normalize_or(Vec4::W));
                let arc = |a, b, share| unit(a).slerp(unit(b), share).into();
                transform.rotation = unit(self.sample(time, |at| all[at].into(), arc));
            }
            Keys::Weights(all) => {
                let line = |a: f32, b: f32, share: f32| a + (b - a) * share;
                let weight = |target| self.sample(time, |at| all[at * self.width + target], line);
                return scene.set_morph_weights(node, &Vec::from_iter((0..self.width).map(weight)));
            }
        }
        scene.set_transform(node, transform)
    }

    fn sample<T: Add<Output = T> + Mul<f32, Output = T>>(
        &self,
        time: f32,
        entry: impl Fn(usize) -> T,
        blend: impl Fn(T, T, f32) -> T,
    ) -> T {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let value = |key| entry(if is_cubic { 3 * key + 1 } else { key });
        let next = self.times.partition_point(|&key| key <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(last);
        }
        let span = self.times[next] - self.times[last];
        let done = (time - self.times[last]) / span;
        if !is_cubic {
            return blend(value(last), value(next), done);
        }
        let (left, eased) = (1.0 - done, done * done * (3.0 - 2.0 * done));
        value(last) * (1.0 - eased)
            + value(next) * eased
            + entry(3 * last + 2) * (span * done * left * left)
            + entry(3 * next) * (-span * done * done * left)
    }
}

/// Channels that play together, each on a node.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    name: String,
    channels: Vec<(Node, Channel)>,
}

impl Animation {
    /// One with no channels.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), channels: Vec::new() }
    }

    /// Adds a channel.
    pub fn push(&mut self, node: Node, channel: Channel) {
        self.channels.push((node, channel));
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seconds of its last key, or 0.
    pub fn duration(&self) -> f32 {
        self.channels
            .iter()
            .filter_map(|(_, channel)| channel.times.last())
            .fold(0.0, |a, &b| b.max(a))
    }

    /// Poses its nodes as at `time` seconds, less any that are no longer in the scene. It does not loop.
    pub fn apply(&self, scene: &mut Scene, time: f32) -> Result<(), Error> {
        check::finite("time", [time])?;
        for (node, channel) in &self.channels {
            if scene.contains(*node) {
                channel.apply(scene, *node, time)?;
            }
        }
        Ok(())
    }
}
