//! Learns what an entry point asks of a device, by asking naga what it cannot do without.

use super::ledger::Ledgers;
use super::module::CheckModule;
use drift_compose::base::{Digest, Memo, digest};
use drift_compose::front::DeclarationKind;
use drift_compose::link::{Directives, LinkedDecl, reach};
use drift_compose::reflect::least_capabilities;
use naga::valid::Capabilities;
use std::sync::Arc;

const BINDING_ARRAYS: Capabilities =
    naga::front::wgsl::ImplementedEnableExtension::WgpuBindingArray.capability();

/// What a device needs to accept these directives, or `None` if they are not valid.
pub(super) fn of_directives(directives: &Directives) -> Option<Capabilities> {
    let source = CheckModule::whole(directives, []);
    let parses = |capabilities| source.parse(capabilities).is_ok();
    // Any one kind of binding array allows their `enable`, so the declarations must say which.
    parses(Capabilities::all()).then(|| least_capabilities(BINDING_ARRAYS, parses) - BINDING_ARRAYS)
}

/// Finds what the entry points under one set of directives need.
pub(super) struct CapabilityFinder<'a> {
    pub directives: &'a Directives,
    /// What the directives themselves need.
    pub enabled: Capabilities,
    pub ledgers: &'a Ledgers,
    /// By [`LinkedDecl::shallow_content`].
    pub known: Memo<Digest, Capabilities>,
}

impl CapabilityFinder<'_> {
    /// What a valid entry point needs: all that its declarations need, each by itself.
    pub fn of(&self, entry_point: &Arc<LinkedDecl>) -> Capabilities {
        let of_module = |source: CheckModule<'_>| match source.parse(Capabilities::all()) {
            Ok(lowered) => {
                least_capabilities(self.enabled, |fewer| lowered.accepts(fewer).is_some())
            }
            Err(_) => self.enabled,
        };
        let of_decl = |decl: &Arc<LinkedDecl>| {
            let key = digest(&(self.directives.digest, decl.shallow_content));
            let bits = self.ledgers.capabilities.get(key).unwrap_or_else(|| {
                let bits = CheckModule::alone(self.directives, decl)
                    .map_or(self.enabled, of_module)
                    .bits();
                self.ledgers.capabilities.put(key, bits);
                bits
            });
            Capabilities::from_bits_truncate(bits)
        };
        // Each other declaration is in the module of some function that uses it.
        let functions = reach([entry_point], false).into_iter().filter(|decl| {
            decl.kind().is_callable() || matches!(decl.kind(), DeclarationKind::EntryPoint(_))
        });
        let needs = functions.map(|decl| self.known.get_or(decl.shallow_content, || of_decl(decl)));
        let needs = needs.fold(self.enabled, Capabilities::union);
        // These depend on the stage, or on whether what a function returns is uniform.
        if needs.intersects(Capabilities::SUBGROUP | BINDING_ARRAYS) {
            return of_module(CheckModule::whole(self.directives, [entry_point]));
        }
        needs
    }
}
