//! What a shader asks of a device. naga does not say, so it is asked what it cannot do without.

use drift_types::order;
use naga::valid::Capabilities;

/// The least capabilities with which `works` holds. Later flags go first, so that of two that
/// would each do, the plainer stays.
pub fn least_capabilities(
    floor: Capabilities,
    works: impl Fn(Capabilities) -> bool,
) -> Capabilities {
    /// Takes away all of `flags` that can go. Most can, so they are tried by halves.
    fn shed(kept: &mut Capabilities, flags: &[Capabilities], works: &dyn Fn(Capabilities) -> bool) {
        let without = flags.iter().fold(*kept, |kept, &flag| kept - flag);
        if works(without) {
            *kept = without;
        } else if flags.len() > 1 {
            let (earlier, later) = flags.split_at(flags.len() / 2);
            shed(kept, later, works);
            shed(kept, earlier, works);
        }
    }

    let mut kept = Capabilities::all();
    shed(&mut kept, &Vec::from_iter(Capabilities::all() - floor), &works);
    kept
}

/// The flags of `wgpu::Features` and `wgpu::DownlevelFlags` that give these capabilities, sorted.
pub(super) fn wgpu_names(capabilities: Capabilities) -> Vec<String> {
    const NON_UNIFORM: &str = "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING";
    const STORAGE_ARRAY: &str = "STORAGE_RESOURCE_BINDING_ARRAY";

    let names = capabilities.iter_names().flat_map(|(name, _)| {
        let (first, second) = match name {
            "FLOAT64" => ("SHADER_F64", None),
            "SHADER_FLOAT16" => ("SHADER_F16", None),
            "SHADER_INT16" => ("SHADER_I16", None),
            "TEXTURE_AND_SAMPLER_BINDING_ARRAY" => ("TEXTURE_BINDING_ARRAY", None),
            "STORAGE_TEXTURE_BINDING_ARRAY" => ("TEXTURE_BINDING_ARRAY", Some(STORAGE_ARRAY)),
            "STORAGE_BUFFER_BINDING_ARRAY" => ("BUFFER_BINDING_ARRAY", Some(STORAGE_ARRAY)),
            "TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING"
            | "STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING" => (NON_UNIFORM, None),
            "BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING" => ("UNIFORM_BUFFER_BINDING_ARRAYS", None),
            "STORAGE_TEXTURE_BINDING_ARRAY_NON_UNIFORM_INDEXING" => {
                ("STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING", None)
            }
            "STORAGE_TEXTURE_16BIT_NORM_FORMATS" => ("TEXTURE_FORMAT_16BIT_NORM", None),
            "EARLY_DEPTH_TEST" => ("SHADER_EARLY_DEPTH_TEST", None),
            "SUBGROUP_VERTEX_STAGE" => ("SUBGROUP_VERTEX", None),
            "RAY_QUERY" => ("EXPERIMENTAL_RAY_QUERY", None),
            "RAY_HIT_VERTEX_POSITION" => ("EXPERIMENTAL_RAY_HIT_VERTEX_RETURN", None),
            "RAY_TRACING_PIPELINE" => ("EXPERIMENTAL_RAY_TRACING_PIPELINES", None),
            "RAY_TRACING_INVOCATION_REORDER" => {
                ("EXPERIMENTAL_RAY_TRACING_INVOCATION_REORDER", None)
            }
            "TEXTURE_EXTERNAL" => ("EXTERNAL_TEXTURE", None),
            "MESH_SHADER" => ("EXPERIMENTAL_MESH_SHADER", None),
            "MESH_SHADER_POINT_TOPOLOGY" => ("EXPERIMENTAL_MESH_SHADER_POINTS", None),
            "COOPERATIVE_MATRIX" => ("EXPERIMENTAL_COOPERATIVE_MATRIX", None),
            "PER_VERTEX" => ("SHADER_PER_VERTEX", None),
            "DRAW_INDEX" => ("SHADER_DRAW_INDEX", None),
            same => (same, None),
        };
        [first].into_iter().chain(second)
    });
    order::distinct(names).into_iter().map(str::to_owned).collect()
}
