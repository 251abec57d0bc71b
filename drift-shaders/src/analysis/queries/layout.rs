//! A struct's offsets and size, as naga lays it out in the variants that have it.

use super::cursor::Cursor;
use crate::analysis::index::{Form, Symbol};
use crate::base::unwind;
use crate::input::manifest::PlacedSwitches;
use crate::variants::Guards;
use drift_compose::base::{Name, Span};
use drift_compose::front::Choice;
use drift_compose::link::{ComposedShader, Composer, Root, Supplies, reach};
use drift_types::table::{Key, Values};
use std::collections::BTreeSet;

/// More than this are too many to read.
const MOST_LAYOUTS: usize = 4;
/// The combinations of features that are tried, for a struct that depends on many.
const MOST_TRIED: usize = 64;

/// One layout of a struct.
#[derive(PartialEq)]
pub(super) struct Layout {
    pub size: u32,
    pub alignment: u32,
    /// Whether it ends in a runtime-sized array, of which `size` counts one element.
    pub is_open: bool,
    /// Each with its offset and its size.
    pub members: Vec<(String, u32, u32)>,
}

impl Layout {
    /// That of the struct of `text` whose name is at `name`.
    fn of(text: &ComposedShader, name: Span) -> Option<Self> {
        let all = reach(text.emitted.roots.iter().chain(&text.checked.roots), false);
        let decl = all.into_iter().find(|decl| decl.name_span() == name && decl.is_sound)?;
        let directives = text.checked.directives.lines.iter().map(|line| line.text.as_str());
        let wgsl = String::from_iter(
            directives.chain(reach([decl], false).into_iter().map(|decl| decl.text())),
        );
        let module = unwind::guard(|| naga::front::wgsl::parse_str(&wgsl)).ok()?.ok()?;
        let mut layouter = naga::proc::Layouter::default();
        layouter.update(module.to_ctx()).ok()?;
        let (handle, ty) =
            module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(&decl.name))?;
        let naga::TypeInner::Struct { members, span } = &ty.inner else { return None };
        let members = members
            .iter()
            .map(|m| (m.name.clone().unwrap_or_default(), m.offset, layouter[m.ty].size));
        Some(Self {
            size: *span,
            alignment: layouter[handle].alignment.round_up(1),
            is_open: ty.inner.is_dynamically_sized(&module.types),
            members: members.collect(),
        })
    }
}

impl Cursor<'_> {
    /// The features and defines that a declaration tests or reads, or that one does which it uses.
    fn switches_in(&self, form: Form<'_>) -> BTreeSet<Name> {
        let (mut names, mut seen, mut open) = (BTreeSet::new(), Vec::new(), vec![form]);
        while let Some(form) = open.pop() {
            for symbol in self
                .snapshot
                .occurrences_in(form.file, form.span())
                .into_iter()
                .flat_map(|it| it.symbols)
            {
                match symbol {
                    Symbol::Switch(name) | Symbol::Value(name, _) => drop(names.insert(name)),
                    Symbol::Item(..) if !seen.contains(&symbol) => {
                        let forms = self.snapshot.forms(&symbol);
                        for condition in forms
                            .iter()
                            .filter_map(|form| form.file.branching.condition(form.branch()))
                        {
                            condition.for_each_test(&mut |test| {
                                names.extend(test.names().map(|name| name.text.clone()))
                            });
                        }
                        open.extend(forms);
                        seen.push(symbol);
                    }
                    _ => {}
                }
            }
        }
        names
    }

    /// The distinct layouts of a struct, each with the features of a variant that has it. With a
    /// variant picked, only that one's.
    pub(super) fn layouts(&self, form: Form<'_>) -> Vec<(String, Layout)> {
        let (project, id, name) = (&self.snapshot.project, form.file.id, form.name().span);
        let (manifest, picked) =
            (&project.manifest, self.pick.and_then(|pick| pick.find(project).ok()));
        let shader = picked
            .as_ref()
            .map(|(index, ..)| *index)
            .or_else(|| self.snapshot.shaders_with(id).next());
        let switches = match shader {
            Some(index) => PlacedSwitches::of_shader(manifest, &manifest.shaders[index]),
            None => PlacedSwitches::of_group(
                manifest,
                &Vec::from_iter(manifest.shared_features.values().cloned()),
            ),
        };
        let Ok(switches) = switches else { return Vec::new() };
        let roots = shader.map(|index| self.snapshot.roots(index)).unwrap_or_default();
        let condition =
            Guards::new(project.modules(), &switches, roots.clone()).condition_at(id, name.start);
        let (mask, solver) =
            (switches.mask(&self.switches_in(form)), switches.set.solver().and([&condition[..]]));
        let features = Vec::from_iter(
            switches.set.features.iter().filter(|feature| feature.mask() & mask != 0),
        );

        let mut wanted: Vec<Key> = vec![picked.as_ref().map_or(0, |(.., key)| *key)];
        for feature in features.iter().filter(|_| picked.is_none()) {
            let values = (0..feature.values.count())
                .flat_map(|value| wanted.iter().map(move |&key| feature.set(key, value)));
            wanted = values.take(MOST_TRIED).collect();
        }
        // As a root, a module composes far sooner than a shader does, but lacks the root's `#define`s.
        let has_defines = |root: &_| !project.modules().get(*root).document.defines.is_empty();
        let composers =
            Vec::from_iter(roots.into_iter().filter(has_defines).chain([id]).map(|file| {
                Composer::new(Root {
                    session: project.session.clone(),
                    file,
                    supplies: if file == id { Supplies::Data } else { Supplies::AllStages },
                    switches: switches.switches.clone(),
                    generated: shader.map(|index| project.generated[index]),
                    kept_overrides: Vec::new(),
                    replacements: Vec::new(),
                })
            }));
        let mut found = Vec::<(String, Layout)>::new();
        for key in
            wanted.into_iter().filter_map(|key| solver.any(key, mask).ok()).take(2 * MOST_LAYOUTS)
        {
            let choice = Choice::variant(switches.set.variant_key(key));
            let layout =
                composers.iter().find_map(|composer| Layout::of(&composer.compose(choice), name));
            let values = features.iter().map(|feature| match (&feature.values, feature.get(key)) {
                (Values::Flag, value) => {
                    format!("{} is {}", feature.name, ["off", "on"][value as usize])
                }
                (values, value) => format!("{} is {}", feature.name, values.label(value)),
            });
            let layout = layout.filter(|layout| {
                found.len() < MOST_LAYOUTS && found.iter().all(|(_, known)| known != layout)
            });
            found.extend(layout.map(|layout| (Vec::from_iter(values).join(" and "), layout)));
        }
        found
    }
}
