//! Threads for the work that can be done apart.

/// Does the same work for each machine: the first in this thread, and the rest each in its own.
pub fn side_by_side<T: Send, R: Send>(
    machines: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    std::thread::scope(|scope| {
        let mut machines = machines.into_iter();
        let first = machines.next();
        let threads = Vec::from_iter(machines.map(|machine| scope.spawn(|| work(machine))));
        let rest = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        first.map(&work).into_iter().chain(rest).collect()
    })
}

/// Reading a game needs as much stack as it has when it is the main thread's work.
pub fn spawn_reader(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(8 << 20).spawn(work).expect("a thread can be started");
}
