//! The constructor of each group's struct, which checks typed buffers at compile time.

use super::input::Input;
use super::names::{ITEM, buffer_constant, code, quote};
use drift_types::order;
use drift_types::reflect::{Binding, Resource};
use std::fmt::Write;

/// One field of a group's struct.
pub(super) struct GroupField<'a> {
    pub name: String,
    /// Its Rust type, less any `Option`.
    pub ty: String,
    pub is_optional: bool,
    /// Each form of its binding. The struct of a group that it extends has none.
    pub forms: Vec<&'a Binding>,
}

impl GroupField<'_> {
    /// Its type parameter, its type as a parameter, its check and its value. Only a buffer has the
    /// first and the third.
    fn as_parameter(&self, input: &Input, index: usize) -> [String; 4] {
        let Self { name, ty, forms, .. } = self;
        let is_buffer = |form: &&Binding| {
            matches!(form.resource, Resource::Buffer { .. }) && form.count.is_none()
        };
        if !forms.first().is_some_and(is_buffer) {
            return [String::new(), ty.clone(), String::new(), name.clone()];
        }
        let hashes = order::distinct(forms.iter().map(|form| form.layout_hash));
        let check = match hashes.iter().all(|hash| input.buffers.contains_key(hash)) {
            true => format!(
                "        const {{ ::drift_runtime::types::__private::assert_fits({}, B{index}::RECORD.as_ref(), &[{}]) }};\n",
                quote(&forms[0].name),
                Vec::from_iter(hashes.into_iter().map(buffer_constant)).join(", "),
            ),
            false => String::new(),
        };
        let generic = format!("B{index}: ::drift_runtime::BufferSource<'a>, ");
        [generic, format!("B{index}"), check, format!("{name}.into_binding()")]
    }
}

/// `of` for the struct `rust`, and a setter for each of its optional fields. The struct is in its
/// user's crate, which may have given it a `new`.
pub(super) fn emit(input: &Input, rust: &str, fields: &[GroupField<'_>], out: &mut String) {
    if fields.is_empty() {
        return;
    }
    let [mut generics, mut parameters, mut checks, mut values, mut setters]: [String; 5] =
        Default::default();
    for (index, field) in fields.iter().enumerate() {
        let (name, [generic, ty, check, value]) = (&field.name, field.as_parameter(input, index));
        if field.is_optional {
            _ = write!(values, "{name}: ::core::option::Option::None, ");
            _ = write!(
                setters,
                "
    /// Gives {}.
    #[must_use]
    pub fn with_{name}<{}>(mut self, {name}: {ty}) -> Self {{
{check}        self.{name} = ::core::option::Option::Some({value});
        self
    }}
",
                code(&field.forms[0].name),
                generic.trim_end_matches(", "),
            );
        } else {
            generics += &generic;
            checks += &check;
            _ = write!(parameters, "{name}: {ty}, ");
            _ = write!(values, "{name}: {value}, ");
        }
    }
    let [generics, parameters, values] =
        [&generics, &parameters, &values].map(|list: &String| list.trim_end_matches(", "));
    _ = writeln!(
        out,
        "
{ITEM}
impl<'a> {rust}<'a> {{
    /// The resources that every layout needs. A typed buffer whose record has another layout than
    /// its binding does not compile.
    pub fn of<{generics}>({parameters}) -> Self {{
{checks}        Self {{ {values} }}
    }}
{setters}}}"
    );
}
