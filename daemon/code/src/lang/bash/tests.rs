use crate::lang::tests::Fixture;

#[test]
fn calls_are_followed_by_scope_and_name() {
    let fixture = Fixture::new(&[
        ("one.sh", "cleanup() { :; }\ncleanup # <one>\ntrap cleanup EXIT # <one\">\n"),
        ("two.sh", "cleanup() { :; }\ncleanup\n"),
        ("three.sh", "cleanup # <one?>\n"),
    ]);
    fixture.check("one.sh:1", "one");
}
