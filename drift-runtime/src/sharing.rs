//! A layout serves all of a shader's variants and entry points, so it can ask for more than one
//! pipeline needs. This finds what the manifest could say to make it ask for less.

use crate::table::ShaderRef;
use drift_types::reflect::{EntryPoint, Stage};
use drift_types::table::{Feature, Group, GroupLayout, Key, Separation};

/// One pipeline's part in the layouts of its shader.
pub(crate) struct Share {
    pub shader: ShaderRef,
    /// The key after any step down.
    pub key: Key,
    /// The entry points of the pipeline.
    pub entries: Vec<(Stage, String)>,
    pub ceiling: Box<dyn Fn(&Feature) -> u32>,
}

impl Share {
    /// The layouts that all variants would share, were these the shader's only entry points.
    pub fn alone(&self) -> Option<Vec<GroupLayout>> {
        self.layouts(Separation { split: 0, per_entry: true })
    }

    /// The end of a message: the least that the manifest must add for the layouts to be ones that
    /// `suit`. It is empty if nothing would do. `only` is the group in question, if there is one.
    pub fn cure(&self, only: Option<u32>, suit: impl Fn(&[GroupLayout]) -> bool) -> String {
        if self.shader.on_demand.is_some() {
            return format!(
                ". This key shares its layout with others, which may need more. To leave out what a \
                 feature adds, name the feature in `split` under `[shaders.{}]` in drift.toml",
                self.shader.name
            );
        }
        let cures = |apart| self.layouts(apart).is_some_and(|layouts| suit(&layouts));
        let features = &self.shader.features;
        let can_split = |feature: &Feature| !feature.dynamic && !feature.is_override;
        let mut apart = Separation { split: features.mask(can_split), per_entry: true };
        if !cures(apart) {
            return String::new();
        }
        for feature in features.features.iter().rev() {
            let fewer = Separation { split: apart.split & !feature.mask(), ..apart };
            apart = if fewer.split != apart.split && cures(fewer) { fewer } else { apart };
        }
        apart.per_entry = !cures(Separation { per_entry: false, ..apart });

        let mut lines = Vec::from_iter(apart.per_entry.then(|| "`layout_per_entry = true`".into()));
        let [before, after] = [Separation { split: 0, ..apart }, apart]
            .map(|apart| self.layouts(apart).unwrap_or_default());
        for (index, (before, after)) in (0..).zip(before.iter().zip(&after)) {
            if before != after && only.is_none_or(|only| only == index) {
                let mask = apart.split | self.shader.split_mask(index);
                let names = features.features.iter().filter(|feature| feature.mask() & mask != 0);
                let names = Vec::from_iter(names.map(|feature| &feature.name));
                lines.push(format!("`split = {{ {index} = {names:?} }}`"));
            }
        }
        if lines.is_empty() {
            return String::new();
        }
        format!(
            ". This pipeline shares its layout with others that need more. To give it its own, add {} \
             under `[shaders.{}]` in drift.toml",
            lines.join(" and "),
            self.shader.name
        )
    }

    /// The table of the manifest that states the facts of group `index`.
    pub fn manifest_table(&self, index: u32) -> String {
        match self.shader.groups.get(index as usize) {
            Some(&Group::Named(at)) => {
                format!("groups.{}", self.shader.table().groups[at as usize].name)
            }
            _ => format!("shaders.{}", self.shader.name),
        }
    }

    fn layouts(&self, apart: Separation) -> Option<Vec<GroupLayout>> {
        let in_pipeline = |entry: &EntryPoint| {
            self.entries.iter().any(|(stage, name)| *stage == entry.stage && *name == entry.name)
        };
        let Self { shader, key, ceiling, .. } = self;
        shader.table().layouts_apart(shader, *key, ceiling, &in_pipeline, apart).ok()
    }
}
