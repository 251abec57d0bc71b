//! Whether a device has what a pipeline asks of it.

use super::formats::texel_format;
use drift_types::reflect::{Access, Binding, Resource};
use drift_types::table::{ADAPTER_FORMATS, Needs};
use wgpu::{Backend, DownlevelFlags, Features, TextureFormatFeatureFlags};

/// What a device has.
#[derive(Clone)]
pub(crate) struct Capabilities {
    pub limits: wgpu::Limits,
    /// The device's own, and what they or its backend imply.
    features: Features,
    downlevel: DownlevelFlags,
    backend: Backend,
    adapter: wgpu::Adapter,
}

impl Capabilities {
    pub fn new(adapter: wgpu::Adapter, device: &wgpu::Device, backend: Backend) -> Self {
        Self {
            limits: device.limits(),
            features: with_implied(device.features(), backend),
            downlevel: adapter.get_downlevel_capabilities().flags,
            backend,
            adapter,
        }
    }

    /// All that the device lacks, with the numbers. `None` if it has room.
    pub fn shortfall(&self, needs: &Needs) -> Option<String> {
        let asks_adapter =
            self.features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
                || !self.downlevel.contains(DownlevelFlags::WEBGPU_TEXTURE_FORMAT_SUPPORT);
        let flags = needs.flags().filter(|&name| !(asks_adapter && name == ADAPTER_FORMATS));
        let flags = flags.filter_map(|name| {
            let lacks_feature = Features::from_name(name).map(|f| !self.features.contains(f));
            let lacks_flag = DownlevelFlags::from_name(name).map(|f| !self.downlevel.contains(f));
            // A name that this wgpu does not know is left for it to judge when it compiles.
            let kind = match (lacks_feature, lacks_flag) {
                (Some(true), _) => "Features",
                (_, Some(true)) => "DownlevelFlags",
                _ => return None,
            };
            Some(format!("{} needs `{kind}::{name}`", needs.who_needs(name)))
        });
        let formats = needs.storage_textures().filter(|b| asks_adapter && !self.adapter_stores(b));
        let formats = formats.map(|Binding { name, wgsl_type, .. }| {
            format!("the adapter cannot use that format as `{name}: {wgsl_type}` does")
        });
        let limits = needs.iter().filter_map(|(limit, need)| {
            let has = crate::version::limit(&self.limits, limit);
            (need > has).then(|| format!("`{}` is {has} and it needs {need}", limit.name()))
        });
        let on_gl = needs.conflicts_on_gl().filter(|_| self.backend == Backend::Gl);
        let conflicts = needs.conflicts().map(str::to_owned).chain(on_gl);
        let short: Vec<_> = flags.chain(formats).chain(limits).chain(conflicts).collect();
        (!short.is_empty()).then(|| short.join("; "))
    }

    fn adapter_stores(&self, binding: &Binding) -> bool {
        let Resource::StorageTexture { format, access, .. } = &binding.resource else {
            return true;
        };
        let flag = match access {
            Access::Read => TextureFormatFeatureFlags::STORAGE_READ_ONLY,
            Access::Write => TextureFormatFeatureFlags::STORAGE_WRITE_ONLY,
            Access::ReadWrite => TextureFormatFeatureFlags::STORAGE_READ_WRITE,
            Access::Atomic => TextureFormatFeatureFlags::STORAGE_ATOMIC,
        };
        texel_format(format)
            .is_some_and(|f| self.adapter.get_texture_format_features(f).flags.contains(flag))
    }
}

/// Adds the features that a shader may use on this device without their having been requested.
fn with_implied(features: Features, backend: Backend) -> Features {
    let implied = [
        // External textures are part of WebGPU itself, so a browser reports no feature for them.
        (backend == Backend::BrowserWebGpu, Features::EXTERNAL_TEXTURE),
        (features.contains(Features::SUBGROUP_VERTEX), Features::SUBGROUP),
        (
            features.contains(Features::SHADER_INT64_ATOMIC_ALL_OPS),
            Features::SHADER_INT64_ATOMIC_MIN_MAX,
        ),
    ];
    implied.into_iter().filter(|(holds, _)| *holds).fold(features, |all, (_, more)| all | more)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_browser_has_external_textures_unasked() {
        let on = |backend| with_implied(Features::empty(), backend);
        assert_eq!(on(Backend::BrowserWebGpu), Features::EXTERNAL_TEXTURE);
        assert_eq!(on(Backend::Vulkan), Features::empty());
    }
}
