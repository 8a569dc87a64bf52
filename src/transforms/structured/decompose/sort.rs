//! `tm_tensor.sort` and `tm_tensor.topk` as loops over each row.
//!
//! A *record* is one element of each operand. A sort is a bottom-up merge sort between the two
//! halves of a scratch tensor, with no branch on the data. If only the first few records of a row
//! are ever used, as after PyTorch's `topk`, each record is instead inserted into a sorted list of
//! that length, which most records miss at the cost of one comparison.
//!
//! One record *precedes* another if the region says so of them in this order and not in the other.
//! So both methods are stable, whether the region tests `<` or `<=`. Whatever it answers, as for
//! NaN, every index stays in bounds and no record is lost or doubled.

use smallvec::smallvec;

use super::Pieces;
use crate::dialects::arith::{self, CmpIPredicate as Is};
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::dialects::tm_tensor::{Sort, TopK};
use crate::dialects::{math, scf, tensor};
use crate::ir::{Builder, Ir, Mixed, Mixeds, Op, OpDef, Type, Value, ValueMap, Values};
use crate::transforms::tabulate::for_each_point;
use crate::transforms::temporaries::empty;

/// An insertion walks the whole list, so a longer one is worth it only for a row of this many times
/// its length, where few records are inserted.
const LONGEST_LIST: i64 = 32;

/// Whether one record precedes another.
type Order<'a> = &'a dyn Fn(&mut Builder, &[Value], &[Value]) -> Value;

/// One row of some tensors.
#[derive(Clone, Copy)]
struct Row<'a> {
    start: &'a [Value],
    along: usize,
}

impl Row<'_> {
    fn at(self, position: Value) -> Values {
        let mut indices = Values::from_slice(self.start);
        indices[self.along] = position;
        indices
    }

    fn read(self, b: &mut Builder, tensors: &[Value], position: Value) -> Values {
        tensors.iter().map(|&tensor| shaped::read_element(b, tensor, &self.at(position))).collect()
    }

    fn write(
        self,
        b: &mut Builder,
        record: &[Value],
        tensors: &[Value],
        position: Value,
    ) -> Values {
        let write = |(&element, &tensor): (&Value, &Value)| {
            tensor::Insert::build(b, element, tensor, &self.at(position)).result(b)
        };
        record.iter().zip(tensors).map(write).collect()
    }
}

fn for_each_row(
    b: &mut Builder,
    along: usize,
    outputs: &[Value],
    body: impl Fn(&mut Builder, Row, &[Value]) -> Values,
) -> Values {
    let mut sizes = shaped::dims(b, outputs[0]);
    sizes[along] = 1.into();
    for_each_point(b, &sizes, outputs, &|b, start, carried| body(b, Row { start, along }, carried))
}

/// A loop from 0 to `end`.
fn count(
    b: &mut Builder,
    end: impl Into<Mixed>,
    inits: &[Value],
    body: impl FnOnce(&mut Builder, Value, &[Value]) -> Values,
) -> Values {
    let all = scf::For::create(b, 0.into(), end.into(), 1.into(), inits, body);
    b.results(all).into()
}

fn pick(b: &mut Builder, condition: Value, yes: &[Value], no: &[Value]) -> Values {
    yes.iter()
        .zip(no)
        .map(|(&yes, &no)| b.value(arith::Select::DEF, &[condition, yes, no]))
        .collect()
}

/// `def` of an index and a number.
fn with(b: &mut Builder, def: &'static OpDef, index: Value, number: i64) -> Value {
    let number = arith::index(b, number);
    b.value(def, &[index, number])
}

/// What the region of `op` says of two records, and of the same two the other way round.
fn ask(b: &mut Builder, op: Op, first: &[Value], second: &[Value]) -> [Value; 2] {
    [(first, second), (second, first)].map(|(first, second)| {
        let pairs: Values = first.iter().zip(second).flat_map(|(&x, &y)| [x, y]).collect();
        b.clone_body(b.body(op), &pairs, &mut ValueMap::default())[0]
    })
}

pub(super) fn sort(b: &mut Builder, op: Sort) -> Pieces {
    let (inputs, along) = (op.outputs(b), op.dimension(b) as usize);
    let precedes: Order = &|b, first, second| {
        let [forward, backward] = ask(b, op.0, first, second);
        arith::compare(b, forward, Is::Ugt, backward)
    };
    let (length, kept) = (shaped::dim(b, inputs[0], along), used_length(b, op));
    let fresh = |&input: &Value| {
        let mut sizes = typed_dims(b, input);
        sizes[along] = kept.map_or(sizes[along], Mixed::Static);
        empty(b, b.ty(input), &sizes)
    };
    let outputs: Values = inputs.iter().map(fresh).collect();
    let results = for_each_row(b, along, &outputs, |b, row, outputs| match kept {
        Some(kept) => select(b, row, (&inputs, length), (outputs, kept), precedes),
        None => merge_sort(b, row, (&inputs, length), outputs, precedes),
    });
    Pieces { ops: vec![], results }
}

/// How many records at the start of each row are used, if those are few and not all.
fn used_length(ir: &Ir, op: Sort) -> Option<i64> {
    let along = op.dimension(ir) as usize;
    let end = |user: Op| {
        let slice = Slice::of(ir, ir.cast::<tensor::ExtractSlice>(user)?);
        let [offset, size, stride] = slice.lists().map(|list| list[along].as_static());
        offset?.checked_add(size?).filter(|_| stride == Some(1))
    };
    let mut users = ir.results(op).iter().flat_map(|&result| ir.users(result));
    let used = users.try_fold(1, |longest, user| Some(end(user)?.max(longest)))?;
    let length = ir.ty(op.outputs(ir)[0]).shape()[along];
    let is_rare = used <= (length / LONGEST_LIST).min(8 * LONGEST_LIST);
    ((used <= LONGEST_LIST || is_rare) && !(0..=used).contains(&length)).then_some(used)
}

fn merge_sort(
    b: &mut Builder,
    row: Row,
    (inputs, length): (&[Value], Mixed),
    outputs: &[Value],
    precedes: Order,
) -> Values {
    let (zero, end) = (arith::index(b, 0), arith::value_of(b, length));
    let copy =
        |b: &mut Builder, (from, sources): (Row, &[Value]), (to, targets): (Row, &[Value])| {
            count(b, length, targets, |b, position, targets| {
                let record = from.read(b, sources, position);
                to.write(b, &record, targets, position)
            })
        };
    let sizes: Mixeds = smallvec![2.into(), length];
    let scratch: Values =
        inputs.iter().map(|&it| tensor::empty(b, &sizes, b.ty(it).element())).collect();
    let scratch = copy(b, (row, inputs), (Row { start: &[zero; 2], along: 1 }, &scratch));
    // As many passes as the last position has bits.
    let some = with(b, &arith::MAXSI, end, 1);
    let last = with(b, &arith::SUBI, some, 1);
    let (bits, spare) = (arith::index(b, 64), b.value(&math::CTLZ, &[last]));
    let passes = b.value(&arith::SUBI, &[bits, spare]);
    let scratch = count(b, passes, &scratch, |b, pass, scratch| {
        merge_runs(b, pass, scratch, [last, end], precedes)
    });
    let half = with(b, &arith::ANDI, passes, 1);
    copy(b, (Row { start: &[half, zero], along: 1 }, &scratch), (row, outputs))
}

/// Merges each two runs of `2^pass` records of one half of `scratch` into the other half.
fn merge_runs(
    b: &mut Builder,
    pass: Value,
    scratch: &[Value],
    [last, length]: [Value; 2],
    precedes: Order,
) -> Values {
    let (one, half) = (arith::index(b, 1), with(b, &arith::ANDI, pass, 1));
    let (run, other_half) = (b.value(&arith::SHLI, &[one, pass]), with(b, &arith::XORI, half, 1));
    let (from, to) = ([half, one], [other_half, one]);
    let [from, to] = [&from, &to].map(|start| Row { start, along: 1 });
    let step = with(b, &arith::SHLI, run, 1);
    let all =
        scf::For::create(b, 0.into(), length.into(), step.into(), scratch, |b, start, scratch| {
            let [middle, end] = [run, step].map(|offset| {
                let end = b.value(&arith::ADDI, &[start, offset]);
                b.value(&arith::MINSI, &[end, length])
            });
            let inits = [&[start, middle], scratch].concat();
            let merged =
                scf::For::create(b, start.into(), end.into(), 1.into(), &inits, |b, at, state| {
                    let ([left, right], scratch) = ([state[0], state[1]], &state[2..]);
                    // The head of a run that has ended is read, but never taken.
                    let [first, second] = [left, right].map(|head| {
                        let inside = b.value(&arith::MINSI, &[head, last]);
                        from.read(b, scratch, inside)
                    });
                    let (has_right, is_less) =
                        (arith::compare(b, right, Is::Slt, end), precedes(b, &second, &first));
                    let (lacks_left, wins) = (
                        arith::compare(b, left, Is::Sge, middle),
                        b.value(&arith::ANDI, &[has_right, is_less]),
                    );
                    let takes_right = b.value(&arith::ORI, &[lacks_left, wins]);
                    let record = pick(b, takes_right, &second, &first);
                    let (taken, next) = (
                        arith::cast(b, takes_right, Type::INDEX, false),
                        with(b, &arith::ADDI, left, 1),
                    );
                    let heads = [
                        b.value(&arith::SUBI, &[next, taken]),
                        b.value(&arith::ADDI, &[right, taken]),
                    ];
                    heads.into_iter().chain(to.write(b, &record, scratch, at)).collect()
                });
            b.results(merged)[2..].into()
        });
    b.results(all).into()
}

/// Fills `lists`, of `kept` records, with the first that a sort of `inputs` would give.
fn select(
    b: &mut Builder,
    row: Row,
    (inputs, length): (&[Value], Mixed),
    (lists, kept): (&[Value], i64),
    precedes: Order,
) -> Values {
    let length = arith::value_of(b, length);
    let first = with(b, &arith::MINSI, length, kept);
    let lists = count(b, first, lists, |b, position, lists| {
        let record = row.read(b, inputs, position);
        let (lists, last) = insert(b, row, &record, (lists, position.into()), precedes);
        row.write(b, &last, &lists, position)
    });
    let rest =
        scf::For::create(b, kept.into(), length.into(), 1.into(), &lists, |b, position, lists| {
            let record = row.read(b, inputs, position);
            offer(b, row, &record, (lists, kept.into()), precedes)
        });
    b.results(rest).into()
}

/// Inserts `record` into sorted `lists` if it precedes their last, which then drops out.
fn offer(
    b: &mut Builder,
    row: Row,
    record: &[Value],
    (lists, length): (&[Value], Mixed),
    precedes: Order,
) -> Values {
    let end = arith::value_of(b, length);
    let last = with(b, &arith::SUBI, end, 1);
    let last = row.read(b, lists, last);
    let (belongs, types) = (precedes(b, record, &last), b.types(lists));
    let inserted = |b: &mut Builder| insert(b, row, record, (lists, length), precedes).0;
    let choice = scf::If::create(b, belongs, &types, inserted, |_| lists.into());
    b.results(choice).into()
}

/// Inserts `record` among the first `length` of sorted `lists`. Also gives the record left over.
fn insert(
    b: &mut Builder,
    row: Row,
    record: &[Value],
    (lists, length): (&[Value], Mixed),
    precedes: Order,
) -> (Values, Values) {
    let state = count(b, length, &[lists, record].concat(), |b, position, state| {
        let (lists, moving) = state.split_at(record.len());
        let held = row.read(b, lists, position);
        let yields = precedes(b, record, &held);
        let (stays, moves) = (pick(b, yields, moving, &held), pick(b, yields, &held, moving));
        row.write(b, &stays, lists, position).into_iter().chain(moves).collect()
    });
    (state[..record.len()].into(), state[record.len()..].into())
}

pub(super) fn top_k(b: &mut Builder, op: TopK) -> Pieces {
    let (inputs, outputs, along) = (op.inputs(b), op.outputs(b), op.dimension(b) as usize);
    let precedes: Order = &|b, first, second| {
        let [forward, backward] = ask(b, op.0, &first[..1], &second[..1]);
        let is_tie = arith::compare(b, forward, Is::Eq, backward);
        let is_earlier = arith::compare(b, first[1], Is::Slt, second[1]);
        pick(b, is_tie, &[is_earlier], &[forward])[0]
    };
    let (length, kept) = (shaped::dim(b, inputs[0], along), shaped::dim(b, outputs[0], along));
    // An empty list has no last record to compare with.
    let (has_room, zero) = (arith::compare(b, kept, Is::Sgt, 0), arith::index(b, 0));
    let length = arith::value_of(b, length);
    let length = pick(b, has_room, &[length], &[zero])[0];
    let results = for_each_row(b, along, &outputs, |b, row, lists| {
        count(b, length, lists, |b, position, lists| {
            let mut record = row.read(b, &inputs, position);
            if record.len() == 1 {
                record.push(arith::cast(b, position, b.ty(lists[1]).element(), true));
            }
            offer(b, row, &record, (lists, kept), precedes)
        })
    });
    Pieces { ops: vec![], results }
}
