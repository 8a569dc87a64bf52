//! The bodies of named ops, built op for op as MLIR builds them.

use super::generic::argument_types;
use super::{Generic, Index, Structured, Yield};
use crate::dialects::{arith, complex, math};
use crate::ir::{
    Attr, AttrKind, Block, Builder, Ir, Op, OpDef, OpSpec, Point, Type, TypeKind, Value, Verdict,
    keyword_enum, kind, require,
};

keyword_enum! {
    /// How a named op widens or narrows its inputs to the type of its output.
    Cast "linalg.type_fn" { Signed "cast_signed" = 0, Unsigned "cast_unsigned" = 1 }
}

keyword_enum! {
    /// The scalar functions from which named bodies are made.
    Function "linalg.elementwise_kind" {
        Exp "exp" = 0, Log "log" = 1, Abs "abs" = 2, Ceil "ceil" = 3, Floor "floor" = 4,
        Negf "negf" = 5, Reciprocal "reciprocal" = 6, Round "round" = 7, Sqrt "sqrt" = 8,
        Rsqrt "rsqrt" = 9, Square "square" = 10, Tanh "tanh" = 11, Erf "erf" = 12,
        Add "add" = 13, Sub "sub" = 14, Mul "mul" = 15, Div "div" = 16,
        DivUnsigned "div_unsigned" = 17, MaxSigned "max_signed" = 18, MinSigned "min_signed" = 19,
        MaxUnsigned "max_unsigned" = 20, MinUnsigned "min_unsigned" = 21, Powf "powf" = 22,
        Select "select" = 23,
    }
}

type Built = Result<Value, String>;

impl Function {
    fn arity(self) -> usize {
        match self {
            Self::Select => 3,
            _ if self as u32 >= Self::Add as u32 => 2,
            _ => 1,
        }
    }

    fn on_floats(self) -> Option<&'static OpDef> {
        Some(match self {
            Self::Exp => &math::EXP,
            Self::Log => &math::LOG,
            Self::Abs => &math::ABSF,
            Self::Ceil => &math::CEIL,
            Self::Floor => &math::FLOOR,
            Self::Negf => &arith::NEGF,
            Self::Round => &math::ROUND,
            Self::Sqrt => &math::SQRT,
            Self::Rsqrt => &math::RSQRT,
            Self::Tanh => &math::TANH,
            Self::Erf => &math::ERF,
            Self::Add => &arith::ADDF,
            Self::Sub => &arith::SUBF,
            Self::Mul | Self::Square => &arith::MULF,
            Self::Div | Self::Reciprocal => &arith::DIVF,
            Self::MaxSigned => &arith::MAXIMUMF,
            Self::MinSigned => &arith::MINIMUMF,
            Self::Powf => &math::POWF,
            Self::DivUnsigned | Self::MaxUnsigned | Self::MinUnsigned | Self::Select => {
                return None;
            }
        })
    }

    fn on_integers(self, bits: u32) -> Option<&'static OpDef> {
        Some(match (self, bits) {
            (Self::Add, 1) => &arith::ORI,
            (Self::Mul, 1) => &arith::ANDI,
            (Self::MaxSigned, _) => &arith::MAXSI,
            (Self::MinSigned, _) => &arith::MINSI,
            (_, 1) => return None,
            (Self::Add, _) => &arith::ADDI,
            (Self::Sub, _) => &arith::SUBI,
            (Self::Mul, _) => &arith::MULI,
            (Self::Div, _) => &arith::DIVSI,
            (Self::DivUnsigned, _) => &arith::DIVUI,
            (Self::MaxUnsigned, _) => &arith::MAXUI,
            (Self::MinUnsigned, _) => &arith::MINUI,
            _ => return None,
        })
    }

    fn keyword(self) -> &'static str {
        Self::DEF.keyword(self as u32).unwrap_or_default()
    }

    fn apply(self, b: &mut Builder, arguments: &[Value]) -> Built {
        let ty = b.ty(arguments[arguments.len() - 1]);
        let def = match (self, ty.kind()) {
            (Self::Select, _) => Some(arith::Select::DEF),
            (_, TypeKind::Float(_)) => self.on_floats(),
            (_, TypeKind::Integer(bits, _)) => self.on_integers(*bits),
            (Self::Add, TypeKind::Complex(_)) => Some(&complex::ADD),
            (Self::Sub, TypeKind::Complex(_)) => Some(&complex::SUB),
            (Self::Mul, TypeKind::Complex(_)) => Some(&complex::MUL),
            (Self::Div, TypeKind::Complex(_)) => Some(&complex::DIV),
            _ => None,
        };
        let def = def.ok_or_else(|| format!("cannot apply `{}` to {ty}", self.keyword()))?;
        Ok(match self {
            Self::Square => b.value_as(def, &[arguments[0]; 2], ty),
            Self::Reciprocal => {
                let one = arith::float(b, 1.0, ty);
                b.value_as(def, &[one, arguments[0]], ty)
            }
            _ => b.value_as(def, arguments, ty),
        })
    }
}

/// What the body of a named op computes.
#[derive(Clone, Copy)]
pub(super) enum Recipe {
    /// The input.
    Forward,
    /// The input, cast to the output's type.
    Convert,
    Apply(Function),
    /// The function that the op's `kind` names.
    ApplyKind,
    /// `out + lhs * rhs`.
    MultiplyAdd,
    /// `out + (lhs - lhs_zero) * (rhs - rhs_zero)`.
    Quantized,
    /// `function(out, input)`. The second input only gives the window's shape.
    Pool(Function),
    /// A hash of the position and a seed, scaled to lie between two bounds.
    Random,
}

impl Recipe {
    pub fn accumulates(self) -> bool {
        matches!(self, Self::MultiplyAdd | Self::Quantized | Self::Pool(_))
    }

    /// The number of inputs that `op` must have.
    pub fn input_count(self, ir: &Ir, op: Op) -> Result<usize, String> {
        Ok(match self {
            Self::Forward | Self::Convert => 1,
            Self::Apply(function) => function.arity(),
            Self::ApplyKind => kind_of(ir, op)?.arity(),
            Self::MultiplyAdd | Self::Pool(_) => 2,
            Self::Random => 3,
            Self::Quantized => 4,
        })
    }

    fn build(self, b: &mut Builder, op: Op, inputs: &[Value], out: Value) -> Built {
        let unsigned = Structured(op).inherent::<Cast>(b, "cast") == Some(Cast::Unsigned)
            || matches!(self, Self::Pool(Function::MaxUnsigned | Function::MinUnsigned));
        let ty = b.ty(out);
        let converted = |b: &mut Builder, at: usize| convert(b, inputs[at], ty, !unsigned);
        let multiply_add = |b: &mut Builder, factors: [Value; 2]| {
            let product = Function::Mul.apply(b, &factors)?;
            Function::Add.apply(b, &[out, product])
        };
        match self {
            Self::Forward => Ok(inputs[0]),
            Self::Convert => converted(b, 0),
            Self::Apply(function) => function.apply(b, inputs),
            Self::ApplyKind => kind_of(b, op)?.apply(b, inputs),
            Self::MultiplyAdd => {
                let factors = [converted(b, 0)?, converted(b, 1)?];
                multiply_add(b, factors)
            }
            Self::Quantized => {
                let mut centered = |at| {
                    let operands = [converted(b, at)?, converted(b, at + 2)?];
                    Function::Sub.apply(b, &operands)
                };
                let factors = [centered(0)?, centered(1)?];
                multiply_add(b, factors)
            }
            Self::Pool(function) => {
                let element = converted(b, 0)?;
                function.apply(b, &[out, element])
            }
            Self::Random => random(b, inputs, ty),
        }
    }
}

fn kind_of(ir: &Ir, op: Op) -> Result<Function, String> {
    let kind = ir.attr(op, "kind").and_then(Function::read);
    kind.ok_or_else(|| "needs a `kind` such as #linalg.elementwise_kind<add>".into())
}

/// Gives a named op what its custom syntax leaves out: its body, and default maps where it may
/// have others. The op need not have been verified.
pub fn complete(b: &mut Builder, op: Structured) -> Verdict {
    let Some(recipe) = op.structure(b).recipe else { return Ok(()) };
    super::verify::check_operand_counts(b, op, recipe)?;
    if op.declares(b, "indexing_maps") {
        let maps = kind::ArrayOf::<kind::Map>::write(op.indexing_maps(b));
        b.set_attr(op, "indexing_maps", maps);
    }
    b.fill_region(op, 0, &argument_types(b, op.0), |b, elements| {
        let (inputs, out) = elements.split_at(elements.len() - 1);
        let value = recipe.build(b, op.0, inputs, out[0])?;
        Yield::build(b, &[value]);
        Ok(())
    })
}

/// Whether `op` has the body that [`complete`] would give it, so that its text may leave it out.
pub fn has_implied_body(ir: &Ir, op: Structured) -> bool {
    let mut scratch = Ir::default();
    let holder = scratch.create(OpSpec::new(Generic::DEF).operands(&[]).operands(&[]), 0);
    let block = scratch.add_block(scratch.regions(holder)[0], &ir.types(ir.operands(op)));
    let operands = scratch.arguments(block).into();
    let mut b = scratch.at(Point::End(block));
    let model = Structured(b.op(OpSpec { operands, ..ir.spec(op) }));
    complete(&mut b, model).is_ok()
        && scratch
            .entry(scratch.regions(model)[0])
            .is_some_and(|implied| outline(&scratch, implied) == outline(ir, op.body(ir)))
}

/// An op's name, its attributes but for empty flags, and where in the block its operands come from.
type Step<'a> = (&'static str, Vec<&'a Attr>, Vec<Option<usize>>);

fn outline(ir: &Ir, block: Block) -> Vec<Step<'_>> {
    let results = ir.ops(block).flat_map(|op| ir.results(op));
    let values: Vec<&Value> = ir.arguments(block).iter().chain(results).collect();
    let step = |op| {
        let attrs = ir.attrs(op).iter().map(|(_, attr)| attr);
        let attrs = attrs.filter(|attr| !matches!(attr, Attr::Enum(def, 0) if def.flags));
        let source = |operand| values.iter().position(|&value| value == operand);
        (ir.name(op), attrs.collect(), ir.operands(op).iter().map(source).collect())
    };
    ir.ops(block).map(step).collect()
}

fn convert(b: &mut Builder, value: Value, to: Type, signed: bool) -> Built {
    let from = b.ty(value);
    let is_number = |ty: Type| ty.is_signless() || ty.is_float();
    let resizes = from.is_float() != to.is_float() || from.bits() != to.bits();
    let possible = is_number(from) && is_number(to) && resizes;
    if from.is_index() && to.is_signless() {
        return Ok(b.value_as(&arith::INDEX_CAST, &[value], to));
    }
    require!(from == to || possible, "cannot convert {from} to {to}");
    Ok(arith::cast(b, value, to, signed))
}

/// Two rounds of a linear congruential generator, over the row and then the column.
fn random(b: &mut Builder, inputs: &[Value], ty: Type) -> Built {
    let (low, high, seed) = (inputs[0], inputs[1], inputs[2]);
    let integer = |b: &mut Builder, value: i64, ty| {
        let constant = arith::constant(b, Attr::i64(value));
        convert(b, constant, ty, true)
    };
    let position = |b: &mut Builder, dim| {
        let index = Index::create(b, dim);
        convert(b, index, Type::I32, true)
    };
    let half_range = integer(b, i32::MAX.into(), Type::F64)?;
    let (column, row) = (position(b, 1)?, position(b, 0)?);
    let mut state = seed;
    for position in [row, column] {
        state = Function::Add.apply(b, &[position, state])?;
        for (step, constant) in [(Function::Mul, 1103515245), (Function::Add, 12345)] {
            let constant = integer(b, constant, Type::I32)?;
            state = step.apply(b, &[state, constant])?;
        }
    }
    let state = convert(b, state, Type::F64, true)?;
    let positive = Function::Add.apply(b, &[half_range, state])?;
    let width = Function::Sub.apply(b, &[high, low])?;
    let inverse_range = arith::float(b, 2.3283064e-10, Type::F64);
    let scale = Function::Mul.apply(b, &[width, inverse_range])?;
    let offset = Function::Mul.apply(b, &[positive, scale])?;
    let value = Function::Add.apply(b, &[offset, low])?;
    convert(b, value, ty, true)
}
