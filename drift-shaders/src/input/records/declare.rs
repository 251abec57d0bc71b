//! The WGSL of one record.

use drift_types::layout::{Constants, Definition, Item, Kind, Struct, Type};
use drift_types::reflect::Scalar;
use drift_types::vertex::{Attribute, VertexLayout};
use heck::{ToShoutySnakeCase, ToSnakeCase};
use rustc_hash::FxHashSet;
use std::fmt::Write;

/// One face of a record.
#[derive(Clone, Copy)]
pub(super) enum Declaration {
    Struct(&'static Type, &'static Struct),
    Constants(&'static Type, &'static Constants),
    Vertex(&'static VertexLayout),
}

#[derive(Default)]
pub(super) struct Text {
    pub code: String,
    /// What it declares at the top level.
    pub names: Vec<String>,
    pub needs_f16: bool,
}

impl Declaration {
    pub(super) fn item(self) -> Item {
        match self {
            Self::Struct(_, definition) => definition.item,
            Self::Constants(_, constants) => constants.item,
            Self::Vertex(layout) => layout.item,
        }
    }

    pub(super) fn fingerprint(self) -> u64 {
        match self {
            Self::Struct(ty, _) | Self::Constants(ty, _) => {
                Definition { buffer: Some(ty), vertex: None }.fingerprint()
            }
            Self::Vertex(layout) => Definition { buffer: None, vertex: Some(layout) }.fingerprint(),
        }
    }

    pub(super) fn is_uniform(self) -> bool {
        matches!(self, Self::Struct(_, definition) if definition.uniform)
    }

    pub(super) fn field_types(self) -> Vec<&'static Type> {
        match self {
            Self::Struct(ty, _) => ty.fields().iter().map(|field| field.ty).collect(),
            Self::Constants(..) => Vec::new(),
            Self::Vertex(layout) => {
                layout.attributes.iter().filter_map(|attribute| attribute.constants).collect()
            }
        }
    }

    pub(super) fn to_wgsl(self, in_uniform: bool) -> Result<Text, String> {
        let mut text = Text::default();
        text.docs("", self.item().docs);
        match self {
            Self::Struct(ty, definition) => text.structure(ty, definition, in_uniform),
            Self::Constants(_, constants) => text.constants(constants),
            Self::Vertex(layout) => text.vertex(layout)?,
        }
        Ok(text)
    }
}

impl Text {
    fn docs(&mut self, indent: &str, docs: &str) {
        // All of these end a comment in WGSL.
        let breaks = ['\n', '\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];
        for line in docs.replace("\r\n", "\n").split_terminator(breaks) {
            let line = line.strip_prefix(' ').unwrap_or(line);
            _ = writeln!(self.code, "{}", format!("{indent}/// {line}").trim_end());
        }
    }

    /// Gaps that the members' own alignments do not make are filled with members, and never left
    /// to `@align` or `@size`: naga leaves `@align` out of a nested struct's alignment, where
    /// browsers count it, and its GLSL writer drops both.
    fn structure(&mut self, ty: &Type, definition: &Struct, in_uniform: bool) {
        let mut padding = Padding { ty, in_uniform, next_number: 0 };
        _ = writeln!(self.code, "struct {} {{", definition.item.name);
        for (index, field) in definition.fields.iter().enumerate() {
            let mut end = field.offset + field.ty.size();
            let (next, align) = match definition.fields.get(index + 1) {
                Some(next) => (next.offset, natural_align(next.ty)),
                None => (ty.size(), natural_align(ty)),
            };
            let has_gap = end.next_multiple_of(align) != next && !field.ty.is_runtime_sized();
            // In a uniform no member may share the last 16 bytes of a struct. GLSL's std140
            // leaves them empty too.
            let mut attributes = String::new();
            if has_gap && in_uniform && matches!(field.ty.kind(), Kind::Struct(_)) {
                let rounded = end.next_multiple_of(16).min(next);
                if rounded != end {
                    attributes = format!("@size({}) ", rounded - field.offset);
                    end = rounded;
                }
            }
            // Padding cannot follow a runtime-sized array. Such a struct is never nested, so here
            // `@align` is safe, and on the first member it moves nothing.
            if index == 0 && ty.is_runtime_sized() && ty.align() != natural_align(ty) {
                attributes = format!("@align({}) {attributes}", ty.align());
            }
            self.docs("    ", field.docs);
            let spelling = self.spell(field.ty);
            _ = writeln!(
                self.code,
                "    {attributes}{}: {spelling},{}",
                field.name,
                hint(field.ty)
            );
            if has_gap {
                padding.fill(&mut self.code, end, next);
            }
        }
        self.code.push_str("}\n");
        self.names.push(definition.item.name.to_owned());
    }

    fn spell(&mut self, ty: &Type) -> String {
        match ty.kind() {
            Kind::Plain(wgsl) => {
                self.needs_f16 |= wgsl.contains("f16");
                wgsl.to_owned()
            }
            Kind::Array { element, len: Some(len) } => {
                format!("array<{}, {len}>", self.spell(element))
            }
            Kind::Array { element, len: None } => format!("array<{}>", self.spell(element)),
            Kind::Struct(definition) => definition.item.name.to_owned(),
            Kind::Constants(constants) => constants.scalar.to_owned(),
            kind => unreachable!("{kind:?} is newer than this version of drift-shaders"),
        }
    }

    fn constants(&mut self, constants: &Constants) {
        let (prefix, scalar) = (prefix(constants), constants.scalar);
        for constant in constants.values.iter().filter(|constant| !constant.name.is_empty()) {
            let name = format!("{prefix}_{}", shout(constant.name));
            self.docs("", constant.docs);
            _ = writeln!(self.code, "const {name}: {scalar} = {};", constant.value);
            self.names.push(name);
        }
    }

    fn vertex(&mut self, layout: &VertexLayout) -> Result<(), String> {
        let record = layout.item.name;
        let mut members = FxHashSet::default();
        _ = writeln!(self.code, "struct {record} {{");
        for attribute in layout.attributes {
            if !members.insert(attribute.to_string()) {
                return Err(format!(
                    "`{record}` has two attributes called `{attribute}`, one of them a column of \
                     a matrix. Rename one with `#[vertex(name = \"...\")]`"
                ));
            }
            if attribute.column.unwrap_or(0) == 0 {
                self.docs("    ", attribute.docs);
            }
            let (location, scalar) = (attribute.location, attribute.format.scalar());
            let ty = match attribute.format.components() {
                1 => scalar.to_string(),
                components => format!("vec{components}<{scalar}>"),
            };
            let hint = attribute.constants.map(hint).unwrap_or_default();
            _ = writeln!(self.code, "    @location({location}) {attribute}: {ty},{hint}");
        }
        self.code.push_str("}\n");
        self.names.push(record.to_owned());
        for columns in layout.attributes.chunk_by(|a, b| a.name == b.name) {
            self.matrix_getter(record, columns);
        }
        Ok(())
    }

    /// A stage input cannot be a matrix, so this puts its columns together again.
    fn matrix_getter(&mut self, record: &str, columns: &[Attribute]) {
        let (field, format) = (columns[0].name, columns[0].format);
        let rows = format.components();
        if !(2..=4).contains(&columns.len()) || rows < 2 || format.scalar() != Scalar::F32 {
            return;
        }
        let name = format!("{}_{field}", record.to_snake_case());
        let matrix = format!("mat{}x{rows}<f32>", columns.len());
        let arguments: Vec<_> = columns.iter().map(|column| format!("input.{column}")).collect();
        _ = writeln!(
            self.code,
            "\n/// `{field}` as a matrix.\nfn {name}(input: {record}) -> {matrix} {{\n    \
             return {matrix}({});\n}}",
            arguments.join(", "),
        );
        self.names.push(name);
    }
}

/// Writes the padding members of one struct. None is more aligned than the struct is in Rust.
struct Padding<'a> {
    ty: &'a Type,
    in_uniform: bool,
    next_number: usize,
}

impl Padding<'_> {
    fn fill(&mut self, code: &mut String, mut start: usize, end: usize) {
        while start < end {
            let fits =
                |size| self.ty.align() >= size && start.is_multiple_of(size) && start + size <= end;
            // Only a struct that holds an `f16` has a gap that `u32`s cannot fill.
            let (unit, size) = match () {
                () if fits(16) => ("vec4<u32>", 16),
                () if fits(4) => ("u32", 4),
                () => ("f16", 2),
            };
            // A uniform cannot hold an array of scalars, so that is kept for long gaps elsewhere.
            let count = (end - start) / size;
            let is_widest = size == self.ty.align().min(16) || size == 4 && self.ty.align() == 8;
            let is_array =
                if size == 16 { count > 1 } else { is_widest && count > 16 && !self.in_uniform };
            let name = self.name();
            if is_array {
                _ = writeln!(code, "    {name}: array<{unit}, {count}>,");
                start += size * count;
            } else {
                _ = writeln!(code, "    {name}: {unit},");
                start += size;
            }
        }
    }

    fn name(&mut self) -> String {
        loop {
            let name = format!("_pad{}", self.next_number);
            self.next_number += 1;
            if self.ty.fields().iter().all(|field| field.name != name) {
                return name;
            }
        }
    }
}

/// The alignment that WGSL gives a type from its members alone. Padding members may raise it, but
/// no further than the Rust alignment, which every offset is a multiple of.
fn natural_align(ty: &Type) -> usize {
    match ty.kind() {
        Kind::Array { element, .. } => natural_align(element),
        _ => ty.fields().iter().map(|field| natural_align(field.ty)).max().unwrap_or(ty.align()),
    }
}

/// A comment that names the constants that go with a member.
fn hint(ty: &Type) -> String {
    match ty.kind() {
        Kind::Array { element, .. } => hint(element),
        Kind::Constants(constants) => format!(" // {}_*", prefix(constants)),
        _ => String::new(),
    }
}

fn prefix(constants: &Constants) -> String {
    shout(constants.item.name)
}

/// heck would split a name that is in capitals already, such as `HAS_UV2`, in its own way.
fn shout(name: &str) -> String {
    if name.contains(char::is_lowercase) { name.to_shouty_snake_case() } else { name.to_owned() }
}
