//! An affine map together with its operands, and its normal form.

use smallvec::SmallVec;

use super::scope::is_only_dim;
use super::{Apply, Max, Min, expand, is_dim, is_symbol};
use crate::dialects::arith;
use crate::ir::{
    AffineExpr, AffineMap, AffineOp, Builder, Ir, Linear, Mixed, Mixeds, Value, Values, Verdict,
    require,
};

/// How many `affine.apply`s one normalization looks through.
const COMPOSED_APPLIES: usize = 32;
/// Composition stops at expressions with this many parts, since it can double them at each step.
const COMPOSED_PARTS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extremum {
    Min,
    Max,
}

/// A list of index expressions over values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AppliedMap {
    pub map: AffineMap,
    /// The dims, then the symbols.
    pub operands: Values,
}

impl From<Mixed> for AppliedMap {
    fn from(index: Mixed) -> Self {
        match index {
            Mixed::Static(known) => Self::new(AffineMap::new(0, 0, [known.into()]), &[]),
            Mixed::Dynamic(value) => Self::new(AffineMap::identity(1), &[value]),
        }
    }
}

impl AppliedMap {
    pub fn new(map: AffineMap, operands: &[Value]) -> Self {
        Self { map, operands: Values::from_slice(operands) }
    }

    /// `results`, in which dim `i` stands for `operands[i]`.
    pub fn over(results: &[AffineExpr], operands: &[Mixed]) -> Self {
        let mut values = Values::new();
        let mut leaf = |operand: &Mixed| match *operand {
            Mixed::Static(known) => AffineExpr::Const(known),
            Mixed::Dynamic(value) => AffineExpr::Dim(position_in(&mut values, value)),
        };
        let dims: SmallVec<[_; 4]> = operands.iter().map(&mut leaf).collect();
        let results = results.iter().map(|result| result.with_dims(&dims));
        Self { map: AffineMap::new(values.len(), 0, results), operands: values }
    }

    /// The results of all `parts`, in order.
    pub fn concat<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut operands, mut results) = (Values::new(), vec![]);
        for part in parts {
            results.extend(part.exprs(|value| AffineExpr::Dim(position_in(&mut operands, value))));
        }
        Self { map: AffineMap::new(operands.len(), 0, results), operands }
    }

    pub fn results(&self) -> &[AffineExpr] {
        self.map.results()
    }

    /// Other expressions over the same dims and symbols.
    pub fn with_results(&self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self::new(AffineMap::new(self.map.dims(), self.map.symbols(), results), &self.operands)
    }

    /// Each result by itself.
    pub fn split(&self) -> impl Iterator<Item = Self> {
        self.results().iter().map(|result| self.with_results([result.clone()]))
    }

    /// The value that a dim or symbol stands for.
    pub fn operand(&self, leaf: &AffineExpr) -> Option<Value> {
        match *leaf {
            AffineExpr::Dim(dim) => Some(self.operands[dim]),
            AffineExpr::Symbol(symbol) => Some(self.operands[self.map.dims() + symbol]),
            _ => None,
        }
    }

    /// The results, with what `leaf` gives in place of each operand.
    pub fn exprs(&self, mut leaf: impl FnMut(Value) -> AffineExpr) -> Vec<AffineExpr> {
        let mut leaf = |part: &AffineExpr| self.operand(part).map_or(part.clone(), &mut leaf);
        self.results().iter().map(|result| result.substitute(&mut leaf)).collect()
    }

    /// The one result, if it is just a constant or an operand.
    pub fn as_mixed(&self) -> Option<Mixed> {
        let [result] = self.results() else { return None };
        result.as_const().map(Mixed::Static).or_else(|| self.operand(result).map(Mixed::Dynamic))
    }

    /// With constants and `affine.apply`s taken in, the results simplified, and each operand there
    /// once if it is used, as a symbol if it can or must be one.
    pub fn normalized(&self, ir: &Ir) -> Self {
        if self.is_plainly_normal(ir) {
            return self.clone();
        }
        let composed = self.composed(ir, COMPOSED_APPLIES);
        let mut parts = 0;
        let mut too_large = |_: &AffineExpr| {
            parts += 1;
            parts > COMPOSED_PARTS
        };
        if composed.results().iter().any(|result| result.any(&mut too_large)) {
            return self.composed(ir, 0).with_symbols(ir);
        }
        composed.with_symbols(ir)
    }

    /// A quick test that most maps pass once they have been [`normalized`](Self::normalized).
    fn is_plainly_normal(&self, ir: &Ir) -> bool {
        let (dims, symbols) = self.operands.split_at(self.map.dims());
        let is_final = |&value: &Value| {
            let mut names_it = |part: &AffineExpr| self.operand(part) == Some(value);
            ir.constant_int(value).is_none()
                && ir.defined_by::<Apply>(value).is_none()
                && self.results().iter().any(|result| result.any(&mut names_it))
        };
        self.results().iter().all(AffineExpr::is_plain_sum)
            && [dims, symbols].iter().all(|list| list.is_sorted_by(|a, b| a < b))
            && self.operands.iter().all(is_final)
            && !dims.iter().any(|&dim| is_symbol(ir, dim))
            && symbols.iter().all(|&symbol| is_symbol(ir, symbol))
    }

    fn composed(&self, ir: &Ir, mut fuel: usize) -> Self {
        fn leaf(ir: &Ir, value: Value, fuel: &mut usize, operands: &mut Values) -> AffineExpr {
            if let Some(known) = ir.constant_int(value) {
                return known.into();
            }
            let Some(apply) = ir.defined_by::<Apply>(value).filter(|_| *fuel > 0) else {
                return AffineExpr::Dim(position_in(operands, value));
            };
            *fuel -= 1;
            apply.applied(ir).exprs(|value| leaf(ir, value, fuel, operands)).remove(0)
        }
        let mut operands = Values::new();
        let results = self.exprs(|value| leaf(ir, value, &mut fuel, &mut operands));
        let map = AffineMap::new(operands.len(), 0, results.iter().map(AffineExpr::simplified));
        Self { map, operands }
    }

    /// Sorts the used operands of a map without symbols into dims and symbols.
    fn with_symbols(&self, ir: &Ir) -> Self {
        let used = (0..self.operands.len()).filter(|&dim| self.map.uses_dim(dim));
        let mut symbols: Values = used.clone().map(|dim| self.operands[dim]).collect();
        symbols.retain(|value| is_symbol(ir, *value));
        self.results().iter().for_each(|result| self.force_symbols(ir, result, &mut symbols));
        let mut dims: Values = used.map(|dim| self.operands[dim]).collect();
        dims.retain(|value| !symbols.contains(value));
        dims.sort_unstable();
        symbols.sort_unstable();
        let results = self.exprs(|value| match dims.binary_search(&value) {
            Ok(dim) => AffineExpr::Dim(dim),
            Err(_) => AffineExpr::Symbol(position_in(&mut symbols, value)),
        });
        let results = results.iter().map(AffineExpr::simplified);
        let map = AffineMap::new(dims.len(), symbols.len(), results);
        Self { map, operands: dims.into_iter().chain(symbols).collect() }
    }

    /// MLIR's syntax allows only symbols in a divisor and in one side of a product.
    fn force_symbols(&self, ir: &Ir, expr: &AffineExpr, symbols: &mut Values) {
        let AffineExpr::Binary(op, both) = expr else { return };
        self.force_symbols(ir, &both.0, symbols);
        self.force_symbols(ir, &both.1, symbols);
        let values = |side: &AffineExpr| -> Values {
            let used = (0..self.operands.len()).filter(|&dim| side.uses_dim(dim));
            used.map(|dim| self.operands[dim]).collect()
        };
        let forced = match op {
            AffineOp::Add => return,
            AffineOp::Mul => {
                let (left, right) = (values(&both.0), values(&both.1));
                let prefer_left = left.iter().all(|value| symbols.contains(value))
                    || right.iter().any(|&value| is_only_dim(ir, value));
                if prefer_left { left } else { right }
            }
            _ => values(&both.1),
        };
        for value in forced {
            position_in(symbols, value);
        }
    }

    fn symbols(&self) -> &[Value] {
        &self.operands[self.map.dims()..]
    }

    /// Whether `affine.apply` may have these operands.
    pub fn suits_apply(&self, ir: &Ir) -> bool {
        !self.symbols().iter().any(|&symbol| is_only_dim(ir, symbol))
    }

    pub(super) fn verify_count(&self) -> Verdict {
        let (expected, found) = (self.map.inputs(), self.operands.len());
        require!(
            expected == found,
            "has a map that takes {expected} operands, but gives it {found}"
        );
        Ok(())
    }

    /// Checks that an affine loop, condition or access may have these operands.
    pub fn verify(&self, ir: &Ir) -> Verdict {
        self.verify_count()?;
        require!(
            self.operands[..self.map.dims()].iter().all(|&dim| is_dim(ir, dim)),
            "needs dims that are affine in symbols and in the variables of affine loops"
        );
        require!(
            self.symbols().iter().all(|&symbol| is_symbol(ir, symbol)),
            "needs symbols that stay the same throughout the function"
        );
        Ok(())
    }

    /// Builds each result.
    pub fn build(&self, b: &mut Builder) -> Mixeds {
        self.split().map(|result| result.build_extremum(b, Extremum::Min)).collect()
    }

    /// Builds each result, constants too.
    pub fn build_values(&self, b: &mut Builder) -> Values {
        self.build(b).into_iter().map(|index| arith::value_of(b, index)).collect()
    }

    /// Whether it is like `(4, n - i)`, as the size of a tile is.
    fn is_plain_sum_and_constant(&self) -> bool {
        matches!(self.results(), [one, other] if one.is_plain_sum() && other.is_plain_sum()
            && one.as_const().is_some() != other.as_const().is_some())
    }

    /// Without the results that are a constant distance behind another.
    pub fn pruned(&self, extremum: Extremum) -> Self {
        if self.results().len() == 1 || self.is_plain_sum_and_constant() {
            return self.clone();
        }
        let mut kept: SmallVec<[(&AffineExpr, Linear<AffineExpr>); 2]> = SmallVec::new();
        for result in self.results() {
            let sum = result.linear();
            match kept.iter_mut().find(|other| other.1.terms() == sum.terms()) {
                None => kept.push((result, sum)),
                Some(other) => {
                    if (sum.constant < other.1.constant) == (extremum == Extremum::Min) {
                        *other = (result, sum);
                    }
                }
            }
        }
        self.with_results(kept.iter().map(|kept| kept.0.clone()))
    }

    /// Builds the smallest or largest of the results, of which there is at least one.
    pub fn build_extremum(&self, b: &mut Builder, extremum: Extremum) -> Mixed {
        let normal = self.normalized(b).pruned(extremum);
        if let Some(plain) = normal.as_mixed() {
            return plain;
        }
        let (map, operands) = (normal.map.clone(), &normal.operands);
        Mixed::Dynamic(match (normal.results().len(), extremum) {
            (1, _) if !normal.suits_apply(b) => expand(b, &normal)[0],
            (1, _) => Apply::build(b, operands, map).result(b),
            (_, Extremum::Min) => Min::build(b, operands, map).result(b),
            (_, Extremum::Max) => Max::build(b, operands, map).result(b),
        })
    }
}

/// Where `value` is in `list`, to which it is added if it is new.
fn position_in(list: &mut Values, value: Value) -> usize {
    list.iter().position(|&known| known == value).unwrap_or_else(|| {
        list.push(value);
        list.len() - 1
    })
}
