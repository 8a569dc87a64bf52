//! Blocks, branches and loops.

use std::convert::Infallible;

use inkwell::IntPredicate;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{FunctionValue, InstructionOpcode, PhiValue};

use super::{Llvm, Ty, Val, Vals, built};

/// A basic block.
pub type Label<'l> = BasicBlock<'l>;

/// How a loop's counter is compared with its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counter {
    Unsigned,
    Signed,
    /// Signed, and no step takes it past the end of its type.
    Bounded,
}

/// A block with arguments.
pub struct Join<'l> {
    ll: &'l Llvm<'l>,
    pub label: Label<'l>,
    phis: Vec<(PhiValue<'l>, Ty)>,
}

impl<'l> Join<'l> {
    /// Ends the current block with a jump here.
    pub fn arrive(&self, values: &[Val<'l>]) {
        self.expect(values);
        self.ll.jump(self.label);
    }

    /// Notes what the current block passes when its terminator comes here.
    pub fn expect(&self, values: &[Val<'l>]) {
        debug_assert_eq!(values.len(), self.phis.len());
        for ((phi, _), value) in self.phis.iter().zip(values) {
            phi.add_incoming(&[(&value.raw, self.ll.here())]);
        }
    }

    /// Goes on in this block, and gives its arguments.
    pub fn enter(&self) -> Vals<'l> {
        self.ll.enter(self.label);
        self.phis.iter().map(|(phi, ty)| self.ll.val(phi.as_basic_value(), *ty)).collect()
    }
}

impl<'l> Llvm<'l> {
    pub fn here(&self) -> Label<'l> {
        self.builder.get_insert_block().expect("instructions go in a function")
    }

    pub(super) fn current_function(&self) -> FunctionValue<'l> {
        self.here().get_parent().expect("blocks are made in a function")
    }

    pub fn label(&self) -> Label<'l> {
        self.context.append_basic_block(self.current_function(), "")
    }

    /// Goes on at the end of `label`, which moves last so that blocks lie in the order written.
    pub fn enter(&self, label: Label<'l>) {
        let last = self.current_function().get_last_basic_block();
        if let Some(last) = last.filter(|&last| last != label) {
            label.move_after(last).expect("both blocks are in a function");
        }
        self.builder.position_at_end(label);
    }

    /// Runs `build`, which may move the builder anywhere, and then comes back.
    pub fn elsewhere<T>(&self, build: impl FnOnce() -> T) -> T {
        let here = self.here();
        let outcome = build();
        self.builder.position_at_end(here);
        self.resume_line();
        outcome
    }

    /// Runs `build`, which adds no block, ahead of the terminator of `label`.
    pub fn at_end_of<T>(&self, label: Label<'l>, build: impl FnOnce() -> T) -> T {
        self.elsewhere(|| {
            self.builder.position_before(&label.get_terminator().expect("the block is ended"));
            self.resume_line();
            build()
        })
    }

    pub fn join(&'l self, types: impl IntoIterator<Item = Ty>) -> Join<'l> {
        let label = self.label();
        self.elsewhere(|| {
            self.builder.position_at_end(label);
            let phi = |ty: Ty| (built(self.builder.build_phi(ty.raw(self.context), "")), ty);
            Join { ll: self, label, phis: types.into_iter().map(phi).collect() }
        })
    }

    pub fn jump(&self, label: Label<'l>) {
        built(self.builder.build_unconditional_branch(label));
    }

    pub fn branch(&self, condition: Val<'l>, then: Label<'l>, otherwise: Label<'l>) {
        let condition = condition.raw.into_int_value();
        built(self.builder.build_conditional_branch(condition, then, otherwise));
    }

    /// A branch that seldom goes to `rare`.
    pub fn branch_rarely(&'l self, condition: Val<'l>, rare: Label<'l>, usual: Label<'l>) {
        let condition = condition.raw.into_int_value();
        let branch = built(self.builder.build_conditional_branch(condition, rare, usual));
        let [seldom, often] = [1, 2000].map(|weight| self.int(Ty::I32, weight).raw.into());
        let name = self.context.metadata_string("branch_weights").into();
        self.annotate(branch, "prof", &[name, seldom, often]);
    }

    pub fn switch(&self, value: Val<'l>, default: Label<'l>, cases: &[(Val<'l>, Label<'l>)]) {
        let cases: Vec<_> = cases.iter().map(|(key, to)| (key.raw.into_int_value(), *to)).collect();
        built(self.builder.build_switch(value.raw.into_int_value(), default, &cases));
    }

    pub fn unreachable(&self) {
        built(self.builder.build_unreachable());
    }

    /// As [`replace_if`](Self::replace_if), for several values and code that may be refused.
    pub fn try_when<E>(
        &'l self,
        condition: Val<'l>,
        otherwise: &[Val<'l>],
        then: impl FnOnce() -> Result<Vals<'l>, E>,
    ) -> Result<Vals<'l>, E> {
        let (taken, after) = (self.label(), self.join(otherwise.iter().map(|value| value.ty)));
        after.expect(otherwise);
        self.branch(condition, taken, after.label);
        self.enter(taken);
        after.arrive(&then()?);
        Ok(after.enter())
    }

    /// Runs `then` only if `condition` holds.
    pub fn when(&'l self, condition: Val<'l>, then: impl FnOnce()) {
        let Ok(_) = self.try_when::<Infallible>(condition, &[], || {
            then();
            Ok(Vals::new())
        });
    }

    /// What `then` gives if `condition` holds, and else `otherwise`.
    pub fn replace_if(
        &'l self,
        condition: Val<'l>,
        otherwise: Val<'l>,
        then: impl FnOnce() -> Val<'l>,
    ) -> Val<'l> {
        let then = || Ok::<_, Infallible>(Vals::from_elem(then(), 1));
        let Ok(chosen) = self.try_when(condition, &[otherwise], then);
        chosen[0]
    }

    /// What `rare` gives if `condition` holds, which is seldom, and else `usual`.
    pub fn rarely(
        &'l self,
        condition: Val<'l>,
        usual: Val<'l>,
        rare: impl FnOnce() -> Val<'l>,
    ) -> Val<'l> {
        let (taken, after) = (self.label(), self.join([usual.ty]));
        after.expect(&[usual]);
        self.branch_rarely(condition, taken, after.label);
        self.enter(taken);
        after.arrive(&[rare()]);
        after.enter()[0]
    }

    /// A loop over `[start, end)`, with its test at the bottom. `step` is positive.
    pub fn counted_loop<E>(
        &'l self,
        [start, end, step]: [Val<'l>; 3],
        counter: Counter,
        initial: &[Val<'l>],
        body: impl FnOnce(Val<'l>, &[Val<'l>]) -> Result<Vals<'l>, E>,
    ) -> Result<Vals<'l>, E> {
        let less = if counter == Counter::Unsigned { IntPredicate::ULT } else { IntPredicate::SLT };
        let with = |index, carried: &[Val<'l>]| -> Vals { [&[index], carried].concat().into() };
        self.try_when(start.compare_ints(less, end), initial, || {
            // Where the counter may wrap round, it still takes no value twice. This one follows its
            // last.
            let stop = (counter != Counter::Bounded && step.is_constant()).then(|| {
                start + ((end - start - 1).binary(InstructionOpcode::UDiv, step) + 1) * step
            });
            let first = with(start, initial);
            let (head, done) = (self.join(first.iter().map(|value| value.ty)), self.label());
            head.arrive(&first);
            let arguments = head.enter();
            let index = arguments[0];
            let carried = body(index, &arguments[1..])?;
            let next = index + step;
            let again = match stop {
                Some(stop) => next.ne(stop),
                None if counter == Counter::Bounded => next.no_signed_wrap().lt(end),
                None => step.below_unsigned(end - index),
            };
            head.expect(&with(next, &carried));
            self.branch(again, head.label, done);
            self.enter(done);
            Ok(carried)
        })
    }

    /// Runs `body` for each index below `count`.
    pub fn repeat(
        &'l self,
        count: Val<'l>,
        initial: &[Val<'l>],
        body: impl FnOnce(Val<'l>, &[Val<'l>]) -> Vals<'l>,
    ) -> Vals<'l> {
        let range = [self.index(0), count, self.index(1)];
        let body = |index, carried: &[Val<'l>]| Ok::<_, Infallible>(body(index, carried));
        let Ok(carried) = self.counted_loop(range, Counter::Bounded, initial, body);
        carried
    }
}
