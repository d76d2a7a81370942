//! Work that is not done twice. A build tries several layouts, and the studio builds nearly the same
//! game after every edit.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The latest results of some work, for the whole process. They are found by comparing whole keys,
/// so one is always what the work would have given, if the key has all that the work depends on.
pub struct Memo<V> {
    most: usize,
    /// Those that have been wanted since the last turn, and those from before it.
    known: Mutex<[FxHashMap<Key, Arc<V>>; 2]>,
}

/// All that a value gives to a hasher, which tells it from any other of its type.
#[derive(PartialEq, Eq, Hash)]
pub struct Key(Vec<u8>);

impl Key {
    pub fn of(value: impl Hash) -> Self {
        let mut key = Self(Vec::new());
        value.hash(&mut key);
        key
    }
}

impl Hasher for Key {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("only its bytes are used")
    }
}

impl<V> Memo<V> {
    /// It remembers at least so many results, and at most twice that.
    pub const fn new(most: usize) -> Self {
        let known = [HashMap::with_hasher(FxBuildHasher), HashMap::with_hasher(FxBuildHasher)];
        Self { most, known: Mutex::new(known) }
    }

    pub fn get(&self, key: Key, work: impl FnOnce() -> V) -> Arc<V> {
        let older = {
            let [recent, older] = &mut *self.known();
            if let Some(result) = recent.get(&key) {
                return Arc::clone(result);
            }
            older.remove(&key)
        };
        let result = older.unwrap_or_else(|| Arc::new(work()));
        let [recent, older] = &mut *self.known();
        if recent.len() >= self.most {
            *older = std::mem::take(recent);
        }
        recent.insert(key, Arc::clone(&result));
        result
    }

    fn known(&self) -> MutexGuard<'_, [FxHashMap<Key, Arc<V>>; 2]> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
