//! Buffers that lie in the object file.

use super::{Emitter, allocate, calls, handlers};
use crate::codegen::llvm::{Linkage, Val};
use crate::codegen::memref::NOT_ALLOCATED;
use crate::codegen::part::Part;
use crate::codegen::types;
use crate::codegen::weights::WEIGHTS;
use crate::diagnostic::Result;
use crate::dialects::advice;
use crate::dialects::memref::{ALIGNMENT, GetGlobal, Global};
use crate::ir::{Attr, Dense, Elements, Ir, Op, Strided, Type};
use crate::syntax::expand_sparse;

/// Code reaches its data with 32-bit displacements.
const MAX_BYTES: i64 = 1 << 30;

handlers! {
    GetGlobal => |e, op| finish(e, op.0, e.part.globals[&calls::named(e, op.0)]),
}

fn finish<'l>(e: &mut Emitter<'_, 'l>, op: Op, data: Val<'l>) -> Result<()> {
    let (ll, ty) = (e.ll, e.result_type(op));
    let sizes = ty.shape().iter().map(|&size| ll.index(size)).collect();
    let pointers = [ll.index(NOT_ALLOCATED).to_pointer(), data];
    let bytes = ll.index(byte_size(e.ir, op, ty)?.into());
    e.finish(op, &allocate::whole_buffer(e, ty, pointers, sizes, bytes).parts())
}

fn byte_size(ir: &Ir, op: Op, ty: Type) -> Result<u32> {
    if ty.layout().is_some() && ty.strided().is_some_and(|it| it != Strided::row_major(ty.shape()))
    {
        return Err(ir.error(op, "native code needs a global buffer to be dense and row-major"));
    }
    let bytes = ty.element_count().and_then(|count| count.checked_mul(types::element_bytes(ty)));
    let bytes = bytes.filter(|&bytes| bytes <= MAX_BYTES).ok_or_else(|| {
        ir.error(op, format!("a global buffer holds at most {MAX_BYTES} bytes in native code"))
    })?;
    Ok(bytes as u32)
}

/// The bytes of a buffer of type `ty` that holds `value`; none if they are all zero.
fn contents(part: &Part, ir: &Ir, op: Op, ty: Type, value: &Attr) -> Result<Vec<u8>> {
    let (size, lane) =
        (byte_size(ir, op, ty)? as usize, types::of(ty.element()).lane_bytes() as usize);
    let given = Dense::element_bytes(ty.element().as_lanes());
    let expanded = expand_sparse(value, MAX_BYTES as usize).map(Attr::from);
    let resource = part.plan.module.elements(value).filter(|_| matches!(value, Attr::Resource(..)));
    let resource = resource.map(Elements::to_vec);
    let bytes = match expanded.as_ref().unwrap_or(value) {
        Attr::Unit => Some(&[][..]),
        Attr::Dense(dense) => Some(dense.bytes()),
        Attr::Resource(..) => resource.as_deref(),
        _ => None,
    };
    let fits =
        |bytes: &&[u8]| [0, Dense::element_bytes(ty), size / lane * given].contains(&bytes.len());
    let bytes = bytes.filter(fits).ok_or_else(|| {
        ir.error(op, "the elements of this constant are not in the file").help(advice::ELIDED)
    })?;
    if bytes.iter().all(|&byte| byte == 0) {
        return Ok(vec![]);
    }
    let pad = |element: &[u8]| [element, &[0; 16][given..lane]].concat();
    let padded =
        if given == lane { bytes.to_vec() } else { bytes.chunks(given).flat_map(pad).collect() };
    Ok(if padded.len() == size { padded } else { padded.repeat(size / padded.len()) })
}

/// What the runtime, and LLVM's code for copies and remainders, may call.
const IMPORTS: &str = "abort calloc fclose fflush fgets fmod fmodf fopen free fscanf madvise malloc \
    memcpy memmove memset mmap munmap printf snprintf write";

/// Defines or imports `global`, the symbol at `position` in the plan, and gives its address.
pub fn define<'l>(part: &Part<'_, 'l>, position: usize, global: Global) -> Result<Val<'l>> {
    let symbol = &part.plan.symbols[position];
    let ir = part.plan.module.unit(symbol.at.unit);
    let (ty, value) = (global.ty(ir), global.initial_value(ir));
    part.require_supported(ir, global.0, ty)?;
    let name = part.plan.name(symbol);
    if value.is_none() && (part.mode.is_jit() || name.contains(char::is_control)) {
        return Err(ir.error(global, "this global is declared, and nothing defines it"));
    }
    if symbol.is_exported && !part.mode.is_jit() && IMPORTS.split(' ').any(|it| it == name) {
        let error = ir.error(global, "native code needs the C library's function of this name");
        return Err(error.help("rename the global, or make it private"));
    }
    // Under bounds checks no store may end in a signal, not even one to a constant.
    let is_constant = global.constant(ir).is_some() && !part.mode.checks_bounds();
    if let Some(offset) = part.plan.weights.offset(symbol.at) {
        // The JIT may map them far from the code.
        let linkage = if part.mode.is_jit() { Linkage::External } else { Linkage::Hidden };
        let name = part.plan.shared_name(WEIGHTS);
        let block = part.ll.imported_global(&name, linkage, ALIGNMENT as u32, is_constant);
        return Ok(block.advance(part.ll.index(offset as i64), 1));
    }
    let data = value.map(|value| contents(part, ir, global.0, ty, &value)).transpose()?;
    let alignment = allocate::alignment(ir, global.0, global.alignment(ir))?;
    let (name, linkage, alignment) = match &data {
        None => (name.to_owned(), Linkage::External, 1),
        Some(_) if symbol.is_exported => (name.to_owned(), Linkage::External, alignment),
        Some(_) => (part.private_name(position), Linkage::Internal, alignment),
    };
    let size = byte_size(ir, global.0, ty)?;
    Ok(part.ll.global(&name, linkage, (size, alignment), data.as_deref(), is_constant))
}

/// An `arith.constant` of memref type.
pub(super) fn constant(e: &mut Emitter, op: Op, value: Option<Attr>) -> Result<()> {
    let ty = e.result_type(op);
    let data = contents(e.part, e.ir, op, ty, &value.unwrap_or(Attr::Unit))?;
    let layout = (byte_size(e.ir, op, ty)?, ALIGNMENT as u32);
    finish(e, op, e.ll.global("", Linkage::Internal, layout, Some(&data), false))
}
