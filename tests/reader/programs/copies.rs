// SPDX-License-Identifier: GPL-2.0-or-later
//! The work is in a derived `clone`, in drop glue, and in a closure that the library calls.
use std::hint::black_box;

#[derive(Clone)]
struct Order {
    items: Vec<String>,
}

fn main() {
    let items = (0..100).map(|n| n.to_string()).collect();
    let order = Order { items };
    for _ in 0..300 {
        let copy = black_box(&order).clone(); // COPY
        black_box(&copy.items);
        drop(copy); // DROP
    }
    (0..4000).for_each(|n: u32| {
        black_box(format!("{n:8}")); // LAMBDA
    });
}
