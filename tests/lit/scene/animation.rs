//! Keyframes.

use super::set::*;
use drift_lit::scene::*;
use drift_types::glam::{Quat, Vec3};

fn sample<const N: usize>(
    keys: Keys,
    interpolation: Interpolation,
    times: [f32; N],
) -> [Transform; N] {
    let (Set { mut scene, .. }, mut animation) = (Set::new(), Animation::new("test"));
    let node = scene.add_group(None).unwrap();
    animation.push(node, Channel::new(&[1.0, 3.0], keys, interpolation).unwrap());
    assert_eq!(animation.duration(), 3.0);
    times.map(|time| animation.apply(&mut scene, time).and(scene.transform(node)).unwrap())
}

#[test]
fn each_interpolation_has_its_values_and_holds_its_ends() {
    let along_x = |keys: &[f32], interpolation| {
        let keys = Keys::Translation(keys.iter().map(|&x| Vec3::X * x).collect());
        sample(keys, interpolation, [0.0, 1.5, 2.0, 3.0, 9.0]).map(|at| at.translation.x)
    };
    assert_eq!(along_x(&[2.0, 6.0], Interpolation::Step), [2.0, 2.0, 2.0, 6.0, 6.0]);
    assert_eq!(along_x(&[2.0, 6.0], Interpolation::Linear), [2.0, 3.0, 4.0, 6.0, 6.0]);
    // The cube of the time: 1 and 27, with slopes of 3 and 27.
    let cubed = [99.0, 1.0, 3.0, 27.0, 27.0, 99.0];
    assert_eq!(along_x(&cubed, Interpolation::Cubic), [1.0, 3.375, 8.0, 27.0, 27.0]);
}

#[test]
fn a_rotation_turns_evenly_by_the_shorter_arc() {
    let keys = Keys::Rotation(vec![Quat::IDENTITY, -Quat::from_rotation_y(2.0)]);
    let [quarter] = sample(keys, Interpolation::Linear, [1.5]);
    assert_near(quarter.rotation * Vec3::X, Quat::from_rotation_y(0.5) * Vec3::X);
}

#[test]
fn bad_keys_are_named() {
    let new =
        |times: &[f32], count, how| Channel::new(times, Keys::Scale(vec![Vec3::ONE; count]), how);
    assert_refuses(new(&[], 0, Interpolation::Step), &["`times` is empty"]);
    assert_refuses(new(&[0.0, 2.0, 1.0], 3, Interpolation::Step), &["`times[2]` is 1"]);
    assert_refuses(new(&[0.0, 1.0], 2, Interpolation::Cubic), &["`keys`", "needs 6"]);
}
