//! A vector value as a grid of references to lanes of other values.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::ir::{Type, Value};

/// One lane of a vector, counted in row-major order, or a scalar.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lane {
    pub source: Value,
    pub index: usize,
}

/// A position in a grid, or a grid's sizes.
pub type Coords = SmallVec<[usize; 4]>;

/// `None` is a lane with no defined value.
pub type Run = SmallVec<[Option<Lane>; 16]>;

/// A strided view of lanes, so that moving data around builds no op. A scalar has rank 0.
#[derive(Clone)]
pub struct Grid {
    data: Rc<[Option<Lane>]>,
    offset: usize,
    strides: Coords,
    pub shape: Coords,
}

pub fn shape_of(ty: Type) -> Coords {
    ty.shape().iter().map(|&size| size as usize).collect()
}

pub fn vector_of(shape: &[usize], element: Type) -> Type {
    Type::vector(&shape.iter().map(|&size| size as i64).collect::<Vec<_>>(), element)
}

/// Every position in `shape`, in row-major order.
pub fn positions(shape: &[usize]) -> impl Iterator<Item = Coords> + use<> {
    let (sizes, strides) = (Coords::from_slice(shape), row_major(shape));
    let position =
        move |flat| strides.iter().zip(&sizes).map(|(stride, size)| flat / stride % size).collect();
    (0..shape.iter().product::<usize>()).map(position)
}

pub fn row_major(shape: &[usize]) -> Coords {
    (0..shape.len()).map(|dim| shape[dim + 1..].iter().product()).collect()
}

pub fn flat_index(at: &[usize], strides: &[usize]) -> usize {
    at.iter().zip(strides).map(|(position, stride)| position * stride).sum()
}

impl Grid {
    /// From its lanes in row-major order.
    pub fn new(shape: &[usize], lanes: impl IntoIterator<Item = Option<Lane>>) -> Self {
        Self {
            data: lanes.into_iter().collect(),
            offset: 0,
            strides: row_major(shape),
            shape: shape.into(),
        }
    }

    /// The lanes of `source` itself.
    pub fn of(source: Value, shape: &[usize]) -> Self {
        Self::new(shape, (0..shape.iter().product()).map(|index| Some(Lane { source, index })))
    }

    pub fn splat(lane: Option<Lane>, shape: &[usize]) -> Self {
        Self::new(&[], [lane]).spread(&[], shape)
    }

    pub fn get(&self, at: &[usize]) -> Option<Lane> {
        self.data[self.offset + flat_index(at, &self.strides)]
    }

    /// `length` lanes from `at` on, along `dim`.
    pub fn run(&self, at: &[usize], dim: usize, length: usize) -> Run {
        let start = self.offset + flat_index(at, &self.strides);
        let stride = self.strides.get(dim).copied().unwrap_or(0);
        (0..length).map(|step| self.data[start + step * stride]).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<Lane>> {
        positions(&self.shape).map(|at| self.get(&at))
    }

    pub fn is_poison(&self) -> bool {
        self.data.iter().all(Option::is_none)
    }

    /// Whether neighbours along `dim` are neighbours in a register already.
    pub fn runs_along(&self, dim: usize) -> bool {
        let origin = Coords::from_elem(0, self.shape.len());
        matches!(self.run(&origin, dim, self.shape[dim].min(2))[..],
            [Some(first), Some(second)] if first.source == second.source && first.index + 1 == second.index)
    }

    /// The dims through which the lanes of one register run, innermost first.
    pub fn chain(&self) -> Coords {
        let (mut chain, mut last) = (Coords::new(), Coords::from_elem(0, self.shape.len()));
        let follows = |dim: usize, last: &[usize]| {
            let next: Coords = (0..last.len()).map(|other| usize::from(other == dim)).collect();
            let after = self.get(last).map(|lane| Lane { index: lane.index + 1, ..lane });
            self.shape[dim] > 1 && after.is_some() && self.get(&next) == after
        };
        while let Some(dim) = (0..last.len()).rfind(|&dim| last[dim] == 0 && follows(dim, &last)) {
            chain.push(dim);
            last[dim] = self.shape[dim] - 1;
        }
        chain
    }

    /// The value that its first lane comes from.
    pub fn first_source(&self) -> Option<Value> {
        self.get(&[]).map(|lane| lane.source)
    }

    /// A grid of `shape` whose dim `dims[i]` is this one's dim `i`, repeated along the other dims
    /// and along dims of size one.
    pub fn spread(&self, dims: &[usize], shape: &[usize]) -> Self {
        let mut strides = Coords::from_elem(0, shape.len());
        for (own, &dim) in dims.iter().enumerate().filter(|&(own, _)| self.shape[own] > 1) {
            strides[dim] = self.strides[own];
        }
        Self { strides, shape: shape.into(), ..self.clone() }
    }

    /// Repeated along new leading dims, and along dims of size one.
    pub fn broadcast(&self, shape: &[usize]) -> Self {
        self.spread(&(shape.len() - self.shape.len()..shape.len()).collect::<Coords>(), shape)
    }

    /// The grid whose dim `i` is this one's dim `order[i]`. Dims left out stay at position 0.
    pub fn permuted(&self, order: &[usize]) -> Self {
        let pick = |all: &Coords| order.iter().map(|&dim| all[dim]).collect();
        Self { strides: pick(&self.strides), shape: pick(&self.shape), ..self.clone() }
    }

    /// The block of `shape` that starts at `at`. Missing trailing entries of `at` are 0, and
    /// leading dims that `shape` lacks are dropped.
    pub fn block(&self, at: &[usize], shape: &[usize]) -> Self {
        Self {
            data: self.data.clone(),
            offset: self.offset + flat_index(at, &self.strides),
            strides: self.strides[self.shape.len() - shape.len()..].into(),
            shape: shape.into(),
        }
    }

    /// This grid with `part` in place of the [`block`](Self::block) at `at`.
    pub fn with_block(&self, at: &[usize], part: &Self) -> Self {
        let (mut lanes, strides) = (self.iter().collect::<Vec<_>>(), row_major(&self.shape));
        let (start, inner) =
            (flat_index(at, &strides), &strides[self.shape.len() - part.shape.len()..]);
        for position in positions(&part.shape) {
            lanes[start + flat_index(&position, inner)] = part.get(&position);
        }
        Self::new(&self.shape, lanes)
    }

    pub fn reshaped(&self, shape: &[usize]) -> Self {
        Self::new(shape, self.iter())
    }
}

/// How a grid is cut into registers: in runs of `width` lanes along `dim`.
#[derive(Clone)]
pub struct Layout {
    pub shape: Coords,
    pub dim: usize,
    pub width: usize,
    /// Whether `dim` is scalable. Each run is then a whole row, and stands for `vscale` times as
    /// many lanes as it has.
    pub scalable: bool,
}

/// One run of a [`Layout`].
#[derive(Clone)]
pub struct Piece {
    pub at: Coords,
    pub length: usize,
}

impl Layout {
    pub fn pieces(&self) -> impl Iterator<Item = Piece> + use<> {
        let (dim, width, mut counts) = (self.dim, self.width, self.shape.clone());
        let size = counts.get(dim).copied().unwrap_or(1);
        if let Some(count) = counts.get_mut(dim) {
            *count = size.div_ceil(width);
        }
        positions(&counts).map(move |mut at| {
            let start = at.get_mut(dim).map_or(0, |start| {
                *start *= width;
                *start
            });
            Piece { at, length: width.min(size - start) }
        })
    }

    /// The type of a piece. One with a single lane is a scalar.
    pub fn piece_type(&self, piece: &Piece, element: Type) -> Type {
        if piece.length == 1 && !self.scalable { element } else { self.vector_type(piece, element) }
    }

    pub fn vector_type(&self, piece: &Piece, element: Type) -> Type {
        Type::scalable_vector(&[piece.length as i64], &[self.scalable], element)
    }

    /// The grid made of `values`, one for each piece.
    pub fn assemble(&self, values: impl IntoIterator<Item = Value>) -> Grid {
        let strides = row_major(&self.shape);
        let step = strides.get(self.dim).copied().unwrap_or(0);
        let mut lanes = vec![None; self.shape.iter().product()];
        for (piece, source) in self.pieces().zip(values) {
            let start = flat_index(&piece.at, &strides);
            (0..piece.length)
                .for_each(|index| lanes[start + index * step] = Some(Lane { source, index }));
        }
        Grid::new(&self.shape, lanes)
    }
}
