//! Pins each compile error. `TRYBUILD=overwrite` accepts new messages.

#[test]
fn each_mistake_is_reported_on_its_own_span() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
}
