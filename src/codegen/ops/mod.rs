//! One file for each family of ops, each with a table from descriptors to what emits them.

mod access;
mod allocate;
mod approximate;
pub mod calls;
mod casts;
mod complex;
mod control;
mod copy;
mod dot;
mod floats;
mod gather;
pub mod globals;
mod integers;
mod lanes;
mod lap;
mod parallel;
mod print;
pub mod realign;
mod reduce;
mod short_lanes;
mod tables;
mod values;
pub mod vector_memory;
mod views;

mod work;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use self::allocate::buffer_bytes;
pub use self::copy::copy_elements;
pub use self::views::may_outlast_its_trip;
use super::function::Emitter;
use crate::diagnostic::{Error, Result};
use crate::dialects::{advice, index, memref};
use crate::ir::{Ir, Op, OpDef, Traits};

pub type Handler = fn(&mut Emitter, Op) -> Result<()>;
type Table = &'static [(&'static OpDef, Handler)];

/// Declares `OPS`, a [`Table`] of views and the functions that take them.
macro_rules! handlers {
    ($($view:ty => $emit:expr,)*) => {
        pub(super) static OPS: super::Table = &[$((<$view>::DEF, |e, op| {
            let emit: fn(&mut Emitter, $view) -> Result<()> = $emit;
            emit(e, e.ir.cast(op).expect("the table is by descriptor"))
        }),)*];
    };
}
use handlers;

/// The row that `op` computes. That of an `index` op is its twin in `arith`.
fn row(ir: &Ir, op: Op) -> &'static OpDef {
    index::twin(ir.def(op)).unwrap_or(ir.def(op))
}

/// The entry for `def` in a table of rows.
fn find<T: Copy>(table: &[(&OpDef, T)], def: &OpDef) -> Option<T> {
    table.iter().find(|entry| entry.0 == def).map(|entry| entry.1)
}

/// What emits `op`. A terminator has none if it leaves its region, which is its parent's job.
pub fn handler(ir: &Ir, op: Op) -> Option<Handler> {
    static BY_NAME: LazyLock<FxHashMap<&str, Handler>> = LazyLock::new(|| {
        let tables = [
            access::OPS,
            allocate::OPS,
            calls::OPS,
            casts::OPS,
            complex::OPS,
            control::OPS,
            copy::OPS,
            dot::OPS,
            gather::OPS,
            globals::OPS,
            lanes::OPS,
            lap::OPS,
            parallel::OPS,
            print::OPS,
            reduce::OPS,
            values::OPS,
            vector_memory::OPS,
            views::OPS,
        ];
        let all = tables.into_iter().flatten().copied().chain(integers::ops()).chain(floats::ops());
        all.map(|(def, emit)| (def.name, emit)).collect()
    });
    BY_NAME.get(row(ir, op).name).copied()
}

/// Refuses an op that has no handler, before anything looks into it.
pub fn require_known(ir: &Ir, op: Op) -> Result<()> {
    let is_structure = op == ir.root() || ir.has(op, Traits::TERMINATOR);
    if is_structure || handler(ir, op).is_some() { Ok(()) } else { Err(unknown(ir, op)) }
}

pub fn unknown(ir: &Ir, op: Op) -> Error {
    let reason = match () {
        () if ir.is::<memref::DmaStart>(op) || ir.is::<memref::DmaWait>(op) => "a CPU has no DMA",
        () if ir.has(op, Traits::FOREIGN) => "lanecraft does not know its dialect",
        () => "it cannot be lowered in this form",
    };
    let error = ir.error(op, format!("there is no native code for `{}`: {reason}", ir.name(op)));
    if ir.has(op, Traits::FOREIGN) { error.help(advice::to_run(ir.name(op))) } else { error }
}
