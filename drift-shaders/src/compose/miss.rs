//! The ways in which a name can lead nowhere, and the words for each.

use super::Composer;
use super::form::Form;
use crate::diagnostic::{Fault, FileId, Span, closest};
use crate::limits;
use crate::syntax::{Declaration, Name, words};
use ustr::Ustr;

/// Cheap to make and to compare. It is put in words only if a variant reaches it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Miss {
    /// Another fault explains it.
    Explained,
    Unknown,
    /// Two imports bring the name.
    Ambiguous([Span; 2]),
    NoModule {
        module: Ustr,
        item: Ustr,
        import: Option<Span>,
    },
    NoItem {
        file: FileId,
        item: Ustr,
        import: Option<Span>,
    },
    /// The declarations that lead back to the first of them.
    Recursion(Vec<Ustr>),
    TooDeep,
    /// naga_oil failed.
    Unlinked(String),
}

impl Composer<'_> {
    /// The fault of using `name` at `at`, in `declaration` of `form`.
    pub(super) fn explain(
        &self,
        miss: &Miss,
        (name, at): (Ustr, Span),
        declaration: &Declaration,
        form: &Form,
    ) -> Option<Fault> {
        let project = self.workshop.project;
        Some(match miss {
            Miss::Explained => return None,
            Miss::Unknown => self.unknown(name, at, declaration, form),
            Miss::Ambiguous([first, second]) => {
                Fault::at(*second, format!("`{name}` is ambiguous: two imports bring its name"))
                    .label(*first, "this is the other")
                    .help("rename one with `as`")
            }
            &Miss::NoModule { module, item, import } => {
                let at = import.unwrap_or(at);
                let fault = project.modules.find(module, Some(item), at, &project.sources).err()?;
                match module == project.manifest.own().records_module.as_str() {
                    false => fault,
                    true => fault.help(
                        "records come from `Build::record`; for the `drift` command to see them \
                         too, set `file` under `[records]` and run the build script once",
                    ),
                }
            }
            &Miss::NoItem { file, item, import } => {
                let module = project.modules.get(file);
                let message = format!("the module `{}` has no item `{item}`", module.name);
                if module.declared().contains(&item) {
                    return Some(Fault::at(at, message).note("it has one under other conditions"));
                }
                let near = closest(&item, module.declared().iter().map(Ustr::as_str));
                let fault = Fault::at(import.unwrap_or(at), message);
                match near.or_else(|| project.modules.path_to(item, &module.name)) {
                    Some(path) => fault.help(format!("did you mean `{path}`?")),
                    None => fault,
                }
            }
            Miss::Recursion(cycle) => {
                let cycle = cycle.iter().chain(cycle.first()).map(|name| format!("`{name}`"));
                let cycle = cycle.collect::<Vec<_>>().join(" -> ");
                Fault::at(at, format!("declarations form a cycle: {cycle}"))
                    .note("WGSL allows no recursion")
            }
            Miss::TooDeep => {
                Fault::past_limit(at, "this chain of declarations is too deep", limits::USE_DEPTH)
            }
            Miss::Unlinked(cause) => Fault::at(at, format!("cannot link `{name}`: {cause}")),
        })
    }

    fn unknown(&self, name: Ustr, at: Span, declaration: &Declaration, form: &Form) -> Fault {
        let modules = &self.workshop.project.modules;
        let fault = Fault::at(at, format!("no definition in scope for identifier `{name}`"));
        let module = modules.get(form.file);
        let near = module.declared().iter().copied().chain(declaration.locals());
        let near = near.chain(form.imports.iter().map(|import| import.name));
        let near = closest(&name, near.map(|name| name.as_str()).chain(words::common_builtins()));
        if name == "auto" && declaration.text.contains("@binding(auto)") {
            fault.help("give the binding a number: `auto` would differ from variant to variant")
        } else if self.switches.symbols.contains_key(&name) {
            fault.help(format!("for the value of the feature or define, write `#{{{name}}}`"))
        } else if module.declared().contains(&name) {
            fault
        } else if let Some(path) = modules.path_to(name, &module.name) {
            let other = near.map(|near| format!("`{near}`, or ")).unwrap_or_default();
            fault.help(format!("did you mean {other}to `#import {path}`?"))
        } else if let Some(near) = near {
            fault.help(format!("did you mean `{near}`?"))
        } else {
            fault
        }
    }
}

/// The mistake of grammar in a declaration, if it has one. Such a mistake makes names of words
/// that are none, so it explains those that are unknown.
pub(super) fn syntax_fault(declaration: &Declaration) -> Option<Fault> {
    let filled = declaration.fill(|name, text| {
        match name {
            Name::Own => text.push_str("own"),
            Name::Use(index) if !words::is_word(&declaration.uses[index]) => text.push_str("path"),
            _ => return false,
        }
        true
    });
    let parsed = crate::unwind::guard(|| naga::front::wgsl::parse_str(&filled.text));
    let error = parsed.ok()?.err().filter(|error| {
        error.message().starts_with("expected ") && error.message().contains(", found ")
    })?;
    let span = declaration.locate(&filled, error.labels().next()?.0.to_range()?);
    let is_replaced = ["\"own\"", "\"path\""].iter().any(|word| error.message().ends_with(word));
    let message = match error.message().rsplit_once(", found ") {
        Some((expected, _)) if is_replaced => expected,
        _ => error.message(),
    };
    Some(Fault::at(span, message))
}
