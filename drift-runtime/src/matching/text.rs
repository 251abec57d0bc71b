//! Compares a record with a binding whose table has no generated Rust, and so no layouts.
//!
//! The names, types and offsets of members are read from drift's formatted WGSL, in which each member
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
        && let [only] = Vec::from_iter(members.iter().filter(|it| !is_padding(it.name)))[..]
    {
        wgsl = only.ty;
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

/// How deeply the structs that WGSL must support may be nested.
const DEPTH: usize = 15;

struct Text<'a>(&'a [&'a str]);

struct Member<'a> {
    attributes: &'a str,
    name: &'a str,
    ty: &'a str,
}

impl Member<'_> {
    /// The number in the attribute that starts with `open`, or `default` if it has none.
    fn attribute(&self, open: &str, default: usize) -> Option<usize> {
        let Some((_, rest)) = self.attributes.split_once(open) else { return Some(default) };
        number(rest.split_once(')')?.0)
    }
}

/// The bytes that a type takes, and its alignment.
#[derive(Clone, Copy)]
struct Extent {
    size: usize,
    align: usize,
}

impl Extent {
    fn stride(self) -> usize {
        self.size.next_multiple_of(self.align)
    }
}

impl<'a> Text<'a> {
    /// Each form of the struct `name`, which may lack the prefix of its module.
    fn structs(&self, name: &str) -> Vec<Vec<Member<'a>>> {
        let forms = self.0.iter().filter_map(|declaration| {
            let (own, body) = declaration.strip_prefix("struct ")?.split_once(" {")?;
            let prefix = own.strip_suffix(name)?;
            (prefix.is_empty() || prefix.ends_with("__")).then_some(body)
        });
        let member = |line: &'a str| {
            let (head, ty) = line.strip_suffix(',')?.split_once(": ")?;
            let (attributes, name) = head.rsplit_once(' ').unwrap_or(("", head));
            Some(Member { attributes, name, ty })
        };
        forms.map(|body| body.lines().filter_map(member).collect()).collect()
    }

    /// That of a type with a fixed size, which has one form. `depth` ends a circle of names.
    fn extent(&self, wgsl: &str, depth: usize) -> Option<Extent> {
        if let Some((element, len)) = element_of(wgsl, "array<") {
            let element = self.extent(element, depth)?;
            return Some(Extent { size: element.stride().checked_mul(number(len?)?)?, ..element });
        }
        if let Some((shape, scalar)) = plain(wgsl) {
            let width = if scalar == "f16" { 2 } else { 4 };
            let mut counts =
                shape.bytes().filter(u8::is_ascii_digit).map(|n| usize::from(n - b'0'));
            let rows = counts.next_back().unwrap_or(1);
            let align = rows.next_power_of_two() * width;
            let size = counts.next().map_or(rows * width, |columns| columns * align);
            return Some(Extent { size, align });
        }
        let [members] = &self.structs(wgsl)[..] else { return None };
        let places = self.places(members, depth.checked_sub(1)?);
        let &(offset, last) = places.last().filter(|_| places.len() == members.len())?;
        let align = places.iter().map(|(_, extent)| extent.align).max()?;
        Some(Extent { size: (offset + last.size).next_multiple_of(align), align })
    }

    /// The offset and the extent of each member, up to the first that cannot be read. A
    /// runtime-sized array counts as one element.
    fn places(&self, members: &[Member<'_>], depth: usize) -> Vec<(usize, Extent)> {
        let mut end = 0usize;
        let places = members.iter().map_while(|member| {
            let own = match element_of(member.ty, "array<") {
                Some((element, None)) => self.extent(element, depth)?,
                _ => self.extent(member.ty, depth)?,
            };
            let (size, align) =
                (member.attribute("@size(", own.size)?, member.attribute("@align(", own.align)?);
            let offset = end.checked_next_multiple_of(align)?;
            end = offset.checked_add(size)?;
            Some((offset, Extent { size, align }))
        });
        places.collect()
    }

    fn difference(&self, rust: &Type, wgsl: &str) -> Option<String> {
        let unlike = || Some(format!("it is `{rust}` in Rust and `{wgsl}` in WGSL"));
        if let Some((theirs, _)) = element_of(wgsl, "array<") {
            let Kind::Array { element, .. } = rust.kind() else { return unlike() };
            return self.difference(element, theirs).or_else(|| {
                let (ours, theirs) = (element.stride(), self.extent(theirs, DEPTH)?.stride());
                (ours != theirs)
                    .then(|| format!("an element takes {ours} bytes in Rust and {theirs} in WGSL"))
            });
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

    fn member_difference(&self, rust: &Type, members: &[Member<'_>]) -> Option<String> {
        let fields = Vec::from_iter(rust.fields().iter().filter(|field| !is_padding(field.name)));
        let named =
            Vec::from_iter(members.iter().enumerate().filter(|(_, it)| !is_padding(it.name)));
        if let Some((_, Member { name, .. })) =
            named.iter().find(|(_, member)| fields.iter().all(|f| f.name != member.name))
        {
            return Some(format!("field `{name}` is in WGSL but not in Rust"));
        }
        let places = self.places(members, DEPTH);
        fields.iter().enumerate().find_map(|(index, field)| {
            let (name, ours) = (field.name, field.offset);
            let (at, member) = match named.iter().position(|(_, member)| member.name == name) {
                None => return Some(format!("field `{name}` is in Rust but not in WGSL")),
                Some(at) if at != index => {
                    return Some(format!("field `{name}` is in another place in WGSL"));
                }
                Some(at) => named[at],
            };
            let cause = self.difference(field.ty, member.ty);
            if let Some(cause) = cause.or_else(|| length_difference(field.ty, member.ty)) {
                return Some(format!("field `{name}`: {cause}"));
            }
            let (theirs, _) = places.get(at).filter(|(theirs, _)| *theirs != ours)?;
            Some(format!("field `{name}` is at byte {ours} in Rust and at {theirs} in WGSL"))
        })
    }
}

/// For two arrays of fixed lengths.
fn length_difference(rust: &Type, wgsl: &str) -> Option<String> {
    let Kind::Array { len, .. } = rust.kind() else { return None };
    (len? != number(element_of(wgsl, "array<")?.1?)?)
        .then(|| format!("it is `{rust}` in Rust and `{wgsl}` in WGSL"))
}

fn number(literal: &str) -> Option<usize> {
    literal.trim().trim_end_matches(['u', 'i']).parse().ok()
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
