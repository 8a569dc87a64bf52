//! Elimination, bounds and distance vectors agree with trying every point.

use std::collections::BTreeSet;

use fastrand::Rng;
use lanecraft::analysis::bounds::{self, Bounds, Row, System};
use lanecraft::analysis::dependence::{Dependences, ElementAccess};
use lanecraft::diagnostic::Source;
use lanecraft::dialects::scf::Loop;
use lanecraft::syntax;

use crate::support::seeds;

/// The factors of the unknowns, and a constant.
#[derive(Clone, Debug)]
struct Form(Vec<i64>, i64);

impl Form {
    fn random(rng: &mut Rng, unknowns: usize, factor: i64, constant: i64) -> Self {
        let factors = (0..unknowns).map(|_| rng.i64(-factor..=factor)).collect();
        Self(factors, rng.i64(-constant..=constant))
    }

    fn at(&self, point: &[i64]) -> i64 {
        self.0.iter().zip(point).map(|(factor, value)| factor * value).sum::<i64>() + self.1
    }

    fn row(&self) -> Row {
        let terms = self.0.iter().enumerate();
        terms.fold(Row::constant(self.1), |row, (at, &factor)| row + Row::atom(at) * factor)
    }

    fn text(&self) -> String {
        format!("i * {} + j * {} + {}", self.0[0], self.0[1], self.1)
    }
}

#[test]
fn elimination_loses_no_point_and_seldom_invents_one() {
    const SIDE: i64 = 4;
    let range = || -SIDE..=SIDE;
    let cube: Vec<[i64; 3]> =
        range().flat_map(|x| range().flat_map(move |y| range().map(move |z| [x, y, z]))).collect();
    let (mut empty, mut shown) = (0, 0);
    for seed in seeds(400) {
        let (rng, mut system) = (&mut Rng::with_seed(seed), System::default());
        for (unknown, sign) in (0..3).flat_map(|unknown| [(unknown, 1), (unknown, -1)]) {
            system.require_nonnegative(Row::atom(unknown) * sign + SIDE);
        }
        let mut points = cube.clone();
        for _ in 0..rng.usize(1..6) {
            let form = Form::random(rng, 3, 4, 9);
            if rng.u8(..4) == 0 {
                system.require_zero(form.row());
                points.retain(|point| form.at(point) == 0);
            } else {
                system.require_nonnegative(form.row());
                points.retain(|point| form.at(point) >= 0);
            }
        }
        let (goal, is_empty) = (Form::random(rng, 3, 3, 5), system.clone().is_empty());
        match points.iter().map(|point| goal.at(point)).min() {
            Some(least) => {
                let (bound, has_none) = system.least(&goal.row());
                assert!(!is_empty && !has_none, "seed {seed}");
                assert!(bound.is_some_and(|bound| bound <= least), "seed {seed}");
            }
            None => (empty, shown) = (empty + 1, shown + u32::from(is_empty)),
        }
    }
    assert!(shown * 10 >= empty * 9, "{shown} of {empty} empty systems were shown to be");
}

/// A triangular nest with a store in one branch of an `if`, and a load after it.
struct Nest {
    step: i64,
    conditions: [Form; 2],
    is_affine: bool,
    in_else: bool,
    /// Of the store and of the load.
    subscripts: [Form; 2],
}

impl Nest {
    fn random(rng: &mut Rng) -> Self {
        Self {
            step: rng.i64(1..=3),
            conditions: [(); 2].map(|()| Form::random(rng, 2, 1, 5)),
            is_affine: rng.bool(),
            in_else: rng.bool(),
            subscripts: [(); 2].map(|()| Form::random(rng, 2, 2, 3)),
        }
    }

    fn text(&self) -> String {
        let [first, second] = self.conditions.each_ref().map(Form::text);
        let [stored, loaded] = self
            .subscripts
            .each_ref()
            .map(|form| form.text().replace('i', "%i").replace('j', "%j"));
        let store = format!("affine.store %x, %m[{stored} + 50] : memref<100xf32>");
        let (then, otherwise) = if self.in_else { ("", &*store) } else { (&*store, "") };
        let branch = match self.is_affine {
            true => format!("affine.if affine_set<(i, j) : ({first} >= 0, {second} == 0)>(%i, %j)"),
            false => format!(
                "%zero = arith.constant 0 : index
                %a = affine.apply affine_map<(i, j) -> ({first})>(%i, %j)
                %b = affine.apply affine_map<(i, j) -> ({second})>(%i, %j)
                %p = arith.cmpi sge, %a, %zero : index
                %q = arith.cmpi eq, %b, %zero : index
                %both = arith.andi %p, %q : i1
                scf.if %both"
            ),
        };
        format!(
            "func.func @f(%m: memref<100xf32>, %x: f32) {{
              affine.for %i = 0 to 7 {{
                affine.for %j = 1 to affine_map<(i) -> (i + 3)>(%i) step {} {{
                  {branch} {{ {then} }} else {{ {otherwise} }}
                  %v = affine.load %m[{loaded} + 50] : memref<100xf32>
                }}
              }}
              return
            }}",
            self.step
        )
    }

    /// Each access as it happens: which of the two, its iteration, and its element.
    fn trace(&self) -> Vec<(usize, [i64; 2], i64)> {
        let columns = |i| (1..i + 3).step_by(self.step as usize).map(move |j| [i, j]);
        let mut trace = vec![];
        for point in (0..7).flat_map(columns) {
            let holds = self.conditions[0].at(&point) >= 0 && self.conditions[1].at(&point) == 0;
            for access in usize::from(holds == self.in_else)..2 {
                trace.push((access, point, self.subscripts[access].at(&point) + 50));
            }
        }
        trace
    }
}

#[test]
fn bounds_and_distances_cover_what_happens_and_little_more() {
    let (mut reported, mut real) = (0, 0);
    for seed in seeds(150) {
        let nest = Nest::random(&mut Rng::with_seed(seed));
        let (text, trace) = (nest.text(), nest.trace());
        let module = syntax::parse(Source::new("nest", &text)).unwrap();
        let ir = module.unit(module.functions()[0]);
        let accesses = ir.find::<ElementAccess>(ir.root());
        for &(access, _, element) in &trace {
            let subscript = &bounds::of_map(ir, &accesses[access].place(ir).1)[0];
            let known = Bounds::at(ir, accesses[access]);
            let range = known.lower(subscript).unwrap()..=known.upper(subscript).unwrap();
            assert!(range.contains(&element), "seed {seed}: {element}, {range:?}\n{text}");
        }

        let dependences = Dependences::of(ir, ir.find::<Loop>(ir.root())[0]).unwrap();
        let (vectors, mut used) = (dependences.vectors(), BTreeSet::new());
        for (at, &(first, from, element)) in trace.iter().enumerate() {
            let meets = |later: &&(usize, _, i64)| later.2 == element && first * later.0 == 0;
            for &(second, to, _) in trace[at + 1..].iter().filter(meets) {
                let ends = [accesses[first].0, accesses[second].0];
                let steps = [to[0] - from[0], (to[1] - from[1]) / nest.step];
                let covering = vectors.iter().position(|vector| {
                    [vector.dependence.first.op, vector.dependence.second.op] == ends
                        && vector.distances.iter().zip(steps).all(|(distance, steps)| {
                            distance.least <= Some(steps) && distance.most >= Some(steps)
                        })
                });
                used.insert(covering.unwrap_or_else(|| panic!("seed {seed}: {steps:?}\n{text}")));
            }
        }
        (reported, real) = (reported + vectors.len(), real + used.len());
    }
    assert!(real * 100 >= reported * 95, "only {real} of {reported} dependences are real");
}
