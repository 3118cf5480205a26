//! What the compiler says about broken templates. `TRYBUILD=overwrite` updates the `.stderr` files.

#[test]
fn mistakes_are_reported_once_and_where_they_are() {
    trybuild::TestCases::new().compile_fail("tests/ui/cases/*.rs");
}
