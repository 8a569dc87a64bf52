//! Reading affine maps and sets, over declared names or over values.

use rustc_hash::FxHashMap;

use super::Parser;
use super::grammar::{Pair, Rule, parts};
use crate::diagnostic::Result;
use crate::ir::{AffineExpr, AffineMap, AffineOp, IntegerSet, Type, Values};
use crate::syntax::limits;

/// The dims and symbols of a map. Where it is written over values, each value becomes one the
/// first time that it is named.
#[derive(Default)]
pub struct SsaMap<'s> {
    inputs: FxHashMap<&'s str, AffineExpr>,
    /// The numbers of dims and symbols, of a map that declares them.
    declared: Option<(usize, usize)>,
    dims: Values,
    symbols: Values,
}

impl SsaMap<'_> {
    /// The map with these results, and its operands.
    pub fn finish(mut self, results: impl IntoIterator<Item = AffineExpr>) -> (AffineMap, Values) {
        let (dims, symbols) = self.declared.unwrap_or((self.dims.len(), self.symbols.len()));
        self.dims.extend(self.symbols);
        (AffineMap::new(dims, symbols, results), self.dims)
    }
}

/// An expression, with what would take a walk to find out.
struct Tree {
    expr: AffineExpr,
    height: usize,
    has_dim: bool,
}

impl From<AffineExpr> for Tree {
    fn from(leaf: AffineExpr) -> Self {
        Self { height: 0, has_dim: leaf.as_dim().is_some(), expr: leaf }
    }
}

impl Tree {
    fn join(self, op: AffineOp, right: Self) -> Self {
        Self {
            height: self.height.max(right.height) + 1,
            has_dim: self.has_dim || right.has_dim,
            expr: AffineExpr::binary(op, self.expr, right.expr),
        }
    }

    /// `x * 2` becomes `x * -2`, which is what prints as `- x * 2`.
    fn negated(self) -> Self {
        match &self.expr {
            AffineExpr::Binary(AffineOp::Mul, both) if both.1.as_const().is_some() => {
                Self { expr: both.0.clone() * -both.1.clone(), ..self }
            }
            _ => self.join(AffineOp::Mul, AffineExpr::Const(-1).into()),
        }
    }
}

impl<'s> Parser<'s> {
    /// `%i + symbol(%n)`
    pub fn affine_expr(&mut self, map: &mut SsaMap<'s>) -> Result<AffineExpr> {
        let pair = self.phrase(Rule::affine_sum)?;
        Ok(self.tree(pair, map, 0)?.expr)
    }

    /// `[%i + 1, symbol(%n)]`
    pub fn affine_subscripts(&mut self) -> Result<(AffineMap, Values)> {
        let sums = self.phrase(Rule::affine_subscripts)?.into_inner();
        self.map_of(sums, SsaMap::default())
    }

    /// `(%i)[%n]`: as many dims and symbols as `map` has.
    pub fn map_operands(&mut self, map: &AffineMap) -> Result<Values> {
        let start = &self.rest()[..usize::from(self.at("("))];
        let mut operands = self.operands_in("(", ")")?;
        let dims = operands.len();
        if self.at("[") {
            operands.extend(self.operands_in("[", "]")?);
        }
        if (dims, operands.len()) != (map.dims(), map.inputs()) {
            let (dims, symbols) = (map.dims(), map.symbols());
            return Err(self.error_at(start, format!("expected {dims} dims and {symbols} symbols")));
        }
        self.check_type(&operands, Type::INDEX).map(|()| operands)
    }

    pub(super) fn affine_map(&mut self, pair: Pair<'s>) -> Result<AffineMap> {
        let inputs = self.declared_inputs(parts(pair.clone()))?;
        Ok(self.map_of(pair.into_inner().skip(2), inputs)?.0)
    }

    pub(super) fn affine_set(&mut self, pair: Pair<'s>) -> Result<IntegerSet> {
        let mut inputs = self.declared_inputs(parts(pair.clone()))?;
        let (mut sides, mut equalities) = (vec![], vec![]);
        for constraint in pair.into_inner().skip(2) {
            let [left, relation, right] = parts(constraint);
            let (left, right) =
                (self.tree(left, &mut inputs, 0)?, self.tree(right, &mut inputs, 0)?);
            let (more, less) =
                if relation.as_str().starts_with('<') { (right, left) } else { (left, right) };
            sides.push(more.join(AffineOp::Add, less.negated()).expr);
            equalities.push(relation.as_str().starts_with('='));
        }
        if sides.is_empty() {
            (sides, equalities) = (vec![0.into()], vec![true]);
        }
        Ok(IntegerSet { map: inputs.finish(sides).0, equalities: equalities.into() })
    }

    fn declared_inputs(&self, [dims, symbols]: [Pair<'s>; 2]) -> Result<SsaMap<'s>> {
        let (dims, symbols) = (dims.into_inner(), symbols.into_inner());
        let mut map = SsaMap { declared: Some((dims.len(), symbols.len())), ..SsaMap::default() };
        let dims = dims.zip((0..).map(AffineExpr::Dim));
        for (name, input) in dims.chain(symbols.zip((0..).map(AffineExpr::Symbol))) {
            let name = name.as_str();
            if map.inputs.insert(name, input).is_some() {
                return Err(self.error_at(name, format!("`{name}` is declared twice")));
            }
        }
        Ok(map)
    }

    fn map_of(
        &mut self,
        sums: impl Iterator<Item = Pair<'s>>,
        mut map: SsaMap<'s>,
    ) -> Result<(AffineMap, Values)> {
        let results = sums.map(|sum| Ok(self.tree(sum, &mut map, 0)?.expr));
        let results = results.collect::<Result<Vec<_>>>()?;
        Ok(map.finish(results))
    }

    /// A sum or a product, inside `depth` pairs of parentheses.
    fn tree(&mut self, pair: Pair<'s>, map: &mut SsaMap<'s>, depth: usize) -> Result<Tree> {
        if pair.as_rule() == Rule::affine_factor {
            return self.factor(pair, map, depth);
        }
        let (text, mut inner) = (pair.as_str(), pair.into_inner());
        let mut left = self.tree(inner.next().expect("a sum has a term"), map, depth)?;
        while let (Some(operator), Some(right)) = (inner.next(), inner.next()) {
            let (operator, right) = (operator.as_str(), self.tree(right, map, depth)?);
            let (op, right) = match operator {
                "+" => (AffineOp::Add, right),
                "-" => (AffineOp::Add, right.negated()),
                "*" => (AffineOp::Mul, right),
                "mod" => (AffineOp::Mod, right),
                "floordiv" => (AffineOp::FloorDiv, right),
                _ => (AffineOp::CeilDiv, right),
            };
            if right.has_dim && op != AffineOp::Add && (op != AffineOp::Mul || left.has_dim) {
                let message =
                    format!("this is not affine: `{operator}` needs a constant or symbol");
                return Err(self.error_at(operator, message));
            }
            left = left.join(op, right);
            self.check_height(text, left.height)?;
        }
        Ok(left)
    }

    fn check_height(&self, text: &str, height: usize) -> Result<()> {
        const LIMIT: usize = limits::AFFINE_DEPTH;
        if height > LIMIT {
            let message = format!("this is nested too deeply: the limit is {LIMIT} operators");
            return Err(self.error_at(text, message));
        }
        Ok(())
    }

    fn factor(&mut self, pair: Pair<'s>, map: &mut SsaMap<'s>, depth: usize) -> Result<Tree> {
        let (whole, mut inner) = (pair.as_str(), pair.into_inner());
        let atom = inner.next_back().expect("a factor has an atom");
        self.check_height(whole, depth.max(inner.len()))?;
        let tree = match atom.as_rule() {
            Rule::affine_sum => self.tree(atom, map, depth + 1)?,
            Rule::natural => AffineExpr::Const(self.integer_of(&atom)?).into(),
            _ => self.input(atom, map)?.into(),
        };
        Ok(if inner.len() % 2 == 1 { tree.negated() } else { tree })
    }

    fn input(&mut self, atom: Pair<'s>, map: &mut SsaMap<'s>) -> Result<AffineExpr> {
        let is_symbol = atom.as_rule() == Rule::affine_symbol;
        let atom = if is_symbol { parts::<1>(atom)[0].clone() } else { atom };
        let name = atom.as_str();
        if let Some(known) = map.inputs.get(name) {
            return Ok(known.clone());
        }
        if map.declared.is_some() || atom.as_rule() == Rule::bare_id {
            return Err(self.error_at(name, format!("`{name}` is not a dim or symbol of this map")));
        }
        let value = self.value_of(&atom)?;
        self.check_type(&[value], Type::INDEX)?;
        let values = if is_symbol { &mut map.symbols } else { &mut map.dims };
        let input = if is_symbol { AffineExpr::Symbol } else { AffineExpr::Dim }(values.len());
        values.push(value);
        map.inputs.insert(name, input.clone());
        Ok(input)
    }
}
