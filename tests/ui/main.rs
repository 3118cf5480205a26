//! What the compiler says about broken templates. `TRYBUILD=overwrite` updates the `.stderr` files.

#[test]
fn mistakes_are_reported_once_and_where_they_are() {
    let folder = if cfg!(feature = "extras") { "cases" } else { "default_features" };
    trybuild::TestCases::new().compile_fail(format!("tests/ui/{folder}/*.rs"));
}
