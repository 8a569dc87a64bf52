//! Operations across the lanes of a vector.

use inkwell::values::{BasicValue, BasicValueEnum};

use super::{Lanes, Llvm, Ty, Val, Vals, built};

/// Evaluates `$body` with the named values as inkwell's fixed or scalable vectors.
macro_rules! on_vectors {
    ($($name:ident = $value:expr),+ => $body:expr) => {
        match ($($value.raw,)+) {
            ($(BasicValueEnum::VectorValue($name),)+) => built($body).as_basic_value_enum(),
            ($(BasicValueEnum::ScalableVectorValue($name),)+) => built($body).as_basic_value_enum(),
            _ => unreachable!("operands are vectors of one kind"),
        }
    };
}

impl<'l> Llvm<'l> {
    pub fn vscale(&'l self) -> Val<'l> {
        if self.target.is_scalable() {
            self.intrinsic("vscale", &[Ty::I64], &[], Ty::I64)
        } else {
            self.index(self.target.vscale.into())
        }
    }

    /// The number of lanes at run time.
    pub fn lane_count(&'l self, ty: Ty) -> Val<'l> {
        let count = self.index(ty.count().into());
        if ty.is_scalable() { self.vscale() * count } else { count }
    }

    /// 0, 1, 2 and so on.
    pub fn step(&'l self, ty: Ty) -> Val<'l> {
        if ty.is_scalable() {
            return self.intrinsic("stepvector", &[ty], &[], ty);
        }
        self.lanes(ty, 0..ty.count().into())
    }

    /// The vector whose lane `i` is `lane(i)`, computed in a loop, so of any length.
    pub fn tabulate(&'l self, ty: Ty, lane: impl FnOnce(Val<'l>) -> Val<'l>) -> Val<'l> {
        let (slot, bytes) = (self.slot_for(ty), i64::from(ty.lane_bytes()));
        self.repeat(self.lane_count(ty), &[], |index, _| {
            slot.advance(index, bytes).store(lane(index));
            Vals::new()
        });
        slot.load(ty)
    }

    /// Applies scalar `function` to each lane of `arguments`.
    pub fn lane_by_lane(
        &'l self,
        arguments: &[Val<'l>],
        function: impl FnOnce(&[Val<'l>]) -> Val<'l>,
    ) -> Val<'l> {
        if !arguments[0].ty.is_vector() {
            return function(arguments);
        }
        let readers: Vec<_> = arguments.iter().map(|argument| argument.lane_reader()).collect();
        self.tabulate(arguments[0].ty, |index| {
            function(&readers.iter().map(|read| read(index)).collect::<Vals>())
        })
    }

    /// Applies lane-wise `function`, which takes only vectors of `width` lanes, to scalars or to
    /// fixed vectors of any length.
    pub fn in_pieces(
        &'l self,
        arguments: &[Val<'l>],
        width: u32,
        function: impl Fn(&[Val<'l>]) -> Val<'l>,
    ) -> Val<'l> {
        let ty = arguments[0].ty;
        if !ty.is_vector() {
            let widened = arguments.iter().map(|scalar| scalar.splat(scalar.ty.times(width)));
            return function(&widened.collect::<Vals>()).lane(0);
        }
        let piece = |start| {
            function(&arguments.iter().map(|whole| whole.slice(start, width)).collect::<Vals>())
        };
        let pieces: Vals = (0..ty.count()).step_by(width as usize).map(piece).collect();
        Val::concatenate(&pieces).slice(0, ty.count())
    }
}

impl<'l> Val<'l> {
    /// This scalar in every lane of `shape`.
    pub fn splat(self, shape: Ty) -> Self {
        let (ll, ty) = (self.ll, shape.of(self.ty));
        if ty.lanes == Lanes::None {
            return self;
        }
        let (first, picks) = (ll.zero(ty).with_lane(ll.index(0), self), ll.zero(ty.of(Ty::I32)));
        let raw = on_vectors!(x = first, picks = picks =>
            ll.builder.build_shuffle_vector(x, x, picks, ""));
        ll.val(raw, ty)
    }

    pub fn lane(self, index: u32) -> Self {
        self.lane_at(self.ll.index(index.into()))
    }

    pub fn lane_at(self, index: Self) -> Self {
        let (builder, index) = (self.ll.builder, index.raw.into_int_value());
        let raw = on_vectors!(x = self => builder.build_extract_element(x, index, ""));
        self.ll.val(raw, self.ty.element())
    }

    pub fn with_lane(self, index: Self, lane: Self) -> Self {
        let (builder, index) = (self.ll.builder, index.raw.into_int_value());
        let raw = on_vectors!(x = self => builder.build_insert_element(x, lane.raw, index, ""));
        Self { raw, ..self }
    }

    /// Puts the vector on the stack, for a loop to read lanes from.
    pub fn lane_reader(self) -> impl Fn(Self) -> Self {
        let slot = self.spill();
        move |index| slot.advance(index, self.ty.lane_bytes().into()).load(self.ty.element())
    }

    /// The picked lanes of `self` followed by `other`, both fixed and of one type.
    pub fn shuffle(self, other: Self, picks: impl IntoIterator<Item = u32>) -> Self {
        let picks = self.ll.lanes(Ty::I32, picks.into_iter().map(u128::from));
        let raw = on_vectors!(x = self, y = other, picks = picks =>
            self.ll.builder.build_shuffle_vector(x, y, picks, ""));
        self.ll.val(raw, picks.ty.of(self.ty))
    }

    /// `count` lanes from `start` on. Those past the end are zero.
    pub fn slice(self, start: u32, count: u32) -> Self {
        let length = self.ty.count();
        if (start, count) == (0, length) {
            return self;
        }
        self.shuffle(self.ll.zero(self.ty), (start..start + count).map(|lane| lane.min(length)))
    }

    /// Fixed vectors, one after another.
    pub fn concatenate(pieces: &[Self]) -> Self {
        if let [only] = pieces {
            return *only;
        }
        let (front, back) = pieces.split_at(pieces.len().div_ceil(2));
        let (front, back) = (Self::concatenate(front), Self::concatenate(back));
        let (first, second) = (front.ty.count(), back.ty.count());
        let width = first.max(second);
        front.slice(0, width).shuffle(back.slice(0, width), (0..first).chain(width..width + second))
    }

    /// Calls `llvm.vector.reduce.<name>`.
    pub fn reduce(self, name: &str) -> Self {
        self.ll.intrinsic(&format!("vector.reduce.{name}"), &[self.ty], &[self], self.ty.element())
    }

    /// Whether this condition holds in any lane.
    pub fn any(self) -> Self {
        if self.is_always(0) {
            return self.ll.bool(false);
        }
        let frozen = self.frozen();
        if self.ty.is_vector() { frozen.reduce("or") } else { frozen }
    }
}
