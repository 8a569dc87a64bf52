//! The `scf` ops that run one of their regions, once.

use rustc_hash::FxHashSet;

use super::regions::verify_yield;
use super::{BRANCH_SIZES, Yield, verify_branches, verify_region};
use crate::ir::{
    Block, Builder, Ir, Op, Point, Region, Type, Value, Values, Verdict, is, kind, op, require,
};

op! {
    /// Runs one of two regions. Without results, the second may be empty.
    If "scf.if" {
        operands { condition: One(is::I1) }
        results { results: Many(is::ANY) }
        regions { then_region, else_region }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK,
        interfaces: [BRANCH_SIZES],
        format: "$condition @arrow_results @branches attr-dict",
        verify: |ir, op| verify_branches(ir, op, Yield::DEF),
        terminator: Yield::DEF,
    }

    /// Runs the region of the case that equals `arg`, or else the default region.
    IndexSwitch "scf.index_switch" {
        operands { arg: One(is::INDEX) }
        attributes { cases: kind::I64s }
        results { results: Many(is::ANY) }
        regions { default_region, first_case_region }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK | VARIADIC_REGIONS,
        interfaces: [BRANCH_SIZES],
        format: "$arg attr-dict (`->` type($results)^)? @index_switch_cases",
        verify: verify_index_switch,
        terminator: Yield::DEF,
    }

    /// Runs a region, which may have several blocks.
    ExecuteRegion "scf.execute_region" {
        optional { no_inline: kind::Unit }
        results { results: Many(is::ANY) }
        regions { region }
        traits: KNOWN_EFFECTS,
        format: "@arrow_results (`no_inline` $no_inline^)? $region attr-dict",
        verify: verify_execute_region,
    }
}

impl If {
    /// Each closure gives its branch's results. An `else` with nothing in it is left out.
    pub fn create(
        b: &mut Builder,
        condition: Value,
        types: &[Type],
        then: impl FnOnce(&mut Builder) -> Values,
        otherwise: impl FnOnce(&mut Builder) -> Values,
    ) -> Self {
        let new = Self::build(b, condition, types);
        b.fill_region(new, 0, &[], |b, _| {
            let values = then(b);
            Yield::build(b, &values);
        });
        let last = b.fill_region(new, 1, &[], |b, _| {
            let values = otherwise(b);
            Yield::build(b, &values)
        });
        if types.is_empty() && b.previous(last).is_none() {
            let region = new.else_region(b);
            b.erase(last);
            b.set_blocks(region, &[]);
        }
        new
    }

    /// Builds an `if` just before `op`, and moves `op` into it. Its users get the results.
    pub fn around(
        ir: &mut Ir,
        op: Op,
        condition: Value,
        otherwise: impl FnOnce(&mut Builder) -> Values,
    ) -> Self {
        let (results, b) = (Values::from_slice(ir.results(op)), &mut ir.before(op));
        let new = Self::create(b, condition, &b.types(&results), |_| results.clone(), otherwise);
        let end = b.terminator(new.then_block(b));
        for (inner, outer) in results.into_iter().zip(new.results(b)) {
            b.replace_uses_if(inner, outer, |_, used| used.op != end);
        }
        b.insert(op, Point::Before(end));
        new
    }

    pub fn then_block(self, ir: &Ir) -> Block {
        ir.body(self)
    }

    pub fn else_block(self, ir: &Ir) -> Option<Block> {
        ir.entry(self.else_region(ir))
    }
}

impl IndexSwitch {
    /// One region for each of [`cases`](Self::cases).
    pub fn case_regions(self, ir: &Ir) -> &[Region] {
        &ir.regions(self)[1..]
    }

    /// The region that runs when `arg` is `value`.
    pub fn region_for(self, ir: &Ir, value: i64) -> Region {
        let case = self.cases(ir).iter().position(|&case| case == value);
        case.map_or(self.default_region(ir), |case| self.case_regions(ir)[case])
    }
}

fn verify_index_switch(ir: &Ir, op: Op) -> Verdict {
    let cases = IndexSwitch(op).cases(ir);
    require!(ir.regions(op).len() == cases.len() + 1, "needs one region for each case");
    let mut seen = FxHashSet::default();
    if let Some(twice) = cases.iter().find(|&&case| !seen.insert(case)) {
        return Err(format!("has case {twice} twice"));
    }
    let results = ir.types(ir.results(op));
    let verify = |&region| verify_region(ir, region, &[], Yield::DEF, Some(&results));
    ir.regions(op).iter().try_for_each(verify)
}

fn verify_execute_region(ir: &Ir, op: Op) -> Verdict {
    let region = ExecuteRegion(op).region(ir);
    let entry = ir.entry(region).ok_or("needs at least one block")?;
    require!(ir.arguments(entry).is_empty(), "needs a region without arguments");
    let results = ir.types(ir.results(op));
    let ends = ir.blocks(region).iter().filter_map(|&block| ir.last_op(block));
    ends.filter(|&end| ir.is::<Yield>(end)).try_for_each(|end| verify_yield(ir, end, &results))
}
