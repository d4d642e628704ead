//! Overlaps the work on several items, and hands on the results in order.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

/// An item, and how it may be grouped with its neighbours.
pub struct Queued<T> {
    /// What is worked on.
    pub item: T,
    /// The most items that its group may have.
    pub together: usize,
    /// Whether the next may be long in coming, so that this one must not wait for it.
    pub is_live: bool,
}

/// Runs `work` on up to `workers` groups of items at once, and `collect` on each result in order.
///
/// The items are drawn on a thread of their own, one group ahead, and only a few results wait at any
/// time. When `collect` fails, no more items are drawn.
pub fn in_order<T: Send, R: Send, E>(
    mut items: impl Iterator<Item = Queued<T>> + Send,
    workers: usize,
    work: impl Fn(Vec<T>) -> R + Sync,
    mut collect: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let most = items.size_hint().1.unwrap_or(usize::MAX);
    if most <= 1 {
        return items.try_for_each(|queued| collect(work(vec![queued.item])));
    }
    let (tray, turn) = (&Tray::new(), &Mutex::new(()));
    thread::scope(|scope| {
        let (queue, results) = mpsc::sync_channel(workers);
        for (queue, work) in std::iter::repeat_n((queue, &work), workers.min(most)) {
            // A group's place in the queue is taken with the group itself.
            let next = move || {
                let (_turn, (sender, result)) = (turn.lock(), mpsc::channel());
                let group = tray.take()?;
                queue.send(result).ok().map(|()| (group, sender))
            };
            scope.spawn(move || {
                while let Some((group, sender)) = next() {
                    // Nobody listens once `collect` has failed.
                    let _ = sender.send(work(group));
                }
            });
        }
        scope.spawn(|| Closing(tray).fill(items));
        let _closing = Closing(tray);
        results
            .into_iter()
            .try_for_each(|result| collect(result.recv().expect("a worker has panicked")))
    })
}

/// The next group, while it is gathered.
struct Tray<T> {
    group: Mutex<Group<T>>,
    changed: Condvar,
}

struct Group<T> {
    items: Vec<T>,
    room: usize,
    /// Whether a worker may take it.
    is_due: bool,
    is_last: bool,
}

/// Makes the tray's group the last when it is dropped, so that no thread waits after a panic.
struct Closing<'a, T>(&'a Tray<T>);

impl<T> Tray<T> {
    fn new() -> Self {
        let group = Group { items: Vec::new(), room: usize::MAX, is_due: false, is_last: false };
        Self { group: Mutex::new(group), changed: Condvar::new() }
    }

    fn when(&self, holds: impl Fn(&Group<T>) -> bool) -> MutexGuard<'_, Group<T>> {
        let group = self.group.lock().unwrap_or_else(PoisonError::into_inner);
        let group = self.changed.wait_while(group, |group| !holds(group) && !group.is_last);
        group.unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Option<Vec<T>> {
        let mut group = self.when(|group| group.is_due);
        (group.room, group.is_due) = (usize::MAX, false);
        self.changed.notify_all();
        Some(std::mem::take(&mut group.items)).filter(|items| !items.is_empty())
    }

    fn release(&self, mut group: MutexGuard<Group<T>>) {
        group.is_due = true;
        self.changed.notify_all();
    }
}

impl<T> Closing<'_, T> {
    fn fill(self, items: impl Iterator<Item = Queued<T>>) {
        let tray = self.0;
        for Queued { item, together, is_live } in items {
            let has_room = |group: &Group<T>| group.items.len() < group.room.min(together);
            if let Some(full) = Some(tray.when(|_| true)).filter(|group| !has_room(group)) {
                tray.release(full);
            }
            let mut group = tray.when(has_room);
            if group.is_last {
                return;
            }
            group.items.push(item);
            group.room = group.room.min(together);
            if is_live || !has_room(&group) {
                tray.release(group);
            }
        }
    }
}

impl<T> Drop for Closing<'_, T> {
    fn drop(&mut self) {
        self.0.when(|_| true).is_last = true;
        self.0.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::time::Duration;

    use super::*;

    fn alone<T>(item: T) -> Queued<T> {
        Queued { item, together: 1, is_live: false }
    }

    fn results<T: Send>(
        items: impl Iterator<Item = Queued<T>> + Send,
        work: fn(&[T]),
    ) -> Vec<Vec<T>> {
        let mut seen = Vec::new();
        let work = |group: Vec<T>| {
            work(&group);
            group
        };
        let collect = |group| {
            seen.push(group);
            Ok::<_, ()>(())
        };
        in_order(items, 3, work, collect).unwrap();
        seen
    }

    #[test]
    fn results_come_in_order_when_early_items_are_slow() {
        let delays = [9, 5, 0, 3, 0, 0, 1];
        let sleep = |group: &[u64]| thread::sleep(Duration::from_millis(group[0]));
        assert_eq!(results(delays.into_iter().map(alone), sleep).concat(), delays);
    }

    #[test]
    fn a_group_is_as_large_as_all_its_items_allow() {
        let limits = [3, 3, 3, 3, 3, 2, 9, 9, 1, 9];
        let items = limits.into_iter().map(|together| Queued { together, ..alone(together) });
        assert_eq!(results(items, |_| ()), [&[3, 3, 3][..], &[3, 3], &[2, 9], &[9], &[1], &[9]]);
    }

    #[test]
    fn a_live_item_does_not_wait_for_the_next() {
        let (answer, answers) = mpsc::channel();
        let items = (0..5).map(move |item| {
            assert!(
                item == 0 || answers.recv_timeout(Duration::from_secs(30)) == Ok(vec![item - 1])
            );
            Queued { item, together: 9, is_live: true }
        });
        let collect = |group: Vec<i32>| if group == [4] { Ok(()) } else { answer.send(group) };
        in_order(items, 3, |group| group, collect).unwrap();
    }

    #[test]
    fn a_failure_stops_the_work() {
        let done = AtomicUsize::new(0);
        let endless = std::iter::repeat(()).map(alone);
        assert_eq!(
            in_order(endless, 3, |_| done.fetch_add(1, Relaxed), |_| Err("full")),
            Err("full")
        );
        assert!(done.into_inner() <= 6);
    }
}
