//! `virtual fn` and `override fn`: which function a call reaches.

use super::explain::Usage;
use super::graph::{ItemRef, ModuleGraph};
use super::linked::Edge;
use crate::base::{Fault, FaultKind, Irreplaceable, NameIndex};
use crate::front::DeclarationKind;
use rustc_hash::FxHashMap;

/// For each virtual function that is replaced, its replacements. Each wraps the one before it, and
/// the first wraps the original.
#[derive(Default)]
pub(super) struct Replacements(FxHashMap<ItemRef, Vec<ItemRef>>);

impl Replacements {
    /// The replacements in all the modules of `graph`. As in naga_oil, a module's wraps those of
    /// its imports, and a later import's wraps an earlier one's.
    pub fn find(graph: &mut ModuleGraph<'_>, faults: &mut Vec<Fault>) -> Self {
        let mut found = Self::default();
        for module in graph.import_order.clone() {
            let configured = &graph[module].module;
            if !graph.store.root.modules().get(configured.file).has_replacements {
                continue;
            }
            // A fault may have hidden a replacement, which must not go missing in silence.
            graph[module].is_reached |= !configured.faults.is_empty();
            let replacing = graph.items(module).filter(|(_, item)| item.replaces.is_some());
            for replacement in Vec::from_iter(replacing.map(|(at, _)| at)) {
                match found.target_of(graph, replacement) {
                    Ok(target) => found.0.entry(target).or_default().push(replacement),
                    Err(fault) => faults.extend(fault),
                }
            }
        }
        found
    }

    /// What `caller` reaches when it names `target`. A replacement that names its own target
    /// reaches the one that it wraps.
    pub fn redirect(&self, caller: ItemRef, target: ItemRef) -> ItemRef {
        let Some(chain) = self.0.get(&target) else { return target };
        let inner = &chain[..chain.iter().position(|&link| link == caller).unwrap_or(chain.len())];
        inner.last().copied().unwrap_or(target)
    }

    pub fn is_replaced(&self, function: ItemRef) -> bool {
        self.0.contains_key(&function)
    }

    fn target_of(
        &self,
        graph: &mut ModuleGraph<'_>,
        replacement: ItemRef,
    ) -> Result<ItemRef, Option<Fault>> {
        let module = &graph[replacement.module].module.clone();
        let (root, item) = (&graph.store.root, module.item(replacement.item));
        let declaration = &*item.declaration;
        let (name, at) = (&declaration.name.text, declaration.name.span);
        let refuse = |why| Fault::at(at, FaultKind::CannotReplace { function: name.clone(), why });
        let link = item.replaces.as_ref().ok_or(None)?;
        let target = graph.locate(replacement.module, name, link).map_err(|edge| match edge {
            Edge::Miss(miss) => {
                Usage { root, module, declaration, bound: &NameIndex::default(), name, at }
                    .explain(&miss)
            }
            _ => Some(refuse(Irreplaceable::Builtin)),
        })?;
        let name_of = |item| graph.item(item).declaration.name.span;
        let mut others = self.0.get(&target).into_iter().flatten();
        if graph.item(target).declaration.kind != DeclarationKind::Virtual {
            Err(Some(
                refuse(Irreplaceable::NotVirtual).label(name_of(target), "it is declared here"),
            ))
        } else if target.module == replacement.module {
            Err(Some(refuse(Irreplaceable::SameModule)))
        } else if let Some(&twin) = others.find(|other| other.module == replacement.module) {
            Err(Some(refuse(Irreplaceable::Twice).label(name_of(twin), "this is the first")))
        } else {
            Ok(target)
        }
    }
}
