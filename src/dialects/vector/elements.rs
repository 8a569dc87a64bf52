//! Taking lanes and rows out of vectors, and putting them in.

use super::extent::{FIXED_VECTOR, SCALAR_OR_VECTOR, expect_type, extents, type_or_scalar};
use super::reshape::Broadcast;
use crate::ir::{
    Attr, Builder, DYNAMIC, Dense, Folded, Ir, Mixed, Mixeds, Op, OpSpec, Type, Types, Value,
    Verdict, is, kind, op, require,
};

/// As a position or a shuffle index, it makes the lanes that it selects poison.
pub const POISON_INDEX: i64 = -1;

/// How many inserts a fold looks through, which keeps long chains linear.
const INSERT_LOOKBACK: usize = 64;

op! {
    /// The lane or sub-vector at a position in the leading dims.
    Extract "vector.extract" {
        operands { source: One(is::VECTOR), dynamic_position: Many(is::INDEX) }
        attributes { static_position: kind::I64s }
        results { result: One(SCALAR_OR_VECTOR) }
        traits: PURE,
        format: "$source mixed($dynamic_position, $static_position) attr-dict `:` \
                 type($result) `from` type($source)",
        verify: verify_extract,
        fold: fold_extract,
    }

    /// `dest`, with the lane or sub-vector at a position replaced.
    Insert "vector.insert" {
        operands {
            value_to_store: One(SCALAR_OR_VECTOR),
            dest: One(is::VECTOR),
            dynamic_position: Many(is::INDEX),
        }
        attributes { static_position: kind::I64s }
        inferred { result: One(is::VECTOR) }
        traits: PURE,
        format: "$value_to_store `,` $dest mixed($dynamic_position, $static_position) attr-dict \
                 `:` type($value_to_store) `into` type($dest)",
        infer: type_of_dest,
        verify: verify_insert,
        fold: fold_insert,
    }

    /// Every lane as a scalar, in row-major order.
    ToElements "vector.to_elements" {
        operands { source: One(is::VECTOR) }
        inferred { elements: Many(is::ANY) }
        traits: PURE,
        format: "$source attr-dict `:` type($source)",
        infer: infer_elements,
    }

    /// A vector of the given scalars, in row-major order.
    FromElements "vector.from_elements" {
        operands { elements: Many(is::ANY) }
        results { dest: One(FIXED_VECTOR) }
        traits: PURE,
        format: "$elements attr-dict `:` type($dest)",
        verify: verify_from_elements,
        fold: fold_from_elements,
    }
}

impl Extract {
    pub fn position(self, ir: &Ir) -> Mixeds {
        Mixed::join(&self.static_position(ir), &self.dynamic_position(ir))
    }
}

impl Insert {
    pub fn position(self, ir: &Ir) -> Mixeds {
        Mixed::join(&self.static_position(ir), &self.dynamic_position(ir))
    }
}

/// The part of `source` at `position`: a scalar if the position names every dim.
pub fn extract(b: &mut Builder, source: Value, position: &[Mixed]) -> Value {
    let (statics, values) = Mixed::split(position);
    let ty = part_type(b.ty(source), position.len());
    Extract::build(b, source, &values, &statics, ty).result(b)
}

pub fn insert(b: &mut Builder, part: Value, dest: Value, position: &[Mixed]) -> Value {
    let (statics, values) = Mixed::split(position);
    Insert::build(b, part, dest, &values, &statics).result(b)
}

fn part_type(whole: Type, depth: usize) -> Type {
    type_or_scalar(&extents(whole)[depth..], whole.element())
}

pub(super) fn type_of_dest(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    Some(ir.types(spec.group("dest")))
}

fn infer_elements(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    let source = ir.ty(*spec.operands.first()?);
    let count = source.element_count().filter(|_| source.is_vector())?;
    Some(Types::from_elem(source.element(), usize::try_from(count).ok()?))
}

fn verify_position(whole: Type, statics: &[i64], dynamic_count: usize) -> Verdict {
    require!(statics.len() <= whole.rank(), "has more positions than {whole} has dims");
    require!(
        statics.iter().filter(|&&at| at == DYNAMIC).count() == dynamic_count,
        "needs one operand for each dynamic position"
    );
    for (&at, &size) in statics.iter().zip(whole.shape()) {
        let valid = at == DYNAMIC || (POISON_INDEX..size).contains(&at);
        require!(valid, "has position {at} in a dim of {size} lanes");
    }
    Ok(())
}

fn verify_extract(ir: &Ir, op: Op) -> Verdict {
    let extract = Extract(op);
    let (source, statics) = (ir.ty(extract.source(ir)), extract.static_position(ir));
    verify_position(source, &statics, extract.dynamic_position(ir).len())?;
    let expected = part_type(source, statics.len());
    // MLIR lets a scalar and a vector of one lane stand for each other.
    let alike = [source.element(), Type::vector(&[1], source.element())];
    if alike.contains(&expected) && alike.contains(&ir.ty(extract.result(ir))) {
        return Ok(());
    }
    expect_type(ir, "a result", extract.result(ir), expected)
}

fn verify_insert(ir: &Ir, op: Op) -> Verdict {
    let insert = Insert(op);
    let (dest, statics) = (ir.ty(insert.dest(ir)), insert.static_position(ir));
    verify_position(dest, &statics, insert.dynamic_position(ir).len())?;
    expect_type(ir, "a value", insert.value_to_store(ir), part_type(dest, statics.len()))
}

fn verify_from_elements(ir: &Ir, op: Op) -> Verdict {
    let (ty, elements) = (ir.ty(ir.result(op)), ir.operands(op));
    require!(
        ty.element_count() == Some(elements.len() as i64),
        "needs one operand for each lane of {ty}, not {}",
        elements.len()
    );
    elements.iter().try_for_each(|&element| expect_type(ir, "operands", element, ty.element()))
}

/// The row-major number of the sub-vector at a static position.
fn linear_position(whole: Type, position: &[i64]) -> Option<usize> {
    let mut dims = position.iter().zip(whole.shape());
    dims.try_fold(0, |linear, (&at, &size)| {
        Some(linear * size as usize + usize::try_from(at).ok()?)
    })
}

fn fold_extract(ir: &Ir, op: Op) -> Option<Folded> {
    let extract = Extract(op);
    let (ty, position) = (ir.ty(extract.result(ir)), extract.position(ir));
    let same_type = |value: Value| (ir.ty(value) == ty).then_some(Folded::Value(value));
    let mut source = extract.source(ir);
    for _ in 0..INSERT_LOOKBACK {
        let Some(insert) = ir.defined_by::<Insert>(source) else { break };
        let written = insert.position(ir);
        if written == position {
            return same_type(insert.value_to_store(ir));
        }
        let differ = |pair| matches!(pair, (&Mixed::Static(a), &Mixed::Static(b)) if a != b);
        if !written.iter().zip(&position).any(differ) {
            break;
        }
        source = insert.dest(ir);
    }
    if position.is_empty() && ir.ty(source) == ty {
        return Some(Folded::Value(source));
    }
    if let Some(broadcast) = ir.defined_by::<Broadcast>(source) {
        return same_type(broadcast.source(ir));
    }
    let linear = || linear_position(ir.ty(source), &extract.static_position(ir));
    if let Some(built) = ir.defined_by::<FromElements>(source) {
        return same_type(ir.operands(built)[linear()?]);
    }
    let constant = ir.constant(source)?;
    if let Some(bits) = constant.splat_bits() {
        return Some(Folded::Constant(Attr::splat(bits, ty)));
    }
    let dense = constant.as_dense()?;
    if !ty.is_vector() {
        return Some(Folded::Constant(dense.element(linear()?)));
    }
    let count = ty.element_count()? as usize;
    let lanes = (linear()? * count..).take(count).map(|lane| dense.bits(lane));
    Some(Folded::Constant(Dense::from_bits(ty, lanes).into()))
}

fn fold_insert(ir: &Ir, op: Op) -> Option<Folded> {
    let insert = Insert(op);
    let (part, dest) = (insert.value_to_store(ir), insert.dest(ir));
    if ir.ty(part) == ir.ty(dest) {
        return Some(Folded::Value(part));
    }
    let splat = |value| ir.constant(value)?.splat_bits();
    let put_back = ir
        .defined_by::<Extract>(part)
        .is_some_and(|taken| taken.source(ir) == dest && taken.position(ir) == insert.position(ir));
    (put_back || splat(part).is_some_and(|bits| splat(dest) == Some(bits)))
        .then_some(Folded::Value(dest))
}

fn fold_from_elements(ir: &Ir, op: Op) -> Option<Folded> {
    let (ty, elements) = (ir.ty(ir.result(op)), ir.operands(op));
    if let Some(split) = ir.defined_by::<ToElements>(*elements.first()?) {
        let whole = ir.results(split) == elements && ir.ty(split.source(ir)) == ty;
        return whole.then(|| Folded::Value(split.source(ir)));
    }
    let lanes = elements.iter().map(|&element| ir.constant(element)?.splat_bits());
    Some(Folded::Constant(Dense::from_bits(ty, lanes.collect::<Option<Vec<_>>>()?).into()))
}
