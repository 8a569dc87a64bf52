//! Edits of LLVM IR that keep it clear of what LLVM 22 is known to miscompile, or to hang on.
//!
//! Some put a `freeze` in the way, which no fold looks through and which costs no instruction.

use std::ptr::null_mut;

use inkwell::AtomicOrdering;
use inkwell::llvm_sys::core::{LLVMBuildCallBr, LLVMBuildFreeze, LLVMGetMaskValue};
use inkwell::llvm_sys::core::{LLVMReplaceAllUsesWith, LLVMSetOperand};
use inkwell::types::{AnyType, AnyTypeEnum, AsTypeRef, BasicType, BasicTypeEnum};
use inkwell::values::{AsValueRef, BasicValue, BasicValueEnum, BasicValueUse, FunctionValue};
use inkwell::values::{InstructionOpcode, InstructionValue};
use rustc_hash::FxHashSet;

use super::{Llvm, Ty, Val, built};
use crate::ir::gcd;

const MASKED_READS: [&str; 3] =
    ["llvm.masked.load.", "llvm.masked.gather.", "llvm.masked.expandload."];

fn users(first: Option<BasicValueUse>) -> impl Iterator<Item = InstructionValue> {
    let uses = std::iter::successors(first, |used| used.get_next_use());
    // SAFETY: only instructions use an intrinsic or the result of an instruction.
    uses.map(|used| unsafe { InstructionValue::new(used.get_user().as_value_ref()) })
}

fn instructions_of(function: FunctionValue) -> impl Iterator<Item = InstructionValue> {
    function.get_basic_block_iter().flat_map(|block| block.get_instructions())
}

/// The number of lanes of an instruction that gives a vector of integers, and their bits.
fn integer_lanes(instruction: InstructionValue) -> Option<(u32, u32)> {
    let AnyTypeEnum::VectorType(ty) = instruction.get_type() else { return None };
    let BasicTypeEnum::IntType(element) = ty.get_element_type() else { return None };
    Some((ty.get_size(), element.get_bit_width()))
}

/// Whether a lane of the result may come from another lane of an operand.
fn moves_lanes(instruction: InstructionValue) -> bool {
    use InstructionOpcode::{BitCast, ExtractElement, InsertElement, ShuffleVector};
    let count = |ty: AnyTypeEnum| ty.is_vector_type().then(|| ty.into_vector_type().get_size());
    match instruction.get_opcode() {
        ShuffleVector | ExtractElement | InsertElement => true,
        BitCast => operand(instruction, 0).is_some_and(|source| {
            count(source.get_type().as_any_type_enum()) != count(instruction.get_type())
        }),
        _ => false,
    }
}

/// For each lane of a shuffle of fixed length, the one that it takes, or `None` for poison.
fn picks(shuffle: InstructionValue) -> Vec<Option<u32>> {
    let count = shuffle.get_type().into_vector_type().get_size();
    // SAFETY: the shuffle has that many lanes. A pick is negative where the lane is poison.
    let pick = |lane| unsafe { LLVMGetMaskValue(shuffle.as_value_ref(), lane) };
    (0..count).map(|lane| pick(lane).try_into().ok()).collect()
}

fn operand(instruction: InstructionValue, position: u32) -> Option<BasicValueEnum> {
    instruction.get_operand(position)?.value()
}

impl<'l> Llvm<'l> {
    /// All calls of the intrinsics whose names start with one of `prefixes`.
    fn calls_of(&self, prefixes: &[&str]) -> Vec<InstructionValue<'l>> {
        let is_meant = |intrinsic: &FunctionValue| {
            let name = intrinsic.get_name().to_bytes();
            prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
        };
        let addresses = self.module.get_functions().filter(is_meant);
        let addresses: Vec<_> =
            addresses.map(|it| it.as_global_value().as_pointer_value()).collect();
        // SAFETY: as in `users`; the calls live as long as the module.
        let own = |call: InstructionValue| unsafe { InstructionValue::new(call.as_value_ref()) };
        addresses.iter().flat_map(|address| users(address.get_first_use())).map(own).collect()
    }

    fn instructions(&self) -> impl Iterator<Item = InstructionValue<'l>> {
        self.module.get_functions().flat_map(instructions_of)
    }

    /// Makes a `freeze` the only user of `call`.
    fn freeze(&self, call: InstructionValue<'l>) {
        if users(call.get_first_use()).all(|user| user.get_opcode() == InstructionOpcode::Freeze) {
            return;
        }
        self.builder.position_before(&call.get_next_instruction().expect("a call ends no block"));
        // SAFETY: inkwell lacks `freeze`. It has the type of `call`, which it directly follows.
        unsafe {
            let call = call.as_value_ref();
            let frozen = LLVMBuildFreeze(self.builder.as_mut_ptr(), call, c"".as_ptr());
            LLVMReplaceAllUsesWith(call, frozen);
            LLVMSetOperand(frozen, 0, call);
        }
    }

    /// `value`, out of an empty piece of assembly that holds it in a register of this `class`.
    fn opaque(&'l self, value: Val<'l>, class: char) -> Val<'l> {
        let ty = value.raw.get_type();
        let (signature, operands) = (ty.fn_type(&[ty.into()], false), format!("={class},0"));
        let same = self.context.create_inline_asm(
            signature,
            String::new(),
            operands,
            false,
            false,
            None,
            false,
        );
        let call = self.builder.build_indirect_call(signature, same, &[value.raw.into()], "");
        self.val(built(call).try_as_basic_value().unwrap_basic(), value.ty)
    }

    /// With AVX-512, a masked access to 8 bytes is one to 16, after a `kmovb` has cleared the rest of
    /// the mask. A spill takes that for a plain copy and drops it. So the mask is widened as a number.
    pub(super) fn widen_byte_accesses(&'l self) {
        let names = ["masked.load", "masked.store", "masked.expandload", "masked.compressstore"];
        for name in names.into_iter().filter(|_| self.target.has("avx512bw")) {
            let accesses = self.calls_of(&[&format!("llvm.{name}.v8i8")]);
            accesses.into_iter().for_each(|access| _ = self.widen_byte_access(name, access));
        }
    }

    fn widen_byte_access(&'l self, name: &str, access: InstructionValue<'l>) -> Option<()> {
        let is_store = access.get_type().is_void_type();
        let [address, mask, bytes] =
            if is_store { [1, 2, 0] } else { [0, 1, 2] }.map(|at| operand(access, at));
        let mask = mask.filter(|it| !it.into_vector_value().is_const())?;
        self.builder.position_before(&access);
        let bits = self.val(mask, Ty::BOOL.times(8)).bitcast(Ty::I8).unsigned(Ty::I32);
        let mask = self.opaque(bits, 'r').unsigned(Ty::int(16)).bitcast(Ty::BOOL.times(16));
        let (address, bytes) =
            (self.val(address?, Ty::POINTER), self.val(bytes?, Ty::I8.times(8)).slice(0, 16));
        // Only the plain accesses are overloaded on the address.
        let is_plain = matches!(name, "masked.load" | "masked.store");
        let overloads = &[bytes.ty, address.ty][..1 + usize::from(is_plain)];
        if is_store {
            self.call_intrinsic(name, overloads, &[bytes, address, mask], Some(1), &[]);
        } else {
            let arguments = [address, mask, bytes];
            let loaded = self.call_intrinsic(name, overloads, &arguments, Some(1), &[bytes.ty]);
            access.replace_all_uses_with(&loaded[0].slice(0, 8).raw.as_instruction_value()?);
        }
        access.erase_from_basic_block();
        Some(())
    }

    /// With AVX-512, a masked load is folded into any instruction that has the same mask. One that
    /// moves lanes then reads those that are off too. So such loads must pass through a register.
    pub(super) fn keep_masked_loads_apart(&'l self) {
        let loads = self.calls_of(&["llvm.masked.load.v"]);
        if loads.is_empty() || !self.target.has("avx512f") {
            return;
        }
        let mut pending: Vec<_> = self.instructions().filter(|&it| moves_lanes(it)).collect();
        pending.extend(self.calls_of(&["llvm.x86."]));
        // Instruction selection may swap a shuffle with the arithmetic before it.
        let mut moved = FxHashSet::default();
        while let Some(user) = pending.pop() {
            let vectors = user.get_operands().filter_map(|it| it?.value());
            let vectors = vectors.filter(|it| it.is_vector_value());
            let sources = vectors.filter_map(|it| it.as_instruction_value());
            let sources = sources.filter(|it| it.get_opcode() != InstructionOpcode::Phi);
            pending.extend(sources.filter(|it| moved.insert(it.as_value_ref())));
        }
        for load in loads.into_iter().filter(|load| moved.contains(&load.as_value_ref())) {
            self.freeze(load);
            let users: Vec<_> = users(load.get_first_use()).collect();
            users.into_iter().for_each(|frozen| _ = self.pass_through_registers(frozen));
        }
    }

    fn pass_through_registers(&'l self, frozen: InstructionValue<'l>) -> Option<()> {
        let vector = operand(frozen, 0)?.into_vector_value();
        let bits = match vector.get_type().get_element_type() {
            BasicTypeEnum::IntType(element) => element.get_bit_width(),
            BasicTypeEnum::FloatType(element) => element.get_bit_width(),
            _ => return None,
        };
        [8, 16, 32, 64].contains(&bits).then_some(())?;
        let (count, most) = (vector.get_type().get_size(), self.target.vector_bits / bits);
        self.builder.position_before(&frozen);
        let ty = Ty::int(bits).times(count);
        let all =
            self.val(built(self.builder.build_bit_cast(vector, ty.raw(self.context), "")), ty);
        let piece = |start: u32| {
            let used = most.min(count - start);
            let whole = all.slice(start, used.next_power_of_two().max(128 / bits));
            // Only words fit the widest registers of every such CPU.
            let words = whole.bitcast(Ty::I32.times(whole.ty.count() * bits / 32));
            self.opaque(words, 'v').bitcast(whole.ty).slice(0, used)
        };
        let pieces: Vec<Val> = (0..count).step_by(most as usize).map(piece).collect();
        let all = Val::concatenate(&pieces).raw;
        frozen.set_operand(0, built(self.builder.build_bit_cast(all, vector.get_type(), "")));
        Some(())
    }

    /// `instcombine` folds `select(m, masked.load(p, m), x)` into a new load at the select, past any
    /// store or `free` between the two. So this follows every run of passes, and as the vectorizers
    /// make masked reads of their own, each of them is the last of its run.
    pub(super) fn pin_masked_reads(&self) {
        for read in self.calls_of(&MASKED_READS) {
            absorb_select(read);
            self.freeze(read);
        }
    }

    /// The loop vectorizer guards a reduction by `maxnum` or `minnum` against NaNs, and can then skip
    /// its last trips. So it must see none in the functions that it `is_run_on`.
    pub(super) fn hide_running_extremes(&self, is_run_on: impl Fn(FunctionValue) -> bool) {
        for call in self.calls_of(&["llvm.maxnum.f", "llvm.minnum.f"]) {
            let mut sources = (0..2).filter_map(|at| operand(call, at)?.as_instruction_value());
            if call.get_parent().and_then(|block| block.get_parent()).is_some_and(&is_run_on)
                && sources.any(|source| source.get_opcode() == InstructionOpcode::Phi)
            {
                self.freeze(call);
            }
        }
    }

    /// With AVX-512, instruction selection merges a `trunc` into a masked store. If the mask is a
    /// constant with one lane on, it then stores that lane at its full width.
    pub(super) fn store_lone_lanes(&self) {
        for store in self.calls_of(&["llvm.masked.store.v"]) {
            self.store_lone_lane(store);
        }
    }

    fn store_lone_lane(&self, store: InstructionValue<'l>) -> Option<()> {
        let (value, target) = (operand(store, 0)?.into_vector_value(), operand(store, 1)?);
        let mask = Some(operand(store, 2)?.into_vector_value()).filter(|mask| mask.is_const())?;
        let element = Some(value.get_type().get_element_type()).filter(|it| it.is_int_type())?;
        let lanes = (0..value.get_type().get_size())
            .map(|lane| self.context.i64_type().const_int(lane.into(), false));
        let is_on = |&lane: &_| {
            mask.const_extract_element(lane).into_int_value().get_zero_extended_constant()
                == Some(1)
        };
        let [lane] = lanes.filter(is_on).take(2).collect::<Vec<_>>()[..] else { return None };
        self.builder.position_before(&store);
        // SAFETY: the masked store reaches the same element.
        let address =
            unsafe { self.builder.build_gep(element, target.into_pointer_value(), &[lane], "") };
        let scalar = built(self.builder.build_extract_element(value, lane, ""));
        built(self.builder.build_store(built(address), scalar)).set_alignment(1).ok()?;
        store.erase_from_basic_block();
        Some(())
    }

    /// Instruction selection drops the first of two masked stores with one address and one mask, even
    /// if only one of them compresses. A fence within the thread parts them, and is no instruction.
    pub fn compress_store(&'l self, value: Val<'l>, address: Val<'l>, mask: Val<'l>) {
        let fence = || built(self.builder.build_fence(AtomicOrdering::AcquireRelease, true, ""));
        fence();
        self.effect("masked.compressstore", &[value.ty], &[value, address, mask]);
        fence();
    }

    /// Instruction selection pads a division to a register's length. A shuffle after it can then leave
    /// undefined lanes in the divisor, for which the whole division is dropped.
    pub(super) fn pin_short_divisions(&self) {
        use InstructionOpcode::{SDiv, SRem, UDiv, URem};
        let is_short = |&it: &InstructionValue| {
            matches!(it.get_opcode(), SDiv | SRem | UDiv | URem)
                && integer_lanes(it).is_some_and(|(lanes, bits)| lanes * bits < 128)
        };
        let divisions: Vec<_> = self.instructions().filter(is_short).collect();
        divisions.into_iter().for_each(|division| self.freeze(division));
    }

    /// With AVX-512, a shuffle that moves a mask's lanes down and fills in zeros becomes a shift. That
    /// may be done on a longer mask of which this one is a part, and then brings in other lanes. One
    /// that appends zeros becomes a `kmov`, which a spill drops. So the constant of each is hidden.
    pub(super) fn hide_mask_fillers(&'l self) {
        let is_of_masks = |&it: &InstructionValue| {
            it.get_opcode() == InstructionOpcode::ShuffleVector
                && integer_lanes(it).is_some_and(|(_, bits)| bits == 1)
        };
        if self.target.has("avx512f") {
            let shuffles: Vec<_> = self.instructions().filter(is_of_masks).collect();
            shuffles.into_iter().for_each(|shuffle| _ = self.hide_filler(shuffle));
        }
    }

    fn hide_filler(&'l self, shuffle: InstructionValue<'l>) -> Option<()> {
        let picks = picks(shuffle);
        let count = operand(shuffle, 0)?.into_vector_value().get_type().get_size();
        let side = picks.iter().flatten().last()? / count;
        let filler = operand(shuffle, side).filter(|it| it.into_vector_value().is_const())?;
        let moves_down = |(pick, lane): (&Option<u32>, u32)| {
            pick.is_some_and(|pick| pick / count != side && pick % count > lane)
        };
        (picks.len() > count as usize || picks.iter().zip(0..).any(moves_down)).then_some(())?;
        self.builder.position_before(&shuffle);
        let (no, ty) = (self.opaque(self.zero(Ty::I8), 'r').ne(0), Ty::BOOL.times(count));
        shuffle.set_operand(side, (self.val(filler, ty) | no.splat(ty)).raw);
        Some(())
    }

    /// With AVX-512, a late pass turns `vpmovd2m` and `kmov` into `vmovmskps`, although the next
    /// instruction to write that mask register may also read it. It leaves alone the registers that
    /// another block uses, so a block that never runs uses them all.
    pub(super) fn keep_mask_registers(&self) {
        let is_mask = |it| integer_lanes(it).is_some_and(|(_, bits)| bits == 1);
        for function in self.module.get_functions().filter(|_| self.target.has("avx512f")) {
            let mut ends = function.get_basic_block_iter().filter_map(|it| it.get_terminator());
            if let Some(end) = ends.find(|end| end.get_opcode() == InstructionOpcode::Return)
                && instructions_of(function).any(is_mask)
            {
                self.use_mask_registers_before(function, end);
            }
        }
    }

    fn use_mask_registers_before(&self, function: FunctionValue<'l>, end: InstructionValue<'l>) {
        let [onward, never] = [(); 2].map(|()| self.context.append_basic_block(function, ""));
        let (word, void) = (self.context.i16_type(), self.context.void_type());
        let nothing = |ty, operands: String| {
            (
                ty,
                self.context.create_inline_asm(
                    ty,
                    String::new(),
                    operands,
                    true,
                    false,
                    None,
                    false,
                ),
            )
        };
        self.builder.position_before(&end);
        let (ty, may_jump) = nothing(void.fn_type(&[], false), "!i".into());
        // SAFETY: inkwell lacks `callbr`. Its one label is `never`, and it has no arguments or bundles.
        unsafe {
            let (builder, onward, labels) =
                (self.builder.as_mut_ptr(), onward.as_mut_ptr(), &mut never.as_mut_ptr());
            let (ty, callee, name) = (ty.as_type_ref(), may_jump.as_value_ref(), c"".as_ptr());
            LLVMBuildCallBr(
                builder,
                ty,
                callee,
                onward,
                labels,
                1,
                null_mut(),
                0,
                null_mut(),
                0,
                name,
            );
        }
        end.remove_from_basic_block();
        self.builder.position_at_end(onward);
        self.builder.insert_instruction(&end, None);
        self.builder.position_at_end(never);
        let registers: Vec<String> = (0..8).map(|number| format!("{{k{number}}}")).collect();
        let (ty, uses) = nothing(void.fn_type(&[word.into(); 8], false), registers.join(","));
        built(self.builder.build_indirect_call(ty, uses, &[word.get_poison().into(); 8], ""));
        built(self.builder.build_unreachable());
    }

    /// A constant vector is folded wrongly if the width of its lanes does not divide the new one, nor
    /// that the old. Lanes of a width that divides both stand between, and a `freeze` keeps them there.
    pub fn reinterpret(&'l self, value: Val<'l>, ty: Ty) -> Val<'l> {
        let (from, to) = (value.ty.bits(), ty.bits());
        if !ty.is_vector() || ty.is_scalable() || from % to == 0 || to % from == 0 {
            return value.bitcast(ty);
        }
        let width = gcd(from.into(), to.into()) as u32;
        value.bitcast(Ty::int(width).times(ty.count() * to / width)).frozen().bitcast(ty)
    }

    /// With VBMI, instruction selection never ends on some shuffles that move the 64 bytes of one
    /// register across its quarters. Given `vpermb`, it still finds any cheaper instruction.
    pub(super) fn permute_bytes(&'l self) {
        if !self.target.has("avx512vbmi") || self.target.vector_bits != 512 {
            return;
        }
        let shuffles: Vec<_> = (self.instructions())
            .filter(|it| it.get_opcode() == InstructionOpcode::ShuffleVector)
            .collect();
        shuffles.into_iter().for_each(|shuffle| _ = self.permute(shuffle));
    }

    /// Vectors of other lengths are padded or cut to registers, as instruction selection would do.
    fn permute(&'l self, shuffle: InstructionValue<'l>) -> Option<()> {
        let bytes = |value: BasicValueEnum<'l>| {
            let count =
                value.is_vector_value().then(|| value.into_vector_value().get_type().get_size())?;
            let ty = Ty::I8.times(count);
            (value.get_type() == ty.raw(self.context)).then(|| self.val(value, ty))
        };
        let sources = [bytes(operand(shuffle, 0)?)?, bytes(operand(shuffle, 1)?)?];
        let picks = picks(shuffle);
        picks.chunks(64).find_map(only_register)?;
        self.builder.position_before(&shuffle);
        let is_single = picks.iter().flatten().all(|&pick| pick < sources[0].ty.count());
        let all = Val::concatenate(&sources[..if is_single { 1 } else { 2 }]);
        let piece = |picks: &[Option<u32>]| {
            let Some(register) = only_register(picks) else {
                return all.shuffle(all, picks.iter().map(|pick| pick.unwrap_or(0)));
            };
            let keys = self.lanes(Ty::I8, picks.iter().map(|pick| (pick.unwrap_or(0) % 64).into()));
            let operands = [all.slice(64 * register, 64), keys.slice(0, 64)];
            let permuted =
                self.intrinsic("x86.avx512.permvar.qi.512", &[], &operands, operands[0].ty);
            permuted.slice(0, picks.len() as u32)
        };
        let pieces: Vec<Val> = picks.chunks(64).map(piece).collect();
        shuffle.replace_all_uses_with(&Val::concatenate(&pieces).raw.as_instruction_value()?);
        shuffle.erase_from_basic_block();
        Some(())
    }
}

/// The one register that `picks` read, if they need a whole one and move bytes across its quarters.
fn only_register(picks: &[Option<u32>]) -> Option<u32> {
    let register = picks.iter().flatten().next()? / 64;
    let crosses = |(pick, lane): (&Option<u32>, u32)| {
        pick.is_some_and(|pick| pick > 0 && pick % 64 / 16 != lane / 16)
    };
    let is_single = picks.iter().flatten().all(|pick| pick / 64 == register);
    (picks.len() > 32 && is_single && picks.iter().zip(0..).any(crosses)).then_some(register)
}

/// The safe part of `instcombine`'s fold: a constant or parameter that replaces the lanes that are off becomes
/// the pass-through value, and the read stays where it is.
fn absorb_select(read: InstructionValue) -> Option<()> {
    let [select] = users(read.get_first_use()).collect::<Vec<_>>()[..] else { return None };
    let (mask, other) = (operand(read, 1)?, operand(select, 2)?);
    let selects_by_mask =
        select.get_opcode() == InstructionOpcode::Select && operand(select, 0)? == mask;
    (selects_by_mask && other.as_instruction_value().is_none()).then(|| {
        read.set_operand(2, other);
        select.replace_all_uses_with(&read);
        select.erase_from_basic_block();
    })
}
