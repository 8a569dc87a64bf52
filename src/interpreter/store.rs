//! The memory behind a tensor or buffer.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::drift::Drift;
use super::failure::{Cause, Clash, Run, Site, Stop, ensure};
use super::races::History;
use super::value::Lane;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Holds tensors, and is written only while one alone refers to it.
    Tensor,
    /// From `memref.alloc`: the program must free it.
    Heap,
    /// The buffer of a tensor: the program may free it.
    Lent,
    /// On the stack, global or the caller's.
    Fixed,
    Constant,
}

/// Counts the bytes in use for as long as they are.
pub struct Reservation {
    bytes: usize,
    available: Rc<Cell<usize>>,
}

impl Reservation {
    pub fn new(available: &Rc<Cell<usize>>, bytes: usize) -> Run<Self> {
        let left = available.get().checked_sub(bytes);
        let message = "needs more memory than the interpreter's limit allows";
        available.set(left.ok_or_else(|| Stop::new(Cause::Limit, message))?);
        Ok(Self { bytes, available: available.clone() })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.available.set(self.available.get() + self.bytes);
    }
}

/// Bytes, and whether each *unit* of them is defined. A unit is the scalar that the store was made
/// for; a view may read several as one.
struct Cells {
    bytes: Vec<u8>,
    undefined: Vec<Option<Site>>,
    /// Empty until some unit has one.
    drifts: Vec<Option<Drift>>,
    _reservation: Reservation,
}

pub struct Store {
    pub kind: Cell<Kind>,
    /// Made up, but aligned and apart from all others, for programs that compare addresses.
    pub address: u64,
    pub made_at: Site,
    /// The logarithm of the bytes in a unit.
    pub unit_shift: u32,
    /// Once it is freed, the place where.
    cells: RefCell<Result<Cells, Site>>,
    pub history: RefCell<Option<History>>,
}

impl Store {
    /// `units` undefined scalars of `unit_bytes` each.
    pub fn new(
        kind: Kind,
        (units, unit_bytes): (usize, usize),
        (address, made_at): (u64, Site),
        available: &Rc<Cell<usize>>,
    ) -> Run<Self> {
        let size =
            units.saturating_mul(unit_bytes + size_of::<Site>()).saturating_add(size_of::<Self>());
        let _reservation = Reservation::new(available, size)?;
        let (bytes, undefined) = (vec![0; units * unit_bytes], vec![Some(made_at); units]);
        Ok(Self {
            kind: Cell::new(kind),
            address,
            made_at,
            unit_shift: unit_bytes.ilog2(),
            cells: RefCell::new(Ok(Cells { bytes, undefined, drifts: vec![], _reservation })),
            history: RefCell::new(None),
        })
    }

    pub fn units(&self) -> usize {
        self.cells.borrow().as_ref().map_or(0, |cells| cells.undefined.len())
    }

    pub fn bytes(&self) -> usize {
        self.units() << self.unit_shift
    }

    pub fn is_live(&self) -> bool {
        self.cells.borrow().is_ok()
    }

    /// Ends its life, whatever its kind.
    pub fn release(&self, site: Site) {
        *self.cells.borrow_mut() = Err(site);
        self.history.take();
    }

    pub fn free(&self, site: Site) -> Run {
        if let Err(freed) = *self.cells.borrow() {
            return Err(Stop::undefined("frees a buffer twice").note(freed, "first freed here"));
        }
        if !matches!(self.kind.get(), Kind::Heap | Kind::Lent) {
            let stop = Stop::undefined("frees a buffer that is not from `memref.alloc`");
            return Err(stop.note(self.made_at, "the buffer comes from here"));
        }
        self.release(site);
        Ok(())
    }

    /// The scalar of `size` bytes that starts at byte `at`.
    #[inline]
    pub fn read(&self, at: i64, size: usize) -> Run<Lane> {
        let cells = self.cells.borrow();
        let cells = cells.as_ref().map_err(|&freed| after_free(freed))?;
        let (start, end) = (at as usize, (at as usize).wrapping_add(size));
        let bytes =
            cells.bytes.get(start..end).ok_or_else(|| self.outside(end, cells.undefined.len()))?;
        let units = &cells.undefined[start >> self.unit_shift..end >> self.unit_shift];
        let bits = match *bytes {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]).into(),
            _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
        };
        let drift = cells.drifts.get(start >> self.unit_shift).copied().flatten();
        Ok(Lane { bits, undefined: units.iter().find_map(|&origin| origin), drift })
    }

    #[inline]
    pub fn write(&self, at: i64, size: usize, lane: Lane) -> Run {
        ensure!(self.kind.get() != Kind::Constant, "writes to a constant buffer");
        let mut cells = self.cells.borrow_mut();
        let cells = cells.as_mut().map_err(|&mut freed| after_free(freed))?;
        let (start, end) = (at as usize, (at as usize).wrapping_add(size));
        let bytes = cells
            .bytes
            .get_mut(start..end)
            .ok_or_else(|| self.outside(end, cells.undefined.len()))?;
        let bits = lane.bits;
        // Copies of a known length become single moves.
        match size {
            4 => bytes.copy_from_slice(&(bits as u32).to_le_bytes()),
            8 => bytes.copy_from_slice(&(bits as u64).to_le_bytes()),
            _ => bytes.copy_from_slice(&bits.to_le_bytes()[..size]),
        }
        match &mut cells.undefined[start >> self.unit_shift..end >> self.unit_shift] {
            [unit] => *unit = lane.undefined,
            units => units.fill(lane.undefined),
        }
        if lane.drift.is_some() || !cells.drifts.is_empty() {
            cells.drifts.resize(cells.undefined.len(), None);
            cells.drifts[start >> self.unit_shift..end >> self.unit_shift].fill(lane.drift);
        }
        Ok(())
    }

    #[cold]
    fn outside(&self, end: usize, units: usize) -> Stop {
        let index = (end as i64).wrapping_sub(1) >> self.unit_shift;
        Stop::undefined("goes out of bounds of its allocation")
            .note(self.made_at, "allocated here")
            .with(Clash::Outside { index, size: units as i64 })
    }
}

#[cold]
fn after_free(freed: Site) -> Stop {
    Stop::undefined("uses a buffer after it is freed").note(freed, "freed here")
}
