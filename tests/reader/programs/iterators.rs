// SPDX-License-Identifier: GPL-2.0-or-later
//! Iterators' loops inside one another, with known counts.
use std::hint::black_box;

#[inline(never)]
fn is_odd(number: u32) -> bool {
    black_box(number) % 2 == 1
}

#[inline(never)]
fn odd_rows(rows: &[Vec<u32>]) -> usize {
    rows.iter()
        .map(|row| row.iter().filter(|n| is_odd(**n)).count()) // CELLS
        .sum() // ROWS
}

#[inline(never)]
fn all_even(rows: &[Vec<u32>]) -> usize {
    let mut found = 0;
    for row in rows {
        found += usize::from(row.iter().all(|n| !is_odd(n * 2))); // ALL
    }
    found
}

#[inline(never)]
fn fields(lines: &[String]) -> usize {
    let mut count = 0;
    for line in lines {
        count += line.split(',').count(); // SPLIT
    }
    count
}

fn main() {
    let mut rows = vec![(0..7).collect::<Vec<u32>>(); 300];
    black_box(odd_rows(black_box(&rows)));
    black_box(all_even(black_box(&rows)));
    black_box(fields(black_box(&vec!["a,b,c,d".to_string(); 200])));
    black_box(&mut rows).sort_by(|a, b| black_box(b[0]).cmp(&a[0])); // SORT
}
