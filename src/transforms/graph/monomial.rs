//! Sizes as products, which is what reshapes make of them.

use smallvec::SmallVec;

use crate::analysis::bounds;
use crate::dialects::interfaces::Size;
use crate::dialects::{affine, arith, shaped, tensor};
use crate::ir::{AffineExpr, AffineOp, Builder, Ir, Mixed, Op, Type, Value};

/// How many ops one monomial looks through.
const DEPTH: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Symbol {
    Value(Value),
    Dim(Value, usize),
}

/// A constant times some unknowns. As with all sizes, the product is taken not to overflow.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Monomial {
    factor: i64,
    /// Sorted.
    symbols: SmallVec<[Symbol; 2]>,
}

impl From<i64> for Monomial {
    fn from(factor: i64) -> Self {
        Self { factor, symbols: SmallVec::new() }
    }
}

impl From<Symbol> for Monomial {
    fn from(symbol: Symbol) -> Self {
        Self { factor: 1, symbols: SmallVec::from_elem(symbol, 1) }
    }
}

/// Whether values of `ty` can be sizes. Front ends compute them in `i64`.
pub fn holds_sizes(ty: Type) -> bool {
    ty.is_index() || ty == Type::I64
}

impl Monomial {
    pub fn of(ir: &Ir, size: impl Into<Mixed>) -> Self {
        Self::read(ir, size.into(), DEPTH)
    }

    /// The size of each dim of a ranked tensor.
    pub fn shape_of(ir: &Ir, tensor: Value) -> Vec<Self> {
        (0..ir.ty(tensor).rank()).map(|dim| Self::read_dim(ir, tensor, dim, DEPTH)).collect()
    }

    fn read(ir: &Ir, size: Mixed, depth: u32) -> Self {
        match ir.mixed(size) {
            Mixed::Static(known) => known.into(),
            Mixed::Dynamic(value) => {
                Self::computed(ir, value, depth).unwrap_or_else(|| Symbol::Value(value).into())
            }
        }
    }

    fn read_dim(ir: &Ir, tensor: Value, dim: usize, depth: u32) -> Self {
        let (origin, dim) = match Size::of(ir, tensor, dim) {
            Size::Is(size) => return Self::read(ir, size, depth),
            Size::SameAs(origin, dim) => (origin, dim),
        };
        let merged = || {
            let (op, depth) =
                (ir.defined_by::<tensor::CollapseShape>(origin)?, depth.checked_sub(1)?);
            op.reassociation(ir)[dim].clone().try_fold(Self::from(1), |product, part| {
                product.times(&Self::read_dim(ir, op.src(ir), part, depth))
            })
        };
        merged().unwrap_or_else(|| Symbol::Dim(origin, dim).into())
    }

    fn computed(ir: &Ir, value: Value, depth: u32) -> Option<Self> {
        let (op, depth) = (ir.defining_op(value)?, depth.checked_sub(1)?);
        holds_sizes(ir.ty(value)).then_some(())?;
        if let Some(dim) = ir.cast::<shaped::Dim>(op) {
            return Some(Self::read_dim(ir, dim.source(ir), dim.constant_dim(ir)?, depth));
        }
        ir.operands(op).iter().all(|&operand| holds_sizes(ir.ty(operand))).then_some(())?;
        if let Some(applied) = ir.cast::<affine::Apply>(op).map(|apply| apply.applied(ir)) {
            let leaf =
                |leaf: &AffineExpr| Some(Self::read(ir, applied.operand(leaf)?.into(), depth));
            return Self::of_expr(&applied.results()[0], &leaf);
        }
        let operand = |at: usize| Self::read(ir, ir.operands(op)[at].into(), depth);
        match ir.def(op) {
            def if *def == arith::INDEX_CAST => Some(operand(0)),
            def if *def == arith::MULI => operand(0).times(&operand(1)),
            def if [&arith::DIVSI, &arith::FLOORDIVSI].contains(&def) => {
                Some(operand(0)).filter(|it| it.is_size(ir))?.over(&operand(1))
            }
            _ => None,
        }
    }

    fn of_expr(expr: &AffineExpr, leaf: &dyn Fn(&AffineExpr) -> Option<Self>) -> Option<Self> {
        let AffineExpr::Binary(op, both) = expr else {
            return expr.as_const().map(Self::from).or_else(|| leaf(expr));
        };
        let (left, right) = (Self::of_expr(&both.0, leaf)?, Self::of_expr(&both.1, leaf)?);
        match op {
            AffineOp::Mul => left.times(&right),
            AffineOp::FloorDiv | AffineOp::CeilDiv => left.over(&right),
            AffineOp::Add | AffineOp::Mod => None,
        }
    }

    /// Whether it is a small multiple of sizes. A product of other numbers may have wrapped.
    fn is_size(&self, ir: &Ir) -> bool {
        let is_size = |symbol: &Symbol| match *symbol {
            Symbol::Dim(..) => true,
            Symbol::Value(value) => bounds::is_count(ir, &bounds::sum(ir, value)),
        };
        self.factor.unsigned_abs() < 1 << 30 && self.symbols.iter().all(is_size)
    }

    fn times(mut self, other: &Self) -> Option<Self> {
        self.factor = self.factor.checked_mul(other.factor)?;
        self.symbols.extend_from_slice(&other.symbols);
        self.symbols.sort_unstable();
        Some(self)
    }

    /// The quotient, if the division is exact for any values of the unknowns.
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        (self.factor.checked_rem(divisor.factor)? == 0).then_some(())?;
        let mut symbols = self.symbols.clone();
        for symbol in &divisor.symbols {
            symbols.remove(symbols.iter().position(|own| own == symbol)?);
        }
        Some(Self { factor: self.factor / divisor.factor, symbols })
    }

    pub fn as_const(&self) -> Option<i64> {
        self.symbols.is_empty().then_some(self.factor)
    }

    pub fn is_one(&self) -> bool {
        self.as_const() == Some(1)
    }

    pub fn is_nonnegative(&self, ir: &Ir) -> bool {
        self.factor >= 0
            && self.symbols.iter().all(|symbol| match *symbol {
                Symbol::Dim(..) => true,
                Symbol::Value(value) => {
                    ir.ty(value).is_index() && bounds::is_nonnegative(ir, &bounds::sum(ir, value))
                }
            })
    }

    /// Whether it can be built before `op`.
    pub fn is_available(&self, ir: &Ir, op: Op) -> bool {
        let is_at_hand =
            |&(Symbol::Value(value) | Symbol::Dim(value, _)): &Symbol| ir.is_available(value, op);
        self.symbols.iter().all(is_at_hand)
    }

    /// Builds it as an index.
    pub fn build(&self, b: &mut Builder) -> Mixed {
        let mut product = None;
        for &symbol in &self.symbols {
            let size = match symbol {
                Symbol::Dim(tensor, dim) => shaped::dim(b, tensor, dim),
                Symbol::Value(value) => arith::cast(b, value, Type::INDEX, true).into(),
            };
            let size = arith::value_of(b, size);
            product = Some(product.map_or(size, |earlier| b.value(&arith::MULI, &[earlier, size])));
        }
        match product {
            None => self.factor.into(),
            Some(product) => affine::apply(b, AffineExpr::Dim(0) * self.factor, &[product.into()]),
        }
    }
}
