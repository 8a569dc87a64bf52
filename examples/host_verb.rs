//! A host that gives its users' scripts a verb and a pattern of its own, within limits.

use lanecraft::{
    Arg, Error, FileAccess, Handle, Limits, Module, OpBuilder, Result, Script, ValueHandle,
};

const USER_SCRIPT: &str = r#"
    payload.fuse_multiply_add();
    payload.match_op("linalg.generic").strips(8);
    print(payload.loop_nest());
"#;

/// `ops.strips(lanes)`: vector code for 1-D ops, made of two built-in verbs.
fn strips(ops: &Handle, args: &[Arg]) -> Result<Handle> {
    let &[Arg::Int(lanes)] = args else {
        return Err(Error::new("`strips` takes a number of lanes"));
    };
    let tiled = ops.apply("tile", [Arg::from_iter([lanes])])?;
    tiled.op().apply("masked_vectorize", [Arg::from_iter([lanes])])?;
    Ok(tiled.loops().remove(0))
}

/// `a * b + c` becomes `fma(a, b, c)`.
fn multiply_add(sum: &Handle, b: &OpBuilder) -> Result<Option<Vec<ValueHandle>>> {
    let terms = sum.operands()?;
    match terms[0].definition()? {
        Some(product) if product.name()? == "arith.mulf" => {
            let operands = [product.operands()?, vec![terms[1].clone()]].concat();
            b.create("math.fma", &operands, &[], &[])?.results().map(Some)
        }
        _ => Ok(None),
    }
}

fn main() -> Result<()> {
    let script = Script::new(USER_SCRIPT)
        .verb("strips", strips)
        .pattern("fuse_multiply_add", "arith.addf", multiply_add)
        .limits(Limits { steps: 10_000, files: FileAccess::Denied, ..Limits::default() })
        .on_print(|line| println!("{line}"));
    let module = Module::parse(include_str!("payloads/axpy.mlir"))?;
    module.run(&script)?;
    println!("{} fused", module.root().match_op("math.fma")?.len());
    Ok(())
}
