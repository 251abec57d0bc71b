//! Devices with too little room.

use crate::canvas::*;
use crate::shaders::{self, COUNT, CountKey, PAINT, PaintKey, Shade, WASH, WashKey};
use crate::support::{Gpu, gpu};
use drift_runtime::{Compiler, ComputeState, Source};

const TABLE: PaintKey = PaintKey::new().with_shade(Shade::Table);

#[test]
fn nothing_steps_down_where_there_is_room() {
    let compiler = waiting(gpu());
    assert_eq!(compiler.fit(&PAINT, TABLE), Ok(TABLE));
    assert_eq!(compiler.step_downs(), []);
}

#[test]
fn a_shared_feature_steps_down_once_for_every_shader() {
    let small = Gpu::open(wgpu::Backends::PRIMARY, wgpu::Limits::downlevel_webgl2_defaults());
    let compiler = waiting(&small);
    let canvas = Canvas::new(&small, &compiler);
    let flat = TABLE.with_shade(Shade::Flat);
    assert_eq!(compiler.fit(&PAINT, TABLE), Ok(flat));
    assert_eq!(compiler.fit(&WASH, TABLE.into()), Ok(WashKey::from(flat)));
    let [step] = &compiler.step_downs()[..] else { panic!("there must be one step down") };
    assert_says(
        step,
        &["SHADE steps down to FLAT", "`max_storage_buffers_per_shader_stage` is 0 and it needs 1"],
    );

    assert_color(canvas.draw(canvas.paint.get(TABLE).unwrap().ready().unwrap()), expected(flat));
    assert!(canvas.paint.keys().unwrap().iter().all(|key| key.shade() != Shade::Table));

    let count = compiler.compute(&COUNT, ComputeState::default().with_entry("fill"));
    assert_says(
        count.get(CountKey::new()).unwrap_err(),
        &["`count`", "`max_compute_workgroup_size_x` is 0"],
    );
}

#[test]
fn with_no_group_to_spare_there_is_no_stand_in_but_the_variant_draws() {
    let limits = wgpu::Limits { max_bind_groups: 2, ..wgpu::Limits::default() };
    let small = Gpu::open(wgpu::Backends::PRIMARY, limits);
    let compiler = stepping(&small);
    let canvas = Canvas::new(&small, &compiler);
    assert_eq!(canvas.paint.warm_stand_ins([TABLE]).unwrap().wait().compiled, 1);
    let pick = canvas.paint.get(TABLE).unwrap().ready().unwrap();
    assert_eq!(pick.source(), Source::Variant);
    assert_color(canvas.draw(pick), expected(TABLE));
}

#[test]
fn tables_that_are_named_together_step_down_together() {
    let limits = wgpu::Limits {
        max_storage_buffers_per_shader_stage: 1,
        #[cfg(not(wgpu_30))]
        max_storage_buffers_in_vertex_stage: 1,
        #[cfg(not(wgpu_30))]
        max_storage_buffers_in_fragment_stage: 1,
        ..wgpu::Limits::default()
    };
    let small = Gpu::open(wgpu::Backends::NOOP, limits);
    let second_buffer = "@group(0) @binding(2) var<storage> more: f32;\n@group(0) @binding(1)";
    let greedy = table_edited(&[("frame.wgsl", "@group(0) @binding(1)", second_buffer)]);
    let wash = greedy.shader("wash").unwrap();
    let builder = || Compiler::builder(&small.adapter, &small.device).with_table(&shaders::TABLE);

    let late = builder().build();
    assert_eq!(late.fit(&PAINT, TABLE), Ok(TABLE));
    let refusal = late.render(&wash, wash_state()).wait(Default::default()).unwrap_err();
    assert_says(refusal, &["is 1 and it needs 2", "with_table"]);

    let together = builder().with_table(&greedy).build();
    assert_eq!(together.fit(&PAINT, TABLE), Ok(TABLE.with_shade(Shade::Flat)));
    assert!(together.render(&wash, wash_state()).wait(Default::default()).is_ok());
}
