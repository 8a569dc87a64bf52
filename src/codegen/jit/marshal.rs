//! Between [`Datum`]s and what generated code has in memory.

use std::ffi::c_void;
use std::ptr::NonNull;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::codegen::memref::NOT_ALLOCATED;
use crate::codegen::types::{self, Record};
use crate::diagnostic::{Error, Result};
use crate::ir::{Shape, Strided, Type};
use crate::runtime::{Array, Datum, Returned, for_runs};

/// The memory that one argument or result passes through.
#[derive(Default)]
pub struct Slot {
    /// The value itself: a number, lanes or a descriptor.
    words: SmallVec<[u128; 5]>,
    /// What an unranked memref points to.
    _descriptor: Box<[i64]>,
    /// A copy of the array, if the type asks for another layout than the array has.
    staged: Option<Box<(Array, Strided)>>,
}

/// How many of a [`Slot`]'s words a `ty` takes.
pub fn word_count(ty: Type) -> usize {
    Record::new(types::fields(ty)).size.div_ceil(16) as usize
}

/// The strides of dense elements, innermost first.
fn dense_strides(shape: &[i64]) -> impl Iterator<Item = i64> {
    shape
        .iter()
        .rev()
        .scan(1i64, |span, &size| Some(std::mem::replace(span, span.wrapping_mul(size))))
}

fn is_dense(shape: &[i64], strides: &[i64]) -> bool {
    dense_strides(shape).eq(strides.iter().rev().copied())
}

impl Slot {
    #[inline]
    pub fn resize(&mut self, words: usize) {
        (0..words).for_each(|_| self.words.push(0));
    }

    /// Takes `datum`, which has been checked against `ty`, and must outlive the call.
    pub fn hold(&mut self, ty: Type, datum: &mut Datum, gap: i64) -> Result<()> {
        match datum {
            Datum::Scalar(bits, _) => self.words[0] = *bits,
            Datum::Vector(lanes) => {
                self.bytes()[..lanes.bytes().len()].copy_from_slice(lanes.bytes())
            }
            Datum::Array(array) => self.describe(ty, array, gap)?,
        }
        Ok(())
    }

    fn bytes(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.words)
    }

    fn describe(&mut self, ty: Type, array: &mut Array, gap: i64) -> Result<()> {
        let rank = array.shape().len();
        let layout = ty.layout().map(|_| self.stage(ty, array, gap)).transpose()?;
        let data = self.staged.as_mut().map_or(&mut *array, |staged| &mut staged.0).as_mut_ptr();
        let mut descriptor: &mut [i64] = bytemuck::cast_slice_mut(&mut self.words);
        if !ty.is_ranked() {
            self._descriptor = vec![0; 3 + 2 * rank].into();
            [descriptor[0], descriptor[1]] = [rank as i64, self._descriptor.as_ptr() as i64];
            descriptor = &mut self._descriptor;
        }
        // With no `allocated` pointer, a function that frees its argument does no harm.
        descriptor[1] = data as i64;
        for (dim, stride) in (0..rank).rev().zip(dense_strides(array.shape())) {
            descriptor[3 + dim] = array.shape()[dim];
            descriptor[3 + rank + dim] = layout.as_ref().map_or(stride, |it| it.strides[dim]);
        }
        descriptor[2] = layout.map_or(0, |layout| layout.offset);
        Ok(())
    }

    /// Chooses a layout that `ty` allows, and copies `array` into it unless it is dense.
    fn stage(&mut self, ty: Type, array: &Array, gap: i64) -> Result<Strided> {
        let (shape, size) = (array.shape(), types::element_bytes(ty) as usize);
        let (layout, elements) = ty
            .strided()
            .unwrap_or_else(|| Strided::row_major(shape))
            .settle(shape, gap)
            .ok_or_else(|| Error::new(format!("no buffer can be laid out as {ty}")))?;
        if layout.offset != 0 || !is_dense(shape, &layout.strides) {
            let mut copy = Array::zeroed(&[elements], array.element())?;
            for_runs(shape, &layout, |offset, position, length| {
                let run = &array.bytes()[position * size..][..length * size];
                copy.bytes_mut()[offset as usize * size..][..run.len()].copy_from_slice(run);
            });
            self.staged = Some(Box::new((copy, layout.clone())));
        }
        Ok(layout)
    }

    pub fn is_staged(&self) -> bool {
        self.staged.is_some()
    }

    #[inline]
    pub fn words(&self) -> &[u128] {
        &self.words
    }

    #[inline]
    pub fn pointer(&mut self) -> *mut c_void {
        self.words.as_mut_ptr().cast()
    }

    /// Gives `datum` what the call wrote to its staged copy.
    pub fn write_back(&self, datum: &mut Datum) {
        let (Some((copy, layout)), Datum::Array(array)) = (self.staged.as_deref(), datum) else {
            return;
        };
        let size = copy.bytes().len() / copy.shape()[0] as usize;
        for_runs(&Shape::from(array.shape()), layout, |offset, position, length| {
            let run = &copy.bytes()[offset as usize * size..][..length * size];
            array.bytes_mut()[position * size..][..run.len()].copy_from_slice(run);
        });
    }
}

/// The words of the ranked descriptor of the memref at `slot`.
///
/// # Safety
/// As for [`read`].
unsafe fn descriptor<'d>(ty: Type, slot: *const c_void) -> &'d [i64] {
    let words = slot.cast::<i64>();
    // SAFETY: the caller's promise.
    unsafe {
        let (rank, words) = match ty.is_ranked() {
            true => (ty.rank(), words),
            false => (*words as usize, *words.add(1) as *const i64),
        };
        std::slice::from_raw_parts(words, 3 + 2 * rank)
    }
}

/// A copy of a value of generated code's.
///
/// # Safety
/// `slot` points to a `ty`, whose elements are alive if it is a memref.
pub unsafe fn read(ty: Type, slot: *const c_void) -> Result<Datum> {
    // SAFETY: here and below, the caller's promise.
    let fill = |target: &mut [u8], source: *const u8| unsafe {
        source.copy_to_nonoverlapping(target.as_mut_ptr(), target.len());
    };
    if !ty.is_memref() {
        let mut lanes = Array::zeroed(ty.shape(), ty.element())?;
        fill(lanes.bytes_mut(), slot.cast());
        return Ok(Datum::of_kind(lanes, ty));
    }
    let words = unsafe { descriptor(ty, slot) };
    let (shape, strides) = words[3..].split_at((words.len() - 3) / 2);
    let layout = Strided { offset: words[2], strides: strides.into() };
    let (mut array, size) =
        (Array::zeroed(shape, ty.element())?, types::element_bytes(ty) as usize);
    for_runs(shape, &layout, |offset, position, length| {
        let source = (words[1] as *const u8).wrapping_offset(offset * size as isize);
        fill(&mut array.bytes_mut()[position * size..][..length * size], source);
    });
    array.origin = Some(layout);
    Ok(Datum::Array(array))
}

/// The position of the argument whose elements are just those of the memref at `slot`.
///
/// # Safety
/// As for [`read`].
unsafe fn same_argument(ty: Type, slot: *const c_void, arguments: &[Datum]) -> Option<usize> {
    // SAFETY: the caller's promise.
    let words = ty.is_memref().then(|| unsafe { descriptor(ty, slot) })?;
    let (shape, strides) = words[3..].split_at((words.len() - 3) / 2);
    let start = words[1].wrapping_add(words[2].wrapping_mul(types::element_bytes(ty)));
    let is_same = |datum: &Datum| {
        matches!(datum, Datum::Array(array) if array.bytes().as_ptr() as i64 == start
            && (array.element(), array.shape()) == (ty.element(), shape))
    };
    arguments.iter().position(is_same).filter(|_| is_dense(shape, strides))
}

/// The memref at `slot` as an array that owns its block, if that is dense, aligned and on the heap.
///
/// # Safety
/// As for [`read`], and nothing else uses the block.
unsafe fn adopt(ty: Type, slot: *const c_void) -> Option<Array> {
    // SAFETY: here and below, the caller's promise.
    let words = unsafe { descriptor(ty, slot) };
    let (shape, strides) = words[3..].split_at((words.len() - 3) / 2);
    let layout = Strided { offset: words[2], strides: strides.into() };
    let is_on_heap = ![0, NOT_ALLOCATED].contains(&words[0]);
    let is_aligned = words[1] % types::element_bytes(ty).max(1) == 0;
    (is_on_heap && is_aligned && layout.offset == 0 && is_dense(shape, strides)).then_some(())?;
    let (data, block) = (NonNull::new(words[1] as *mut u8)?, words[0] as *mut c_void);
    let mut array = unsafe { Array::adopted(shape, ty.element(), data, block) }.ok()?;
    array.origin = Some(layout);
    Some(array)
}

/// Takes over or copies the results of a call with `arguments`, and frees what else they own.
///
/// # Safety
/// As for [`read`], and no argument of the call had an `allocated` pointer.
pub unsafe fn take_results(
    slots: impl Iterator<Item = (Type, *mut c_void)> + Clone,
    arguments: &[Datum],
) -> Result<Vec<Returned>> {
    // SAFETY: the caller's promise. A block that several results share is copied, and freed once.
    unsafe {
        let mut users = FxHashMap::<i64, usize>::default();
        for (ty, slot) in slots.clone().filter(|(ty, _)| ty.is_memref()) {
            let words = descriptor(ty, slot);
            let owned = [words[0]].into_iter().filter(|block| ![0, NOT_ALLOCATED].contains(block));
            for block in owned.chain((!ty.is_ranked()).then_some(words.as_ptr() as i64)) {
                *users.entry(block).or_default() += 1;
            }
        }
        let take = |(ty, slot): (Type, *mut c_void)| {
            if let Some(position) = same_argument(ty, slot, arguments) {
                return Ok(Returned::InArgument(position));
            }
            if let Some(block) = ty.is_memref().then(|| descriptor(ty, slot)[0])
                && users.get(&block) == Some(&1)
                && let Some(array) = adopt(ty, slot)
            {
                users.remove(&block);
                return Ok(Returned::New(Datum::Array(array)));
            }
            read(ty, slot).map(Returned::New)
        };
        let results = slots.map(take).collect();
        users.into_keys().for_each(|block| libc::free(block as *mut c_void));
        results
    }
}
