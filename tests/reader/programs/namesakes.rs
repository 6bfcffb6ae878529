// SPDX-License-Identifier: GPL-2.0-or-later
// Inlined functions that share a bare name, and code that the compiler writes.
use std::hint::black_box;

#[derive(Clone, PartialEq)]
struct Order {
    customer: String,
    items: Vec<String>,
}

struct Lexer(u64);

impl Lexer {
    #[inline(always)]
    fn step(&self, rounds: u64) -> u64 {
        // LEXER
        let brace = black_box('}') as u64 + black_box("{ fn step() {").len() as u64;
        (0..rounds).fold(self.0, |hash, i| (hash * 31 + brace) % 1009 + i)
    }
}

mod printer {
    #[inline(always)]
    pub fn step(rounds: u64) -> u64 {
        // PRINTER
        (0..rounds).fold(1, |hash, i| hash * 37 % 1013 + i)
    }
}

fn main() {
    let order = black_box(Order {
        customer: "someone".into(),
        items: vec!["item".into(); 4],
    });
    for _ in 0..1000 {
        let copy = order.clone(); // COPY
        black_box(black_box(&copy) == &order); // COMPARE
        std::mem::forget(copy);
    }
    black_box(Lexer(3).step(black_box(30_000)) + printer::step(black_box(10_000)));
    drop(black_box(vec![vec![order.customer.clone()]]));
    drop(black_box(vec![vec![order]]));
}
