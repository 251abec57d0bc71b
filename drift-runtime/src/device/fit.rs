//! Steps optional features down until the shaders fit the device.
//!
//! Each optional feature gets a *ceiling*: the index of its last value that the device has room
//! for. Layouts are unions over the variants under the ceilings, so a ceiling is never changed once
//! it is set.

use super::needs::Capabilities;
use crate::error::Error;
use crate::table::{Contents, ShaderRef, TableId};
use drift_types::order;
use drift_types::reflect::EntryPoint;
use drift_types::table::{Feature, Key, Needs, Program};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

type ShaderId = (TableId, usize);

/// An optional feature that a device has no room for in full.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepDown {
    /// The feature's name.
    pub feature: String,
    /// The last value that the device has room for, as a key spells it.
    pub value: String,
    /// A shader that does not fit with the next value.
    pub shader: String,
    /// What is short, with the numbers.
    pub cause: String,
}

impl fmt::Display for StepDown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { feature, value, shader, cause } = self;
        write!(f, "{feature} steps down to {value}, or shader `{shader}` would not fit: {cause}")
    }
}

/// A shared feature is one feature in every shader and table.
#[derive(Clone, PartialEq, Eq, Hash)]
struct FeatureId(Option<ShaderId>, String);

impl FeatureId {
    fn new(shader: Option<ShaderId>, feature: &Feature) -> Self {
        Self(shader.filter(|_| !feature.shared), feature.name.clone())
    }
}

#[derive(Clone, Default)]
struct Ceilings(HashMap<FeatureId, u32>);

impl Ceilings {
    fn get(&self, shader: Option<ShaderId>, feature: &Feature) -> u32 {
        let ceiling = feature.optional.then(|| self.0.get(&FeatureId::new(shader, feature)));
        ceiling.flatten().copied().unwrap_or(u32::MAX)
    }

    /// The ceilings of one shader, in a form that is quick to ask for each of its variants.
    fn of(&self, shader: &ShaderRef) -> impl Fn(&Feature) -> u32 + use<> {
        let optional = shader.features.features.iter().filter(|feature| feature.optional);
        let own =
            Vec::from_iter(optional.map(|f| (f.name.clone(), self.get(Some(shader.id()), f))));
        // A named group can depend on shared features that the shader does not have.
        let shared = self.clone();
        move |feature| match own.iter().find(|(name, _)| *name == feature.name) {
            Some(&(_, ceiling)) => ceiling,
            None => shared.get(None, feature),
        }
    }
}

pub(crate) struct Fit {
    capabilities: Capabilities,
    tables: HashSet<TableId>,
    ceilings: Ceilings,
    /// Shaders that would fit if an earlier table had not settled a shared feature.
    came_late: HashSet<ShaderId>,
    pub step_downs: Vec<StepDown>,
}

impl Fit {
    pub fn new(capabilities: Capabilities) -> Self {
        Self {
            capabilities,
            tables: HashSet::new(),
            ceilings: Ceilings::default(),
            came_late: HashSet::new(),
            step_downs: Vec::new(),
        }
    }

    /// Fits those of `tables` and their libraries that are new, together. Features claim room in
    /// the order in which they are declared, so the last is the first to step down.
    pub fn add<'a>(&mut self, tables: impl IntoIterator<Item = &'a Arc<Contents>>) {
        let mut shaders = Vec::new();
        tables.into_iter().for_each(|table| self.collect(table, &mut shaders));
        let open = self.open_features(&shaders);
        let all_ceilings = |ceiling: fn(&Feature) -> u32| {
            let mut ceilings = self.ceilings.clone();
            ceilings.0.extend(open.iter().map(|(id, feature)| (id.clone(), ceiling(feature))));
            ceilings
        };
        let (floor, top) = (all_ceilings(|_| 0), all_ceilings(|f| f.values.count() - 1));
        let misfit = |ceilings: &Ceilings| {
            shaders.iter().find_map(|shader| {
                Some((shader.name.clone(), self.curable_misfit(shader, ceilings, &floor)?))
            })
        };

        let mut step_downs = Vec::new();
        let mut ceilings = top;
        if !open.is_empty() && misfit(&ceilings).is_some() {
            ceilings = floor.clone();
            for (id, feature) in &open {
                for value in 1..feature.values.count() {
                    ceilings.0.insert(id.clone(), value);
                    if let Some((shader, cause)) = misfit(&ceilings) {
                        ceilings.0.insert(id.clone(), value - 1);
                        let (feature, value) =
                            (feature.name.clone(), feature.values.label(value - 1));
                        step_downs.push(StepDown { feature, value, shader, cause });
                        break;
                    }
                }
            }
        }
        if !self.ceilings.0.is_empty() {
            let lowest = Ceilings(ceilings.0.keys().map(|id| (id.clone(), 0)).collect());
            let late =
                shaders.iter().filter(|s| self.curable_misfit(s, &ceilings, &lowest).is_some());
            self.came_late.extend(Vec::from_iter(late.map(ShaderRef::id)));
        }
        step_downs.iter().for_each(|step_down| log::warn!("{step_down}"));
        self.step_downs.extend(step_downs);
        self.ceilings = ceilings;
    }

    /// The ceiling of a feature of `shader`, or of a named group.
    pub fn ceiling(&self, shader: Option<ShaderId>, feature: &Feature) -> u32 {
        self.ceilings.get(shader, feature)
    }

    pub fn ceilings_of(&self, shader: &ShaderRef) -> impl Fn(&Feature) -> u32 + use<> {
        self.ceilings.of(shader)
    }

    /// The key to use in place of `key`. `id` is that of `shader`, or of what it was reloaded over.
    pub fn step_down(&self, id: ShaderId, shader: &ShaderRef, key: Key) -> Result<Key, Error> {
        let features = &shader.features;
        features.check(key).map_err(|cause| shader.key_error(cause))?;
        let lowered = lower(shader, key, &|feature| self.ceiling(Some(id), feature));
        let Err(forbidden) = features.check(lowered) else { return Ok(lowered) };

        // A rule ties other optional features to the one that stepped down, so they follow it.
        let optional = features.mask(|feature| feature.optional);
        let values = |key| features.features.iter().map(move |feature| feature.get(key));
        let lowest = features.solver().nearest(key & !optional, !optional, 0).ok();
        let lowest = lowest.filter(|_| shader.on_demand.is_some());
        let known = shader.checked()[0].keys.iter().chain(&lowest);
        let candidates = known.map(|other| other & optional | key & !optional);
        candidates
            .filter(|&other| values(other).zip(values(lowered)).all(|(a, b)| a <= b))
            .filter(|&other| features.check(other).is_ok())
            .max_by(|&a, &b| values(a).cmp(values(b)))
            .ok_or_else(|| Error::DoesNotFit {
                what: format!("shader `{}` ({})", shader.name, features.describe(key)),
                cause: format!("an optional feature must step down, but {forbidden}"),
            })
    }

    /// What to add to the error of a variant that does not fit.
    pub fn advice(&self, shader: ShaderId) -> &'static str {
        match self.came_late.contains(&shader) {
            true => {
                "; another table has already settled a shared feature that could step down, so \
                 give both tables to `CompilerBuilder::with_table`"
            }
            false => "",
        }
    }

    fn collect(&mut self, table: &Arc<Contents>, shaders: &mut Vec<ShaderRef>) {
        if self.tables.insert(table.id) {
            for library in table.libraries.iter().filter_map(|library| library.contents().ok()) {
                self.collect(library, shaders);
            }
            shaders.extend(table.shaders());
        }
    }

    /// The optional features that have no ceiling yet, in order.
    fn open_features<'a>(&self, shaders: &'a [ShaderRef]) -> Vec<(FeatureId, &'a Feature)> {
        let of_shaders = shaders.iter().map(|shader| (Some(shader.id()), &shader.features));
        let groups = shaders.iter().flat_map(|shader| &shader.table().groups);
        let mut sets = Vec::from_iter(of_shaders);
        // The shader with the most features says the most about their order.
        order::sort_by_key(&mut sets, |(_, set)| {
            std::cmp::Reverse(set.mask(|f| f.optional).count_ones())
        });
        sets.extend(groups.map(|group| (None, &group.features)));

        let mut seen = HashSet::new();
        sets.into_iter()
            .flat_map(|(id, set)| set.features.iter().map(move |f| (FeatureId::new(id, f), f)))
            .filter(|(id, f)| {
                f.optional && !self.ceilings.0.contains_key(id) && seen.insert(id.clone())
            })
            .collect()
    }

    /// What is short for an entry point that does not fit under `ceilings`, but would under
    /// `floor`. One that cannot fit at all, such as a compute shader on WebGL2, has no say.
    fn curable_misfit(
        &self,
        shader: &ShaderRef,
        ceilings: &Ceilings,
        floor: &Ceilings,
    ) -> Option<String> {
        let (ceiling, floor) = (ceilings.of(shader), floor.of(shader));
        let mut here = Survey::new(&self.capabilities, shader, &ceiling);
        let mut at_floor = Survey::new(&self.capabilities, shader, &floor);
        for (key, program) in shader.checked()[0].iter() {
            if !shader.features.fits(key, &ceiling) {
                continue;
            }
            for (place, entry) in entry_points(shader, program) {
                let Some(cause) = here.shortfall(key, place) else { continue };
                let lowest = lower(shader, key, &floor);
                let Some(program) = shader.checked()[0].get(lowest) else { continue };
                // An entry point that only the higher value has is cured by not existing, provided
                // that something else is left.
                let mut entries = Vec::from_iter(entry_points(shader, program));
                let same =
                    |other: &EntryPoint| other.name == entry.name && other.stage == entry.stage;
                if entries.iter().any(|(_, other)| same(other)) {
                    entries.retain(|(_, other)| same(other));
                }
                if entries.iter().any(|&(place, _)| at_floor.shortfall(lowest, place).is_none()) {
                    return Some(cause);
                }
            }
        }
        None
    }
}

fn lower(shader: &ShaderRef, key: Key, ceiling: &dyn Fn(&Feature) -> u32) -> Key {
    let optional = shader.features.features.iter().filter(|feature| feature.optional);
    optional.fold(key, |key, feature| feature.set(key, feature.get(key).min(ceiling(feature))))
}

/// Where an entry point is: its text, and its index among the shader's entries.
#[derive(Clone, Copy)]
struct Place {
    text: u32,
    index: u32,
}

fn entry_points(
    shader: &ShaderRef,
    program: Program,
) -> impl Iterator<Item = (Place, &EntryPoint)> {
    let places = program.texts().flat_map(|text| {
        shader.interface(text).entries.iter().map(move |&index| Place { text, index })
    });
    places.map(|place| (place, shader.table().entry_point(&shader.entries[place.index as usize])))
}

/// Whether a shader's entry points fit under some ceilings, worked out once for each layout.
struct Survey<'a> {
    capabilities: &'a Capabilities,
    shader: &'a ShaderRef,
    ceiling: &'a dyn Fn(&Feature) -> u32,
    split: Key,
    layouts: HashMap<(Key, Option<&'a str>), Needs>,
    verdicts: HashMap<(Key, u32, u32), Option<String>>,
}

impl<'a> Survey<'a> {
    fn new(
        capabilities: &'a Capabilities,
        shader: &'a ShaderRef,
        ceiling: &'a dyn Fn(&Feature) -> u32,
    ) -> Self {
        let (layouts, verdicts) = Default::default();
        Self { capabilities, shader, ceiling, split: shader.layout_mask(), layouts, verdicts }
    }

    fn shortfall(&mut self, key: Key, Place { text, index }: Place) -> Option<String> {
        let (shader, class) = (self.shader, key & self.split);
        let interface = shader.texts[text as usize];
        let verdict = self.verdicts.entry((class, interface, index)).or_insert_with(|| {
            let stage = &shader.entries[index as usize];
            let entry = shader.table().entry_point(stage);
            let name = shader.layout_per_entry.then_some(entry.name.as_str());
            let needs = self.layouts.entry((class, name)).or_insert_with(|| {
                let same = |other: &EntryPoint| other.name == entry.name;
                // A conflict is reported when the variant is asked for.
                let groups = shader.table().layouts(shader, key, self.ceiling, &same);
                Needs::of_layouts(&groups.unwrap_or_default(), false)
            });
            let mut needs = needs.clone();
            needs.cover_stage(shader.table(), shader, text, stage);
            self.capabilities.shortfall(&needs)
        });
        verdict.clone()
    }
}
