//! Verbs that trade the exact meaning of float ops for speed.

use super::structured::OneOrMany;
use super::{samples, verbs};
use crate::diagnostic::{Error, Result};
use crate::dialects::arith::FastMath;
use crate::dialects::func::Func;
use crate::dialects::machine;
use crate::ir::{Attr, Ir, Op};
use crate::transforms::fastmath;

verbs! {
    /// Grants fast-math flags to the float ops that are or lie in the handle's.
    ///
    /// `reassoc` lets a sum change its order, and so be vectorized. `afn` allows cheaper math
    /// functions, `contract` fused multiply-adds, and `arcp` a reciprocal in place of a division.
    /// `nnan`, `ninf` and `nsz` promise that no NaN, infinity or sign of zero matters. `fast` is all
    /// of these. Results may then differ by what the flags allow.
    #[verb(
        each_root,
        keeps = IntegerSafety,
        idle = "no float op here lacks these flags",
        example(samples::ROW_SUM, r#"payload.match_op("linalg.reduce").allow(["reassoc"]);"#)
    )]
    fn allow(ir: &mut Ir, root: Op, flags: OneOrMany<&str>) -> Result<()> {
        let names = match flags {
            OneOrMany::One(name) => vec![name],
            OneOrMany::Many(names) => names,
        };
        fastmath::allow(ir, root, names.into_iter().map(flag_named).collect::<Result<_>>()?);
        Ok(())
    }

    /// Lets the `bf16` contractions of a function take denormal numbers for zero.
    ///
    /// The dot-product instruction of x86 is twice as fast as widening to `f32`, but flushes factors
    /// and sums below 1.2e-38. So native code uses it only in a function that this verb has marked.
    #[verb(each_root, example(samples::ADD, "payload.flush_denormals();"))]
    fn flush_denormals(ir: &mut Ir, op: Op) -> Result<()> {
        if !ir.is::<Func>(op) {
            return Err(ir.error(op, format!("needs a function or a module, not `{}`", ir.name(op))));
        }
        ir.set_attr(op, machine::FLUSH, Attr::bool(true));
        Ok(())
    }
}

fn flag_named(name: &str) -> Result<FastMath> {
    FastMath::DEF.value(name).and_then(FastMath::from_bits).ok_or_else(|| {
        let names: Vec<&str> = FastMath::DEF.cases[1..].iter().map(|case| case.0).collect();
        let error = Error::new(format!("there is no fast-math flag `{name}`")).fault();
        error
            .suggest(name, names.iter().copied())
            .help(format!("the flags are: {}", names.join(", ")))
    })
}
