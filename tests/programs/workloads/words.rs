//! A B-tree, formatting and a sort.
use std::collections::BTreeMap;

fn main() {
    let count: u64 = std::env::args().nth(1).map_or(600_000, |n| n.parse().unwrap());
    let mut seen: BTreeMap<String, u32> = BTreeMap::new();
    for i in 0..count {
        *seen.entry(format!("word{}", i * 2_654_435_761 % 50_021)).or_default() += 1;
    }
    let mut words: Vec<(String, u32)> = seen.into_iter().collect();
    words.sort_by(|a, b| b.1.cmp(&a.1).then(b.0.cmp(&a.0)));
    println!("{} {}", words.len(), words[0].0);
}
