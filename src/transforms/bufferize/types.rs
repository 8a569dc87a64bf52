//! The memref types that stand for tensor types.

use crate::dialects::func::Func;
use crate::dialects::memref;
use crate::ir::{Block, Ir, Op, Type, TypeKind, Use, Value};

/// `ty` with a dense memref for each tensor in it.
pub fn buffer_type(ty: Type) -> Type {
    let all = |types: &[Type]| types.iter().copied().map(buffer_type).collect::<Vec<_>>();
    match ty.kind() {
        TypeKind::Tensor { shape, element, .. } => Type::memref(shape, *element),
        &TypeKind::UnrankedTensor { element } => {
            Type::new(TypeKind::UnrankedMemRef { element, space: None })
        }
        TypeKind::Function { inputs, results } => Type::function(&all(inputs), &all(results)),
        _ => ty,
    }
}

/// The type of a buffer of type `buffer` after a cast to the shape of `tensor`.
pub fn cast_type(buffer: Type, tensor: Type) -> Type {
    if buffer.is_ranked() && tensor.is_ranked() {
        memref::with_sizes(buffer, tensor.shape())
    } else {
        buffer_type(tensor)
    }
}

/// Whether a memref has the type that function boundaries use. Unranked buffers always do.
pub fn is_dense(buffer: Type) -> bool {
    buffer.layout().is_none() && buffer.space().is_none()
}

pub fn blocks_of(ir: &Ir, op: Op) -> impl Iterator<Item = Block> {
    ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).copied()
}

/// The results of `op` and the arguments of its blocks.
pub fn values_of(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    ir.results(op).iter().chain(blocks_of(ir, op).flat_map(|block| ir.arguments(block))).copied()
}

pub fn tensors<'a>(ir: &'a Ir, values: &'a [Value]) -> impl Iterator<Item = (usize, Value)> + 'a {
    values.iter().copied().enumerate().filter(|&(_, value)| ir.ty(value).is_tensor())
}

pub fn tensor_uses(ir: &Ir, op: Op) -> impl Iterator<Item = Use> {
    tensors(ir, ir.operands(op)).map(move |(index, _)| operand(op, index))
}

pub fn operand(op: impl Into<Op>, index: usize) -> Use {
    Use { op: op.into(), index: index as u32 }
}

/// Whether the function in `ir` has anything to bufferize.
pub fn mentions_tensors(ir: &Ir) -> bool {
    let values = ir.descendants(ir.root()).flat_map(|op| values_of(ir, op));
    let mut types =
        std::iter::once(Func(ir.root()).function_type(ir)).chain(values.map(|value| ir.ty(value)));
    types.any(|ty| buffer_type(ty) != ty)
}
