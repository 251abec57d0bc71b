//! Fails when a generated shader or layout changes. `cargo insta review` accepts the change.

#[test]
fn shaders_are_pinned() {
    drift_shaders::assert_snapshots!();
}
