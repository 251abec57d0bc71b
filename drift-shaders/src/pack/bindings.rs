//! Joins what WGSL says of a binding with what the manifest does.

use super::packer::Packer;
use crate::input::manifest::{BindingFacts, FactsByName, GroupSpec, Placed};
use drift_compose::base::{Fault, Span, limits};
use drift_compose::link::{ComposedShader, LinkedDecl};
use drift_compose::reflect::Reflection;
use drift_types::order;
use drift_types::reflect::{Binding, Resource, SampleType, SamplerKind, Stage};

impl Packer<'_> {
    /// A bound variable as WGSL gives it. Its structs are noted.
    pub(super) fn reflected(
        &mut self,
        text: &ComposedShader,
        decl: &LinkedDecl,
    ) -> Option<Binding> {
        let Reflection::Binding { binding, structs, layout } = self.verdicts.reflection(text, decl)
        else {
            return None;
        };
        if let Some(layout) = layout {
            self.pools.buffers.entry(binding.layout_hash).or_insert_with(|| layout.clone());
        }
        for layout in structs {
            if !self.pools.structs.contains(layout) {
                self.pools.structs.insert(layout.clone());
            }
        }
        Some(binding.clone())
    }

    /// Applies the facts that are stated for a binding, and returns its index in the table. In a
    /// named group, its visibility is stated too.
    pub(super) fn add_binding(
        &mut self,
        mut binding: Binding,
        decl: &LinkedDecl,
        stated: &FactsByName,
        group: Option<&GroupSpec>,
    ) -> Result<u32, Fault> {
        let span = decl.name_span();
        if binding.group >= limits::BIND_GROUPS {
            let what = format!("`{}` is in too high a group", binding.name);
            return Err(Fault::past_limit(span, &what, format!("{} groups", limits::BIND_GROUPS)));
        }
        if let Some(group) = group {
            let stages = group.visibility.as_deref().unwrap_or(Stage::ALL).iter().copied();
            let may_see =
                |stage: &Stage| *stage != Stage::Vertex || !binding.resource.is_writable();
            binding.stated_visibility = stages.filter(may_see).collect();
        }
        if let Some(facts) = stated.get(&binding.name) {
            apply(facts, &mut binding).map_err(|fault| fault.label(span, "it is declared here"))?;
        }
        if binding.count == Some(0) {
            let name = &binding.name;
            return Err(Fault::at(span, format!("a layout needs the length of `{name}`")).help(
                format!(
                    "give it in the type, or in drift.toml: bindings.{name} = {{ count = 16 }}"
                ),
            ));
        }
        let entry = self.pools.bindings.entry(binding);
        let index = entry.index() as u32;
        entry.or_insert(span);
        Ok(index)
    }

    /// A fact that names no variable is a slip, unless a library states it.
    pub(super) fn check_stated_names(&mut self, stated: &FactsByName, used: &[&str]) {
        let Self { project, report, .. } = self;
        let unknown = stated.iter().filter(|(name, facts)| {
            let is_declared = || project.modules().iter().any(|module| module.declares(name));
            project.manifest.owns(facts.span) && !used.contains(&name.as_str()) && !is_declared()
        });
        report.errors.extend(unknown.map(|(name, facts)| {
            Fault::at(facts.span, format!("there is no binding `{name}`")).suggest(name, used)
        }));
    }
}

fn apply(facts: &Placed<BindingFacts>, binding: &mut Binding) -> Result<(), Fault> {
    let BindingFacts { dynamic_offset, filterable, filtering, visibility, count } = &facts.value;
    let refuse = |fact: &str, kind: &str| {
        let Binding { name, wgsl_type, .. } = &binding;
        Err(Fault::at(
            facts.span,
            format!("`{fact}` is for {kind}, and `{name}` is a `{wgsl_type}`"),
        ))
    };
    let mut resource = binding.resource.clone();
    match (dynamic_offset, &mut resource) {
        (None, _) => {}
        (Some(stated), Resource::Buffer { dynamic_offset, .. }) => *dynamic_offset = *stated,
        _ => return refuse("dynamic_offset", "buffers"),
    }
    match (filterable, &mut resource) {
        (None, _)
        | (Some(true), Resource::Texture { sample: SampleType::Float, .. })
        | (Some(false), Resource::Texture { sample: SampleType::UnfilterableFloat, .. }) => {}
        (Some(false), Resource::Texture { sample: sample @ SampleType::Float, .. }) => {
            *sample = SampleType::UnfilterableFloat;
        }
        _ => return refuse("filterable", "float textures"),
    }
    match (filtering, &mut resource) {
        (None, _) | (Some(true), Resource::Sampler(SamplerKind::Filtering)) => {}
        (Some(false), Resource::Sampler(kind @ SamplerKind::Filtering)) => {
            *kind = SamplerKind::NonFiltering;
        }
        _ => return refuse("filtering", "samplers that do not compare"),
    }
    match (count, binding.count) {
        (None, _) => {}
        (Some(count), Some(written)) if written == 0 || written == count.get() => {
            binding.count = Some(count.get());
        }
        _ => return refuse("count", "a `binding_array` with no length"),
    }
    binding.resource = resource;
    if let Some(stages) = visibility {
        binding.stated_visibility = stages.iter().copied().collect();
    }
    Ok(())
}

/// The fault of two variables that one pipeline, or one named group, has in the same slot.
pub(super) fn collision(mut decls: [&LinkedDecl; 2], binding: &Binding) -> Fault {
    order::sort_by_key(&mut decls, |decl| decl.order);
    collision_of_second(decls, binding)
}

/// As [`collision`], where the second variable is the one to blame.
pub(super) fn collision_of_second(decls: [&LinkedDecl; 2], binding: &Binding) -> Fault {
    let [first, second] =
        decls.map(|decl| match decls[0].written_name() == decls[1].written_name() {
            true => format!("{}::{}", decl.module, decl.written_name()),
            false => decl.written_name().to_owned(),
        });
    let Binding { group, binding, .. } = binding;
    let message =
        format!("`{first}` and `{second}` are both at @group({group}) @binding({binding})");
    Fault::at(decls[1].name_span(), message).label(decls[0].name_span(), "this is the other")
}

/// The warning for a sampler that filters a texture which cannot be filtered. The WGSL is valid,
/// and a pipeline may yet be given a layout of the user's own.
pub(super) fn misfiltered(
    (texture, texture_span): (&Binding, &Span),
    (sampler, span): (&Binding, &Span),
) -> Option<Fault> {
    let can_filter = matches!(
        texture.resource,
        Resource::Texture { sample: SampleType::Float, .. } | Resource::ExternalTexture
    );
    if can_filter || sampler.resource != Resource::Sampler(SamplerKind::Filtering) {
        return None;
    }
    let is_depth = matches!(texture.resource, Resource::Texture { sample: SampleType::Depth, .. });
    let (name, judge) = (&sampler.name, if is_depth { "a browser" } else { "wgpu" });
    let message = format!("{judge} will refuse to filter `{}` with `{name}`", texture.name);
    let fault = Fault::at(*span, message).label(*texture_span, "this cannot be filtered");
    Some(fault.help(format!("state it in drift.toml: bindings.{name} = {{ filtering = false }}")))
}
