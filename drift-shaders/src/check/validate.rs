//! Has naga parse and validate a [`CheckModule`].

use super::module::{CheckModule, Lowered, as_written};
use super::wording;
use crate::base::unwind;
use drift_compose::base::{Fault, FaultKind};
use drift_compose::link::LinkedDecl;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

impl CheckModule<'_> {
    /// Runs some of naga, and makes a fault of its panic.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T, Fault> {
        unwind::guard(work).map_err(|cause| {
            let message = "naga, which wgpu reads WGSL with, fails on this declaration";
            let fault = Fault::new(FaultKind::Invalid(message.into()))
                .note(format!("it says: {}", as_written(&cause)));
            Fault { span: self.subject(), ..fault }
        })
    }

    /// The first fault that naga finds, on a device that has every capability.
    pub fn fault(&self) -> Option<Fault> {
        self.parse(Capabilities::all()).and_then(|parsed| parsed.validate()).err()
    }

    pub fn parse(&self, capabilities: Capabilities) -> Result<Lowered<'_>, Fault> {
        use naga::front::wgsl::{Frontend, Options};

        let mut frontend = Frontend::new_with_options(Options { capabilities, ..Options::new() });
        let parsed = self.guard(|| frontend.parse(&self.text))?;
        let mut module = parsed.map_err(|error| wording::parse_fault(self, &error))?;
        let variables = module.global_variables.iter_mut().zip(0..);
        let bindings = variables.map(|((_, variable), binding)| {
            let apart = variable.binding.map(|_| naga::ResourceBinding { group: 0, binding });
            std::mem::replace(&mut variable.binding, apart)
        });
        let bindings = bindings.collect();
        let ids = module.overrides.iter_mut().map(|(_, constant)| constant.id.take()).collect();
        Ok(Lowered { source: self, module, bindings, ids })
    }
}

impl Lowered<'_> {
    /// naga's analysis, if the module is valid on a device with these capabilities.
    pub fn accepts(&self, capabilities: Capabilities) -> Option<ModuleInfo> {
        self.replaces_like_with_like().ok()?;
        let mut validator = Validator::new(ValidationFlags::all(), capabilities);
        self.source.guard(|| validator.validate(&self.module).ok()).ok()?
    }

    pub fn validate(&self) -> Result<ModuleInfo, Fault> {
        self.replaces_like_with_like()?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        let verdict = self.source.guard(|| validator.validate(&self.module))?;
        verdict.map_err(|error| wording::validation_fault(self, &error))
    }

    /// A call with literals could fit two signatures, so a mismatch would not always show there.
    fn replaces_like_with_like(&self) -> Result<(), Fault> {
        use naga::proc::TypeResolution::Handle;

        let signature = |decl: &LinkedDecl| {
            let number = self.source.number(decl)?;
            let mut functions = self.module.functions.iter().map(|(_, function)| function);
            let function =
                functions.find(|f| CheckModule::number_of(f.name.as_deref()) == Some(number))?;
            let result = function.result.as_ref().map(|result| result.ty);
            Some(function.arguments.iter().map(|argument| Some(argument.ty)).chain([result]))
        };
        for decl in self.source.decls() {
            let Some(original) = &decl.replaces else { continue };
            let Some((ours, theirs)) = signature(decl).zip(signature(original)) else { continue };
            let is_like = |pair| match pair {
                (Some(a), Some(b)) => self.module.compare_types(&Handle(a), &Handle(b)),
                (a, b) => a == b,
            };
            if ours.clone().count() != theirs.clone().count() || !ours.zip(theirs).all(is_like) {
                let name = &decl.declaration.name;
                let message = format!("this replacement of `{}` has another signature", name.text);
                let original = original.name_span();
                return Err(Fault::at(name.span, FaultKind::Invalid(message))
                    .label(original, "it must match this one"));
            }
        }
        Ok(())
    }
}
