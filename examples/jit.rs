//! Schedules a matmul, compiles it in this process, and calls it on `ndarray` views.

use lanecraft::ndarray::{Array2, array};
use lanecraft::{Module, Script};

fn main() -> lanecraft::Result<()> {
    let module = Module::parse(include_str!("payloads/matmul.mlir"))?;
    module.run(&Script::new(include_str!("scripts/matmul.rhai")).define("rows", 4))?;
    let matmul = module.compile("matmul")?;

    let a = array![[1.0f32, 2.0, 3.0], [4.0, 5.0, 6.0]];
    let mut c = Array2::<f32>::zeros((2, 2));
    matmul.call([a.view().into(), a.t().into(), c.view_mut().into()])?;
    println!("{c}");

    // Sizes that disagree never reach native code.
    let refusal = matmul.call([a.view().into(), a.view().into(), c.view_mut().into()]).err();
    println!("{}", refusal.as_ref().map_or("accepted", |error| error.message()));
    Ok(())
}
