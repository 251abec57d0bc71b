//! Whether a device has what a pipeline asks of it.

use drift_types::table::Needs;

/// What a device has.
#[derive(Clone)]
pub(crate) struct Capabilities {
    pub limits: wgpu::Limits,
    pub features: wgpu::Features,
    pub downlevel: wgpu::DownlevelFlags,
}

impl Capabilities {
    /// All that the device lacks, with the numbers. `None` if it has room.
    pub fn shortfall(&self, needs: &Needs) -> Option<String> {
        let flags = needs.flags().filter_map(|name| {
            let lacks_feature = wgpu::Features::from_name(name).map(|f| !self.features.contains(f));
            let lacks_flag =
                wgpu::DownlevelFlags::from_name(name).map(|f| !self.downlevel.contains(f));
            // A name that this wgpu does not know is left for it to judge when it compiles.
            match (lacks_feature, lacks_flag) {
                (Some(true), _) => Some(format!("it needs `Features::{name}`")),
                (_, Some(true)) => Some(format!("it needs `DownlevelFlags::{name}`")),
                _ => None,
            }
        });
        let limits = needs.iter().filter_map(|(limit, need)| {
            let has = drift_types::read_limit!(self.limits, limit);
            (need > has).then(|| format!("`{}` is {has} and it needs {need}", limit.name()))
        });
        let short: Vec<_> = flags.chain(limits).collect();
        (!short.is_empty()).then(|| short.join("; "))
    }
}
