//! Formatting, hashing, a B-tree, sorting and trait objects.
use std::collections::{BTreeMap, HashMap};

fn main() {
    let mut seed = 7u64;
    let mut counts: HashMap<String, u32> = HashMap::new();
    for _ in 0..600_000 {
        seed = seed
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        *counts
            .entry(format!("word{}", (seed >> 33) % 50_000))
            .or_default() += 1;
    }
    let ordered: BTreeMap<&str, u32> = counts.iter().map(|(word, n)| (word.as_str(), *n)).collect();
    let scores: [Box<dyn Fn(&str, u32) -> u64>; 2] = [
        Box::new(|word, n| word.bytes().map(u64::from).sum::<u64>() * u64::from(n)),
        Box::new(|word, n| word.len() as u64 + u64::from(n)),
    ];
    let mut all: Vec<u64> = Vec::new();
    for score in scores.iter().cycle().take(20) {
        all.extend(ordered.iter().map(|(word, n)| score(word, *n)));
    }
    all.sort();
    println!("{} {}", ordered.len(), all[all.len() / 2]);
}
