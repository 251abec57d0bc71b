//! Turns naga_oil's module into text, under names that naga's writer leaves alone.

use super::errors::innermost;
use super::imports::Imports;
use drift_compose::base::{Fault, FaultKind, Name, Span};
use drift_compose::link::ForeignText;
use oil_naga::valid::{Capabilities, ValidationFlags, Validator};
use oil_naga::{Function, Module, TypeInner};

/// What naga_oil puts between the name of a replacement and the module of its virtual function.
const REPLACEMENT_MARK: &str = "X_naga_oil_vrt_X";

pub(super) fn write(mut module: Module, imports: &Imports<'_>) -> Result<ForeignText, Fault> {
    let mut renamer = Renamer { imports, text: ForeignText::default() };
    renamer.module(&mut module);
    let refuse = |error: &dyn std::error::Error| {
        let message = format!("naga cannot write what naga_oil has composed: {}", innermost(error));
        Fault::at(Span::new(imports.root, 0..0), FaultKind::Invalid(message))
    };
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let info = info.map_err(|error| refuse(error.as_inner()))?;
    let wgsl = oil_naga::back::wgsl::write_string(
        &module,
        &info,
        oil_naga::back::wgsl::WriterFlags::empty(),
    );
    Ok(ForeignText { wgsl: wgsl.map_err(|error| refuse(&error))?, ..renamer.text })
}

/// A word for `name` that is the same in every variant, and that the writer has no cause to change.
fn word_for(sort: &str, name: &str) -> String {
    format!("{sort}{:016x}x", xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
}

struct Renamer<'a> {
    imports: &'a Imports<'a>,
    text: ForeignText,
}

impl Renamer<'_> {
    fn module(&mut self, module: &mut Module) {
        for (handle, mut ty) in
            Vec::from_iter(module.types.iter().map(|(handle, ty)| (handle, ty.clone())))
        {
            if let TypeInner::Struct { members, .. } = &mut ty.inner
                && self.declaration(ty.name.as_mut())
            {
                members.iter_mut().for_each(|member| self.field(&mut member.name));
                module.types.replace(handle, ty);
            }
        }
        let constants = module.constants.iter_mut().map(|(_, constant)| &mut constant.name);
        let overrides = module.overrides.iter_mut().map(|(_, constant)| &mut constant.name);
        let variables = module.global_variables.iter_mut().map(|(_, variable)| &mut variable.name);
        let functions = module.functions.iter_mut().map(|(_, function)| &mut function.name);
        for name in constants.chain(overrides).chain(variables).chain(functions) {
            self.declaration(name.as_mut());
        }
        for entry_point in &mut module.entry_points {
            self.declaration(Some(&mut entry_point.name));
            self.inputs(&mut entry_point.function);
        }
    }

    /// Renames a top-level declaration, and returns whether it is one that an author wrote.
    fn declaration(&mut self, name: Option<&mut String>) -> bool {
        let Some((source, name)) = name.and_then(|name| Some((self.source_of(name)?, name))) else {
            return false;
        };
        *name = word_for("item", name);
        // naga_oil has a declaration twice where its own trip through text has changed a copy.
        while self.text.declarations.contains_key(name.as_str()) {
            name.push('x');
        }
        self.text.declarations.insert(name.as_str().into(), source);
        true
    }

    /// The name that the author gave a declaration, and where.
    fn source_of(&self, decorated: &str) -> Option<(Name, Span)> {
        let (module, item) = self.imports.undecorate(decorated);
        let file = module.map_or(Some(self.imports.root), |(_, file)| file)?;
        let module = self.imports.project.modules().get(file);
        let Some((replaced, owner)) = item.split_once(REPLACEMENT_MARK) else {
            return Some((item.into(), *module.declared().get(item)?));
        };
        let replacements = module.document.code().flat_map(|run| {
            let starts = (0..run.len()).filter(|&at| {
                run[at].is("override") && run.get(at + 1).is_some_and(|t| t.is("fn"))
            });
            starts.filter_map(|at| run[at..].iter().take_while(|token| !token.is("(")).last())
        });
        let written = replacements.max_by_key(|name| name.is(replaced))?;
        Some((
            format!("{replaced}_{:08x}", xxhash_rust::xxh3::xxh3_64(owner.as_bytes()) as u32)
                .into(),
            written.span,
        ))
    }

    fn field(&mut self, name: &mut Option<String>) {
        if let Some(name) = name {
            let word = word_for("field", name);
            self.text.fields.insert(word.as_str().into(), std::mem::replace(name, word).into());
        }
    }

    /// Vertex buffers find an entry point's parameters by name. The writer puts all variables at the
    /// top of a function, so one that hid a parameter would then clash with it.
    fn inputs(&mut self, function: &mut Function) {
        let locals =
            function.local_variables.iter_mut().filter_map(|(_, local)| local.name.as_mut());
        for local in locals.chain(function.named_expressions.values_mut()) {
            let stem = |name: &str| {
                name.trim_end_matches(|c: char| c == '_' || c.is_ascii_digit()).to_owned()
            };
            if function
                .arguments
                .iter()
                .any(|argument| argument.name.as_deref().map(stem) == Some(stem(local)))
            {
                local.push_str("_local");
            }
        }
        function.arguments.iter_mut().for_each(|argument| self.field(&mut argument.name));
    }
}
