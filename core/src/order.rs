//! Sorting by a heap: each use of a slice's sort costs the WebAssembly module several kilobytes.

use std::collections::BinaryHeap;

/// Items with equal keys stay in their order.
pub(crate) fn sorted_by_key<T, K: Ord>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut places = BinaryHeap::new();
    let mut slots = Vec::new();
    for item in items {
        places.push((key(&item), slots.len()));
        slots.push(Some(item));
    }
    places.into_sorted_vec().into_iter().filter_map(|(_, index)| slots[index].take()).collect()
}
