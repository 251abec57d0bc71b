//! Turns the Rust records that a build script names into a WGSL module.
//!
//! The text is all that the rest of drift learns of them, and may be kept in a file. Three kinds of
//! comment carry what WGSL cannot:
//!
//! - `// drift-assert FINGERPRINT PATH` for each record that was named. The generated Rust
//!   asserts these. A fingerprint covers nested records, so they need no path that can be reached.
//! - `// drift-record FINGERPRINT NAME PATH` above each declaration, by which the users of a
//!   library know that they can import it.
//! - `// drift-define NAME VALUE` for each define that the build script gives.

mod declare;
mod define;
mod read;
#[cfg(test)]
mod tests;

pub use define::Define;
pub(crate) use read::{DEFINE, Declared, assertions, declared, defines};

use declare::Declaration;
use drift_compose::front::Defines;
use drift_types::Record;
use drift_types::layout::{Definition, Item, Kind, Type};
use drift_types::order;
use read::{ASSERT, RECORD, is_rust_path};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::fmt::Write;

/// The records that a build script has named, and the defines that it has given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Records {
    named: Vec<Named>,
    defines: BTreeMap<String, Define>,
}

#[derive(Clone, Debug)]
struct Named {
    definition: Definition,
    /// How the generated Rust names it.
    path: String,
}

impl Records {
    /// Adds a record and all that it holds. `rust_path` is how the crate that includes the
    /// generated Rust names it, if that is not where it is defined.
    pub(crate) fn add<T: Record>(&mut self, rust_path: Option<&str>) {
        let definition = T::DEFINITION;
        let path = match (rust_path, declarations(definition).next()) {
            (Some(path), _) => path.to_owned(),
            (None, Some(first)) => relative_path(std::any::type_name::<T>(), first.item()),
            (None, None) => std::any::type_name::<T>().to_owned(),
        };
        // Generated Rust can always name drift-runtime, and a crate need not depend on drift-types.
        let path = path.replace("drift_types::indirect::", "drift_runtime::types::");
        self.named.push(Named { definition, path });
    }

    pub(crate) fn define(&mut self, name: String, value: Define) {
        self.defines.insert(name, value);
    }

    /// Whether it has neither records nor defines, so that both come from the file.
    pub(crate) fn is_empty(&self) -> bool {
        self.named.is_empty() && self.defines.is_empty()
    }

    pub(crate) fn has_records(&self) -> bool {
        !self.named.is_empty()
    }

    /// The defines, or why one of them cannot be.
    pub(crate) fn defines(&self) -> Result<Defines, String> {
        let defines = self.defines.iter();
        defines.map(|(name, value)| Ok((name.into(), define::checked(name, &value.0)?))).collect()
    }

    /// The text of the module, whatever the order in which records were added. `libraries` are
    /// the name and text of each library's records module.
    pub(crate) fn to_wgsl(
        &self,
        module: &str,
        libraries: &[(&str, &str)],
    ) -> Result<String, String> {
        let mut needed = Needed { libraries, entries: BTreeMap::new() };
        let mut assertions = Vec::new();
        for Named { definition, path } in &self.named {
            if !is_rust_path(path) {
                return Err(format!(
                    "`{}` is not a Rust path to a record, such as `crate::gpu::Sky`",
                    path.escape_debug()
                ));
            }
            assertions.push((path, definition.fingerprint()));
            for declaration in declarations(*definition) {
                needed.add(declaration, false)?.named = true;
            }
        }

        let (mut imports, mut body) = (String::new(), String::new());
        let (mut owners, mut needs_f16) = (FxHashMap::default(), false);
        for (&name, entry) in &needed.entries {
            let mut names = vec![name.to_owned()];
            match entry.library {
                // An alias, unlike an import, can be imported from this module in turn.
                Some(library) if entry.named => {
                    _ = writeln!(body, "\nalias {name} = {library}::{name};");
                }
                Some(library) => _ = writeln!(imports, "#import {library}::{name}"),
                None => {
                    let text = entry.declaration.to_wgsl(entry.in_uniform)?;
                    let (fingerprint, path) = (entry.fingerprint, &entry.path);
                    _ = write!(body, "\n{RECORD}{fingerprint:016x} {name} {path}\n{}", text.code);
                    needs_f16 |= text.needs_f16;
                    names = text.names;
                }
            }
            for name in names {
                if let Some(other) = owners.insert(name.clone(), &entry.path) {
                    return Err(clash(&name, other, &entry.path));
                }
            }
        }

        let mut text = String::from("// Generated by drift from Rust records. Do not edit.\n");
        for (path, fingerprint) in order::distinct(assertions) {
            _ = writeln!(text, "{ASSERT}{fingerprint:016x} {path}");
        }
        for (name, Define(value)) in &self.defines {
            _ = writeln!(text, "{DEFINE}{name} {value}");
        }
        if needs_f16 {
            text.push_str("\nenable f16;\n");
        }
        _ = write!(text, "\n#define_import_path {module}\n{imports}{body}");
        Ok(text)
    }
}

/// The declarations that a module needs, by their names in WGSL.
struct Needed<'a> {
    libraries: &'a [(&'a str, &'a str)],
    entries: BTreeMap<&'static str, Entry<'a>>,
}

struct Entry<'a> {
    declaration: Declaration,
    fingerprint: u64,
    path: String,
    /// The library that declares it already.
    library: Option<&'a str>,
    named: bool,
    /// Whether it is marked as a uniform, or is part of a record that is.
    in_uniform: bool,
}

impl<'a> Needed<'a> {
    fn add(
        &mut self,
        declaration: Declaration,
        in_uniform: bool,
    ) -> Result<&mut Entry<'a>, String> {
        let (item, fingerprint) = (declaration.item(), declaration.fingerprint());
        let path = relative_path(item.rust_path, item);
        let in_uniform = in_uniform || declaration.is_uniform();
        let known = self.entries.get(item.name);
        if let Some(known) = known
            && (known.fingerprint != fingerprint || known.path != path)
        {
            return Err(clash(item.name, &known.path, &path));
        }
        let is_news = known.is_none_or(|known| in_uniform && !known.in_uniform);
        let library = self.library_of(declaration, fingerprint);
        if is_news && library.is_none() {
            for ty in declaration.field_types() {
                if let Some(nested) = declared_by(ty) {
                    self.add(nested, in_uniform)?;
                }
            }
        }
        let entry = self.entries.entry(item.name).or_insert_with(|| {
            let path = path.clone();
            Entry { declaration, fingerprint, path, library, named: false, in_uniform }
        });
        // One of its own fields may have taken the name in the meantime.
        if entry.fingerprint != fingerprint {
            return Err(clash(item.name, &entry.path, &path));
        }
        entry.in_uniform |= in_uniform;
        Ok(entry)
    }

    /// Only structs are imported. WGSL tells equal structs apart, but not equal constants.
    fn library_of(&self, declaration: Declaration, fingerprint: u64) -> Option<&'a str> {
        if matches!(declaration, Declaration::Constants(..)) {
            return None;
        }
        let name = declaration.item().name;
        let declares =
            |text| declared(text).any(|it| it.fingerprint == fingerprint && it.name == name);
        self.libraries.iter().find(|(_, text)| declares(text)).map(|&(module, _)| module)
    }
}

fn declarations(definition: Definition) -> impl Iterator<Item = Declaration> {
    let buffer = definition.buffer.and_then(declared_by);
    buffer.into_iter().chain(definition.vertex.map(Declaration::Vertex))
}

/// What must be declared for a field to have this type.
fn declared_by(ty: &'static Type) -> Option<Declaration> {
    match ty.kind() {
        Kind::Array { element, .. } => declared_by(element),
        Kind::Struct(definition) => Some(Declaration::Struct(ty, definition)),
        Kind::Constants(constants) => Some(Declaration::Constants(ty, constants)),
        _ => None,
    }
}

fn clash(name: &str, first: &str, second: &str) -> String {
    let (first, second) = (first.min(second), first.max(second));
    let culprits = if first == second {
        format!("`{first}` declares `{name}` in WGSL twice, in different ways")
    } else {
        format!("`{first}` and `{second}` both declare `{name}` in WGSL")
    };
    format!("{culprits}. Rename one, in Rust or with `name = \"...\"` in its attribute")
}

/// `path` as the crate that is being built sees it. A build script, a test or an example has its
/// own copy of that crate's module, so its name stands for `crate`.
fn relative_path(path: &str, item: Item) -> String {
    let origin = item.rust_path.split("::").next().unwrap_or_default();
    if !item.in_executable && !origin.starts_with("build_script_") {
        return path.to_owned();
    }
    let prefix = format!("{origin}::");
    // Generic arguments are paths too.
    path.split_inclusive(['<', ' ', '[', '('])
        .map(|part| part.strip_prefix(&prefix).map_or(part.into(), |rest| format!("crate::{rest}")))
        .collect()
}
