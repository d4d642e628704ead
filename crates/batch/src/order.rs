//! Overlaps the work on several items, and hands on the results in order.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

/// Runs `work` on up to `workers` items at once, and `collect` on each result in the items' order.
///
/// Only a few results wait at any time. When `collect` fails, no more items are queued.
pub fn in_order<T: Copy + Send, R: Send, E>(
    mut items: impl ExactSizeIterator<Item = T>,
    workers: usize,
    work: impl Fn(T) -> R + Sync,
    mut collect: impl FnMut(T, R) -> Result<(), E>,
) -> Result<(), E> {
    if workers.min(items.len()) <= 1 {
        return items.try_for_each(|item| collect(item, work(item)));
    }
    let (queue, tasks) = mpsc::sync_channel::<(T, mpsc::Sender<R>)>(workers);
    let tasks = Mutex::new(tasks);
    let next_task = || tasks.lock().unwrap_or_else(PoisonError::into_inner).recv();
    thread::scope(|scope| {
        for _ in 0..workers.min(items.len()) {
            scope.spawn(|| {
                while let Ok((item, result)) = next_task() {
                    // Nobody listens once `collect` has failed.
                    let _ = result.send(work(item));
                }
            });
        }
        let mut started = items.map(move |item| {
            let (sender, result) = mpsc::channel();
            queue.send((item, sender)).expect("the receiver outlives the scope");
            (item, result)
        });
        let mut waiting: VecDeque<_> = started.by_ref().take(2 * workers).collect();
        while let Some((item, result)) = waiting.pop_front() {
            collect(item, result.recv().expect("a worker has panicked"))?;
            waiting.extend(started.next());
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::time::Duration;

    use super::*;

    #[test]
    fn results_come_in_order_when_early_items_are_slow() {
        let (items, mut seen) = ([9, 5, 0, 3, 0, 0, 1], Vec::new());
        let work = |&delay: &u64| {
            thread::sleep(Duration::from_millis(delay));
            delay
        };
        let collect = |_: &u64, result| {
            seen.push(result);
            Ok::<_, ()>(())
        };
        in_order(items.iter(), 3, work, collect).unwrap();
        assert_eq!(seen, items);
    }

    #[test]
    fn a_failure_stops_the_work() {
        let done = AtomicUsize::new(0);
        assert_eq!(
            in_order([(); 1000].iter(), 3, |()| done.fetch_add(1, Relaxed), |(), _| Err("full")),
            Err("full")
        );
        assert!(done.into_inner() <= 6);
    }
}
