//! The cells in which closures share the variables that they capture.
//!
//! Rhai's size limits do not look into closures, and it frees and prints a chain of them
//! recursively. So the session takes over each cell as it is made, and keeps a reference to it.
//! Dropping a closure then frees no other, and the cells that are in use can be counted.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rhai::{Dynamic, Scope};
use rustc_hash::FxBuildHasher;

use super::errors::Thrown;
use super::sizes::too_large;

/// So many cells may be out of use before they are looked for.
const FIRST_SWEEP: usize = 256;

#[derive(Default)]
pub struct Cells {
    /// By the address of their contents, oldest first.
    all: IndexMap<*const Dynamic, Rc<RefCell<Dynamic>>, FxBuildHasher>,
    after_sweep: usize,
}

impl Cells {
    /// Moves the variable `name` into one of our cells, if Rhai has put it into one of its own.
    /// A constant cannot be changed, so for that it gives the value to use in its place.
    pub fn adopt(
        &mut self,
        name: &str,
        scope: &mut Scope,
        limit: usize,
    ) -> Result<Option<Dynamic>, Thrown> {
        let shared = scope.get(name).filter(|value| value.is_shared());
        let Some(contents) = shared.and_then(|value| value.read_lock::<Dynamic>()) else {
            return Ok(None);
        };
        if self.all.contains_key(&std::ptr::from_ref::<Dynamic>(&contents)) {
            return Ok(None);
        }
        let cell = Rc::new(RefCell::new(contents.clone()));
        drop(contents);
        self.all.insert(cell.as_ptr(), cell.clone());
        if self.all.len() > FIRST_SWEEP + 2 * self.after_sweep && self.sweep() > limit {
            return Err(too_large("Number of captured variables"));
        }
        let Some(variable) = scope.get_mut(name) else { return Ok(Some(cell.into())) };
        *variable = cell.into();
        Ok(None)
    }

    /// Frees the cells that nothing else refers to, and says how many are left. The newest go
    /// first, as they are the ones that hold others.
    fn sweep(&mut self) -> usize {
        let newest_first = self.all.drain(..).rev();
        let kept: Vec<_> = newest_first.filter(|(_, cell)| Rc::strong_count(cell) > 1).collect();
        self.all.extend(kept.into_iter().rev());
        self.after_sweep = self.all.len();
        self.after_sweep
    }

    /// Empties every cell, one at a time. That also frees closures that hold each other.
    pub fn clear(&mut self) {
        self.all.values().for_each(|cell| drop(cell.take()));
        self.all.clear();
    }
}
