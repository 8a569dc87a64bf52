//! What the analysis decides and the rewrite carries out. Whatever a plan does not mention works
//! in place: a view is a view of its operand's buffer, and an update writes its destination's.

use rustc_hash::FxHashMap;

use super::conventions::Convention;
use super::places::BufferId;
use crate::ir::{Use, Value};

#[derive(Default)]
pub struct Plan {
    pub substitutes: FxHashMap<Use, Substitute>,
    pub deliveries: FxHashMap<Use, Delivery>,
    pub homes: FxHashMap<Value, Home>,
    /// Indexed by [`BufferId`].
    pub demands: Vec<Demand>,
    pub convention: Convention,
}

/// The buffer that an op gets in place of its operand's own.
#[derive(Clone, Copy)]
pub enum Substitute {
    /// A new one with the same contents.
    Copy(BufferId),
    /// A new one with the same sizes.
    Blank(BufferId),
    /// That of the operand at this position.
    Operand(usize),
}

/// How an operand reaches the place where its op puts it.
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    /// It is there already.
    Settled,
    /// By a copy into the buffer of this tensor.
    Into(Value),
    /// The buffer itself goes, and with it the duty to free it.
    Given,
}

/// Where a result or block argument lives.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    /// In a new buffer, with a copy of the op's source if it has one.
    New(BufferId),
    /// In the buffer of this tensor.
    With(Value),
    /// In the buffer that the op has for this operand.
    Operand(Use),
    /// In a dense buffer on the heap, which arrives with the duty to free it.
    Received,
}

/// What the users of a new buffer need of it. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    /// It may be a part of a larger one.
    AnyLayout,
    Dense,
    /// It is given away, so it must be an allocation of its own.
    Heap,
}
