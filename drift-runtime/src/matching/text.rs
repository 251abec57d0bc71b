//! Compares a record with a binding whose table has no generated Rust, and so no offsets.
//!
//! The names, order and types of members are read from drift's formatted WGSL, in which each member
//! has a line. The size is the table's. Whatever cannot be read, such as an alias, passes.

use drift_types::layout::{Kind, Type};
use drift_types::reflect::Binding;

/// The end of a sentence that says why `binding` cannot take a buffer of `record`, unless it can.
pub(crate) fn misfit(record: &Type, binding: &Binding, declarations: &[&str]) -> Option<String> {
    let (text, mut wgsl) = (Text(declarations), binding.wgsl_type.as_str());
    if binding.count.is_some() {
        wgsl = element_of(wgsl, "binding_array<")?.0;
    }
    if let (Kind::Plain(_) | Kind::Array { .. } | Kind::Constants(_), [members]) =
        (record.kind(), &text.structs(wgsl)[..])
        && let [(_, only)] = members[..]
    {
        wgsl = only;
    }
    let size = match (record.kind(), element_of(wgsl, "array<")) {
        (Kind::Array { element, .. }, Some((_, None))) => Some(element.stride()),
        (Kind::Array { len: None, .. }, _) => None,
        _ => Some(record.size()),
    };
    let cause = text.difference(record, wgsl).or_else(|| {
        let (ours, theirs) = (size?, binding.min_size());
        (ours as u64 != theirs)
            .then(|| format!("it takes {ours} bytes in Rust and {theirs} in WGSL"))
    })?;
    Some(format!("is given a buffer of `{record}`, which has another layout: {cause}"))
}

struct Text<'a>(&'a [&'a str]);

/// The name and type of each member of a struct, less its padding.
type Members<'a> = Vec<(&'a str, &'a str)>;

impl<'a> Text<'a> {
    /// Each form of the struct `name`, which may lack the prefix of its module.
    fn structs(&self, name: &str) -> Vec<Members<'a>> {
        let forms = self.0.iter().filter_map(|declaration| {
            let (own, body) = declaration.strip_prefix("struct ")?.split_once(" {")?;
            let prefix = own.strip_suffix(name)?;
            (prefix.is_empty() || prefix.ends_with("__")).then_some(body)
        });
        let member = |line: &'a str| {
            let (head, ty) = line.strip_suffix(',')?.split_once(": ")?;
            Some((head.rsplit(' ').next()?, ty))
        };
        let members =
            |body: &'a str| body.lines().filter_map(member).filter(|(name, _)| !is_padding(name));
        forms.map(|body| members(body).collect()).collect()
    }

    fn difference(&self, rust: &Type, wgsl: &str) -> Option<String> {
        let unlike = || Some(format!("it is `{rust}` in Rust and `{wgsl}` in WGSL"));
        if let Some((theirs, _)) = element_of(wgsl, "array<") {
            let Kind::Array { element, .. } = rust.kind() else { return unlike() };
            return self.difference(element, theirs);
        }
        if let Some(theirs) = plain(wgsl) {
            return if plain(&rust.to_string()) == Some(theirs) { None } else { unlike() };
        }
        let mut first = None;
        for members in self.structs(wgsl) {
            let Kind::Struct(_) = rust.kind() else { return unlike() };
            first.get_or_insert(self.member_difference(rust, &members)?);
        }
        first
    }

    fn member_difference(&self, rust: &Type, members: &Members<'_>) -> Option<String> {
        let fields = Vec::from_iter(rust.fields().iter().filter(|field| !is_padding(field.name)));
        if let Some((name, _)) =
            members.iter().find(|(name, _)| fields.iter().all(|f| f.name != *name))
        {
            return Some(format!("field `{name}` is in WGSL but not in Rust"));
        }
        fields.iter().enumerate().find_map(|(index, field)| {
            let name = field.name;
            match members.iter().position(|(other, _)| *other == name) {
                None => Some(format!("field `{name}` is in Rust but not in WGSL")),
                Some(at) if at != index => {
                    Some(format!("field `{name}` is in another place in WGSL"))
                }
                Some(at) => {
                    Some(format!("field `{name}`: {}", self.difference(field.ty, members[at].1)?))
                }
            }
        })
    }
}

fn is_padding(name: &str) -> bool {
    name.starts_with('_') || name.starts_with("pad")
}

/// The element and the length of a type that starts with `open`.
fn element_of<'a>(wgsl: &'a str, open: &str) -> Option<(&'a str, Option<&'a str>)> {
    let inside = wgsl.strip_prefix(open)?.strip_suffix('>')?;
    let mut depth = 0;
    let comma = inside.find(|c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    });
    Some(comma.map_or((inside, None), |at| (&inside[..at], Some(&inside[at + 1..]))))
}

/// The shape and the scalar of a scalar, a vector or a matrix. An atomic is its scalar.
fn plain(wgsl: &str) -> Option<(&str, &'static str)> {
    const SCALARS: [(&str, &str); 4] = [("f32", "f"), ("u32", "u"), ("i32", "i"), ("f16", "h")];
    let end = match wgsl.as_bytes() {
        [b'v', b'e', b'c', b'2'..=b'4', ..] => 4,
        [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', ..] => 6,
        _ => 0,
    };
    let (shape, rest) = wgsl.split_at(end);
    let name = rest.trim_start_matches("atomic").trim_matches(['<', '>']);
    let scalar = SCALARS.iter().find(|(full, short)| name == *full || end > 0 && rest == *short)?;
    Some((shape, scalar.0))
}
