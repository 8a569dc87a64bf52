//! Finding races. Iterations of a parallel loop run one after another, on a clock that ticks at
//! the start of each. Two accesses race if one is a write, and the earlier was in another
//! iteration of a loop that is still running.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::failure::{Run, Site, Stop};
use super::store::{Reservation, Store};

#[derive(Clone, Copy)]
struct Access {
    time: u64,
    site: Site,
}

/// For each unit of a store, the last write and a read.
pub struct History {
    units: Vec<[Option<Access>; 2]>,
    _reservation: Reservation,
}

#[derive(Default)]
pub struct Clock {
    now: u64,
    /// For each running parallel loop, the time taken by its finished iterations.
    loops: Vec<Range<u64>>,
}

impl Clock {
    #[inline]
    pub fn is_parallel(&self) -> bool {
        !self.loops.is_empty()
    }

    pub fn enter_loop(&mut self) {
        self.loops.push(self.now + 1..self.now + 1);
    }

    pub fn start_iteration(&mut self) {
        self.now += 1;
        if let Some(finished) = self.loops.last_mut() {
            finished.end = self.now;
        }
    }

    pub fn leave_loop(&mut self) {
        self.loops.pop();
    }

    /// Until [`resume`](Self::resume), accesses race with nothing, as atomic ones do not.
    pub fn suspend(&mut self) -> Vec<Range<u64>> {
        std::mem::take(&mut self.loops)
    }

    pub fn resume(&mut self, loops: Vec<Range<u64>>) {
        self.loops = loops;
    }

    /// Records an access at `site` to `bytes`, which lie in `store`.
    pub fn record(
        &self,
        store: &Store,
        bytes: Range<usize>,
        (site, is_write): (Site, bool),
        available: &Rc<Cell<usize>>,
    ) -> Run {
        let mut history = store.history.borrow_mut();
        let history = match &mut *history {
            Some(history) => history,
            none => {
                let size = store.units() * size_of::<[Option<Access>; 2]>();
                let _reservation = Reservation::new(available, size)?;
                none.insert(History { units: vec![[None; 2]; store.units()], _reservation })
            }
        };
        let is_concurrent = |access: &Access| self.loops.iter().any(|at| at.contains(&access.time));
        let current = Some(Access { time: self.now, site });
        let units = bytes.start >> store.unit_shift..bytes.end >> store.unit_shift;
        for [write, read] in &mut history.units[units] {
            if let Some(other) = write.filter(is_concurrent) {
                return Err(race(is_write).note(other.site, "another iteration writes it here"));
            }
            match (read.filter(is_concurrent), is_write) {
                (Some(other), true) => {
                    return Err(race(true).note(other.site, "another iteration reads it here"));
                }
                // That read races with every write that this one would.
                (Some(_), false) => {}
                (None, true) => *write = current,
                (None, false) => *read = current,
            }
        }
        Ok(())
    }
}

fn race(is_write: bool) -> Stop {
    let verb = if is_write { "writes" } else { "reads" };
    Stop::undefined(format!(
        "is in a race: it {verb} an element that iterations of a parallel loop share"
    ))
}
