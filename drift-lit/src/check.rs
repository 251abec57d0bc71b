//! Checks on what users hand in. Each names what it refuses.

use crate::error::Error;
use drift_types::glam::Vec3;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

pub(crate) fn invalid(what: impl Display, cause: impl Display) -> Error {
    Error::Invalid { what: format!("`{what}`"), cause: cause.to_string() }
}

pub(crate) fn that(holds: bool, what: impl Display, cause: impl Display) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(invalid(what, cause)) }
}

pub(crate) fn finite(what: impl Display, numbers: impl AsRef<[f32]>) -> Result<(), Error> {
    match numbers.as_ref().iter().find(|number| !number.is_finite()) {
        Some(number) => Err(invalid(what, format_args!("holds {number}, and must be finite"))),
        None => Ok(()),
    }
}

pub(crate) fn not_negative(what: impl Display, numbers: impl AsRef<[f32]>) -> Result<(), Error> {
    finite(&what, &numbers)?;
    match numbers.as_ref().iter().find(|&&number| number < 0.0) {
        Some(number) => Err(invalid(what, format_args!("holds {number}, and cannot be negative"))),
        None => Ok(()),
    }
}

pub(crate) fn color(what: impl Display, color: Vec3) -> Result<(), Error> {
    not_negative(what, color.to_array())
}

pub(crate) fn positive(what: impl Display, number: f32) -> Result<(), Error> {
    let holds = number > 0.0 && number.is_finite();
    that(holds, what, format_args!("is {number}, and must be finite and above 0"))
}

pub(crate) fn within<T: PartialOrd + Display>(
    what: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    let (least, most) = (range.start(), range.end());
    that(
        range.contains(&value),
        what,
        format_args!("is {value}, and must be from {least} to {most}"),
    )
}

pub(crate) fn fraction(what: impl Display, number: f32) -> Result<(), Error> {
    within(what, number, 0.0..=1.0)
}

/// A range of metres that is not empty.
pub(crate) fn distances(what: impl Display, range: &Range<f32>) -> Result<(), Error> {
    not_negative(&what, [range.start, range.end])?;
    that(range.start < range.end, what, format_args!("is {range:?}, which is empty"))
}

/// `reason` says where `expected` comes from.
pub(crate) fn len(
    what: impl Display,
    len: usize,
    expected: usize,
    reason: impl Display,
) -> Result<(), Error> {
    that(
        len == expected,
        what,
        format_args!("has a length of {len}, and needs {expected}: {reason}"),
    )
}

/// Returns the direction at unit length.
pub(crate) fn direction(what: impl Display, direction: Vec3) -> Result<Vec3, Error> {
    direction
        .try_normalize()
        .ok_or_else(|| invalid(what, format_args!("is {direction}, which is no direction")))
}

/// Returns the rotation at exactly unit length.
pub(crate) fn rotation(
    what: impl Display,
    rotation: drift_types::glam::Quat,
) -> Result<drift_types::glam::Quat, Error> {
    // Quantised rotations are a little off.
    let length = rotation.length();
    let cause = format_args!("has a length of {length}, and must be a unit quaternion");
    that((length - 1.0).abs() < 0.01, what, cause).map(|()| rotation / length)
}
