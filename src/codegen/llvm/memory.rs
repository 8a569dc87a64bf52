//! Addresses, loads, stores, stack slots and globals.

use inkwell::AtomicOrdering;
use inkwell::llvm_sys::core::{LLVMBuildGEP2, LLVMSetIsInBounds};
use inkwell::types::AsTypeRef;
use inkwell::values::{
    AsValueRef, BasicMetadataValueEnum, BasicValueEnum, InstructionOpcode, InstructionValue,
};

use super::{Linkage, Llvm, Ty, Val, built};
use crate::target::MAX_VSCALE;

fn align(instruction: Option<InstructionValue>, bytes: u32) {
    let aligned = instruction.map(|instruction| instruction.set_alignment(bytes));
    aligned.and_then(Result::ok).expect("accesses take alignments that are powers of two");
}

impl<'l> Llvm<'l> {
    pub(super) fn annotate(
        &self,
        instruction: InstructionValue<'l>,
        kind: &str,
        node: &[BasicMetadataValueEnum<'l>],
    ) {
        let (node, kind) = (self.context.metadata_node(node), self.context.get_kind_id(kind));
        instruction.set_metadata(node, kind).expect("the metadata is a node");
    }

    /// Grows the stack by `bytes`, here.
    pub fn push_stack(&'l self, bytes: Val<'l>, alignment: u32) -> Val<'l> {
        let (byte, count) = (self.context.i8_type(), bytes.raw.into_int_value());
        let slot = built(self.builder.build_array_alloca(byte, count, ""));
        align(slot.as_instruction(), alignment);
        self.val(slot, Ty::POINTER)
    }

    /// A place in the function's fixed frame.
    pub fn slot(&'l self, bytes: u32, alignment: u32) -> Val<'l> {
        let entry = self.current_function().get_first_basic_block();
        let slot = self.at_end_of(entry.expect("the function has begun"), || {
            built(self.builder.build_alloca(self.context.i8_type().array_type(bytes), ""))
        });
        align(slot.as_instruction(), alignment);
        self.val(slot, Ty::POINTER)
    }

    pub fn slot_for(&'l self, ty: Ty) -> Val<'l> {
        let scale = if ty.is_scalable() { MAX_VSCALE } else { 1 };
        self.slot(ty.lane_bytes() * ty.count() * scale, 16)
    }

    /// The top of the stack, for [`restore_stack`](Self::restore_stack).
    pub fn save_stack(&'l self) -> Val<'l> {
        self.intrinsic("stacksave", &[Ty::POINTER], &[], Ty::POINTER)
    }

    pub fn restore_stack(&'l self, saved: Val<'l>) {
        self.effect("stackrestore", &[Ty::POINTER], &[saved]);
    }

    /// A global of `size` bytes. `data` is `None` if another file defines it, and empty for zeros.
    pub fn global(
        &'l self,
        name: &str,
        linkage: Linkage,
        (size, alignment): (u32, u32),
        data: Option<&[u8]>,
        constant: bool,
    ) -> Val<'l> {
        let ty = self.context.i8_type().array_type(size);
        let global = self.module.add_global(ty, None, name);
        match data {
            Some([]) => global.set_initializer(&ty.const_zero()),
            Some(data) => global.set_initializer(&self.context.const_string(data, false)),
            None => {}
        }
        linkage.apply(global);
        global.set_alignment(alignment);
        global.set_constant(constant);
        self.val(global.as_pointer_value(), Ty::POINTER)
    }

    /// A global of unknown size that another object defines. It is declared only once.
    pub fn imported_global(
        &'l self,
        name: &str,
        linkage: Linkage,
        alignment: u32,
        constant: bool,
    ) -> Val<'l> {
        match self.module.get_global(name) {
            Some(known) => self.val(known.as_pointer_value(), Ty::POINTER),
            None => self.global(name, linkage, (0, alignment), None, constant),
        }
    }

    /// The address of `text` and a closing zero.
    pub fn text(&'l self, text: &[u8]) -> Val<'l> {
        let data = [text, &[0]].concat();
        self.global("", Linkage::Internal, (data.len() as u32, 1), Some(&data), true)
    }

    /// Copies between ranges that may overlap.
    pub fn copy_bytes(&'l self, to: Val<'l>, from: Val<'l>, bytes: Val<'l>) {
        let overloads = [Ty::POINTER, Ty::POINTER, Ty::I64];
        self.effect("memmove", &overloads, &[to, from, bytes, self.bool(false)]);
    }
}

impl<'l> Val<'l> {
    /// This address plus `count * size` bytes; many addresses, if `count` is a vector.
    pub fn advance(self, count: Self, size: i64) -> Self {
        self.element_pointer(count, size, false)
    }

    /// As [`advance`](Self::advance), for an address that stays inside its allocation.
    pub fn advance_inside(self, count: Self, size: i64) -> Self {
        self.element_pointer(count, size, true)
    }

    /// This address plus a fixed number of bytes.
    pub fn field(self, offset: u32) -> Self {
        self.advance_inside(self.ll.index(offset.into()), 1)
    }

    fn element_pointer(self, count: Self, size: i64, inside: bool) -> Self {
        if !count.ty.is_vector() && count.is_always(0) {
            return self;
        }
        let element = self.ll.context.i8_type().array_type(size as u32).as_type_ref();
        let (base, mut index) = (self.raw.as_value_ref(), count.raw.as_value_ref());
        // SAFETY: inkwell's GEP takes no vector index. One index is valid for any element type.
        let raw = unsafe {
            let builder = self.ll.builder.as_mut_ptr();
            BasicValueEnum::new(LLVMBuildGEP2(builder, element, base, &mut index, 1, c"".as_ptr()))
        };
        let address = self.ll.val(raw, count.ty.of(Ty::POINTER));
        if inside && address.instruction().is_some() {
            // SAFETY: the instruction is the GEP built above.
            unsafe { LLVMSetIsInBounds(raw.as_value_ref(), 1) };
        }
        address
    }

    /// The same address, which LLVM's strength reduction takes as it is and does not derive again.
    /// Alias analysis sees through the intrinsic, and it is gone before instructions are selected.
    pub fn opaque(self) -> Self {
        self.apply("strip.invariant.group", &[])
    }

    pub fn address_bits(self) -> Self {
        self.cast(InstructionOpcode::PtrToInt, Ty::I64)
    }

    pub fn to_pointer(self) -> Self {
        self.cast(InstructionOpcode::IntToPtr, Ty::POINTER)
    }

    /// Reads a `ty` from this address, which is aligned for one lane.
    pub fn load(self, ty: Ty) -> Self {
        self.load_aligned(ty, ty.lane_bytes())
    }

    pub fn load_aligned(self, ty: Ty, alignment: u32) -> Self {
        self.load_stored(ty.stored(), alignment).unsigned(ty)
    }

    fn load_stored(self, ty: Ty, alignment: u32) -> Self {
        let (ll, pointer) = (self.ll, self.raw.into_pointer_value());
        let loaded = ll.val(built(ll.builder.build_load(ty.raw(ll.context), pointer, "")), ty);
        align(loaded.instruction(), alignment);
        loaded
    }

    /// Reads an integer of whole bytes that other threads may be writing.
    pub fn load_atomic(self, ty: Ty) -> Self {
        let loaded = self.load_stored(ty, ty.lane_bytes());
        let ordered =
            loaded.instruction().map(|it| it.set_atomic_ordering(AtomicOrdering::Monotonic));
        ordered.and_then(Result::ok).expect("loads can be atomic");
        loaded
    }

    /// Writes `value` to this address, which is aligned for one lane.
    pub fn store(self, value: Self) {
        self.store_aligned(value, value.ty.lane_bytes());
    }

    pub fn store_aligned(self, value: Self, alignment: u32) -> InstructionValue<'l> {
        let (pointer, stored) = (self.raw.into_pointer_value(), value.unsigned(value.ty.stored()));
        let store = built(self.ll.builder.build_store(pointer, stored.raw));
        align(Some(store), alignment);
        store
    }

    /// A store that passes by the cache.
    pub fn store_nontemporal(self, value: Self, alignment: u32) {
        let one = self.ll.int(Ty::I32, 1).raw.into();
        self.ll.annotate(self.store_aligned(value, alignment), "nontemporal", &[one]);
    }

    /// The address of a stack slot that holds this value.
    pub fn spill(self) -> Self {
        let slot = self.ll.slot_for(self.ty);
        slot.store(self);
        slot
    }

    /// Replaces the integer `expected` at this address. Gives what was there, and whether it did.
    pub fn compare_exchange(self, expected: Self, new: Self) -> (Self, Self) {
        let (builder, pointer) = (self.ll.builder, self.raw.into_pointer_value());
        let (success, failure) = (AtomicOrdering::AcquireRelease, AtomicOrdering::Monotonic);
        let pair = built(builder.build_cmpxchg(pointer, expected.raw, new.raw, success, failure));
        let field =
            |index, ty| self.ll.val(built(builder.build_extract_value(pair, index, "")), ty);
        (field(0, new.ty), field(1, Ty::BOOL))
    }
}
