//! `virtual fn` and `override fn`: which function a call reaches.

use super::Edge;
use super::oil::{self, Importer};
use super::walk::{Place, Walk};
use crate::diagnostic::Fault;
use crate::limits;
use crate::syntax::DeclarationKind;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

impl Walk<'_> {
    /// What `caller` reaches when it names `target`. A replacement that names its own target
    /// reaches the one before it, and at last the original.
    pub(super) fn redirect(&self, caller: Place, target: Place) -> Place {
        let Some(chain) = self.replacements.get(&target) else { return target };
        let next = chain.iter().position(|&link| link == caller).map_or(0, |own| own + 1);
        chain.get(next).copied().unwrap_or(target)
    }

    pub(super) fn find_replacements(&mut self) {
        let mut found = IndexMap::<Place, Vec<Place>>::new();
        for module in 0..self.modules.len() {
            let form = self.modules[module].form.clone();
            if !self.composer.workshop.project.modules.get(form.file).has_replacements {
                continue;
            }
            // A fault may have hidden a replacement, which must not go missing in silence.
            self.modules[module].is_reached |= !form.faults.is_empty();
            for index in (0..form.items.len()).filter(|&item| form.items[item].replaces.is_some()) {
                match self.target_of((module, index), &found) {
                    Ok(target) => found.entry(target).or_default().push((module, index)),
                    Err(fault) => self.faults.extend(fault),
                }
            }
        }
        for (target, replacements) in found {
            match self.order(&replacements) {
                Ok(chain) => drop(self.replacements.insert(target, chain)),
                Err(fault) => self.faults.push(fault),
            }
        }
    }

    fn target_of(
        &mut self,
        (module, index): Place,
        found: &IndexMap<Place, Vec<Place>>,
    ) -> Result<Place, Option<Fault>> {
        let form = self.modules[module].form.clone();
        let item = &form.items[index];
        let (name, span) = (item.parsed.name.text, item.parsed.name.span);
        let refuse = |why: &str| Fault::at(span, format!("cannot replace `{name}`: {why}"));
        let link = item.replaces.as_ref().ok_or(None)?;
        let target = self.locate(module, link).map_err(|edge| match edge {
            Edge::Miss(miss) => self.composer.explain(&miss, (name, span), &item.parsed, &form),
            _ => Some(refuse("it is part of WGSL")),
        })?;
        let original = &self.modules[target.0].form.items[target.1].parsed;
        let twin = found.get(&target).and_then(|all| all.iter().find(|other| other.0 == module));
        if original.kind != DeclarationKind::Virtual {
            let fault =
                refuse("it is not virtual").label(original.name.span, "it is declared here");
            Err(Some(fault.help("declare it as `virtual fn`")))
        } else if target.0 == module {
            Err(Some(refuse("it is in the same module")))
        } else if let Some(&(_, twin)) = twin {
            let twin = form.items[twin].parsed.name.span;
            Err(Some(refuse("this module replaces it twice").label(twin, "this is the first")))
        } else {
            Ok(target)
        }
    }

    /// Asks naga_oil to order the replacements, showing it only the imports that lead to them.
    fn order(&self, replacements: &[Place]) -> Result<Vec<Place>, Fault> {
        let (module, item) = replacements[0];
        let span = self.modules[module].form.items[item].parsed.name.span;
        let (mut importers, mut own, mut paths) = (Vec::new(), Vec::new(), Vec::<usize>::new());
        let mut numbers = FxHashMap::default();
        for &module in &self.import_order {
            let form = &self.modules[module].form;
            let imports =
                form.dependencies.iter().filter_map(|(file, _)| numbers.get(file).copied());
            let imports: Vec<usize> = imports.collect();
            let replacement = replacements.iter().find(|place| place.0 == module);
            if replacement.is_some() || !imports.is_empty() {
                paths.push(imports.iter().fold(1, |sum, &at| sum.saturating_add(paths[at])));
                numbers.insert(form.file, importers.len());
                importers.push(Importer { imports, replaces: replacement.is_some() });
                own.push(replacement.copied());
            }
        }
        if replacements.len() == 1 {
            return Ok(replacements.to_vec());
        }
        if paths.iter().any(|&paths| paths > limits::REPLACEMENT_PATHS) {
            let what = "too many paths of imports lead to the replacements of this function";
            return Err(Fault::past_limit(span, what, limits::REPLACEMENT_PATHS));
        }
        let key = crate::memo::digest(&importers);
        let order =
            self.composer.workshop.orders.get_or(key, || oil::replacement_order(&importers));
        let order = order.map_err(|cause| Fault::at(span, format!("cannot link this: {cause}")))?;
        Ok(order.into_iter().filter_map(|importer| own[importer]).collect())
    }
}
