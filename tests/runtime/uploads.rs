//! The uniform ring and the instance buffer.

use crate::canvas::*;
use crate::shaders::{FrameGroup, PaintKey};
use crate::support::{Gpu, gpu};
use drift_runtime::{Error, InstanceBuffer, UniformRing};
use drift_types::Vertex;
use drift_types::glam::{Vec3, Vec4};

fn gray(level: usize) -> Vec4 {
    Vec3::splat(level as f32 / 255.0).extend(1.0)
}

#[test]
fn the_ring_grows_sends_only_changes_and_rewinds() {
    let compiler = waiting(gpu());
    let canvas = Canvas::new(gpu(), &compiler);
    let pick = canvas.paint.get(PaintKey::new()).unwrap().ready().unwrap();
    let draw = |ring: &UniformRing<Vec4>, offset| {
        let shades = Some(canvas.shades.as_entire_buffer_binding());
        let group = compiler.bind_group(&FrameGroup { view: ring.binding(), shades }).unwrap();
        canvas.render(|pass| {
            pick.bind(pass);
            pass.set_bind_group(0, &group, &[offset]);
            pass.draw(0..3, 0..1);
        })[0]
    };

    let mut ring = UniformRing::new(&gpu().device);
    let mut offsets = Vec::new();
    for (changed, sent) in
        [(&[][..], (200, 1, true)), (&[], (0, 0, false)), (&[5, 6, 90], (3, 2, false))]
    {
        ring.clear();
        let record = |index| gray(if changed.contains(&index) { 255 } else { index });
        offsets = (0..200).map(|index| ring.push(&record(index)).unwrap()).collect();
        let upload = ring.upload(&gpu().queue);
        assert_eq!((upload.bytes / 256, upload.writes, upload.grew), sent);
    }
    assert_eq!([6, 7, 199].map(|index| draw(&ring, offsets[index])[0]), [255, 7, 199]);

    let mark = ring.mark();
    for level in [30, 40] {
        let offset = ring.push(&gray(level)).unwrap();
        assert_eq!((offset, ring.upload(&gpu().queue).bytes), (200 * 256, 256));
        assert_color(draw(&ring, offset), gray(level));
        ring.rewind(mark);
    }
}

#[test]
fn a_ring_that_cannot_grow_names_the_limit() {
    let limits = wgpu::Limits { max_buffer_size: 1024, ..wgpu::Limits::default() };
    let mut ring = UniformRing::new(&Gpu::open(wgpu::Backends::NOOP, limits).device);
    assert!((0..4).all(|_| ring.push(&COLOR).is_ok()));
    assert_says(ring.push(&COLOR).unwrap_err(), &["`max_buffer_size` is 1024"]);
}

#[test]
fn instances_keep_their_slots_through_any_history() {
    let (mut rng, mut instances) =
        (fastrand::Rng::with_seed(1), InstanceBuffer::new(&gpu().device));
    let records =
        |value: f32| (Pose { offset_and_scale: Vec3::splat(value) }, Style { fade: -value });
    let mut live = Vec::new();
    for step in 1..=1500 {
        let (pose, style) = records(step as f32);
        match rng.u32(..4) {
            0 if !live.is_empty() => {
                let (gone, _) = live.swap_remove(rng.usize(..live.len()));
                instances.remove(gone).unwrap();
                assert_eq!(instances.set_pose(gone, &pose), Err(Error::UnknownInstance));
            }
            1 if !live.is_empty() => {
                let index = rng.usize(..live.len());
                live[index].1 = step as f32;
                instances.set_pose(live[index].0, &pose).unwrap();
                instances.set_style(live[index].0, &style).unwrap();
            }
            _ => {
                let lowest_free =
                    instances.runs().next().filter(|run| run.start == 0).map_or(0, |run| run.end);
                let instance = instances.insert(&pose, &style).unwrap();
                assert_eq!(instance.slot(), lowest_free);
                live.push((instance, step as f32));
            }
        }
        if step % 50 == 0 {
            instances.upload(&gpu().queue);
            let [poses, styles] =
                [instances.poses(), instances.styles()].map(|b| gpu().read_buffer(b));
            for &(instance, value) in &live {
                let (slot, (pose, style)) = (instance.slot() as usize, records(value));
                assert!(poses[slot * Pose::STRIDE..].starts_with(&Pose::vertex_bytes(&[pose])));
                assert!(styles[slot * Style::STRIDE..].starts_with(&Style::vertex_bytes(&[style])));
            }
            assert_eq!([instances.len(), instances.runs().flatten().count()], [live.len(); 2]);
        }
    }
    instances.set_pose(live[0].0, &records(0.5).0).unwrap();
    assert_eq!(instances.upload(&gpu().queue).bytes, Pose::STRIDE as u64);
}

#[test]
fn a_draw_of_the_whole_range_shows_no_removed_instance() {
    let mut canvas = Canvas::new(gpu(), &waiting(gpu()));
    let mut instances = InstanceBuffer::new(&gpu().device);
    let [_, middle, _] = [(-0.75, 0.25), (-0.25, 0.5), (0.25, 1.0)].map(|(x, fade)| {
        instances
            .insert(&Pose { offset_and_scale: Vec3::new(x, 0.0, 0.1) }, &Style { fade })
            .unwrap()
    });
    instances.remove(middle).unwrap();
    instances.upload(&gpu().queue);
    canvas.vertex_buffers[1] = instances.poses().clone();
    canvas.vertex_buffers[2] = instances.styles().clone();

    let key = PaintKey::new().with_instanced(true).with_faded(true);
    let pixels = canvas.render(|pass| {
        canvas.paint.get(key).unwrap().ready().unwrap().bind(pass);
        pass.draw(0..3, instances.range());
    });
    assert_eq!([8, 24, 40].map(|x| pixels[x][2]), [64, 0, 255]);
}

#[test]
fn a_ring_takes_arrays_of_no_elements() {
    let mut ring = UniformRing::<[f32; 0]>::new(&gpu().device);
    assert_eq!([ring.push(&[]), ring.push(&[])], [Ok(0), Ok(256)]);
    assert_eq!(ring.upload(&gpu().queue).bytes, 0);
}
