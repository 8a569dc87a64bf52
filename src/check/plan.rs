//! The few numbers from which a whole input is made, and how to mend them when a run fails.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::data::{Extent, Style};
use crate::diagnostic::{Error, Result};
use crate::dialects::scalar::{integer, is_evaluable};
use crate::interpreter::{Cause, Clash, Failure, Placement};
use crate::ir::{DYNAMIC, Shape, Type};
use crate::runtime::{Array, Datum};

/// More elements than this in one argument are not worth trying.
const MOST_ELEMENTS: i64 = 1 << 26;

/// A dynamic size, or an integer argument, which is often a size too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Variable {
    pub value: i64,
    pub is_size: bool,
}

/// Variables with equal values are taken to belong together, and change together.
#[derive(Clone, PartialEq, Eq)]
pub struct Plan {
    pub variables: Vec<Variable>,
    pub style: Style,
    /// If integer data serve as indices, a number that they stay below.
    pub index_limit: Option<i64>,
    pub placements: Vec<Placement>,
    pub seed: u64,
}

/// The sizes that an argument is given. An unranked memref usually stands for a pointer.
fn shape_of(ty: Type) -> &'static [i64] {
    match ty.is_ranked() {
        false if ty.is_memref() => &[DYNAMIC],
        false if ty.is_tensor() => &[DYNAMIC; 2],
        _ => ty.shape(),
    }
}

fn is_variable(ty: Type) -> bool {
    ty.is_scalar() && !ty.is_float() && ty != Type::I1
}

impl Plan {
    /// Small variables that all differ, so that a clash of two sizes tells which are meant.
    pub fn ragged(parameters: &[Type], rng: &mut Rng) -> Self {
        let kinds = parameters.iter().flat_map(|&ty| {
            let sizes = shape_of(ty).iter().filter(|&&size| size == DYNAMIC).map(|_| true);
            sizes.chain(is_variable(ty).then_some(false))
        });
        let kinds: Vec<bool> = kinds.collect();
        let mut values: Vec<i64> = (2..).take(kinds.len() + 3).collect();
        rng.shuffle(&mut values);
        let variables =
            values.into_iter().zip(kinds).map(|(value, is_size)| Variable { value, is_size });
        Self {
            variables: variables.collect(),
            style: Style::Mixed,
            index_limit: None,
            placements: vec![],
            seed: rng.u64(..),
        }
    }

    pub fn arguments(&self, parameters: &[Type], vscale: i64) -> Result<Vec<Datum>, Failure> {
        let (mut rng, mut variables) = (Rng::with_seed(self.seed), self.variables.iter());
        let mut next = || variables.next().map_or(0, |variable| variable.value);
        let mut argument = |ty: Type| {
            let scalar = ty.element().as_lanes().element();
            if !is_evaluable(scalar) {
                return Err(Failure::new(
                    Cause::Unsupported,
                    Error::new(format!("no argument of type {ty} can be made")),
                ));
            }
            if is_variable(ty) {
                return Ok(Datum::Scalar(
                    i128::from(next()) as u128 & integer::ones(ty.bits().unwrap_or(64)),
                    ty,
                ));
            }
            let scale =
                |dim: usize| if ty.scalable_dims().get(dim) == Some(&true) { vscale } else { 1 };
            let size = |(dim, &size): (usize, &i64)| {
                if size == DYNAMIC { next() } else { size.saturating_mul(scale(dim)) }
            };
            let shape: Shape = shape_of(ty).iter().enumerate().map(size).collect();
            let count = shape
                .iter()
                .chain(ty.element().as_lanes().shape())
                .fold(1i64, |count, &size| count.saturating_mul(size));
            if count > MOST_ELEMENTS {
                return Err(Failure::new(
                    Cause::Limit,
                    Error::new(format!("{ty} has too many elements")),
                ));
            }
            let limit = self.index_limit.filter(|_| scalar != Type::I1);
            let extent =
                Extent { count: count as usize, longest: shape.iter().copied().fold(1, i64::max) };
            let scalars = (0..).map(|at| self.style.scalar(&mut rng, scalar, (at, extent), limit));
            let scalars = one_for_each_address(ty, &shape, scalars);
            let array = Array::from_scalars(&shape, ty.element(), scalars);
            let array = array.map_err(|error| Failure::new(Cause::Unsupported, error))?;
            Ok(Datum::of_kind(array, ty))
        };
        parameters.iter().map(|&ty| argument(ty)).collect()
    }

    /// About how many elements its arguments have between them.
    pub fn elements(&self, parameters: &[Type]) -> u64 {
        let mut sizes = self.variables.iter().filter(|it| it.is_size).map(|it| it.value);
        let mut size = |&size: &i64| if size == DYNAMIC { sizes.next().unwrap_or(0) } else { size };
        let count = |&ty: &Type| shape_of(ty).iter().map(&mut size).fold(1, i64::saturating_mul);
        parameters.iter().map(count).fold(0, i64::saturating_add) as u64
    }

    /// Whether some arguments hold integers, which may serve as indices.
    pub fn has_integer_data(parameters: &[Type]) -> bool {
        parameters.iter().any(|ty| ty.is_shaped() && !ty.element().as_lanes().element().is_float())
    }

    /// The values that variables have, each once, in order of first appearance.
    pub fn values(&self) -> Vec<i64> {
        let mut values: Vec<i64> = vec![];
        for variable in &self.variables {
            values.extend((!values.contains(&variable.value)).then_some(variable.value));
        }
        values
    }

    /// How many sizes are `size`.
    pub fn sizes_of(&self, size: i64) -> usize {
        self.variables.iter().filter(|it| it.is_size && it.value == size).count()
    }

    /// Gives each variable the value that `change` makes of its own. No size becomes negative.
    pub fn map(&self, mut change: impl FnMut(i64) -> i64) -> Self {
        let mut plan = self.clone();
        for variable in &mut plan.variables {
            let value = change(variable.value).clamp(-MOST_ELEMENTS, MOST_ELEMENTS);
            variable.value = if variable.is_size { value.max(0) } else { value };
        }
        plan
    }

    pub fn with(&self, old: i64, new: i64) -> Self {
        self.map(|value| if value == old { new } else { value })
    }

    /// A guess at a plan that gets past `failure`.
    pub fn mended(&self, failure: &Failure, has_integer_data: bool, rng: &mut Rng) -> Self {
        let values = self.values();
        let any = rng.choice(&values).copied().unwrap_or(0);
        match failure.clash {
            // A size of 1 hides much, so it is the last resort.
            _ if failure.cause == Cause::Limit => match values.iter().any(|&value| value > 2) {
                true => self.map(|value| value.min(value / 2 + 1)),
                false => self.with_one_changed(rng, |value, _| value.min(1)),
            },
            Some(Clash::Unequal(a, b)) => match (values.contains(&a), values.contains(&b)) {
                // Towards the smaller, so that runs stay short.
                (true, true) if rng.u8(..4) > 0 => self.with(a.max(b), a.min(b)),
                (true, _) if rng.u8(..8) > 0 => self.with(a, b),
                (_, true) if rng.u8(..8) > 0 => self.with(b, a),
                _ => self.with_one_changed(rng, |value, rng| {
                    value.saturating_add(a.saturating_sub(b).saturating_mul(rng.i64(-1..=1) | 1))
                }),
            },
            Some(Clash::Outside { index, size }) => {
                let may_be_data =
                    has_integer_data && self.index_limit.is_none_or(|limit| limit > size.max(1));
                let is_dynamic = self.sizes_of(size) > 0;
                if may_be_data && (index < 0 || index > size + 16 || rng.bool()) {
                    Self { index_limit: Some(size.max(1)), ..self.clone() }
                } else if is_dynamic && index >= 0 && rng.u8(..8) > 0 {
                    self.grown(size, index, rng)
                } else if has_integer_data && rng.bool() {
                    Self {
                        index_limit: Some((self.index_limit.unwrap_or(8) / 2).max(1)),
                        ..self.clone()
                    }
                } else if rng.u8(..4) == 0 {
                    self.with_smaller_integers(rng)
                } else {
                    self.with(any, rng.i64(0..=any.abs() / 2 + 1))
                }
            }
            None => match rng.u8(..5) {
                0 => Self { style: Style::Positive, seed: rng.u64(..), ..self.clone() },
                1 => Self {
                    index_limit: Some(rng.i64(1..5)),
                    style: Style::Positive,
                    ..self.clone()
                },
                2 => self.map(|_| any.max(1)),
                3 => self.with(any, 1 << rng.u8(..7)),
                _ => self.with_one_changed(rng, |_, rng| rng.i64(0..9)),
            },
        }
    }

    /// With the sizes that are `size` beyond `index`. A loop fails on its first index outside, so
    /// they may need to be as large as some other variable.
    fn grown(&self, size: i64, index: i64, rng: &mut Rng) -> Self {
        let least = index.saturating_add(1);
        let larger: Vec<i64> = self.values().into_iter().filter(|&value| value > least).collect();
        let new = match rng.u8(..4) {
            0 => rng.choice(larger).unwrap_or(least),
            1 if index == size => least.saturating_mul(2),
            _ => least,
        };
        // Two sizes may be equal by chance, where one has to exceed the other.
        let mut plan = self.clone();
        let holders: Vec<_> = plan.variables.iter_mut().filter(|it| it.value == size).collect();
        match rng.choice(holders).filter(|_| rng.bool()) {
            Some(holder) => holder.value = new.min(MOST_ELEMENTS),
            None => plan = self.with(size, new),
        }
        plan
    }

    /// With every integer argument at most half as far from 0.
    pub fn with_smaller_integers(&self, rng: &mut Rng) -> Self {
        let mut plan = self.clone();
        for integer in plan.variables.iter_mut().filter(|it| !it.is_size) {
            integer.value = rng.i64(0..=integer.value.abs() / 2);
        }
        plan
    }

    fn with_one_changed(&self, rng: &mut Rng, change: impl Fn(i64, &mut Rng) -> i64) -> Self {
        let (chosen, mut position) = (rng.usize(..self.variables.len().max(1)), 0);
        self.map(|value| {
            position += 1;
            if position == chosen + 1 { change(value, rng) } else { value }
        })
    }
}

/// `scalars`, but the same again where the layout of `ty` gives two elements one address.
fn one_for_each_address(
    ty: Type,
    shape: &[i64],
    scalars: impl Iterator<Item = u128>,
) -> impl Iterator<Item = u128> {
    let layout = ty.layout().filter(|_| ty.element().is_scalar()).and_then(|_| ty.strided());
    let layout = layout.and_then(|it| it.settle(shape, 0));
    let mut first = FxHashMap::default();
    (0i64..).zip(scalars).map(move |(mut position, scalar)| {
        let Some((layout, _)) = &layout else { return scalar };
        let mut address = 0;
        for (&size, &stride) in shape.iter().zip(&layout.strides).rev() {
            address += position % size.max(1) * stride;
            position /= size.max(1);
        }
        *first.entry(address).or_insert(scalar)
    })
}
