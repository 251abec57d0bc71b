//! Bind groups by name.

use crate::canvas::*;
use crate::shaders::{FrameGroup, PAINT, PaintGroup1, PaintKey, WASH, WashKey};
use crate::support::gpu;
use drift_runtime::UntypedGroup;
use wgpu::{BindingResource, BufferUsages};

#[test]
fn a_wrong_resource_is_an_error_that_names_its_binding() {
    let compiler = waiting(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let no_shades = FrameGroup { view: canvas.view.as_entire_buffer_binding(), shades: None };
    assert_says(
        compiler.bind_group(&no_shades).unwrap_err(),
        &["`frame`", "`shades", "is missing"],
    );

    let refusal = |tint: &wgpu::Buffer, picture| {
        let group = PaintGroup1 { tint: tint.as_entire_buffer_binding(), picture };
        canvas.paint.bind_group(PaintKey::new(), &group).unwrap_err()
    };
    let view = |format, usage| texture(gpu(), format, usage).create_view(&Default::default());
    let target = view(FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let integers = view(wgpu::TextureFormat::R32Uint, wgpu::TextureUsages::TEXTURE_BINDING);
    let short = buffer(gpu(), BufferUsages::UNIFORM, &[0; 8]);
    assert_says(refusal(&canvas.shades, &canvas.picture), &["`tint", "UNIFORM"]);
    assert_says(refusal(&short, &canvas.picture), &["`tint", "needs 16 bytes, and is given 8"]);
    assert_says(refusal(&canvas.tint, &target), &["`picture", "TEXTURE_BINDING"]);
    assert_says(refusal(&canvas.tint, &integers), &["R32Uint", "1 is `picture`"]);
}

#[test]
fn an_untyped_group_goes_by_the_names_in_wgsl() {
    let mut canvas = Canvas::new(gpu(), &waiting(gpu()));
    let key = PaintKey::new().with_tinted(true).with_textured(true);
    let (tint, picture) =
        (canvas.tint.as_entire_binding(), BindingResource::TextureView(&canvas.picture));
    let group = UntypedGroup::new(1).with("tint", tint.clone());
    let bind = |group| canvas.paint.bind_group(key, &group);
    assert_says(bind(group.clone()).unwrap_err(), &["`picture", "is missing"]);
    assert_says(bind(group.clone().with("picture", tint)).unwrap_err(), &["needs a texture view"]);
    assert_says(
        bind(group.clone().with("photo", picture.clone())).unwrap_err(),
        &["`photo`", "`picture`"],
    );
    assert_says(bind(UntypedGroup::new(5)).unwrap_err(), &["has 2 groups"]);

    canvas.groups[1] = bind(group.with("picture", picture)).unwrap();
    assert_color(canvas.draw(canvas.paint.get(key).unwrap().ready().unwrap()), expected(key));
}

#[test]
fn a_layout_of_your_own_replaces_the_reflected_one() {
    let (device, compiler) = (&gpu().device, waiting(gpu()));
    let mut canvas = Canvas::new(gpu(), &compiler);
    let shared = compiler.render(&WASH, wash_state()).layout(WashKey::new(), 0);
    assert_eq!(shared, compiler.layout::<FrameGroup>());

    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        }],
    });
    canvas.groups[1] = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: canvas.tint.as_entire_binding() }],
    });
    let paint = compiler.render(&PAINT, paint_state().with_layout(1, &layout));
    let key = PaintKey::new().with_tinted(true);
    assert_color(canvas.draw(paint.get(key).unwrap().ready().unwrap()), expected(key));
    assert!(matches!(paint.get(key.with_textured(true)), Ok(drift_runtime::Status::Failed(_))));
}

#[test]
fn only_the_features_that_split_a_group_change_its_layout() {
    let split = "[shaders.paint]\nsplit = { 1 = ['TEXTURED'] }";
    let shader = table_edited(&[("drift.toml", "[shaders.paint]", split)]).shader("paint").unwrap();
    let compiler = waiting(gpu());
    let (mut canvas, paint) =
        (Canvas::new(gpu(), &compiler), compiler.render(&shader, paint_state()));
    let keys = ["TINTED", "INSTANCED", "TEXTURED"].map(|key| shader.parse_key(key).unwrap());
    let [tinted, instanced, textured] = keys.map(|key| paint.layout(key, 1).unwrap());
    assert!(tinted == instanced && tinted != textured);

    let group = UntypedGroup::new(1).with("tint", canvas.tint.as_entire_binding());
    assert_says(paint.bind_group(keys[2], &group).unwrap_err(), &["`picture", "is missing"]);
    canvas.groups[1] = paint.bind_group(keys[0], &group).unwrap();
    assert_color(canvas.draw(paint.wait(keys[0]).unwrap()), expected("TINTED".parse().unwrap()));
}
