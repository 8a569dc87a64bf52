//! MLIR's passes on affine loops. Each leaves alone what its verb refuses, as the pass does.

use super::boundaries::option;
use super::plan::{Kind, Plan, list};
use crate::diagnostic::Result;

/// Deeper nests are left as they are.
const DEEPEST_BAND: usize = 8;

type Pass = fn(&mut Plan) -> Result<()>;

pub static PASSES: &[(&str, Pass)] = &[
    ("affine-loop-tile", tile),
    ("affine-loop-unroll", unroll),
    ("affine-loop-unroll-jam", unroll_and_jam),
    ("affine-parallelize", parallelize),
];

/// The positive numbers of the option `name`; none if it is not given, or is -1.
fn numbers(plan: &Plan, name: &str) -> Result<Option<Vec<i64>>> {
    let Some(text) = option(plan.step, name) else { return Ok(None) };
    let words = text.trim_matches(['[', ']', '{', '}']).split(',').map(str::trim);
    let numbers = words.map(|word| word.parse().ok().filter(|&it: &i64| it > 0 || it == -1));
    match numbers.collect::<Option<Vec<i64>>>() {
        Some(numbers) if numbers == [-1] => Ok(Some(vec![])),
        Some(numbers) if !numbers.contains(&-1) => Ok(Some(numbers)),
        _ => Err(plan.step.error(format!("needs positive numbers as `{name}`"))),
    }
}

/// As in MLIR, the loops beyond `tile-sizes` get 4. With no sizes, 32 suits most caches.
fn tile(plan: &mut Plan) -> Result<()> {
    let (each, all) = (numbers(plan, "tile-sizes")?, numbers(plan, "tile-size")?);
    let all = all.and_then(|sizes| sizes.first().copied());
    let size = |level: usize| match (all, &each) {
        (Some(size), _) => size,
        (None, Some(sizes)) => sizes.get(level).copied().unwrap_or(4),
        (None, None) => 32,
    };
    // The deepest first, as tiling makes a nest deeper.
    for depth in (1..=DEEPEST_BAND).rev() {
        plan.call_on(plan.target().find(Kind::Band(depth)), "tile", [list((0..depth).map(size))]);
        plan.where_possible();
    }
    Ok(())
}

fn unroll(plan: &mut Plan) -> Result<()> {
    let is_full = option(plan.step, "unroll-full").is_some_and(|it| it != "false" && it != "0");
    let factor = numbers(plan, "unroll-factor")?.map_or(Some(4), |it| it.first().copied());
    let factor = factor.filter(|_| !is_full).map(Into::into);
    plan.call_on(plan.target().find(Kind::InnermostLoop), "unroll", factor);
    plan.where_possible();
    Ok(())
}

fn unroll_and_jam(plan: &mut Plan) -> Result<()> {
    let factor = numbers(plan, "unroll-jam-factor")?.and_then(|it| it.first().copied());
    let nests = plan.target().find(Kind::OutermostLoop);
    plan.call_on(nests, "unroll_and_jam", [factor.unwrap_or(4).into()]);
    plan.where_possible();
    Ok(())
}

fn parallelize(plan: &mut Plan) -> Result<()> {
    plan.call_on(plan.target().find(Kind::Named("affine.for")), "to_parallel", []);
    plan.where_possible();
    Ok(())
}
