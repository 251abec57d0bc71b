//! A struct for each bind group, with a field for each resource.

use super::constructors::{self, GroupField};
use super::file::{File, ITEM, emit};
use super::names::{Scope, camel, code, quote, snake};
use drift_types::order;
use drift_types::reflect::{Binding, Resource};
use drift_types::table::{Group, Key, Shader, Table};
use rustc_hash::{FxHashMap, FxHashSet};

const WGPU: &str = "::drift_runtime::wgpu";
const OPTION: &str = "::core::option::Option";

/// The bindings that a group can have.
struct Members<'a> {
    index: u32,
    /// Distinct and ascending.
    bindings: Vec<&'a Binding>,
    /// The slots that every one of its layouts has, on any device.
    constant_slots: FxHashSet<u32>,
    /// The group that it extends, whose struct supplies the bindings that are not in `bindings`.
    base: Option<&'a str>,
}

impl File<'_> {
    pub(super) fn named_groups(&mut self) -> Result<(), String> {
        let table = self.input.table;
        for group in &table.groups {
            let rust = camel(&format!("{}_group", group.name));
            self.types.claim(&rust, format!("the group `{}`", group.name))?;
            if let Some(library) = self.input.library_groups.get(&group.name) {
                self.reexport(library, &rust);
                continue;
            }
            let bindings_where = |wanted: &dyn Fn(Key) -> bool| {
                let forms = group.forms.iter().filter(|(key, _)| wanted(*key));
                let indices = forms.flat_map(|(_, bindings)| bindings);
                order::distinct(indices.map(|&index| &table.bindings[index as usize]))
            };
            let everywhere = bindings_where(&|key| group.features.fits(key, &|_| 0));
            let base = self.input.base_groups.get(group.name.as_str()).copied();
            let mut bindings = bindings_where(&|_| true);
            let bases = table.groups.iter().filter(|other| Some(other.name.as_str()) == base);
            for at in bases.flat_map(|base| &base.forms).flat_map(|(_, bindings)| bindings) {
                bindings.retain(|own| field_of(own) != field_of(&table.bindings[*at as usize]));
            }
            let members = Members {
                index: group.index,
                bindings,
                base,
                constant_slots: everywhere.iter().map(|binding| binding.binding).collect(),
            };
            self.group(&rust, &format!("the group {}", code(&group.name)), &members);
            emit!(
                self.out,
                "
{ITEM}
impl ::drift_runtime::NamedGroup for {rust}<'_> {{
    const NAME: &'static str = {};
    fn table() -> &'static ::drift_runtime::Table {{ &TABLE }}
}}",
                quote(&group.name)
            );
        }
        Ok(())
    }

    pub(super) fn own_groups(&mut self, shader: &Shader) -> Result<(), String> {
        let own = (0..).zip(&shader.groups).filter(|(_, group)| matches!(group, Group::Own { .. }));
        for (index, _) in own {
            let members = own_members(self.input.table, shader, index);
            if !members.bindings.is_empty() {
                let rust = camel(&format!("{}_group{index}", shader.name));
                self.types
                    .claim(&rust, format!("group {index} of the shader `{}`", shader.name))?;
                self.group(
                    &rust,
                    &format!("group {index} of the shader {}", code(&shader.name)),
                    &members,
                );
            }
        }
        Ok(())
    }

    fn group(&mut self, rust: &str, subject: &str, members: &Members<'_>) {
        let mut fields = FxHashMap::default();
        for &binding in &members.bindings {
            fields.entry(field_of(binding)).or_insert(binding);
        }
        let fields = order::by_key(fields);
        let (out, index) = (&mut self.out, members.index);
        let (mut scope, mut additions) = (Scope::default(), String::new());
        let mut parameters = Vec::new();
        emit!(out, "\n/// The resources of {subject}. An `Option` is needed only by some layouts.");
        emit!(out, "{ITEM}\n#[derive(Clone, Debug)]\npub struct {rust}<'a> {{");
        if let Some(base) = members.base {
            let (field, ty) = (scope.claim_numbered("base"), camel(&format!("{base}_group")));
            emit!(out, "    /// Those of {}, which it extends.", code(base));
            emit!(out, "    pub {field}: {ty}<'a>,");
            emit!(
                additions,
                "        ::drift_runtime::Group::resources(&self.{field}, resources);"
            );
            let ty = format!("{ty}<'a>");
            parameters.push(GroupField { name: field, ty, is_optional: false, forms: Vec::new() });
        }
        for ((slot, name, (ty, case)), binding) in &fields {
            let field = scope.claim_numbered(&snake(name));
            let is_alone = fields.iter().filter(|((other, ..), _)| other == slot).count() == 1;
            let resource = format!("{WGPU}::BindingResource::{case}");
            let is_form = |other: &&Binding| {
                (other.binding, &other.name) == (*slot, name) && rust_type(other).0 == *ty
            };
            parameters.push(GroupField {
                name: field.clone(),
                ty: ty.clone(),
                is_optional: !(is_alone && members.constant_slots.contains(slot)),
                forms: members.bindings.iter().copied().filter(is_form).collect(),
            });
            let (ty, value) = match is_alone && members.constant_slots.contains(slot) {
                true => (ty.clone(), format!("{OPTION}::Some({resource}(group.{field}))")),
                false => (format!("{OPTION}<{ty}>"), format!("group.{field}.map({resource})")),
            };
            let declaration = code(&format!("@binding({slot}) {name}: {}", binding.wgsl_type));
            let note = match binding.resource {
                Resource::Buffer { dynamic_offset: true, .. } => ", at a dynamic offset",
                _ => "",
            };
            emit!(out, "    /// {declaration}{note}\n    pub {field}: {ty},");
            emit!(additions, "        resources.add({slot}, {}, {value});", quote(name));
        }
        if fields.is_empty() && members.base.is_none() {
            emit!(
                out,
                "    /// The group has no bindings.\n    pub empty: ::core::marker::PhantomData<&'a ()>,"
            );
        }
        if fields.is_empty() {
            emit!(additions, "        let _ = (group, resources);");
        }
        emit!(
            out,
            "}}

{ITEM}
impl {rust}<'_> {{
    /// The number in `@group`.
    pub const INDEX: u32 = {index};
}}

{ITEM}
impl ::drift_runtime::Group for {rust}<'_> {{
    fn index(&self) -> u32 {{ {index} }}
    fn resources<'a>(&'a self, resources: &mut ::drift_runtime::__generated::Resources<'a>) {{
        let group = ::core::clone::Clone::clone(self);
{additions}    }}
}}"
        );
        constructors::emit(self.input, rust, &parameters, out);
    }
}

fn own_members<'a>(table: &'a Table, shader: &Shader, index: u32) -> Members<'a> {
    let in_group = |indices: &[u32]| {
        let bindings = indices.iter().map(|&binding| &table.bindings[binding as usize]);
        Vec::from_iter(bindings.filter(|binding| binding.group == index))
    };
    // The smallest form of each layout is the union over the variants that no device leaves out.
    let split = shader.split_mask(index);
    let may_step_down = shader.features.mask(|feature| feature.optional) & !split;
    let kept = shader.checked()[0].iter().filter(|(key, _)| key & may_step_down == 0);
    let interfaces = kept.flat_map(|(key, program)| {
        program.texts().map(move |text| (key & split, shader.texts[text as usize]))
    });
    let mut layouts = FxHashMap::<_, FxHashSet<u32>>::default();
    for (class, interface) in order::distinct(interfaces) {
        for &entry in &shader.interfaces[interface as usize].entries {
            let entry = &shader.entries[entry as usize];
            let entry_point = table.entry_point(entry);
            let own = shader.layout_per_entry.then_some((entry_point.stage, &entry_point.name));
            let slots = in_group(&entry.bindings).into_iter().map(|binding| binding.binding);
            layouts.entry((class, own)).or_default().extend(slots);
        }
    }
    let mut constant_slots = layouts.into_values().reduce(|a, b| &a & &b).unwrap_or_default();
    if let Some(demand) = &shader.on_demand {
        if !shader.layout_per_entry {
            let used = demand.uses.iter().flat_map(|entry| in_group(&entry.bindings));
            constant_slots.extend(used.map(|binding| binding.binding));
        }
        for binding in demand.conditions.iter().flat_map(|(at, _)| in_group(&[*at])) {
            constant_slots.remove(&binding.binding);
        }
    }
    Members {
        index,
        bindings: order::distinct(
            shader.entries.iter().flat_map(|entry| in_group(&entry.bindings)),
        ),
        constant_slots,
        base: None,
    }
}

/// Bindings that differ only in what Rust cannot see, such as a buffer's size, share a field.
fn field_of(binding: &Binding) -> (u32, &String, (String, String)) {
    (binding.binding, &binding.name, rust_type(binding))
}

/// The type of a binding's field, and the case of `wgpu::BindingResource` that wraps it.
fn rust_type(binding: &Binding) -> (String, String) {
    let (ty, case) = match binding.resource {
        Resource::Buffer { .. } => (format!("{WGPU}::BufferBinding<'a>"), "Buffer"),
        Resource::Sampler(_) => (format!("&'a {WGPU}::Sampler"), "Sampler"),
        Resource::ExternalTexture => (format!("&'a {WGPU}::ExternalTexture"), "ExternalTexture"),
        Resource::AccelerationStructure { .. } => {
            (format!("&'a {WGPU}::Tlas"), "AccelerationStructure")
        }
        _ => (format!("&'a {WGPU}::TextureView"), "TextureView"),
    };
    match binding.count {
        Some(_) => (format!("&'a [{ty}]"), format!("{case}Array")),
        None => (ty, case.into()),
    }
}
