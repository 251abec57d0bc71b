//! Makes a fault of a name that leads nowhere, with what the author may have meant.

use super::configured::ConfiguredModule;
use super::miss::Miss;
use super::root::Root;
use crate::base::{Fault, FaultKind, Name, NameIndex, Offer, Span, closest, limits};
use crate::front::{CONSTANTS, Declaration, Guarded, Value};
use crate::syntax::words;

/// A name as one declaration uses it.
pub(super) struct Usage<'a> {
    pub root: &'a Root,
    pub module: &'a ConfiguredModule,
    pub declaration: &'a Declaration,
    /// The declaration's locals, and the names that its module imports.
    pub bound: &'a NameIndex,
    pub name: &'a Name,
    pub at: Span,
}

impl Usage<'_> {
    /// The fault of this use, unless another fault explains it.
    pub fn explain(&self, miss: &Miss) -> Option<Fault> {
        let (modules, at) = (self.root.modules(), self.at);
        let own = modules.get(self.module.file);
        Some(match miss {
            Miss::Explained => return None,
            Miss::Unknown => self.unknown(),
            // WESL refuses the second import by itself.
            Miss::Ambiguous(_) if own.is_wesl() => return None,
            Miss::Ambiguous([first, second]) => {
                Fault::at(*second, FaultKind::AmbiguousImport(self.name.clone()))
                    .label(*first, "this is the other")
            }
            Miss::NoModule { module, item, import } => {
                let head = self.name.split("::").next().unwrap_or_default();
                let labels = own.guarded(head, &[Guarded::Import], Some(at));
                if import.is_none() && !labels.is_empty() {
                    return Some(Fault {
                        labels,
                        ..Fault::at(at, FaultKind::UnknownName(head.into()))
                    });
                }
                let at = import.unwrap_or(at);
                let from = import.map_or(own, |import| modules.get(import.file));
                modules.find(Some(from), module, Some(item), at).err()?
            }
            Miss::NoItem { file, item, import } => {
                let module = modules.get(*file);
                let kind = FaultKind::NoItem { module: module.name.clone(), item: item.clone() };
                if module.declares(item) {
                    let labels = module.guarded(item, &[Guarded::Item], None);
                    return Some(Fault { labels, ..Fault::at(at, kind) });
                }
                let near = closest(item, module.declared_near(item));
                let meant = near.or_else(|| modules.path_to(Some(own), item, &module.name));
                let written = match meant.as_ref().is_some_and(|meant| meant.contains("::")) {
                    true => {
                        format!("{}::{item}", modules.spell(Some(own), module).unwrap_or_default())
                    }
                    false => item.to_string(),
                };
                Fault::at(import.unwrap_or(at), kind).did_you_mean(&written, meant)
            }
            Miss::NoConstant { name, import } => {
                let (at, symbols) = (import.unwrap_or(at), &self.root.switches.symbols);
                match self.root.switches.value(name, 0) {
                    None => Fault::at(at, FaultKind::Undeclared(name.clone()))
                        .suggest(name, symbols.keys()),
                    Some(Value::Off) => Fault::at(at, FaultKind::NoValue(name.clone())),
                    Some(_) => Fault::at(at, FaultKind::ReexportedConstant),
                }
            }
            Miss::Recursion(cycle) => {
                let cycle = cycle.iter().chain(cycle.first()).cloned();
                Fault::at(at, FaultKind::Recursion(cycle.collect()))
            }
            Miss::TooDeep => {
                Fault::past_limit(at, "this chain of declarations is too deep", limits::USE_DEPTH)
            }
        })
    }

    /// The places where the name would be declared under other conditions.
    fn hidden(&self) -> Vec<(Span, String)> {
        let Self { root, declaration, name, at, .. } = *self;
        let module = root.modules().get(self.module.file);
        let mut places = module.guarded(name, &[Guarded::Local, Guarded::Field], Some(at));
        places.retain(|&(span, _)| {
            declaration.span().contains(span) && span < at && declaration.token_at(span).is_none()
        });
        places.extend(module.guarded(name, &[Guarded::Item, Guarded::Import], Some(at)));
        for wildcard in &self.module.wildcards {
            places.extend(root.modules().get(wildcard.file).guarded(name, &[Guarded::Item], None));
        }
        places
    }

    fn unknown(&self) -> Fault {
        let Self { root, declaration, name, at, .. } = *self;
        let module = root.modules().get(self.module.file);
        let fault = Fault::at(at, FaultKind::UnknownName(name.clone()));
        if name == "auto" && declaration.text.contains("@binding(auto)") {
            return fault
                .help("give the binding a number: `auto` would differ from variant to variant");
        }
        if root.switches.symbols.contains_key(name) {
            let value = if module.is_wesl() {
                format!("{CONSTANTS}::{name}")
            } else {
                format!("#{{{name}}}")
            };
            return fault
                .help(format!("for the value of the feature or define, write `{value}`"))
                .offer(Offer::Spelling { written: name.to_string(), meant: value });
        }
        let labels = self.hidden();
        if module.declares(name) || !labels.is_empty() {
            return Fault { labels, ..fault };
        }
        let in_scope = module.declared_near(name).chain(self.bound.near(name));
        let builtins = words::predeclared().map(|word| -> &str { word });
        let near = closest(name, in_scope.chain(builtins));
        match root.modules().path_to(Some(module), name, &module.name) {
            Some(path) => {
                let other = near.as_ref().map(|near| format!("`{near}`, or ")).unwrap_or_default();
                let import = if module.is_wesl() {
                    format!("import {path};")
                } else {
                    format!("#import {path}")
                };
                let fault = fault.did_you_mean(name, near).offer(Offer::Import(path));
                fault.help(format!("did you mean {other}to `{import}`?"))
            }
            None => fault.did_you_mean(name, near),
        }
    }
}
