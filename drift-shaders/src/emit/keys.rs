//! Each shader's key, and the conversions between keys.

use super::enums::{DERIVE, GPU_TYPE, enum_name, types_of};
use super::file::{File, ITEM, emit};
use super::names::{Scope, camel, code, path, quote, shouty, snake};
use drift_types::table::{Feature, Shader, Values};

/// Methods that every key has. A getter of the same name gains an underscore.
const KEY_METHODS: &[&str] =
    &["clone", "default", "from", "from_str", "into", "new", "to_string", "try_with", "variant"];

fn key_name(shader: &str) -> String {
    camel(&format!("{shader}_key"))
}

fn static_name(shader: &Shader) -> String {
    let name = shouty(&shader.name);
    if name == "TABLE" { name + "_" } else { name }
}

impl File<'_> {
    pub(super) fn key(&mut self, shader: &Shader) -> Result<(), String> {
        let (name, key, constant) = (&shader.name, key_name(&shader.name), static_name(shader));
        self.values.claim(&constant, format!("the shader `{name}`"))?;
        self.types.claim(&key, format!("the key of the shader `{name}`"))?;
        for feature in &shader.features.features {
            if !feature.shared && feature.values != Values::Flag {
                let rust = enum_name(name, feature);
                self.types.claim(&rust, format!("the feature `{}` of `{name}`", feature.name))?;
                self.feature_enum(&rust, feature)?;
            }
        }

        let fixed = self.input.fixed.get(name.as_str()).map_or(&[][..], Vec::as_slice);
        let out = &mut self.out;
        emit!(out, "\n/// The shader {}.\n{ITEM}", code(name));
        emit!(
            out,
            "pub static {constant}: ::drift_runtime::Shader<{key}> = __EMBEDDED.shader({});",
            quote(name)
        );
        emit!(out, "\n/// A value for each feature of the shader {}.", code(name));
        if !shader.features.rules.is_empty() {
            emit!(out, "///\n/// Asking for a key that breaks one of these rules is an error:");
        }
        for rule in &shader.features.rules {
            emit!(out, "/// - {}", code(&rule.require));
        }
        emit!(
            out,
            "{ITEM}\n{DERIVE}
pub struct {key} {{ bits: u128 }}

{ITEM}
impl {key} {{
    /// Gives every feature its default.
    pub const fn new() -> Self {{ Self {{ bits: 0 }} }}

    /// Sets a feature by its name and value, as the manifest spells them.
    pub fn try_with(self, feature: &str, value: &str) -> ::core::result::Result<Self, ::drift_runtime::Error> {{
        ::drift_runtime::__generated::set_feature(&{constant}, self, feature, value)
    }}

    /// The variant's WGSL and reflection, or the rule that forbids it.
    pub fn variant(self) -> ::core::result::Result<::drift_runtime::Variant, ::drift_runtime::Error> {{
        {constant}.variant(self)
    }}"
        );
        let mut methods = Scope::default();
        for feature in &shader.features.features {
            accessors(out, &mut methods, shader, feature)?;
        }
        emit!(
            out,
            "}}

{ITEM}
impl ::drift_runtime::Key for {key} {{
    #[inline]
    fn to_bits(self) -> u128 {{ self.bits }}
    #[inline]
    fn from_bits(bits: u128) -> Self {{ Self {{ bits }} }}
}}

{ITEM}
impl ::drift_runtime::TypedKey for {key} {{
    const __FIXED: &'static [(&'static str, &'static str)] = &{fixed:?};
    fn __shader() -> &'static ::drift_runtime::Shader<Self> {{ &{constant} }}
}}

{ITEM}
impl ::core::fmt::Display for {key} {{
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
        ::drift_runtime::__generated::display_key(&{constant}, *self, f)
    }}
}}

{ITEM}
impl ::core::fmt::Debug for {key} {{
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
        ::core::write!(f, \"{key}({{}})\", self)
    }}
}}

{ITEM}
impl ::core::str::FromStr for {key} {{
    type Err = ::drift_runtime::Error;
    fn from_str(text: &str) -> ::core::result::Result<Self, Self::Err> {{ {constant}.parse_key(text) }}
}}"
        );
        Ok(())
    }

    /// `From` between the keys of each two shaders that share a feature. One of the two may be a
    /// library's.
    pub(super) fn conversions(&mut self) {
        let own = self.input.table.shaders.iter().map(|shader| {
            let shared = shader.features.features.iter().filter(|feature| feature.shared);
            (key_name(&shader.name), Vec::from_iter(shared), true)
        });
        let foreign = self.input.library_keys.iter().map(|key| {
            (format!("{}::{}", path(key.module), key_name(key.shader)), key.shared.clone(), false)
        });
        let keys = Vec::from_iter(own.chain(foreign));
        let pairs = keys.iter().flat_map(|from| keys.iter().map(move |to| (from, to)));
        for ((from, theirs, from_is_own), (to, ours, to_is_own)) in pairs {
            let in_both = ours.iter().filter(|f| theirs.iter().any(|other| other.name == f.name));
            let copies = in_both.map(|f| format!(".{}(key.{}())", setter(f), getter(f)));
            let copies = String::from_iter(copies);
            if from == to || copies.is_empty() || !(*from_is_own || *to_is_own) {
                continue;
            }
            emit!(
                self.out,
                "
{ITEM}
impl ::core::convert::From<{from}> for {to} {{
    /// Copies the features that both shaders have, and drops the others. `TypedKey::convert`
    /// refuses to drop one.
    #[inline]
    fn from(key: {from}) -> Self {{ Self::new(){copies} }}
}}"
            );
        }
    }
}

fn setter(feature: &Feature) -> String {
    snake(&format!("with_{}", feature.name))
}

fn getter(feature: &Feature) -> String {
    let name = snake(&feature.name);
    if KEY_METHODS.contains(&name.as_str()) { name + "_" } else { name }
}

fn accessors(
    out: &mut String,
    methods: &mut Scope,
    shader: &Shader,
    feature: &Feature,
) -> Result<(), String> {
    let (setter, getter) = (setter(feature), getter(feature));
    for method in [&setter, &getter] {
        methods.claim(method, format!("the feature `{}` of `{}`", feature.name, shader.name))?;
    }
    let (mask, shift, name) = (feature.mask(), feature.shift, code(&feature.name));
    let (ty, read) = match feature.values {
        Values::Flag => ("bool".to_owned(), format!("self.bits & {mask:#x} != 0")),
        _ => {
            let ty = enum_name(&shader.name, feature);
            let (mut index, count) =
                (format!("((self.bits & {mask:#x}) >> {shift}) as usize"), feature.values.count());
            // Bits that hold no value read as the default. Asking for such a key is an error.
            if !count.is_power_of_two() {
                index = format!("match {index} {{ index @ ..{count} => index, _ => 0 }}");
            }
            let read = format!("{ty}::VALUES[{index}]");
            (ty, read)
        }
    };
    emit!(
        out,
        "
    /// Sets {name}.
    #[must_use]
    pub const fn {setter}(self, value: {ty}) -> Self {{ Self {{ bits: (self.bits & !{mask:#x}) | ((value as u128) << {shift}) }} }}

    /// The value of {name}.
    pub const fn {getter}(self) -> {ty} {{ {read} }}"
    );
    if types_of(feature).is_some() {
        let by_type = format!("{setter}_of");
        methods.claim(&by_type, format!("the feature `{}` of `{}`", feature.name, shader.name))?;
        emit!(
            out,
            "
    /// Sets {name} to the WGSL type of a Rust type. It does not compile if that is none of its values.
    #[must_use]
    pub const fn {by_type}<__T: {GPU_TYPE}>(self) -> Self {{ self.{setter}({ty}::of::<__T>()) }}"
        );
    }
    Ok(())
}
