//! A map that keeps the order of insertion.
//!
//! It is an `IndexSet` with a value beside each key. An `IndexMap` would put its hash table's code into the
//! WebAssembly module again for each type of value.

use std::{borrow::Borrow, hash::Hash, iter::Zip, slice, vec};

use indexmap::{IndexMap, IndexSet, set};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Hashed with a fixed seed, since core has no source of randomness.
pub(crate) type Set<K> = IndexSet<K, FxBuildHasher>;

/// Each kind of key is looked up by one type, and so by one copy of the code.
pub(crate) trait Key: Hash + Eq + Borrow<Self::Borrowed> {
    type Borrowed: Hash + Eq + ?Sized;
}

impl Key for String {
    type Borrowed = str;
}

impl Key for u64 {
    type Borrowed = u64;
}

#[derive(Clone, Debug)]
pub(crate) struct Map<K, V> {
    keys: Set<K>,
    values: Vec<V>,
}

impl<K: Key, V> Map<K, V> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn contains_key(&self, key: &K::Borrowed) -> bool {
        self.keys.get_index_of(key).is_some()
    }

    pub fn get(&self, key: &K::Borrowed) -> Option<&V> {
        self.values.get(self.keys.get_index_of(key)?)
    }

    pub fn get_mut(&mut self, key: &K::Borrowed) -> Option<&mut V> {
        self.values.get_mut(self.keys.get_index_of(key)?)
    }

    pub fn get_or_insert_with(&mut self, key: K, value: impl FnOnce() -> V) -> &mut V {
        match self.keys.insert_full(key) {
            (_, true) => self.values.push_mut(value()),
            (index, false) => &mut self.values[index],
        }
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, V::default)
    }

    /// A key that is there already keeps its place.
    pub fn insert(&mut self, key: K, value: V) {
        match self.keys.insert_full(key) {
            (_, true) => self.values.push(value),
            (index, false) => self.values[index] = value,
        }
    }

    /// Puts the last entry in the place of this one.
    pub fn swap_remove(&mut self, key: &K::Borrowed) -> Option<V> {
        Some(self.values.swap_remove(self.keys.swap_remove_full(key)?.0))
    }

    /// Keeps the order, at the cost of moving all later entries.
    pub fn shift_remove(&mut self, key: &K::Borrowed) -> Option<V> {
        Some(self.values.remove(self.keys.shift_remove_full(key)?.0))
    }

    pub fn keys(&self) -> set::Iter<'_, K> {
        self.keys.iter()
    }

    pub fn values(&self) -> &[V] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [V] {
        &mut self.values
    }

    pub fn iter(&self) -> Zip<set::Iter<'_, K>, slice::Iter<'_, V>> {
        self.keys.iter().zip(&self.values)
    }

    /// Empties the map.
    pub fn take_values(&mut self) -> Vec<V> {
        self.keys = Set::default();
        std::mem::take(&mut self.values)
    }
}

impl<K: Key, V: PartialEq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self { keys: Set::default(), values: Vec::new() }
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = Zip<set::IntoIter<K>, vec::IntoIter<V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.keys.into_iter().zip(self.values)
    }
}

impl<K: Key, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        entries.into_iter().for_each(|(key, value)| map.insert(key, value));
        map
    }
}

impl<K: Key + Serialize, V: Serialize> Serialize for Map<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, K: Key + Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Map<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(IndexMap::<K, V, FxBuildHasher>::deserialize(deserializer)?.into_iter().collect())
    }
}
