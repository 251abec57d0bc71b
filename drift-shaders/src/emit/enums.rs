//! The enum of each feature that is not a flag.

use super::file::{File, ITEM, emit};
use super::names::{Scope, camel, code, quote};
use drift_compose::syntax::words::is_predeclared;
use drift_types::order;
use drift_types::table::{Feature, Values};
use rustc_hash::FxHashMap;

pub(super) const GPU_TYPE: &str = "::drift_runtime::types::GpuType";
pub(super) const DERIVE: &str =
    "#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]";

pub(super) fn enum_name(shader: &str, feature: &Feature) -> String {
    match feature.shared {
        true => camel(&feature.name),
        false => camel(&format!("{shader}_{}", feature.name)),
    }
}

/// The name of each value in the feature's enum.
fn variant_names(values: &Values) -> Vec<String> {
    match values {
        Values::Flag => Vec::new(),
        Values::Named(words) => words.iter().map(|word| camel(word)).collect(),
        Values::Numbers(numbers) => {
            let name = |&n: &i64| {
                if n < 0 { format!("Minus{}", n.unsigned_abs()) } else { format!("N{n}") }
            };
            numbers.iter().map(name).collect()
        }
    }
}

/// The WGSL of a feature's values, if they are types.
pub(super) fn types_of(feature: &Feature) -> Option<&[String]> {
    feature.meanings.as_ref().filter(|all| all.are_types).map(|all| &all.wgsl[..])
}

/// A type as `drift_types` spells it: a struct with no module, and `vec2f` as `vec2<f32>`.
fn type_as_rust_spells_it(wgsl: &str) -> String {
    let is_apart = |c: char| "<>, ".contains(c);
    let spell = |piece: &str| {
        let word = piece.trim_end_matches(is_apart);
        let (name, end) = (word.rsplit("::").next().unwrap_or(word), &piece[word.len()..]);
        let is_shape = is_predeclared(word) && (word.starts_with("vec") || word.starts_with("mat"));
        let scalars = [('f', "f32"), ('h', "f16"), ('i', "i32"), ('u', "u32")];
        match scalars
            .iter()
            .find_map(|(suffix, scalar)| Some((name.strip_suffix(*suffix)?, scalar)))
        {
            Some((shape, scalar)) if is_shape => format!("{shape}<{scalar}>{end}"),
            Some((count, _)) if count.parse::<u32>().is_ok() => format!("{count}{end}"),
            _ => format!("{name}{end}"),
        }
    };
    wgsl.split_inclusive(is_apart).map(spell).collect()
}

impl File<'_> {
    pub(super) fn shared_enums(&mut self) -> Result<(), String> {
        let table = self.input.table;
        let of_shaders = table.shaders.iter().map(|shader| &shader.features);
        let sets = of_shaders.chain(table.groups.iter().map(|group| &group.features));
        let shared = sets.flat_map(|set| &set.features).filter(|feature| feature.shared);
        let shared = FxHashMap::from_iter(shared.map(|feature| (&feature.name, feature)));
        for (name, feature) in order::by_key(shared) {
            if feature.values == Values::Flag {
                continue;
            }
            let rust = enum_name("", feature);
            self.types.claim(&rust, format!("the feature `{name}`"))?;
            match self.input.library_features.get(name) {
                Some(library) => self.reexport(library, &rust),
                None => self.feature_enum(&rust, feature)?,
            }
        }
        Ok(())
    }

    pub(super) fn feature_enum(&mut self, rust: &str, feature: &Feature) -> Result<(), String> {
        let (out, names) = (&mut self.out, variant_names(&feature.values));
        let mut scope = Scope::default();
        emit!(out, "\n/// A value of the feature {}.", code(&feature.name));
        emit!(out, "{ITEM}\n{DERIVE}\n#[derive(Debug)]\npub enum {rust} {{");
        for (index, name) in (0..).zip(&names) {
            let label = feature.values.label(index);
            scope.claim(name, format!("the value `{label}` of `{}`", feature.name))?;
            let default = if index == 0 { "\n    #[default]" } else { "" };
            let meaning = feature.meanings.as_ref().map(|all| &all.wgsl[index as usize]);
            emit!(out, "    /// {}{default}\n    {name},", code(meaning.unwrap_or(&label)));
        }
        let all = Vec::from_iter(names.iter().map(|name| format!("Self::{name}"))).join(", ");
        emit!(out, "}}\n\n{ITEM}\nimpl {rust} {{");
        emit!(out, "    /// Every value, in the manifest's order.");
        emit!(out, "    pub const VALUES: &'static [Self] = &[{all}];");
        if let Values::Numbers(numbers) = &feature.values {
            let numbers = Vec::from_iter(numbers.iter().map(i64::to_string)).join(", ");
            emit!(out, "\n    /// The number.");
            emit!(out, "    pub const fn get(self) -> i64 {{ [{numbers}][self as usize] }}");
        }
        if let Some(types) = types_of(feature) {
            let types = Vec::from_iter(types.iter().map(|wgsl| type_as_rust_spells_it(wgsl)));
            emit!(
                out,
                "
    /// The value that is the WGSL type of `T`. It does not compile if there is none.
    pub const fn of<T: {GPU_TYPE}>() -> Self {{
        const {{ Self::VALUES[::drift_runtime::types::__private::index_of_type({}, &T::TYPE, &{types:?})] }}
    }}",
                quote(&feature.name)
            );
        }
        emit!(out, "}}");
        Ok(())
    }
}
