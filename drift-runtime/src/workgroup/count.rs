//! The workgroup of one compute pipeline.

use super::expression::workgroup_size;
use super::value::Value;
use crate::error::Error;
use crate::table::{ShaderRef, constant_name};
use drift_types::DispatchIndirectArgs;
use drift_types::glam::{UVec2, UVec3};
use drift_types::reflect::{Stage, WorkgroupAxis};

/// How many invocations a dispatch needs along each axis. It comes from a number, from two or three
/// `u32`s as an array or a vector, or from a texture's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Items([i128; 3]);

macro_rules! from {
    ($($ty:ty => |$from:ident| $axes:expr,)*) => {$(
        impl From<$ty> for Items {
            fn from($from: $ty) -> Self {
                Self($axes.map(|count| count as i128))
            }
        }
    )*};
}

from! {
    u32 => |count| [count, 1, 1],
    u64 => |count| [count, 1, 1],
    usize => |count| [count, 1, 1],
    // A literal with no suffix is one of these.
    i32 => |count| [count, 1, 1],
    [u32; 2] => |axes| [axes[0], axes[1], 1],
    [u32; 3] => |axes| axes,
    UVec2 => |axes| [axes.x, axes.y, 1],
    UVec3 => |axes| axes.to_array(),
    wgpu::Extent3d => |size| [size.width, size.height, size.depth_or_array_layers],
}

#[derive(Debug)]
pub(crate) struct Workgroup {
    /// Names the entry point in a message.
    subject: String,
    size: Option<[u32; 3]>,
    /// The most workgroups that the device allows along an axis.
    limit: u32,
}

impl Workgroup {
    /// That of the entry point `entry` in one of `shader`'s texts, under the pipeline's `constants`.
    pub fn new(
        device: &wgpu::Device,
        (shader, text, entry): (&ShaderRef, u32, &str),
        constants: &[(&str, f64)],
    ) -> Self {
        let mut points = shader.entries_of(text).map(|entry| shader.table().entry_point(entry));
        let point = points.find(|point| point.stage == Stage::Compute && point.name == entry);
        let axes = point.map_or(&[][..], |point| &point.workgroup_size);
        let is_fixed = axes.iter().all(|axis| matches!(axis, WorkgroupAxis::Fixed(_)));
        let sizes = match is_fixed || constants.is_empty() {
            true => axes.iter().map(WorkgroupAxis::default_size).collect(),
            false => {
                let overrides = Vec::from_iter(shader.overrides_of(text).map(|declared| {
                    let given = constants.iter().find(|(name, _)| *name == constant_name(declared));
                    (declared, given.map(|&(_, value)| Value::Float(value, false)))
                }));
                let wgsl = shader.table().wgsl(shader, text);
                let axis = |(index, axis): (usize, &WorkgroupAxis)| match *axis {
                    WorkgroupAxis::Fixed(size) => Some(size),
                    _ => workgroup_size(&wgsl, entry, index, &overrides),
                };
                axes.iter().enumerate().map(axis).collect::<Option<Vec<_>>>()
            }
        };
        Self {
            subject: format!("`{entry}` of shader `{}`", shader.name),
            size: sizes
                .and_then(|sizes| sizes.try_into().ok())
                .filter(|size: &[u32; 3]| !size.contains(&0)),
            limit: device.limits().max_compute_workgroups_per_dimension,
        }
    }

    pub fn refusal(&self, cause: String) -> Error {
        Error::Dispatch { what: self.subject.clone(), cause }
    }

    pub fn size(&self) -> Result<[u32; 3], Error> {
        self.size.ok_or_else(|| {
            self.refusal(
                "drift cannot work out its `@workgroup_size` from the overrides. Write it with \
                 operators, conversions, `min`, `max`, `clamp` and `select`, or count the \
                 workgroups yourself"
                    .into(),
            )
        })
    }

    /// The fewest workgroups that have an invocation for each of `items`.
    pub fn count(&self, Items(items): Items) -> Result<DispatchIndirectArgs, Error> {
        let (size, limit) = (self.size()?, self.limit);
        let count = |axis: usize| {
            let (count, size, name) = (items[axis], size[axis], ["x", "y", "z"][axis]);
            let count = u128::try_from(count)
                .map_err(|_| self.refusal(format!("it is given {count} items")))?;
            let needed = if items.contains(&0) { 0 } else { count.div_ceil(size.into()) };
            u32::try_from(needed).ok().filter(|&needed| needed <= limit).ok_or_else(|| {
                Error::DoesNotFit {
                    what: format!("a dispatch of {}", self.subject),
                    cause: format!(
                        "`max_compute_workgroups_per_dimension` is {limit} and it needs {needed} \
                         along {name}, for {count} items in workgroups of {size}"
                    ),
                }
            })
        };
        Ok(DispatchIndirectArgs { x: count(0)?, y: count(1)?, z: count(2)? })
    }
}
