//! The keys of an on-demand shader that usage files name.

use crate::input::manifest::ShaderSpec;
use drift_compose::base::Fault;
use drift_types::table::{FeatureSet, Key};
use std::collections::BTreeSet;

/// The variants to build whole, ascending, and a warning for each entry that names none. They
/// include all that a device may step a key down to, since a usage file has keys as they were asked for.
pub(super) fn prebuilt_keys(
    spec: &ShaderSpec,
    set: &FeatureSet,
    max_variants: u64,
) -> Result<(Vec<Key>, Vec<Fault>), Fault> {
    let (mut keys, mut warnings) = (BTreeSet::new(), Vec::new());
    let too_many = || {
        let what = format!("`{}` has more prebuilt variants than `max_variants`", spec.name.value);
        Fault::past_limit(spec.name.span, &what, max_variants)
    };
    if let Some(file) = spec.first_usage_file.filter(|_| spec.prebuilt.is_empty()) {
        let fault = Fault::at(file, format!("no usage file has a key of `{}`", spec.name.value));
        warnings.push(fault.help("if the shader was renamed, rename it in those files too"));
    }
    for entry in &spec.prebuilt {
        let mut lowered = match set.parse(&entry.value).and_then(|key| set.check(key).map(|()| key))
        {
            Ok(key) => vec![key],
            Err(cause) => {
                let fault = Fault::at(entry.span, format!("this key cannot be prebuilt: {cause}"));
                warnings.push(fault.help("record the usage file again, or delete the line"));
                continue;
            }
        };
        for feature in set.features.iter().filter(|feature| feature.optional) {
            let below =
                |&key: &Key| (0..=feature.get(key)).map(move |value| feature.set(key, value));
            lowered = lowered.iter().flat_map(below).collect();
            if lowered.len() as u64 > crate::base::limits::VARIANTS {
                return Err(too_many());
            }
        }
        let allowed = lowered.into_iter().filter(|&key| set.check(key).is_ok());
        keys.extend(allowed.map(|key| set.variant_key(key)));
        if keys.len() as u64 > max_variants {
            return Err(too_many());
        }
    }
    Ok((keys.into_iter().collect(), warnings))
}
