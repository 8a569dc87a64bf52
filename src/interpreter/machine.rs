//! The state of one run, and the reads and writes that ops are made of.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::decode::{Body, Operand, Program};
use super::drift::Drifts;
use super::failure::{Cause, Clash, Run, Site, Stop, ensure};
use super::races::Clock;
use super::store::{Kind, Reservation, Store};
use super::value::{Content, Contents, Lane, Operation};
use super::view::{Element, View, layout_for};
use crate::ir::{Mixed, OpRef, Shape, Strided, Type, Value};

pub struct Machine<'a> {
    pub program: &'a Program<'a>,
    /// The content of each value of the running function.
    pub frame: Vec<Content>,
    /// The op that is running.
    pub site: Site,
    pub depth: usize,
    /// Which lanes the enclosing `vector.mask`s leave on.
    pub mask: Option<Rc<[bool]>>,
    pub clock: Clock,
    pub globals: FxHashMap<OpRef, Rc<View>>,
    /// The buffers from `memref.alloca`, oldest first.
    pub stack: Vec<Rc<Store>>,
    /// The buffers from `memref.alloc`, if leaks are to be reported.
    pub heap: Vec<Rc<Store>>,
    /// The ranges of floats, if the options ask for them.
    pub drifts: Option<Drifts>,
    steps_left: Cell<u64>,
    bytes_left: Rc<Cell<usize>>,
    next_address: u64,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program<'a>, site: Site, max_steps: u64) -> Self {
        Self {
            program,
            frame: vec![],
            site,
            depth: 0,
            mask: None,
            clock: Clock::default(),
            globals: FxHashMap::default(),
            stack: vec![],
            heap: vec![],
            drifts: program.options.drift.is_some().then(Drifts::default),
            steps_left: Cell::new(max_steps),
            bytes_left: Rc::new(Cell::new(program.options.max_bytes)),
            next_address: 1 << 32,
        }
    }

    pub fn steps_left(&self) -> u64 {
        self.steps_left.get()
    }

    /// Fails now if that many steps would fail later.
    pub fn foresee(&self, steps: usize) -> Run {
        if steps as u64 > self.steps_left() { self.charge(steps) } else { Ok(()) }
    }

    #[inline]
    pub fn charge(&self, steps: usize) -> Run {
        let left = self.steps_left.get().checked_sub(steps as u64);
        let message = "takes more steps than the interpreter's limit allows";
        self.steps_left.set(left.ok_or_else(|| Stop::new(Cause::Limit, message))?);
        Ok(())
    }

    pub fn reserve(&self, bytes: usize) -> Run<Reservation> {
        Reservation::new(&self.bytes_left, bytes)
    }

    /// Runs the ops of a block but for its terminator.
    #[inline]
    pub fn run(&mut self, body: &Body) -> Run {
        self.charge(body.steps.len() + 1)?;
        let outer = self.site;
        for step in &body.steps {
            self.site = step.site;
            (step.action)(self).map_err(|stop| stop.at(step.name, step.site))?;
            for &dead in &step.released {
                self.set(dead, Content::Empty);
            }
        }
        self.site = outer;
        Ok(())
    }

    /// Runs a block with these arguments, and gives the operands of its terminator.
    pub fn enter(
        &mut self,
        body: &Body,
        arguments: impl IntoIterator<Item = Content>,
    ) -> Run<Contents> {
        self.set_all(&body.arguments, arguments);
        self.run(body)?;
        Ok(self.take_all(&body.yielded))
    }

    #[inline]
    pub fn get(&self, value: Value) -> &Content {
        &self.frame[value.index()]
    }

    #[inline]
    pub fn set(&mut self, value: Value, content: impl Into<Content>) {
        self.frame[value.index()] = content.into();
    }

    /// As [`set`](Self::set), but with nothing to drop from the second time on.
    #[inline]
    pub fn set_lane(&mut self, value: Value, lane: Lane) {
        match &mut self.frame[value.index()] {
            Content::Scalar(old) => *old = lane,
            other => *other = lane.into(),
        }
    }

    pub fn set_all(&mut self, values: &[Value], contents: impl IntoIterator<Item = Content>) {
        values.iter().zip(contents).for_each(|(&value, content)| self.set(value, content));
    }

    /// The content of an operand, moved out at its last use so that a tensor can stay unshared.
    #[inline]
    pub fn take(&mut self, operand: Operand) -> Content {
        let content = &mut self.frame[operand.value.index()];
        if operand.is_last_use { std::mem::take(content) } else { content.clone() }
    }

    pub fn take_all(&mut self, operands: &[Operand]) -> Contents {
        operands.iter().map(|&operand| self.take(operand)).collect()
    }

    #[inline]
    pub fn lane(&self, value: Value) -> Lane {
        if let Content::Scalar(lane) = self.get(value) { *lane } else { self.undefined() }
    }

    #[inline]
    pub fn lanes(&self, value: Value) -> &[Lane] {
        self.get(value).lanes()
    }

    #[inline]
    pub fn view(&self, value: Value) -> Run<&Rc<View>> {
        self.get(value).view()
    }

    /// A lane that the running op leaves undefined.
    pub fn undefined(&self) -> Lane {
        Lane::undefined(self.site)
    }

    /// The result `bits` of `operation`, with the range that its freedoms and `operands` give it.
    #[inline(never)]
    pub fn with_drift(&self, operation: &Operation, operands: &[Lane], bits: u128) -> Run<Lane> {
        let Some(drifts) = &self.drifts else { return Ok(Lane::new(bits)) };
        self.reserve(drifts.bytes())?;
        Ok(drifts.follow(operation, operands, bits).unwrap_or(self.undefined()))
    }

    #[inline]
    pub fn index(&self, quantity: impl Into<Mixed>) -> Run<i64> {
        match quantity.into() {
            Mixed::Static(known) => Ok(known),
            Mixed::Dynamic(value) => Ok(self.lane(value).defined()? as i64),
        }
    }

    #[inline]
    pub fn indices(&self, quantities: &[impl Into<Mixed> + Copy]) -> Run<Shape> {
        let mut indices = Shape::new();
        for &quantity in quantities {
            indices.push(self.index(quantity)?);
        }
        Ok(indices)
    }

    /// A tensor or memref of type `ty` with undefined elements; see [`layout_for`] for `gap`.
    pub fn allocate_spaced(&mut self, kind: Kind, ty: Type, sizes: &[i64], gap: i64) -> Run<View> {
        ensure!(sizes.iter().all(|&size| size >= 0), "has a negative size in {sizes:?}");
        let element = Element::new(self.program.fixed(ty.element()))?;
        let (Strided { offset, strides }, span) = layout_for(ty, sizes, gap)?;
        let store = self.new_store(kind, element, span)?;
        Ok(View { store, element, base: 0, offset, sizes: sizes.into(), strides })
    }

    pub fn allocate(&mut self, kind: Kind, ty: Type, sizes: &[i64]) -> Run<View> {
        self.allocate_spaced(kind, ty, sizes, 0)
    }

    pub fn new_store(&mut self, kind: Kind, element: Element, count: usize) -> Run<Rc<Store>> {
        let size = (count.saturating_mul(element.lanes), element.scalar_bytes);
        let store =
            Rc::new(Store::new(kind, size, (self.next_address, self.site), &self.bytes_left)?);
        self.charge(size.0 / 16)?;
        self.next_address += (size.0 * size.1 + 1).next_multiple_of(4096) as u64;
        if kind == Kind::Heap && self.program.options.report_leaks {
            self.heap.push(store.clone());
        }
        Ok(store)
    }

    /// A new tensor with the elements that `source` has now.
    pub fn tensor_copy(&mut self, source: &View) -> Run<View> {
        let store = self.new_store(Kind::Tensor, source.element, source.count())?;
        let strides = super::grid::row_major(&source.sizes);
        let copy = View { store, base: 0, ..source.with_layout(0, source.sizes.clone(), strides) };
        self.copy(source, &copy)?;
        Ok(copy)
    }

    /// A destination to write into: a memref itself, or a tensor that no other value shares.
    pub fn writable(&mut self, destination: Operand) -> Run<Rc<View>> {
        let view = self.take(destination).view()?.clone();
        let shared = Rc::strong_count(&view) > 1 || Rc::strong_count(&view.store) > 1;
        // A slice with a step of 0 shares elements with itself.
        if view.store.kind.get() == Kind::Tensor && (shared || view.strides.contains(&0)) {
            return self.tensor_copy(&view).map(Rc::new);
        }
        Ok(view)
    }

    /// Checks an access to a scalar, which is in bounds, for races.
    pub fn record(&self, view: &View, byte: i64, is_write: bool) -> Run {
        let bytes = byte as usize..byte as usize + view.element.scalar_bytes;
        self.clock.record(&view.store, bytes, (self.site, is_write), &self.bytes_left)
    }

    #[inline]
    fn may_race(&self, view: &View) -> bool {
        self.clock.is_parallel() && !matches!(view.store.kind.get(), Kind::Tensor | Kind::Constant)
    }

    #[inline]
    pub fn read(&self, view: &View, byte: i64) -> Run<Lane> {
        let lane = view.store.read(byte, view.element.scalar_bytes)?;
        if self.may_race(view) {
            self.record(view, byte, false)?;
        }
        Ok(lane)
    }

    #[inline]
    pub fn write(&self, view: &View, byte: i64, lane: Lane) -> Run {
        view.store.write(byte, view.element.scalar_bytes, lane)?;
        if self.may_race(view) { self.record(view, byte, true) } else { Ok(()) }
    }

    /// The element at `position`.
    #[inline]
    pub fn load(&self, view: &View, position: i64) -> Run<Content> {
        if view.element.ty.is_scalar() {
            return self.read(view, view.byte(position)).map(Content::Scalar);
        }
        let lanes = lane_bytes(view, position).map(|byte| self.read(view, byte));
        lanes.collect::<Run<_>>().map(Content::Vector)
    }

    #[inline]
    pub fn store(&self, view: &View, position: i64, element: &[Lane]) -> Run {
        lane_bytes(view, position)
            .zip(element)
            .try_for_each(|(byte, &lane)| self.write(view, byte, lane))
    }

    /// Every scalar of `view`, row-major.
    pub fn read_all(&self, view: &View) -> impl Iterator<Item = Run<Lane>> {
        all_bytes(view).map(move |byte| self.read(view, byte))
    }

    /// Fills `view` with the first of `lanes`.
    pub fn write_all(&self, view: &View, lanes: impl IntoIterator<Item = Run<Lane>>) -> Run {
        self.charge(view.count())?;
        all_bytes(view).zip(lanes).try_for_each(|(byte, lane)| self.write(view, byte, lane?))
    }

    /// Copies between views whose sizes differ at most by dims of size 1.
    pub fn copy(&self, source: &View, target: &View) -> Run {
        let (from, to) = (source.sizes.as_slice(), target.sizes.as_slice());
        let is_kept = |size: &&i64| **size != 1;
        let same = from.iter().filter(is_kept).eq(to.iter().filter(is_kept));
        ensure!(
            same => Clash::between(from, to),
            "copies a value of sizes {from:?} to a place of sizes {to:?}"
        );
        self.write_all(target, self.read_all(source))
    }
}

#[inline]
fn lane_bytes(view: &View, position: i64) -> impl Iterator<Item = i64> + use<> {
    let (start, size) = (view.byte(position), view.element.scalar_bytes as i64);
    (0..view.element.lanes as i64).map(move |lane| start.wrapping_add(lane * size))
}

fn all_bytes(view: &View) -> impl Iterator<Item = i64> + use<> {
    let (mut sizes, element) = (view.sizes.clone(), view.element);
    let mut strides: Shape =
        view.strides.iter().map(|step| step.wrapping_mul(element.bytes())).collect();
    if element.lanes != 1 {
        sizes.push(element.lanes as i64);
        strides.push(element.scalar_bytes as i64);
    }
    super::grid::offsets(&sizes, &strides, view.byte(view.offset))
}
