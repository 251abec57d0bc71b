//! The runtime in a browser. `scripts/web` runs it in `tests.html`, which notes what the device is
//! asked for and reports a panic as a failure.

mod descriptors;
mod kernels;
mod page;
mod scheduling;
#[path = "../runtime/generated/shaders.rs"]
mod shaders;

use page::Gpu;
use wasm_bindgen::prelude::*;

/// Runs every test. `table` is that of the manifest in this folder.
#[wasm_bindgen]
pub async fn run(table: Vec<u8>) {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<drift_runtime::Compiler>();

    page::listen();
    let gpu = Gpu::open().await;
    descriptors::each_part_of_a_render_state_is_compiled_as_wgpu_would(&gpu).await;
    descriptors::each_part_of_a_compute_state_is_compiled_as_wgpu_would(&gpu).await;
    scheduling::a_stand_in_serves_until_the_browser_is_done(&gpu).await;
    scheduling::a_frame_passes_a_warm_up(&gpu).await;
    scheduling::a_frame_parses_one_module(&gpu).await;
    scheduling::a_waiter_takes_over_from_the_browser(&gpu).await;
    scheduling::a_refusal_is_reported_once_with_its_cause(&gpu).await;
    scheduling::a_lost_device_ends_a_warm_up(&gpu).await;
    let table = drift_runtime::Table::from_bytes(&table).unwrap();
    kernels::a_key_is_composed_on_demand(&gpu, &table).await;
    kernels::subgroups_are_enabled(&gpu, &table).await;
    assert_eq!(page::take_warnings(), [""; 0]);
    scheduling::a_sealed_device_compiles_in_the_frame_and_says_so_once(&Gpu::open().await).await;
}
