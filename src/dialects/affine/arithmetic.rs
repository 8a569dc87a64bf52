//! `affine.apply`, `affine.min` and `affine.max`, and the builders of index arithmetic.

use smallvec::smallvec;

use super::{AppliedMap, Extremum};
use crate::ir::{
    AffineExpr, Attr, Builder, Folded, Ir, Mixed, Op, Type, Verdict, is, kind, op, require,
};

op! {
    /// The one result of a map.
    Apply "affine.apply" {
        operands { map_operands: Many(is::INDEX) }
        attributes { map: kind::Map }
        inferred { result: One(is::INDEX) }
        traits: PURE,
        format: "@applied_map attr-dict",
        infer: |_, _| Some(smallvec![Type::INDEX]),
        verify: verify_apply,
        fold: |ir, op| fold(ir, &Apply(op).applied(ir), Extremum::Min),
    }

    /// The smallest result of a map.
    Min "affine.min" {
        operands { map_operands: Many(is::INDEX) }
        attributes { map: kind::Map }
        inferred { result: One(is::INDEX) }
        traits: PURE,
        format: "@applied_map attr-dict",
        infer: |_, _| Some(smallvec![Type::INDEX]),
        verify: |ir, op| verify_extremum(&Min(op).applied(ir)),
        fold: |ir, op| fold(ir, &Min(op).applied(ir), Extremum::Min),
    }

    /// The largest result of a map.
    Max "affine.max" {
        operands { map_operands: Many(is::INDEX) }
        attributes { map: kind::Map }
        inferred { result: One(is::INDEX) }
        traits: PURE,
        format: "@applied_map attr-dict",
        infer: |_, _| Some(smallvec![Type::INDEX]),
        verify: |ir, op| verify_extremum(&Max(op).applied(ir)),
        fold: |ir, op| fold(ir, &Max(op).applied(ir), Extremum::Max),
    }
}

impl Apply {
    pub fn applied(self, ir: &Ir) -> AppliedMap {
        AppliedMap::new(self.map(ir), ir.operands(self))
    }
}

impl Min {
    pub fn applied(self, ir: &Ir) -> AppliedMap {
        AppliedMap::new(self.map(ir), ir.operands(self))
    }
}

impl Max {
    pub fn applied(self, ir: &Ir) -> AppliedMap {
        AppliedMap::new(self.map(ir), ir.operands(self))
    }
}

/// Builds `expr`, in which dim `i` stands for `operands[i]`, composed and folded.
pub fn apply(b: &mut Builder, expr: AffineExpr, operands: &[Mixed]) -> Mixed {
    min(b, &[expr], operands)
}

/// Builds the smallest of `exprs`; see [`apply`].
pub fn min(b: &mut Builder, exprs: &[AffineExpr], operands: &[Mixed]) -> Mixed {
    AppliedMap::over(exprs, operands).build_extremum(b, Extremum::Min)
}

/// Builds the largest of `exprs`; see [`apply`].
pub fn max(b: &mut Builder, exprs: &[AffineExpr], operands: &[Mixed]) -> Mixed {
    AppliedMap::over(exprs, operands).build_extremum(b, Extremum::Max)
}

pub fn add(b: &mut Builder, left: Mixed, right: Mixed) -> Mixed {
    if b.constant_int(right) == Some(0)
        && left.as_value().is_none_or(|it| b.defined_by::<Apply>(it).is_none())
    {
        return b.mixed(left);
    }
    apply(b, AffineExpr::Dim(0) + AffineExpr::Dim(1), &[left, right])
}

pub fn sub(b: &mut Builder, left: Mixed, right: Mixed) -> Mixed {
    apply(b, AffineExpr::Dim(0) - AffineExpr::Dim(1), &[left, right])
}

fn verify_apply(ir: &Ir, op: Op) -> Verdict {
    let applied = Apply(op).applied(ir);
    applied.verify_count()?;
    require!(applied.results().len() == 1, "needs a map with one result");
    require!(applied.suits_apply(ir), "cannot take the variable of an affine loop as a symbol");
    Ok(())
}

fn verify_extremum(applied: &AppliedMap) -> Verdict {
    require!(!applied.results().is_empty(), "needs a map with at least one result");
    applied.verify_count()
}

fn fold(ir: &Ir, applied: &AppliedMap, extremum: Extremum) -> Option<Folded> {
    Some(match applied.normalized(ir).pruned(extremum).as_mixed()? {
        Mixed::Static(known) => Folded::Constant(Attr::index(known)),
        Mixed::Dynamic(value) => Folded::Value(value),
    })
}
