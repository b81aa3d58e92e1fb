//! A hash map, a channel or a panic, as the argument says.
use std::collections::HashMap;
use std::sync::mpsc;
use std::thread;

fn hash_map() -> usize {
    let mut seen: HashMap<String, u32> = HashMap::new();
    for i in 0..10_000u64 {
        *seen.entry(format!("word{}", i * 7919 % 3001)).or_default() += 1;
    }
    seen.len()
}

fn channel() -> usize {
    let (sender, receiver) = mpsc::sync_channel(64);
    for _ in 0..3 {
        let sender = sender.clone();
        thread::spawn(move || (0..3000).for_each(|i| sender.send(i).unwrap()));
    }
    drop(sender);
    receiver.iter().sum()
}

#[inline(never)]
fn give_up() -> usize {
    panic!("on purpose")
}

fn main() {
    let result = match std::env::args().nth(1).as_deref() {
        Some("hash_map") => hash_map(),
        Some("channel") => channel(),
        _ => give_up(),
    };
    println!("{result}");
}
