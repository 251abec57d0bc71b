//! The Rust that ties records to WGSL: a fingerprint assertion for each derived record, and the
//! reflected layout of each struct for `assert_layout!` and of each binding for typed buffers.

use super::input::Input;
use super::names::{ITEM, buffer_constant};
use drift_compose::reflect::{StructLayout, TypeLayout};
use std::collections::BTreeMap;
use std::fmt::Write;

const TYPES: &str = "::drift_runtime::types";

/// Appends the assertions and the `layouts` module.
pub(super) fn emit(input: &Input, out: &mut String) {
    for (path, fingerprint) in crate::input::records::assertions(input.records) {
        assertion(path, fingerprint, out);
    }
    layouts(input.structs, out);
}

/// Appends a constant for the layout of each buffer binding.
pub(super) fn emit_buffers(input: &Input, out: &mut String) {
    for (hash, layout) in input.buffer_layouts() {
        _ = writeln!(
            out,
            "\n{ITEM}\nconst {}: {TYPES}::layout::Type = {{\n    \
             use {TYPES}::__private::reflected as wgsl;\n    {}\n}};",
            buffer_constant(hash),
            type_expression(layout),
        );
    }
}

fn assertion(path: &str, fingerprint: u64, out: &mut String) {
    let message = format!(
        "`{path}` is not the record that the shaders were built with. If it has changed, \
         regenerate the records file by running the `Build` that names it, and build the shaders \
         again. If not, look for a `cfg` that differs between the build script and this crate"
    );
    let check = |path: &str| {
        format!(
            "::core::assert!(\n        <{path} as {TYPES}::Record>::FINGERPRINT == \
             {fingerprint:#018x},\n        {message:?},\n    );"
        )
    };
    out.push_str(
        "\n// If this path cannot be reached, give the record's public path to `Build`.\n",
    );
    match split_last_module(path) {
        // A record is often defined in a private module and exported by its parent. The inner
        // glob brings the real module if it can be reached, and otherwise the stand-in is seen.
        Some((parent, module, name)) => {
            _ = writeln!(
                out,
                "#[rustfmt::skip]\n#[allow(unused_imports)]\nconst _: () = {{\n    \
                 mod {module} {{ pub(super) use {parent}::*; }}\n    \
                 {{ use {parent}::*; {} }}\n}};",
                check(&format!("{module}::{name}")),
            );
        }
        None => _ = writeln!(out, "#[rustfmt::skip]\nconst _: () = {{\n    {}\n}};", check(path)),
    }
}

/// Splits `a::b::C` into `a`, `b` and `C`, if `b` may be out of reach.
fn split_last_module(path: &str) -> Option<(&str, &str, &str)> {
    let (modules, name) = path.rsplit_once("::")?;
    let (parent, module) = modules.rsplit_once("::")?;
    let is_relative = path.starts_with("self::") || path.starts_with("super::");
    let is_plain = !is_relative && !path.contains('<') && !matches!(parent, "" | "crate");
    is_plain.then_some((parent, module, name))
}

/// A WGSL module, as a Rust one.
#[derive(Default)]
struct Module<'a> {
    modules: BTreeMap<String, Module<'a>>,
    structs: BTreeMap<String, Vec<&'a StructLayout>>,
}

fn layouts(structs: &[StructLayout], out: &mut String) {
    let mut root = Module::default();
    for layout in structs {
        let segments = layout.module.split("::");
        let module = segments
            .fold(&mut root, |parent, name| parent.modules.entry(identifier(name)).or_default());
        module.structs.entry(identifier(&layout.name)).or_default().push(layout);
    }
    out.push_str(
        "\n/// The layout of each WGSL struct in a buffer, by module, for `assert_layout!`.\n\
         #[rustfmt::skip]\n\
         #[allow(dead_code, non_snake_case, non_upper_case_globals, clippy::module_inception)]\n\
         pub mod layouts {\n",
    );
    root.write("    ", out);
    out.push_str("}\n");
}

impl Module<'_> {
    fn write(&self, indent: &str, out: &mut String) {
        for (name, layouts) in &self.structs {
            for (index, layout) in layouts.iter().enumerate() {
                let members: Vec<_> = layout.members.iter().map(|member| &*member.name).collect();
                // A struct whose members depend on features has a constant for each layout.
                let mut name = name.clone();
                if layouts.len() > 1 {
                    name = format!("{}_{index}", name.trim_start_matches("r#"));
                    while self.structs.contains_key(&name) {
                        name.push('_');
                    }
                }
                _ = writeln!(
                    out,
                    "{indent}/// `{}`, of {} bytes: `{}`.\n\
                     {indent}pub const {name}: {TYPES}::layout::Type = {{\n\
                     {indent}    use {TYPES}::__private::reflected as wgsl;\n\
                     {indent}    {}\n\
                     {indent}}};",
                    layout.name,
                    layout.size,
                    members.join("`, `"),
                    struct_expression(layout),
                );
            }
        }
        for (name, module) in &self.modules {
            _ = writeln!(out, "{indent}/// A WGSL module.\n{indent}pub mod {name} {{");
            module.write(&format!("{indent}    "), out);
            _ = writeln!(out, "{indent}}}");
        }
    }
}

fn struct_expression(layout: &StructLayout) -> String {
    let members: Vec<_> = layout
        .members
        .iter()
        .map(|member| {
            let ty = type_expression(&member.ty);
            format!("wgsl::member({:?}, {}, &{ty})", member.name, member.offset)
        })
        .collect();
    let StructLayout { name, size, .. } = layout;
    format!("wgsl::sized(&wgsl::members({name:?}, &[{}]), {size})", members.join(", "))
}

fn type_expression(ty: &TypeLayout) -> String {
    match ty {
        TypeLayout::Plain { wgsl, size } => format!("wgsl::plain({wgsl:?}, {size})"),
        TypeLayout::Array { element, stride, len } => {
            let element = type_expression(element);
            format!("wgsl::array(&{element}, {stride}, ::core::option::Option::{len:?})")
        }
        TypeLayout::Struct(layout) => struct_expression(layout),
    }
}

/// The nearest Rust identifier to a WGSL name, or to part of a module's, which may be a file's.
fn identifier(name: &str) -> String {
    const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else \
        enum extern false final fn for gen if impl in let loop macro match mod move mut override \
        priv pub ref return static struct trait true try type typeof unsafe unsized use virtual \
        where while yield";
    let name = name.trim_matches('"').replace(|c| !unicode_ident::is_xid_continue(c), "_");
    if matches!(&*name, "" | "_" | "crate" | "self" | "Self" | "super") {
        format!("{name:_<1}_")
    } else if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        format!("r#{name}")
    } else if name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c)) {
        name
    } else {
        format!("_{name}")
    }
}
