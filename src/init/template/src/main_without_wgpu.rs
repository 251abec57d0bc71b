//! Prints a starry variant of shaders/sky.wgsl, and what a pipeline for it needs.

mod gpu;
mod shaders {
    drift_runtime::include_shaders!();
}

use drift_types::{GpuType, glam::Vec3};
use shaders::SkyKey;

fn main() -> Result<(), drift_runtime::Error> {
    let variant = SkyKey::default().with_night(true).with_stars(true).variant()?;
    println!("{}", variant.wgsl());
    for entry_point in variant.entry_points() {
        println!("// The {} stage starts at `{}`.", entry_point.stage, entry_point.name);
    }
    for (binding, _stages) in variant.bindings() {
        println!("// Group {} has `{}` at {}.", binding.group, binding.name, binding.binding);
    }

    let record = gpu::Sky { haze: 0.9, color: Vec3::new(0.1, 0.25, 0.9) };
    println!("// Its buffer holds {} bytes.", record.to_bytes().len());
    Ok(())
}
