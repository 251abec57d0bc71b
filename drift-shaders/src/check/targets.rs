//! Holds each variant to the limits and capabilities of the devices that it must run on.

use super::browsers::check_for_browsers;
use super::shader::{PackedShader, ShaderChecks};
use super::translate::translate;
use super::uniformity::check_uniformity;
use crate::input::manifest::Target;
use crate::variants::Composed;
use drift_compose::base::Fault;
use drift_types::order;
use drift_types::table::{Key, Limit, Needs, Shader};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// What `wgpu::Features` and `wgpu::DownlevelFlags` a browser's WebGPU can have.
const WEBGPU_FLAGS: &[&str] = &[
    "BGRA8UNORM_STORAGE",
    "BUFFER_BINDINGS_NOT_16_BYTE_ALIGNED",
    "CLIP_DISTANCES",
    "COMPUTE_SHADERS",
    "CUBE_ARRAY_TEXTURES",
    "DUAL_SOURCE_BLENDING",
    "EXTERNAL_TEXTURE",
    "FRAGMENT_WRITABLE_STORAGE",
    "LINEAR_INTERPOLATION",
    "MULTISAMPLED_SHADING",
    "PRIMITIVE_INDEX",
    "SHADER_F16",
    "SUBGROUP",
    "VERTEX_STORAGE",
];

/// Something that a target has too little of.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Lack {
    /// A flag's name, and what needs it.
    Flag(String, String),
    Limit(Limit),
    /// A rule that no flag or limit states, in words.
    Rule(String),
}

impl Lack {
    /// Whether the two are one lack, whichever binding shows it.
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flag(ours, _), Self::Flag(theirs, _)) => ours == theirs,
            (Self::Rule(_), Self::Rule(_)) => true,
            _ => self == other,
        }
    }

    /// Whether `other` makes this lack go without saying.
    fn follows_from(&self, other: &Self) -> bool {
        use Limit::*;

        let lacks = |limit| *other == Self::Limit(limit);
        match self {
            Self::Limit(
                WorkgroupStorage | WorkgroupInvocations | WorkgroupSizeX | WorkgroupSizeY
                | WorkgroupSizeZ,
            ) => matches!(other, Self::Flag(flag, _) if flag == "COMPUTE_SHADERS"),
            Self::Limit(
                VertexStorageBuffers
                | FragmentStorageBuffers
                | StorageBufferSize
                | DynamicStorageBuffers,
            ) => lacks(StorageBuffers),
            Self::Limit(VertexStorageTextures | FragmentStorageTextures) => lacks(StorageTextures),
            Self::Limit(BindingArraySamplers | BindingArrayAccelerationStructures) => {
                lacks(BindingArrayElements)
            }
            Self::Limit(BuffersAndAccelerationStructures) => {
                lacks(StorageBuffers) || lacks(UniformBuffers)
            }
            Self::Flag(_, who) if who.contains("texture_storage_") => lacks(StorageTextures),
            Self::Flag(flag, _) if flag.ends_with("_STORAGE") || flag.ends_with("_ALIGNED") => {
                lacks(StorageBuffers)
            }
            Self::Rule(_) => {
                lacks(SampledTextures) || lacks(Samplers) || lacks(BindingArrayElements)
            }
            _ => false,
        }
    }
}

/// Each lack, and how much is needed.
type Lacks = BTreeMap<Lack, u64>;

impl Target {
    fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::WebGpu => "webgpu",
            Self::WebGl2 => "webgl2",
        }
    }

    fn allows(self, limit: Limit) -> u64 {
        match self {
            Self::Native if limit.in_webgpu() == 0 => u64::MAX,
            Self::Native | Self::WebGpu => limit.in_webgpu(),
            Self::WebGl2 => limit.in_webgl2(),
        }
    }

    fn lacks(self, needs: &Needs) -> Lacks {
        let has = |flag: &str| {
            self == Self::Native || self == Self::WebGpu && WEBGPU_FLAGS.contains(&flag)
        };
        let flags = needs.flags().filter(|flag| !has(flag));
        let flags = flags.map(|flag| Lack::Flag(flag.into(), needs.who_needs(flag).into()));
        let on_gl = needs.conflicts_on_gl().filter(|_| self == Self::WebGl2);
        let rules = needs.conflicts().map(str::to_owned).chain(on_gl).map(Lack::Rule);
        let limits = needs.iter().filter(|&(limit, need)| need > self.allows(limit));
        let limits = limits.map(|(limit, need)| (Lack::Limit(limit), need));
        let mut all = Lacks::new();
        all.extend(flags.chain(rules).map(|lack| (lack, 1)).chain(limits));
        let is_news = |lack: &Lack| !all.keys().any(|other| lack.follows_from(other));
        let mut news = Lacks::new();
        let lacks = all.iter().filter(|(lack, _)| is_news(lack));
        news.extend(lacks.map(|(lack, need)| (lack.clone(), *need)));
        news
    }

    fn words(self, lack: &Lack, need: u64) -> String {
        match lack {
            Lack::Flag(flag, who) => format!("{who} needs `{flag}`, which that lacks"),
            Lack::Rule(words) => words.clone(),
            Lack::Limit(limit) => {
                format!("`{}` is {} there, and it needs {need}", limit.name(), self.allows(*limit))
            }
        }
    }
}

impl ShaderChecks<'_> {
    pub(super) fn check_targets(&mut self, packed: &PackedShader<'_>) {
        let PackedShader { shader, spec, programs, .. } = packed;
        let mut fitting = vec![Vec::new(); programs.len()];
        for &target in &spec.targets {
            let mut known = FxHashMap::default();
            let lacks = programs.iter().map(|(composed, program)| {
                let interfaces = shader.interfaces_of(*program);
                let with_row = composed.choice.is_stand_in && shader.stand_in_group.is_some();
                let lacks = || target.lacks(&self.table.needs_of(shader, *program, with_row));
                known.entry((interfaces, with_row)).or_insert_with(lacks).clone()
            });
            let lacks: Vec<Lacks> = lacks.collect();
            for (targets, _) in fitting.iter_mut().zip(&lacks).filter(|(_, lacks)| lacks.is_empty())
            {
                targets.push(target);
            }
            let reported = self.report_lacks(target, &lacks, packed);
            self.check_shared_layouts(target, &reported, packed);
            if target == Target::WebGpu {
                // A variant that steps down for want of a flag never reaches a browser.
                let is_excused =
                    |lack: &Lack| matches!(lack, Lack::Flag(..)) && !reported.contains_key(lack);
                let run = programs.iter().zip(&lacks).filter(|(_, l)| !l.keys().any(is_excused));
                let run = run.map(|((composed, _), _)| *composed);
                check_for_browsers((packed.index, run.clone()), self.verdicts, self.report);
                check_uniformity((packed.index, run), (self.ledgers, self.progress), self.report);
            }
        }
        self.check_translations(&fitting, packed);
    }

    /// Reports what the variants lack that cannot step down to one that lacks nothing.
    fn report_lacks(
        &mut self,
        target: Target,
        lacks: &[Lacks],
        packed: &PackedShader<'_>,
    ) -> Lacks {
        let PackedShader { shader, spec, programs, index, .. } = packed;
        let optional = shader.features.mask(|feature| feature.optional);
        let all = || programs.iter().map(|(composed, _)| *composed).zip(lacks);
        let mut havens = FxHashMap::<_, Vec<Key>>::default();
        for (Composed { choice, .. }, _) in all().filter(|(_, lacks)| lacks.is_empty()) {
            havens
                .entry((choice.key & !optional, choice.is_stand_in))
                .or_default()
                .push(choice.key);
        }
        let stranded = all().filter(|(Composed { choice, .. }, _)| {
            let mut others =
                havens.get(&(choice.key & !optional, choice.is_stand_in)).into_iter().flatten();
            !others.any(|&other| shader.features.fits(other, &|feature| feature.get(choice.key)))
        });

        let mut worst = Lacks::new();
        for (lack, &need) in stranded.clone().flat_map(|(_, lacks)| lacks) {
            worst.entry(lack.clone()).and_modify(|worst| *worst = need.max(*worst)).or_insert(need);
        }
        for (lack, &need) in &worst {
            let (name, words) = (&spec.name.value, target.words(lack, need));
            let fault = Fault::at(
                spec.name.span,
                format!("`{name}` does not fit {}: {words}", target.name()),
            );
            let fault = match lack {
                Lack::Flag(flag, _) if flag.ends_with("_ALIGNED") => {
                    fault.help("pad its type; a record takes `#[gpu(align = 16)]`")
                }
                _ => fault,
            };
            let lacking = stranded.clone().filter(|(_, lacks)| lacks.contains_key(lack));
            self.report.errors.add(&fault, *index, lacking.map(|(composed, _)| composed.index));
        }
        worst
    }

    /// Variants that each fit may still share a layout that does not, even with every optional
    /// feature at its first value.
    fn check_shared_layouts(
        &mut self,
        target: Target,
        reported: &Lacks,
        packed: &PackedShader<'_>,
    ) {
        let PackedShader { shader, spec, .. } = packed;
        let mut needs = Needs::default();
        let keys =
            order::distinct(shader.variants.keys.iter().map(|key| key & shader.layout_mask()));
        for (key, only) in keys
            .iter()
            .flat_map(|&key| self.pipelines(shader).into_iter().map(move |only| (key, only)))
        {
            let in_pipeline = |entry: &drift_types::reflect::EntryPoint| {
                only.is_none_or(|name| entry.name == name)
            };
            if let Ok(layouts) = self.table.layouts(shader, key, &|_| 0, &in_pipeline) {
                needs.cover_layouts(&layouts, shader.stand_in_group.is_some());
            }
        }
        let is_news = |lack: &Lack| !reported.keys().any(|other| lack.is_like(other));
        let lacks = target.lacks(&needs).into_iter().filter(|(lack, _)| is_news(lack));
        self.report.errors.extend(lacks.map(|(lack, need)| {
            let (name, words) = (&spec.name.value, target.words(&lack, need));
            let message = format!(
                "the layout that the variants of `{name}` share does not fit {}: {words}",
                target.name()
            );
            Fault::at(spec.name.span, message)
                .help("mark the features that add bindings `optional`, or name them in `split`")
        }));
    }

    /// The entry points that have a layout each, or `None` for all together.
    fn pipelines<'t>(&'t self, shader: &Shader) -> Vec<Option<&'t str>> {
        let names = shader.entries.iter().map(|entry| self.table.entry_point(entry).name.as_str());
        order::distinct(names.map(|name| shader.layout_per_entry.then_some(name)))
    }

    /// `fitting` has the targets that each program fits.
    fn check_translations(&mut self, fitting: &[Vec<Target>], packed: &PackedShader<'_>) {
        let mut wanted = IndexMap::<_, (_, _, Vec<_>)>::new();
        for ((composed, _), targets) in
            packed.programs.iter().zip(fitting).filter(|(_, t)| !t.is_empty())
        {
            for text in &composed.texts {
                let directives = &text.emitted.directives;
                for decl in text.entry_points() {
                    let entry = wanted.entry((directives.digest, decl.id, targets));
                    entry.or_insert((directives, decl, Vec::new())).2.push(composed.index);
                }
            }
        }
        let (wanted, ledgers) = (Vec::from_iter(wanted), self.ledgers);
        let step = format!("translating {}", packed.shader.name);
        let faults = self.progress.map(&step, &wanted, |((.., targets), (directives, decl, _))| {
            translate(directives, decl, targets, ledgers)
        });
        for ((_, (.., users)), faults) in wanted.iter().zip(faults) {
            for fault in &faults {
                self.report.errors.add(fault, packed.index, users.iter().copied());
            }
        }
    }
}
