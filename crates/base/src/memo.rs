//! Work that is not done twice. A build tries several layouts, and the studio builds nearly the same
//! game after every edit.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxBuildHasher;

/// The latest results of a function. They are found by comparing whole arguments, and the function
/// can see nothing else, so a remembered result is always what it would have given.
pub struct Memo<K, V> {
    function: fn(&K) -> V,
    most: usize,
    known: Mutex<Known<K, V>>,
}

/// Each argument with its hash and its result, from the one that was wanted last.
type Known<K, V> = VecDeque<(u64, K, Arc<V>)>;

impl<K: Hash + Eq, V> Memo<K, V> {
    pub const fn new(most: usize, function: fn(&K) -> V) -> Self {
        Self { function, most, known: Mutex::new(VecDeque::new()) }
    }

    pub fn get(&self, argument: K) -> Arc<V> {
        let hash = FxBuildHasher.hash_one(&argument);
        let result = self.recall(hash, &argument);
        result.unwrap_or_else(|| {
            let result = Arc::new((self.function)(&argument));
            let mut known = self.known();
            known.push_front((hash, argument, Arc::clone(&result)));
            known.truncate(self.most);
            result
        })
    }

    fn recall(&self, hash: u64, argument: &K) -> Option<Arc<V>> {
        let mut known = self.known();
        let place = known.iter().position(|it| it.0 == hash && it.1 == *argument)?;
        let entry = known.remove(place)?;
        let result = Arc::clone(&entry.2);
        known.push_front(entry);
        Some(result)
    }

    fn known(&self) -> MutexGuard<'_, Known<K, V>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
