// SPDX-License-Identifier: GPL-2.0-or-later
//! Spends a quarter of SECONDS below `light`, and the rest below `heavy`.

use std::hint::black_box;
use std::time::Instant;

extern "C" {
    fn prctl(option: i32, value: i64) -> i32;
}

const PR_SET_PTRACER: i32 = 0x5961_6d61;

#[inline(never)]
fn spin(rounds: u64) -> u64 {
    (0..black_box(rounds)).fold(1, |value: u64, i| (value ^ value >> 7).wrapping_mul(31) ^ i)
}

#[inline(never)]
fn light() -> u64 {
    black_box(spin(300_000)) ^ 1
}

#[inline(never)]
fn heavy() -> u64 {
    black_box(spin(900_000)) ^ 2
}

fn main() {
    let seconds: f64 = std::env::args().last().unwrap().parse().unwrap();
    unsafe { prctl(PR_SET_PTRACER, -1) };
    println!("ready");
    let start = Instant::now();
    while start.elapsed().as_secs_f64() < seconds {
        black_box(light() ^ heavy());
    }
}
