//! Bounds checks: what keeps any program inside the memory that it was given or has allocated.
//!
//! Each memref carries the [`Buffer`] that it is a view of, and each access is tested against that.
//! No integer is ever LLVM's poison, so a test and the access after it see the same address.

use super::function::Emitter;
use super::llvm::{Ty, Val, Vals};
use super::memref::{self, Memref};
use super::types;
use crate::ir::{Op, Type};

/// The bytes before a buffer on the heap. They hold its `life` until it is freed.
pub const HEADER_BYTES: i64 = 8;

#[derive(Clone, Copy)]
pub struct Buffer<'l> {
    start: Val<'l>,
    /// The address after its last.
    end: Val<'l>,
    /// On the heap, a positive serial number. On the stack, the negative number that stands for its
    /// function's frame. Zero if it outlasts the call.
    life: Val<'l>,
}

impl<'l> Buffer<'l> {
    pub const PARTS: [Ty; 3] = [Ty::I64; 3];

    /// The buffer that is the last of a memref's `parts`.
    fn of(parts: &[Val<'l>]) -> Self {
        let &[start, end, life] = parts.last_chunk().expect("a checked memref has a buffer");
        Self { start, end, life }
    }

    fn header(self) -> Val<'l> {
        (self.start - HEADER_BYTES).to_pointer()
    }
}

impl<'l> Emitter<'_, 'l> {
    /// Under bounds checks, the parts of a buffer between two addresses that outlasts the call.
    pub fn lasting_buffer(&self, ends: impl FnOnce() -> [Val<'l>; 2]) -> Vals<'l> {
        let parts = || ends().into_iter().chain([self.ll.index(0)]).collect();
        self.part.mode.checks_bounds().then(parts).unwrap_or_default()
    }

    /// Under bounds checks, lets the new buffer of `memref` live until [`end_life`](Self::end_life).
    /// Its block is from a [`Request::Allocate`](super::host::Request::Allocate).
    pub fn live_on_heap(&self, memref: &mut Memref<'l>) {
        if let [.., life] = &mut memref.buffer[..] {
            *life = memref.allocated.load(Ty::I64);
            let buffer = Buffer::of(&memref.buffer);
            buffer.header().store(buffer.life);
        }
    }

    /// Under bounds checks, lets the new buffer of `memref` live until its function returns.
    pub fn live_in_frame(&mut self, memref: &mut Memref<'l>) {
        if let [.., life] = &mut memref.buffer[..] {
            *life = self.frame_life();
        }
    }

    /// No two frames that exist at once have a slot at the same address.
    fn frame_life(&mut self) -> Val<'l> {
        let ll = self.ll;
        self.frame.get_or_insert_with(|| ll.slot(1, 1)).address_bits() | i64::MIN
    }

    /// Fails unless `op` may free the buffer of checked `memref`, which is then dead.
    pub fn end_life(&mut self, op: Op, memref: &Memref<'l>) {
        let buffer = Buffer::of(&memref.buffer);
        let is_foreign = buffer.life.le(0) & buffer.start.ne(0);
        self.fail_if(is_foreign, self.error(op, "frees a buffer that is not from `memref.alloc`"));
        self.fail_if(self.is_freed(buffer), self.error(op, "frees a buffer that is freed already"));
        self.ll.when(buffer.life.gt(0), || buffer.header().store(self.ll.index(0)));
    }

    /// A freed block stays with the call, so its header can still be read.
    fn is_freed(&self, buffer: Buffer<'l>) -> Val<'l> {
        let (on_heap, readable) = (buffer.life.gt(0), self.host.expect("checks need the JIT"));
        on_heap & readable.unless(on_heap, buffer.header()).load(Ty::I64).ne(buffer.life)
    }

    /// Under bounds checks, fails if `op` returns, in these `parts`, a buffer of its own frame.
    pub fn check_returned(&mut self, op: Op, ty: Type, parts: &[Val<'l>]) {
        if self.part.mode.checks_bounds() && self.stack.is_used && ty.is_memref() {
            let is_local = Buffer::of(parts).life.eq(self.frame_life());
            self.fail_if(is_local, self.error(op, "returns a buffer of its own stack frame"));
        }
    }

    /// Fails unless `buffer` is alive, and holds `bytes` from each address in `start`.
    /// Lanes that `mask` turns off do not count.
    fn check(&mut self, op: Op, buffer: Buffer<'l>, [start, bytes]: [Val<'l>; 2], mask: Val<'l>) {
        self.fail_if(self.is_freed(buffer), self.error(op, "uses a buffer after it is freed"));
        let (offset, size) = (start - buffer.start.splat(start.ty), buffer.end - buffer.start);
        let too_long = size.below_unsigned(bytes).splat(start.ty);
        let outside = too_long | (size - bytes).splat(start.ty).below_unsigned(offset);
        self.fail_if(outside.unless(!mask, 0), self.error(op, "goes outside its buffer"));
    }

    /// Under bounds checks, fails unless `bytes` from `address` on lie in the buffer of `memref`.
    pub fn check_range(&mut self, op: Op, memref: &Memref<'l>, address: Val<'l>, bytes: Val<'l>) {
        if self.part.mode.checks_bounds() {
            let buffer = Buffer::of(&memref.buffer);
            self.check(op, buffer, [address.address_bits(), bytes], bytes.ne(0));
        }
    }

    /// As [`check_range`](Self::check_range), for an element at each lane's address under `mask`.
    pub fn check_lanes(&mut self, op: Op, memref: &Memref<'l>, addresses: Val<'l>, mask: Val<'l>) {
        if self.part.mode.checks_bounds() {
            let bytes = self.ll.index(memref.element_bytes());
            self.check(op, Buffer::of(&memref.buffer), [addresses.address_bits(), bytes], mask);
        }
    }

    /// As [`check_range`](Self::check_range), for all of the memref that has these `parts`.
    pub fn check_whole(&mut self, op: Op, ty: Type, parts: &[Val<'l>]) {
        if self.part.mode.checks_bounds() && ty.is_memref() {
            let [start, end] = memref::extent(ty, parts);
            self.check(op, Buffer::of(parts), [start, end - start], start.ne(end));
        }
    }

    /// Under bounds checks, fails unless `address` is aligned for a lane of `ty`.
    pub fn check_alignment(&mut self, op: Op, address: Val<'l>, ty: Type) {
        if self.part.mode.checks_bounds() {
            let spare = i64::from(types::of(ty.element()).lane_bytes()) - 1;
            let error = self.error(op, "needs an address that is aligned for its elements");
            self.fail_if((address.address_bits() & spare).ne(0), error);
        }
    }
}
