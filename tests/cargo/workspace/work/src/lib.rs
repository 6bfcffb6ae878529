/// Runs a loop of two instructions.
///
/// ```
/// work::spin(7);
/// ```
#[inline(never)]
pub fn spin(turns: u64) {
    unsafe { std::arch::asm!("2: dec {0}", "jnz 2b", inout(reg) turns => _) }
}

#[test]
fn unit() {
    spin(3_000_000);
}
