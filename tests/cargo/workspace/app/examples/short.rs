fn main() {
    work::spin(2_000_000);
}
