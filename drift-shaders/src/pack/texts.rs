//! Stores a shader's texts as a grid: for each top-level item, which of its forms each text has.

use super::sources::stored_path;
use crate::input::Project;
use drift_compose::base::{ComposedId, LinkedId, Name, Span};
use drift_compose::front::{Declaration, DeclarationKind, with_stand_in_group};
use drift_compose::link::{ComposedShader, Directives, LinkedDecl, Order};
use drift_types::order;
use drift_types::table::{Item, Mark, Shader, SourceMap};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// Where an item is declared, for snapshots.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ItemSource {
    /// Empty for a directive.
    pub module: String,
    /// For a directive or an assertion, its text.
    pub name: String,
    /// Its offset in its file.
    pub place: u32,
}

/// Sorts the items as every text lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Position<'a> {
    Directive((bool, &'a str)),
    /// Two roots have one rank, so the module's name keeps their items apart.
    Declaration(Order, &'a str),
}

impl Position<'_> {
    fn source(self, name: &str) -> ItemSource {
        let (module, place) = match self {
            Self::Declaration(order, module) => (module, order.place),
            Self::Directive(_) => ("", 0),
        };
        ItemSource { module: module.into(), name: name.into(), place }
    }
}

/// What a string of an item was first made from.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Directive(&'a Declaration),
    Declaration(&'a LinkedDecl),
}

impl Origin<'_> {
    fn marks(
        self,
        project: &Project,
        stand_in_group: Option<u32>,
        map: &mut SourceMap,
    ) -> Vec<Mark> {
        let places = match self {
            Self::Directive(line) => line.places(),
            Self::Declaration(decl) => decl.places(stand_in_group),
        };
        let mut paths = FxHashMap::<_, Name>::default();
        map.marks(places.into_iter().map(|(offset, Span { file, start, .. })| {
            let path = paths.entry(file).or_insert_with(|| stored_path(project, file).into());
            (offset, path.clone(), project.sources.get(file).line_of(start as usize) as u32)
        }))
    }
}

#[derive(Default)]
pub(super) struct Texts<'a> {
    /// By item and string.
    origins: FxHashMap<(u32, u32), Origin<'a>>,
    strings: IndexSet<&'a str, FxBuildHasher>,
    /// Each with its name.
    items: IndexMap<Position<'a>, &'a str, FxBuildHasher>,
    /// The item and the string of each declaration, by id.
    decls: FxHashMap<LinkedId, (u32, u32)>,
    /// For the strings of each distinct text: their items, and its interface.
    texts: IndexMap<Vec<u32>, (Vec<u32>, u32), FxBuildHasher>,
    by_composed: FxHashMap<ComposedId, u32>,
}

impl<'a> Texts<'a> {
    /// The index of a text. Those that read the same have one.
    pub fn add(&mut self, composed: &'a ComposedShader, interface: u32) -> u32 {
        if let Some(&text) = self.by_composed.get(&composed.id) {
            return text;
        }
        let mut place = |position, name, text, origin| {
            let cell = (
                self.items.insert_full(position, name).0 as u32,
                self.strings.insert_full(text).0 as u32,
            );
            self.origins.entry(cell).or_insert(origin);
            cell
        };
        let mut cells = Vec::with_capacity(composed.decls.len());
        for line in &composed.emitted.directives.lines {
            let text = line.text.as_str();
            let position = Position::Directive(Directives::order(text));
            cells.push(place(position, text.trim_end(), text, Origin::Directive(line)));
        }
        for decl in &composed.decls {
            let position = Position::Declaration(decl.order, decl.module.as_str());
            let is_named = decl.kind() != DeclarationKind::Assertion;
            let name = if is_named { decl.name.as_str() } else { decl.text() };
            let cell = self.decls.entry(decl.id);
            cells.push(
                *cell.or_insert_with(|| {
                    place(position, name, decl.text(), Origin::Declaration(decl))
                }),
            );
        }
        let (items, strings) = cells.into_iter().unzip();
        let entry = self.texts.entry(strings);
        let text = entry.index() as u32;
        entry.or_insert((items, interface));
        self.by_composed.insert(composed.id, text);
        text
    }

    /// For each text, its interface.
    pub fn interfaces(&self) -> Vec<u32> {
        self.texts.values().map(|(_, interface)| *interface).collect()
    }

    /// Fills the shader's items and columns. The forms of an item lie side by side in
    /// `declarations`, where they compress best.
    ///
    /// Of a text that no key of the shader has, only the constants of modules that hold records are
    /// stored, for a reload to compare. A shader that has a source map gets its forms too.
    pub fn store(
        self,
        project: &Project,
        shader: &mut Shader,
        declarations: &mut IndexSet<String>,
    ) -> Vec<ItemSource> {
        let trees = &project.manifest.trees;
        let is_records = |module: &str| trees.iter().any(|tree| tree.records_module == module);
        let mut cells = vec![Vec::new(); self.items.len()];
        let programs = shader.variants.iter().chain(shader.stand_ins.iter());
        let held = FxHashSet::from_iter(programs.flat_map(|(_, program)| program.texts()));
        let mut others = FxHashMap::default();
        for (text, (strings, (items, _))) in (0..).zip(&self.texts) {
            for (&item, &string) in items.iter().zip(strings) {
                match held.contains(&text) || shader.on_demand.is_none() {
                    true => cells[item as usize].push((text, string)),
                    false => drop(others.insert(item as usize, string as usize)),
                }
            }
        }
        let mut items: Vec<_> =
            self.items.iter().zip(cells).filter(|(_, cells)| !cells.is_empty()).collect();
        order::sort_by_key(&mut items, |((position, _), _)| **position);

        let (mut columns, mut origins) = (IndexSet::<_, FxBuildHasher>::default(), Vec::new());
        for ((position, name), cells) in items {
            let mut forms = IndexSet::<u32, FxBuildHasher>::default();
            let mut column = vec![0; self.texts.len()];
            for (text, string) in cells {
                column[text as usize] = forms.insert_full(string).0 as u32 + 1;
            }
            if let Some(map) = &mut shader.source_map {
                let item = self.items.get_index_of(position).unwrap_or_default() as u32;
                let origins = forms.iter().map(|&string| self.origins[&(item, string)]);
                let marks = origins.map(|origin| origin.marks(project, shader.stand_in_group, map));
                let marks = marks.collect();
                map.forms.push(marks);
            }
            let forms = forms.iter().map(|&string| {
                let text =
                    with_stand_in_group(self.strings[string as usize], shader.stand_in_group);
                declarations.insert_full(text.into_owned()).0 as u32
            });
            let forms = forms.collect();
            shader.items.push(Item { column: columns.insert_full(column).0 as u32, forms });
            origins.push(position.source(name));
        }
        for (item, string) in order::by_key(others) {
            let source = self.items.get_index(item).map(|(position, name)| position.source(name));
            let is_constant = |s: &ItemSource| {
                is_records(&s.module) && self.strings[string].starts_with("const ")
            };
            declarations.extend(
                source.as_ref().filter(|s| is_constant(s)).map(|_| self.strings[string].into()),
            );
            origins.extend(source);
        }
        shader.columns = columns.into_iter().collect();
        origins
    }
}
