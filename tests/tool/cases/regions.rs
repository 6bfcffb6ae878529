//! Regions from Rust: nested, in a thread, and left by a panic.
#[inline(never)]
#[no_mangle]
fn work(n: u64) {
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("2: nop", "nop", "dec {0}", "jg 2b", inout(reg) n => _)
    }
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("2: nop", "nop", "subs {0}, {0}, #1", "b.gt 2b", inout(reg) n => _)
    }
}

fn main() {
    let names = String::from("outerinner");
    for _ in 0..3 {
        let _outer = flamegrind::region(&names[..5]);
        work(10_000);
        let _inner = flamegrind::region(&names[5..]);
        work(20_000);
    }
    let _ = std::thread::spawn(|| {
        let _region = flamegrind::region("doomed");
        work(1_000_000);
        std::panic::resume_unwind(Box::new(1));
    })
    .join();
    println!("{}", flamegrind::elapsed("inner"));
}
