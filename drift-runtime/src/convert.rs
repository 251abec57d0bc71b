//! Conversions between keys that lose nothing.

use crate::error::Error;
use crate::shader::{Key, Shader};
use crate::table::ShaderRef;
use drift_types::table::{Feature, KeyError};

/// The [`Key`] of a shader in generated Rust, which knows its shader. Only that Rust implements it.
// Users check that Rust in, so a new item needs a default.
pub trait TypedKey: Key {
    #[doc(hidden)]
    fn __shader() -> &'static Shader<Self>;

    /// Each feature that the manifest fixes at other than its default, with the value.
    #[doc(hidden)]
    const __FIXED: &'static [(&'static str, &'static str)] = &[];

    /// The key of another shader that gives every feature the value that it has here.
    ///
    /// `From` drops what the other shader lacks or fixes. Here that is an [`Error::Conversion`],
    /// which names the feature. A feature that a shader lacks has its default there.
    fn convert<T: TypedKey>(self) -> Result<T, Error> {
        let (from, to) = (Self::__shader().open()?, T::__shader().open()?);
        let conversion = Conversion { from: &from, to: &to, fixed: T::__FIXED };
        let (source, mut key) = (self.to_bits(), 0);
        for feature in &from.features.features {
            key = conversion.carry(key, feature, feature.get(source))?;
        }
        for &(name, value) in Self::__FIXED {
            key = conversion.carry_by_name(key, name, value, None)?;
        }
        Ok(T::from_bits(key))
    }
}

struct Conversion<'a> {
    from: &'a ShaderRef,
    to: &'a ShaderRef,
    /// What `to` fixes.
    fixed: &'a [(&'a str, &'a str)],
}

impl Conversion<'_> {
    /// Gives `key` the value at `index` of `feature`. This runs for each draw, so the usual cases
    /// spell no value.
    fn carry(&self, key: u128, feature: &Feature, index: u32) -> Result<u128, Error> {
        let Feature { name, values, .. } = feature;
        if index >= values.count() {
            return Err(self.from.key_error(KeyError::OutOfRange));
        }
        match self.to.features.feature(name) {
            Some(theirs) if theirs.values == *values => Ok(theirs.set(key, index)),
            None if index == 0 && self.fixed_value(name).is_none() => Ok(key),
            _ => self.carry_by_name(key, name, &values.label(index), Some(feature)),
        }
    }

    /// `feature` is `None` for one that `from` fixes.
    fn carry_by_name(
        &self,
        key: u128,
        name: &str,
        value: &str,
        feature: Option<&Feature>,
    ) -> Result<u128, Error> {
        let cause = match (self.to.features.feature(name), self.fixed_value(name)) {
            (Some(theirs), _) => match theirs.values.parse(value) {
                Some(index) => return Ok(theirs.set(key, index)),
                None => "has no such value".to_owned(),
            },
            (None, Some(fixed)) if fixed == value => return Ok(key),
            (None, Some(fixed)) => format!("fixes it at {fixed}"),
            (None, None) => match feature {
                Some(feature) => format!("always has {}", feature.values.label(0)),
                None => "lacks it".to_owned(),
            },
        };
        Err(Error::Conversion {
            from: self.from.name.clone(),
            to: self.to.name.clone(),
            feature: name.into(),
            value: value.into(),
            cause,
        })
    }

    fn fixed_value(&self, name: &str) -> Option<&str> {
        self.fixed.iter().find(|(fixed, _)| *fixed == name).map(|(_, value)| *value)
    }
}
