//! Shaders, keys and variants: all that can be known with no device.

use crate::error::Error;
use crate::source_map::SourceMap;
use crate::table::{Embedded, ShaderRef, Table};
use drift_types::reflect::{Binding, EntryPoint, Override, Stages};
use drift_types::table::{KeyError, Program};
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

/// A value for each feature of one shader. Generated Rust implements it for each shader's key.
pub trait Key: Copy + Default + Eq + std::hash::Hash + fmt::Debug + Send + Sync + 'static {
    #[doc(hidden)]
    fn to_bits(self) -> u128;
    #[doc(hidden)]
    fn from_bits(bits: u128) -> Self;
}

/// The key of a shader that was found by name. It means something only to the [`Shader`] that made
/// it. The default gives every feature its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UntypedKey(u128);

impl Key for UntypedKey {
    #[inline]
    fn to_bits(self) -> u128 {
        self.0
    }

    #[inline]
    fn from_bits(bits: u128) -> Self {
        Self(bits)
    }
}

/// One shader of a [`Table`], whose variants are picked by keys of type `K`.
#[derive(Clone)]
pub struct Shader<K> {
    table: Table,
    name: Cow<'static, str>,
    key: PhantomData<fn(K) -> K>,
}

impl Table {
    /// The shader of that name.
    pub fn shader(&self, name: &str) -> Result<Shader<UntypedKey>, Error> {
        self.contents()?.find(name)?;
        Ok(Shader::loaded(self.clone(), name))
    }

    /// Every shader, by name.
    pub fn shaders(&self) -> Result<Vec<Shader<UntypedKey>>, Error> {
        let shaders = &self.contents()?.table.shaders;
        Ok(shaders.iter().map(|shader| Shader::loaded(self.clone(), &shader.name)).collect())
    }
}

impl Embedded {
    /// One of its shaders.
    pub const fn shader<K>(&'static self, name: &'static str) -> Shader<K> {
        Shader::embedded(self.table(), name)
    }
}

impl<K> Shader<K> {
    const fn embedded(table: Table, name: &'static str) -> Self {
        Self { table, name: Cow::Borrowed(name), key: PhantomData }
    }

    fn loaded(table: Table, name: &str) -> Self {
        Self { table, name: Cow::Owned(name.into()), key: PhantomData }
    }

    pub(crate) fn open(&self) -> Result<ShaderRef, Error> {
        self.table.contents()?.find(&self.name)
    }

    /// Its name in the manifest.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The table that holds it.
    pub fn table(&self) -> &Table {
        &self.table
    }
}

impl<K: Key> Shader<K> {
    /// The WGSL and reflection of `key`'s variant. A key that a rule forbids is an error that gives
    /// the rule's reason.
    ///
    /// A key of an on-demand shader that is not prebuilt is composed by this call, each time.
    pub fn variant(&self, key: K) -> Result<Variant, Error> {
        let (shader, key) = (self.open()?, key.to_bits());
        if shader.must_compose(key) {
            return composed(&shader, key, false);
        }
        let program = shader.variant(key).map_err(|cause| shader.key_error(cause))?;
        Ok(Variant { shader, key, program })
    }

    /// The WGSL and reflection of the stand-in for `key`. `None` if no feature is dynamic.
    pub fn stand_in(&self, key: K) -> Result<Option<Variant>, Error> {
        let shader = self.open()?;
        if shader.must_compose(key.to_bits()) && shader.has_stand_ins() {
            return composed(&shader, key.to_bits(), true).map(Some);
        }
        let variant = self.variant(key)?;
        Ok(variant.shader.stand_in(variant.key).map(|program| Variant { program, ..variant }))
    }

    /// A key for each variant. Features with `mode = "override"` have their defaults, or else the
    /// first values that the rules allow. For an on-demand shader it is [`Error::Unlisted`].
    pub fn keys(&self) -> Result<Vec<K>, Error> {
        Ok(variant_keys(&self.open()?)?.map(K::from_bits).collect())
    }

    /// Reads a key such as `INSTANCED,SHADOWS=MAP`, or `default`. It does not check the rules.
    pub fn parse_key(&self, text: &str) -> Result<K, Error> {
        let shader = self.open()?;
        shader.features.parse(text).map(K::from_bits).map_err(|cause| shader.key_error(cause))
    }

    /// Writes a key as [`Self::parse_key`] reads it.
    pub fn format_key(&self, key: K) -> Result<String, Error> {
        let shader = self.open()?;
        match shader.features.check(key.to_bits()) {
            Err(cause @ KeyError::OutOfRange) => Err(shader.key_error(cause)),
            _ => Ok(shader.features.describe(key.to_bits())),
        }
    }
}

impl<K> fmt::Debug for Shader<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shader").field(&self.name).finish()
    }
}

fn composed(shader: &ShaderRef, key: u128, is_stand_in: bool) -> Result<Variant, Error> {
    shader.features.check(key).map_err(|cause| shader.key_error(cause))?;
    crate::composing::require_composer(shader, key)?;
    let (shader, program) = shader.compose(key, is_stand_in).map_err(|cause| Error::Compose {
        shader: shader.name.clone(),
        key: shader.features.describe(key),
        cause,
    })?;
    Ok(Variant { shader, key, program })
}

/// One key that the rules allow for each variant.
pub(crate) fn variant_keys(shader: &ShaderRef) -> Result<impl Iterator<Item = u128>, Error> {
    if shader.on_demand.is_some() {
        return Err(Error::Unlisted { shader: shader.name.clone() });
    }
    let overrides: Vec<_> = shader.features.features.iter().filter(|f| f.is_override).collect();
    // Counts through the overrides' values as an odometer does.
    let next = move |&key: &u128| {
        let turning = overrides.iter().position(|f| f.get(key) + 1 < f.values.count())?;
        let key = overrides[..turning].iter().fold(key, |key, f| f.set(key, 0));
        Some(overrides[turning].set(key, overrides[turning].get(key) + 1))
    };
    Ok(shader.variants.keys.iter().filter_map(move |&key| {
        std::iter::successors(Some(key), &next).find(|&key| shader.features.check(key).is_ok())
    }))
}

/// Sets a feature by name.
pub fn set_feature<K: Key>(
    shader: &Shader<K>,
    key: K,
    name: &str,
    value: &str,
) -> Result<K, Error> {
    let shader = shader.open()?;
    let bits = shader.features.set(key.to_bits(), name, value);
    bits.map(K::from_bits).map_err(|cause| shader.key_error(cause))
}

/// Writes a key, or its bits if the table cannot be read.
pub fn display_key<K: Key>(shader: &Shader<K>, key: K, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.pad(&shader.format_key(key).unwrap_or_else(|_| format!("{:#x}", key.to_bits())))
}

/// The WGSL and reflection of one variant or stand-in: enough to build its pipeline yourself.
#[derive(Clone)]
pub struct Variant {
    shader: ShaderRef,
    key: u128,
    program: Program,
}

impl Variant {
    /// The text of the shader's `source`.
    pub fn wgsl(&self) -> String {
        self.shader.table().wgsl(&self.shader, self.program.text)
    }

    /// The text that holds the vertex stage, when the manifest takes it from another file.
    pub fn vertex_wgsl(&self) -> Option<String> {
        self.program.vertex_text.map(|text| self.shader.table().wgsl(&self.shader, text))
    }

    /// Where each part of [`Self::wgsl`] was written, if the table was built with `source_map`.
    pub fn source_map(&self) -> Option<SourceMap> {
        SourceMap::of(&self.shader, self.program.text)
    }

    /// The same for [`Self::vertex_wgsl`].
    pub fn vertex_source_map(&self) -> Option<SourceMap> {
        SourceMap::of(&self.shader, self.program.vertex_text?)
    }

    /// The pipeline constants that give [`Self::wgsl`] the key's override-mode features.
    pub fn constants(&self) -> Vec<(String, f64)> {
        self.shader.feature_constants(self.program.text, self.key)
    }

    /// The same for [`Self::vertex_wgsl`].
    pub fn vertex_constants(&self) -> Vec<(String, f64)> {
        let text = self.program.vertex_text;
        text.map(|text| self.shader.feature_constants(text, self.key)).unwrap_or_default()
    }

    /// The entry points, those of the vertex file first.
    pub fn entry_points(&self) -> impl Iterator<Item = &EntryPoint> {
        self.shader.entry_points_of(self.program)
    }

    /// The bindings that the entry points use, by group and binding, each with the stages that use
    /// it. A stand-in's own uniform is not among them.
    pub fn bindings(&self) -> impl Iterator<Item = (&Binding, Stages)> {
        self.shader.table().bindings_of(&self.shader, self.program).into_iter()
    }

    /// The overrides that its texts declare.
    pub fn overrides(&self) -> impl Iterator<Item = &Override> {
        self.program.texts().flat_map(|text| self.shader.overrides_of(text))
    }

    /// The key's dynamic features as a stand-in reads them: what the manifest's `dynamic_bits`
    /// function must return.
    pub fn dynamic_bits(&self) -> u32 {
        self.shader.features.dynamic_bits(self.key)
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Variant({} {})", self.shader.name, self.shader.features.describe(self.key))
    }
}
