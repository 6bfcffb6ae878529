#[test]
fn whole() {
    work::spin(5_000_000);
}
