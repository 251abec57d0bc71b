//! Passes an entry point through the back ends of naga that a target uses.

use super::ledger::Ledgers;
use super::module::{CheckModule, as_written};
use crate::base::unwind;
use crate::input::manifest::Target;
use drift_compose::base::{Fault, digest};
use drift_compose::link::{Directives, LinkedDecl};
use naga::back::{PipelineConstants, glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo};
use naga::{Module, ShaderStage};
use std::sync::Arc;

type BackEnd = fn(&Module, &ModuleInfo, ShaderStage, &str) -> Result<(), String>;

/// The faults of translating a valid entry point for each of `targets`.
pub(crate) fn translate(
    directives: &Directives,
    entry_point: &Arc<LinkedDecl>,
    targets: &[Target],
    ledgers: &Ledgers,
) -> Vec<Fault> {
    let key = |language: &str| digest(&(directives.digest, entry_point.content, language));
    let back_ends = targets.iter().flat_map(|target| -> &[(&str, BackEnd)] {
        match target {
            Target::Native => &[("SPIR-V", spir_v), ("MSL", metal), ("HLSL", direct3d)],
            Target::WebGpu => &[],
            Target::WebGl2 => &[("GLSL ES 3.00", webgl)],
        }
    });
    let back_ends: Vec<_> =
        back_ends.filter(|(to, _)| ledgers.translations.get(key(to)).is_none()).collect();
    if back_ends.is_empty() {
        return Vec::new();
    }

    let name = &entry_point.declaration.name;
    let refuse = |what: &str, cause: &str| {
        Fault::at(name.span, format!("naga cannot {what}: {}", as_written(cause)))
    };
    let source = CheckModule::whole(directives, [entry_point]);
    let attempt = || {
        let lowered = source.parse(Capabilities::all())?;
        let (module, info) = (&lowered.module, lowered.validate()?);
        let (stage, entry) = (module.entry_points[0].stage, module.entry_points[0].name.as_str());
        // Any value will do for an override that has no default, and 1 is a valid size.
        let unset = module.overrides.iter().filter(|(_, constant)| constant.init.is_none());
        let values: PipelineConstants =
            unset.filter_map(|(_, o)| Some((o.name.clone()?, 1.0))).collect();
        let only = Some((stage, entry));
        let (module, info) = source
            .guard(|| pipeline_constants::process_overrides(module, &info, only, &values))?
            .map_err(|error| {
                refuse(&format!("set the overrides of `{}`", name.text), &error.to_string())
            })?;
        let faults = back_ends.iter().filter_map(|(language, write)| {
            match unwind::guard(|| write(&module, &info, stage, entry)).flatten() {
                Ok(()) => {
                    ledgers.translations.put(key(language), ());
                    None
                }
                Err(cause) => {
                    Some(refuse(&format!("translate `{}` to {language}", name.text), &cause))
                }
            }
        });
        Ok(faults.collect())
    };
    attempt().unwrap_or_else(|fault| vec![fault])
}

fn spir_v(
    module: &Module,
    info: &ModuleInfo,
    stage: ShaderStage,
    name: &str,
) -> Result<(), String> {
    let options = spv::Options { lang_version: (1, 6), ..Default::default() };
    let pipeline = spv::PipelineOptions { shader_stage: stage, entry_point: name.into() };
    spv::write_vec(module, info, &options, Some(&pipeline)).map(drop).map_err(|e| e.to_string())
}

fn metal(module: &Module, info: &ModuleInfo, _: ShaderStage, _: &str) -> Result<(), String> {
    let options = msl::Options { lang_version: (3, 2), ..Default::default() };
    let written = msl::write_string(module, info, &options, &Default::default());
    let names = written.map_err(|error| error.to_string())?.1.entry_point_names;
    names.into_iter().try_for_each(|name| name.map(drop).map_err(|error| error.to_string()))
}

fn direct3d(module: &Module, info: &ModuleInfo, _: ShaderStage, _: &str) -> Result<(), String> {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_7,
        immediates_target: Some(Default::default()),
        ..Default::default()
    };
    let (mut text, pipeline) = (String::new(), Default::default());
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None);
    let names = written.map_err(|error| error.to_string())?.entry_point_names;
    names.into_iter().try_for_each(|name| name.map(drop).map_err(|error| error.to_string()))
}

fn webgl(module: &Module, info: &ModuleInfo, stage: ShaderStage, name: &str) -> Result<(), String> {
    let version = glsl::Version::Embedded { version: 300, is_webgl: true };
    let options = glsl::Options { version, ..Default::default() };
    let pipeline =
        glsl::PipelineOptions { shader_stage: stage, entry_point: name.into(), multiview: None };
    let writer =
        glsl::Writer::new(String::new(), module, info, &options, &pipeline, Default::default());
    writer.and_then(|mut writer| writer.write()).map(drop).map_err(|error| error.to_string())
}
