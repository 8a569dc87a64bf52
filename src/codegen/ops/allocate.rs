//! Buffers on the heap, on the stack and in the arena.

use super::views::base;
use super::{Emitter, handlers};
use crate::codegen::checks::HEADER_BYTES;
use crate::codegen::host::Request;
use crate::codegen::llvm::{Ty, Val, Vals};
use crate::codegen::memref::{Memref, NOT_ALLOCATED, row_major};
use crate::codegen::types;
use crate::diagnostic::Result;
use crate::dialects::memref::{ALIGNMENT, Alloc, Alloca, Dealloc, Realloc};
use crate::ir::{AffineExpr, AffineOp, Attr, DYNAMIC, Ir, Mixed, Op, Traits, Type, Value};

/// Temporaries lie on the stack while the frame is within this.
const SMALL_FRAME: i64 = 64 << 10;
/// A little more than bufferization puts on the stack.
const MAX_FIXED_ALLOCAS: i64 = 160 << 10;
/// The bytes up to which a temporary from `memref.alloc` may lie on the stack.
const SMALL_TEMPORARY: i64 = 16 << 10;
const MAX_ALIGNMENT: i64 = 1 << 21;

handlers! {
    Alloc => alloc,
    Alloca => alloca,
    Realloc => realloc,
    Dealloc => dealloc,
}

/// What the buffers of `ops`, a function, may take of its frame. Under the JIT, allocas beyond that are
/// checked against the stack that is left, and each call then has to map a deep one.
pub fn buffer_bytes(ir: &Ir, ops: &[Op]) -> i64 {
    let bytes = |&op: &Op| {
        let ty = ir.ty(ir.result(ir.cast::<Alloca>(op)?));
        let each = ty.element().bits().unwrap_or(64).div_ceil(8);
        ty.element_count()?.checked_mul(each.into())?.checked_add(ALIGNMENT)
    };
    let fixed = ops.iter().filter_map(bytes).fold(0, i64::saturating_add).min(MAX_FIXED_ALLOCAS);
    let room = |&op: &Op| match ir.is::<Alloca>(op) {
        true => SMALL_FRAME.max(fixed),
        false => SMALL_FRAME + fixed,
    };
    ops.iter().filter(|&&op| ir.has(op, Traits::ALLOCATES)).map(room).max().unwrap_or(0)
}

/// Every buffer starts on a cache line at least, so that no vector access straddles two.
pub fn alignment(ir: &Ir, op: Op, asked: Option<i64>) -> Result<u32> {
    match asked.unwrap_or(0).max(ALIGNMENT) {
        bytes @ ..=MAX_ALIGNMENT => Ok((bytes as u32).next_power_of_two()),
        _ => Err(ir.error(op, format!("native code aligns to at most {MAX_ALIGNMENT} bytes"))),
    }
}

/// A dense memref over all of a buffer of `bytes`, given its `allocated` and `data` pointers.
pub fn whole_buffer<'l>(
    e: &Emitter<'_, 'l>,
    ty: Type,
    [allocated, data]: [Val<'l>; 2],
    sizes: Vals<'l>,
    bytes: Val<'l>,
) -> Memref<'l> {
    let buffer = e.lasting_buffer(|| [data.address_bits(), data.address_bits() + bytes]);
    let (offset, strides) = (e.ll.index(0), row_major(&sizes, e.ll.index(1)));
    Memref { ty, allocated, data, offset, sizes, strides, buffer }
}

/// The sizes of `ty`, with `dynamic` for each `?`.
pub fn sizes<'l>(e: &Emitter<'_, 'l>, ty: Type, dynamic: &[Value]) -> Vals<'l> {
    e.indices(&Mixed::join(ty.shape(), dynamic))
}

/// A buffer before it has a place.
struct Layout<'l> {
    sizes: Vals<'l>,
    /// The offset and then the strides, unless it is dense.
    strided: Option<Vals<'l>>,
    bytes: Val<'l>,
}

impl<'l> Layout<'l> {
    /// That of the result of `op`. The program fails if a size is negative or absurd.
    fn new(e: &mut Emitter<'_, 'l>, op: Op, dynamic: &[Value], symbols: &[Value]) -> Result<Self> {
        let (ll, ty) = (e.ll, e.result_type(op));
        let sizes = sizes(e, ty, dynamic);
        let strided = strided(e, op, &sizes, &e.parts(symbols))?;
        // The same sum in floats cannot wrap round, and so tells whether the real one did.
        let [bytes, roughly] = [Ty::I64, Ty::F64].map(|domain| {
            let (number, one) = (|value: Val<'l>| value.signed(domain), ll.index(1));
            let count = match &strided {
                None => sizes.iter().fold(number(one), |count, &size| count * number(size)),
                Some(layout) => sizes.iter().zip(&layout[1..]).fold(
                    number(layout[0]) + number(one),
                    |count, (&size, &by)| {
                        count + number((size - 1).at_least(0)) * number(by.at_least(0))
                    },
                ),
            };
            count * number(ll.index(types::element_bytes(ty)))
        });
        let lowest = strided.iter().map(|layout| {
            let dims = sizes.iter().zip(&layout[1..]);
            dims.fold(layout[0], |low, (&size, &by)| low + (size - 1).at_least(0) * by.at_most(0))
        });
        let all = sizes.iter().copied().chain(lowest);
        let is_negative = all.fold(ll.index(0), |any, number| any | number).lt(0);
        let error = e.error(op, "is given a size that is negative or too large");
        e.fail_if(is_negative | roughly.gt(2f64.powi(60)), error);
        Ok(Self { sizes, strided, bytes })
    }

    fn at(self, e: &Emitter<'_, 'l>, op: Op, pointers: [Val<'l>; 2]) -> Memref<'l> {
        let dense = whole_buffer(e, e.result_type(op), pointers, self.sizes, self.bytes);
        match self.strided {
            Some(layout) => Memref { offset: layout[0], strides: layout[1..].into(), ..dense },
            None => dense,
        }
    }
}

/// The offset and strides that the layout of `op`'s result has with these `symbols`.
fn strided<'l>(
    e: &Emitter<'_, 'l>,
    op: Op,
    sizes: &[Val<'l>],
    symbols: &[Val<'l>],
) -> Result<Option<Vals<'l>>> {
    let (ll, ty) = (e.ll, e.result_type(op));
    let Some(known) = ty.layout().and_then(|_| ty.strided()) else { return Ok(None) };
    if let Some(Attr::Map(map)) = ty.layout() {
        let at = |unit| address(e, &map.results()[0], unit, symbols);
        let stride = |dim| Some(at(Some(dim))? - at(None)?);
        let all: Option<_> =
            std::iter::once(at(None)).chain((0..sizes.len()).map(stride)).collect();
        return all.map(Some).ok_or_else(|| e.error(op, "has a layout that divides its symbols"));
    }
    let mut symbols = symbols.iter().copied();
    let dense = std::iter::once(ll.index(0)).chain(row_major(sizes, ll.index(1)));
    let entry = |(known, dense)| match known {
        DYNAMIC => symbols.next().unwrap_or(dense),
        _ => ll.index(known),
    };
    Ok(Some(std::iter::once(known.offset).chain(known.strides).zip(dense).map(entry).collect()))
}

/// A linear layout map at the origin, or one step from there along dim `unit`.
fn address<'l>(
    e: &Emitter<'_, 'l>,
    expr: &AffineExpr,
    unit: Option<usize>,
    symbols: &[Val<'l>],
) -> Option<Val<'l>> {
    let part = |expr| address(e, expr, unit, symbols);
    match expr {
        AffineExpr::Const(value) => Some(e.ll.index(*value)),
        AffineExpr::Dim(dim) => Some(e.ll.index((unit == Some(*dim)).into())),
        AffineExpr::Symbol(symbol) => symbols.get(*symbol).copied(),
        AffineExpr::Binary(AffineOp::Add, both) => Some(part(&both.0)? + part(&both.1)?),
        AffineExpr::Binary(AffineOp::Mul, both) => Some(part(&both.0)? * part(&both.1)?),
        AffineExpr::Binary(..) => None,
    }
}

/// `malloc` and rounding up is quicker than `aligned_alloc`, and is what MLIR's callers expect.
fn on_heap<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Op,
    layout: Layout<'l>,
    asked: Option<i64>,
) -> Result<Memref<'l>> {
    let spare = i64::from(alignment(e.ir, op, asked)?) - 1;
    let header = if e.part.mode.checks_bounds() { HEADER_BYTES } else { 0 };
    let bytes = layout.bytes + (header + spare);
    let allocated = if e.part.mode.checks_bounds() {
        let slot = bytes.spill();
        e.request(Request::Allocate, &[slot]);
        slot.load(Ty::POINTER)
    } else {
        e.ll.call_c("malloc", &[bytes], &[Ty::POINTER])[0]
    };
    e.fail_if(allocated.address_bits().eq(0), e.error(op, "is out of memory"));
    let data = aligned(allocated.advance(e.ll.index(header), 1), spare);
    let mut memref = layout.at(e, op, [allocated, data]);
    e.live_on_heap(&mut memref);
    Ok(memref)
}

/// In the arena, or on the stack if it is small: a small kernel would notice even taking an arena.
/// Its `allocated` pointer is null, which `free` ignores.
fn temporary<'l>(e: &mut Emitter<'_, 'l>, op: Op, layout: Layout<'l>) -> Memref<'l> {
    let (ll, is_large) = (e.ll, layout.bytes.gt(SMALL_TEMPORARY));
    let room = layout.bytes.as_constant().unwrap_or(SMALL_TEMPORARY);
    let data = if (0..=SMALL_TEMPORARY).contains(&room) && e.stack.frame_bytes + room <= SMALL_FRAME
    {
        e.stack.frame_bytes += room.max(ALIGNMENT);
        let slot = ll.slot(room as u32, ALIGNMENT as u32);
        ll.replace_if(is_large, slot, || e.reserve(e.ir.result(op), layout.bytes))
    } else {
        e.reserve(e.ir.result(op), layout.bytes)
    };
    e.fail_if(data.address_bits().eq(0), e.error(op, "is out of memory"));
    layout.at(e, op, [ll.zero(Ty::POINTER), data])
}

/// `address`, rounded up to a multiple of `spare + 1`.
fn aligned(address: Val, spare: i64) -> Val {
    address.advance(-address.address_bits() & spare, 1)
}

fn free<'l>(e: &mut Emitter<'_, 'l>, op: Op, memref: &Memref<'l>) {
    if e.part.mode.checks_bounds() {
        e.end_life(op, memref);
        // Another thread may have freed it meanwhile.
        let error = e.error(op, "frees a buffer that is freed already");
        e.request(Request::Release(error), &[memref.allocated.spill()]);
    } else {
        e.ll.call_c("free", &[memref.allocated], &[]);
    }
}

fn alloc(e: &mut Emitter, op: Alloc) -> Result<()> {
    let layout = Layout::new(e, op.0, &op.dynamic_sizes(e.ir), &op.symbol_operands(e.ir))?;
    let memref = match e.is_in_arena(e.ir.result(op)) {
        true => temporary(e, op.0, layout),
        false => on_heap(e, op.0, layout, op.alignment(e.ir))?,
    };
    e.finish(op, &memref.parts())
}

fn alloca(e: &mut Emitter, op: Alloca) -> Result<()> {
    let layout = Layout::new(e, op.0, &op.dynamic_sizes(e.ir), &op.symbol_operands(e.ir))?;
    let alignment = alignment(e.ir, op.0, op.alignment(e.ir))?;
    let limit = if e.host.is_some() { e.symbol.buffer_bytes } else { i32::MAX.into() };
    let room = limit - e.stack.frame_bytes - i64::from(alignment);
    let data = match layout.bytes.as_constant() {
        Some(bytes) if (0..=room).contains(&bytes) && !e.stack.repeats => {
            e.stack.frame_bytes += bytes + i64::from(alignment);
            e.ll.slot(bytes as u32, alignment)
        }
        _ => {
            e.need_stack(op.0, layout.bytes + i64::from(alignment));
            e.stack.has_grown = true;
            e.ll.push_stack(layout.bytes, alignment)
        }
    };
    let allocated = e.ll.index(NOT_ALLOCATED).to_pointer();
    let mut memref = layout.at(e, op.0, [allocated, data]);
    e.live_in_frame(&mut memref);
    e.finish(op, &memref.parts())
}

fn realloc(e: &mut Emitter, op: Realloc) -> Result<()> {
    let layout = Layout::new(e, op.0, op.dynamic_result_size(e.ir).as_slice(), &[])?;
    let (old, new) = (e.memref(op.source(e.ir)), on_heap(e, op.0, layout, op.alignment(e.ir))?);
    let kept = old.count().at_most(new.count()) * old.element_bytes();
    e.check_range(op.0, &old, old.data, kept);
    e.ll.copy_bytes(new.data, old.data, kept);
    free(e, op.0, &old);
    e.finish(op, &new.parts())
}

fn dealloc(e: &mut Emitter, op: Dealloc) -> Result<()> {
    let memref = base(e, op.memref(e.ir));
    match e.is_in_arena(op.memref(e.ir)) {
        true => e.ll.end_life(memref.data),
        false => free(e, op.0, &memref),
    }
    Ok(())
}
