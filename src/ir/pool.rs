//! The lists of all ops of an arena, end to end. This keeps an op small and free of allocations.

use std::hint::black_box;
use std::ops::{Index, IndexMut, Range};

/// One list in a [`Pool`].
#[derive(Clone, Copy)]
pub(super) struct List {
    start: u32,
    len: u32,
}

impl List {
    pub fn len(self) -> usize {
        self.len as usize
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }
}

#[derive(Clone)]
pub(super) struct Pool<T>(Vec<T>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(vec![])
    }
}

impl<T: Copy> Pool<T> {
    pub fn reserve(&mut self, items: usize) {
        self.0.reserve(items);
    }

    /// Reads each cache line once.
    pub fn touch(&self) {
        self.0.iter().step_by(64 / size_of::<T>()).for_each(|&item| _ = black_box(item));
    }

    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List {
        let start = self.0.len();
        self.0.extend(items);
        let end = u32::try_from(self.0.len()).expect("memory runs out before 32-bit positions do");
        List { start: start as u32, len: end - start as u32 }
    }

    /// A list of `items`, in the place of `old` if they fit there.
    pub fn replace(&mut self, old: List, items: impl ExactSizeIterator<Item = T>) -> List {
        if items.len() > old.len() {
            return self.add(items);
        }
        let list = List { len: items.len() as u32, ..old };
        self[list].iter_mut().zip(items).for_each(|(place, item)| *place = item);
        list
    }
}

impl<T> Index<List> for Pool<T> {
    type Output = [T];
    fn index(&self, list: List) -> &[T] {
        &self.0[list.range()]
    }
}

impl<T> IndexMut<List> for Pool<T> {
    fn index_mut(&mut self, list: List) -> &mut [T] {
        &mut self.0[list.range()]
    }
}
