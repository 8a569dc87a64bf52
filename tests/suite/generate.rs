//! What the generators of random programs share.

use std::fmt::{Display, Write};

use fastrand::Rng;

/// A random program.
#[derive(Clone, Default)]
pub struct Case {
    pub payload: String,
    /// The module whose public functions the transformed one has to agree with.
    pub reference: String,
    /// A script that suits it and must not refuse, if it has one.
    pub script: String,
    /// Shapes that suit the arguments of its `@f`, if they are known.
    pub shapes: Vec<Vec<usize>>,
}

impl From<String> for Case {
    fn from(payload: String) -> Self {
        Self { reference: payload.clone(), payload, ..Self::default() }
    }
}

/// MLIR text in the making, whose values are numbered as they come.
#[derive(Default)]
pub struct Code {
    pub text: String,
    pub names: usize,
}

impl Code {
    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    pub fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    /// Adds an op with one result, and gives the result's name.
    pub fn emit(&mut self, op: String) -> String {
        let name = self.name();
        self.line(format!("  {name} = {op}"));
        name
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The text of a type such as `tensor<?x4xf32>`.
pub fn shaped(container: &str, sizes: &[usize], dynamic: &[bool], element: &str) -> String {
    let dim =
        |(size, &dynamic): (&usize, &bool)| if dynamic { "?x".into() } else { format!("{size}x") };
    format!("{container}<{}{element}>", sizes.iter().zip(dynamic).map(dim).collect::<String>())
}
