//! Adds up the parts of each region or contact.

/// Leaves one part for each key. Parts with the same key must be neighbours, and are added in order.
pub(crate) fn merge_sorted<T, Key: Eq>(
    parts: &mut Vec<T>,
    key: impl Fn(&T) -> Key,
    add: impl Fn(&mut T, &T),
) {
    parts.dedup_by(|later, kept| {
        let is_same = key(later) == key(kept);
        if is_same {
            add(kept, later);
        }
        is_same
    });
}
