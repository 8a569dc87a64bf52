//! Arguments that C may pass in another layout than the dense one that their function was
//! scheduled for, as `bufferization.buffer_layout` says.
//!
//! A buffer that turns out to be dense is used where it lies. Any other is copied for the call, and
//! copied back if it is written. So the function itself keeps its contiguous vector code.

use crate::codegen::function::Emitter;
use crate::codegen::llvm::{Ty, Val};
use crate::codegen::memref::Memref;
use crate::codegen::ops::copy_elements;
use crate::diagnostic::Result;
use crate::dialects::bufferization::BUFFER_LAYOUT;
use crate::dialects::func::Func;
use crate::dialects::memref::with_layout;
use crate::ir::{Attr, Ir, Op, Type};

/// The types of the arguments of `func`, as C passes them.
pub fn boundary_types(ir: &Ir, func: Func) -> Result<Vec<Type>> {
    let boundary = |(position, &ty): (usize, &Type)| {
        let is_dense = ty.is_memref() && ty.is_ranked() && ty.layout().is_none();
        let strided = match func.argument_attr(ir, position, BUFFER_LAYOUT).filter(|_| is_dense) {
            None => return Ok(ty),
            Some(Attr::Map(map)) if map.is_identity() => return Ok(ty),
            Some(Attr::Map(map)) => map.as_strided(),
            Some(Attr::Strided(strided)) => Some((*strided).clone()),
            Some(_) => None,
        };
        let strided = strided.filter(|it| it.strides.len() == ty.rank()).ok_or_else(|| {
            let number = position + 1;
            ir.error(func, format!("the layout of argument {number} needs a stride for each dim"))
        })?;
        Ok(with_layout(ty, ty.shape(), strided))
    };
    func.inputs(ir).iter().enumerate().map(boundary).collect()
}

/// An argument for the length of a call.
pub struct Staged<'l> {
    given: Memref<'l>,
    pub dense: Memref<'l>,
    is_copy: Val<'l>,
}

impl<'l> Staged<'l> {
    /// Makes `given` a dense `ty`. A failure is that of `function`.
    pub fn new(e: &mut Emitter<'_, 'l>, function: Op, given: Memref<'l>, ty: Type) -> Self {
        let (ll, start) = (e.ll, given.address(&[]));
        let mut dense = Memref { data: start, ..given.clone() }.dense(ty, given.sizes.clone());
        let is_copy = given.has_other_strides(&dense);
        let allocate = || {
            let bytes = dense.count() * dense.element_bytes();
            ll.call_c("malloc", &[bytes], &[Ty::POINTER])[0]
        };
        dense.allocated = ll.replace_if(is_copy, given.allocated, allocate);
        let is_refused = is_copy & dense.allocated.address_bits().eq(0);
        e.fail_if(is_refused, e.error(function, "is out of memory"));
        dense.data = start.unless(is_copy, dense.allocated);
        ll.when(is_copy, || copy_elements(&given, &dense));
        Self { given, dense, is_copy }
    }

    /// Ends the call that gave `results`. One that is the copy becomes the caller's own buffer, or
    /// if it is another view of it, stays as a new buffer that the caller frees.
    pub fn finish(self, is_written: bool, results: &mut [(Type, Vec<Val<'l>>)]) {
        let (ll, copy, mut is_needless) = (self.is_copy.ll, self.dense.allocated, self.is_copy);
        if is_written {
            ll.when(self.is_copy, || copy_elements(&self.dense, &self.given));
        }
        for (ty, fields) in results.iter_mut().filter(|result| result.0.is_memref()) {
            let allocated = if ty.is_ranked() { fields[0] } else { fields[1].load(Ty::POINTER) };
            let is_same = self.is_copy & allocated.address_bits().eq(copy.address_bits());
            let mut is_whole = ll.bool(false);
            if ty.is_ranked() && ty.rank() == self.given.ty.rank() {
                let bits = |it: Val<'l>| if it.ty == Ty::POINTER { it.address_bits() } else { it };
                let pairs = fields.iter().zip(self.dense.fields());
                is_whole = pairs.fold(is_same, |all, (&it, own)| all & bits(it).eq(bits(own)));
                for (field, own) in fields.iter_mut().zip(self.given.fields()) {
                    *field = field.unless(is_whole, own);
                }
            }
            is_needless = is_needless & (!is_same | is_whole);
        }
        ll.when(is_needless, || _ = ll.call_c("free", &[copy], &[]));
    }
}
