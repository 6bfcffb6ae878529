//! A panic runs a destructor on its way to catch_unwind.
use std::hint::black_box;

#[inline(never)]
#[no_mangle]
fn work(n: u64) {
    for i in 0..n {
        black_box(i);
    }
}

#[inline(never)]
#[no_mangle]
fn release() {
    work(200_000);
    black_box(1);
}

#[inline(never)]
#[no_mangle]
fn recover() {
    work(600_000);
    black_box(2);
}

struct Guard;
impl Drop for Guard {
    fn drop(&mut self) {
        release()
    }
}

#[inline(never)]
#[no_mangle]
fn fail() {
    if black_box(true) {
        std::panic::resume_unwind(Box::new(1))
    }
}

#[inline(never)]
#[no_mangle]
fn owner() {
    let _guard = Guard;
    fail();
}

fn main() {
    for _ in 0..20 {
        if std::panic::catch_unwind(|| owner()).is_err() {
            recover()
        }
    }
}
