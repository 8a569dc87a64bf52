//! The ops that front ends leave, against plain Rust: on both engines, and under `auto`.

mod complex;
mod globals;
mod messages;
mod tm_tensor;

use lanecraft::runtime::{Array, Datum, Native};
use lanecraft::{Kernel, Module, Script};

/// `@main` of `payload` in the interpreter, as native code, and as native code after `auto`.
fn engines(payload: &str) -> [Kernel; 3] {
    let module = Module::parse(payload).unwrap();
    let plain = [module.interpret("main").unwrap(), module.compile("main").unwrap()];
    module.run(&Script::new(r#"import "auto" as auto;"#)).unwrap();
    let [interpreted, compiled] = plain;
    [interpreted, compiled, module.compile("main").unwrap()]
}

fn array<T: Native>(shape: &[usize], elements: &[T]) -> Datum {
    let shape: Vec<i64> = shape.iter().map(|&size| size as i64).collect();
    Array::from_slice(&shape, elements).unwrap().into()
}

fn elements<T: Native>(datum: &Datum) -> Vec<T> {
    datum.as_array().unwrap().as_slice().unwrap().to_vec()
}
