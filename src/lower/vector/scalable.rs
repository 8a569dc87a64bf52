//! Turns scalable vectors into fixed ones, for a known `vscale` or for each that there may be.

use crate::dialects::{arith, scf, vector};
use crate::ir::{Attr, Builder, Dense, Ir, Op, OpSpec, Point, Type, TypeKind, Value, ValueMap};
use crate::target::MAX_VSCALE;

fn fixed_type(ty: Type, vscale: i64) -> Type {
    let all = |types: &[Type]| types.iter().map(|&ty| fixed_type(ty, vscale)).collect::<Vec<_>>();
    match ty.kind() {
        TypeKind::Vector { .. } if ty.is_scalable() => {
            let size = |extent: &vector::Extent| {
                extent.size.saturating_mul(if extent.scalable { vscale } else { 1 })
            };
            Type::vector(&vector::extents(ty).iter().map(size).collect::<Vec<_>>(), ty.element())
        }
        TypeKind::Function { inputs, results } => Type::function(&all(inputs), &all(results)),
        _ if ty.is_shaped() => ty.with_element(fixed_type(ty.element(), vscale)),
        _ => ty,
    }
}

fn fixed_attr(attr: &Attr, vscale: i64) -> Option<Attr> {
    match attr {
        Attr::Type(ty) => Some(Attr::Type(fixed_type(*ty, vscale))).filter(|new| new != attr),
        Attr::Dense(dense) if dense.ty.is_scalable() => {
            Some(Dense::from_bytes(fixed_type(dense.ty, vscale), dense.bytes().to_vec()).into())
        }
        _ => None,
    }
}

/// Gives every scalable dim in `root` its size at `vscale`.
pub fn fix_vscale(ir: &mut Ir, root: Op, vscale: u32) {
    let vscale = i64::from(vscale);
    // These say what they mean in terms of the scalable types, so they go first.
    for op in ir.walk(root) {
        if let Some(value) = without_scalable_meaning(&mut ir.before(op), op, vscale) {
            ir.replace(op, &[value]);
        }
    }
    for op in ir.walk(root) {
        let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        let values = blocks.flat_map(|&block| ir.arguments(block)).chain(ir.results(op));
        let retyped = |&value: &Value| {
            Some((value, fixed_type(ir.ty(value), vscale))).filter(|new| new.1 != ir.ty(value))
        };
        for (value, ty) in values.filter_map(retyped).collect::<Vec<_>>() {
            ir.set_type(value, ty);
        }
        let attrs =
            ir.attrs(op).iter().filter_map(|(name, attr)| Some((name, fixed_attr(attr, vscale)?)));
        for (name, attr) in attrs.collect::<Vec<_>>() {
            ir.set_attr(op, name, attr);
        }
    }
}

fn without_scalable_meaning(b: &mut Builder, op: Op, vscale: i64) -> Option<Value> {
    let &[result] = b.results(op) else { return None };
    let ty = b.ty(result);
    if b.is::<vector::Vscale>(op) {
        return Some(arith::index(b, vscale));
    }
    if b.is::<vector::ConstantMask>(op) && ty.is_scalable() {
        return Some(vector::create_mask(
            b,
            &vector::mask_bounds(b, result)?,
            fixed_type(ty, vscale),
        ));
    }
    let start = |part: Type, position: i64| position * if part.is_scalable() { vscale } else { 1 };
    if let Some(op) = b.cast::<vector::ScalableInsert>(op) {
        let (part, dest) = (op.value_to_store(b), op.dest(b));
        return Some(
            vector::InsertStridedSlice::build(
                b,
                part,
                dest,
                vec![start(b.ty(part), op.pos(b))],
                vec![1],
            )
            .result(b),
        );
    }
    let (offsets, mut spec) = match b.cast::<vector::ScalableExtract>(op) {
        Some(op) => (
            vec![start(ty, op.pos(b))],
            OpSpec::new(vector::ExtractStridedSlice::DEF).operands(&[op.source(b)]),
        ),
        None => (
            b.cast::<vector::ExtractStridedSlice>(op).filter(|_| ty.is_scalable())?.offsets(b),
            b.spec(op),
        ),
    };
    let (ty, integers) = (fixed_type(ty, vscale), |values: &[i64]| {
        Attr::array(values.iter().copied().map(Attr::i64))
    });
    spec = spec
        .attr("offsets", integers(&offsets))
        .attr("sizes", integers(&ty.shape()[..offsets.len()]));
    let slice = b.op(spec.attr("strides", integers(&vec![1; offsets.len()])).results(&[ty]));
    Some(b.result(slice))
}

/// Makes the function in `ir` choose, at run time, among fixed-length copies of its body. That
/// compiles what SVE cannot do for any length. `None` if its vectors cross a call.
pub fn version_by_vscale(ir: &mut Ir) -> Option<()> {
    let (function, region) = (ir.root(), ir.regions(ir.root())[0]);
    let &[body] = ir.blocks(region) else { return None };
    let crosses = |op: Op| {
        ir.operands(op).iter().chain(ir.results(op)).any(|&value| ir.ty(value).is_scalable())
    };
    let end = ir.terminator(body);
    let calls = ir.descendants(function).filter(|&op| ir.is::<crate::dialects::func::Call>(op));
    if calls.chain([end]).any(crosses)
        || ir.types(ir.arguments(body)).iter().any(|ty| ty.is_scalable())
    {
        return None;
    }
    let (original, types) = (ir.body_ops(body), ir.types(ir.operands(end)));
    let b = &mut ir.before(end);
    // SVE vectors are a power of two long. The first region is the default one.
    let scales: Vec<i64> = (0..=MAX_VSCALE.ilog2()).map(|power| 1 << power).collect();
    let vscale = vector::Vscale::build(b).res(b);
    let mut spec = OpSpec::new(scf::IndexSwitch::DEF)
        .operands(&[vscale])
        .attr("cases", Attr::i64s(&scales[1..]));
    spec.regions = scales.len();
    let switch = b.op(spec.results(&types));
    for (region, &scale) in b.regions(switch).to_vec().into_iter().zip(&scales) {
        let block = b.add_block(region, &[]);
        let b = &mut b.moved_to(Point::End(block));
        let copy = scf::ExecuteRegion::build(b, &types);
        b.fill_region(copy, 0, &[], |b, _| {
            let mut map = ValueMap::default();
            original.iter().for_each(|&op| _ = b.clone_op(op, &mut map));
            scf::Yield::build(b, &map.get_all(b.operands(end)));
        });
        fix_vscale(b, copy.0, scale as u32);
        scf::Yield::build(b, &copy.results(b));
    }
    let results = b.results(switch).to_vec();
    b.set_operands(end, &results);
    original.into_iter().for_each(|op| b.erase(op));
    Some(())
}
