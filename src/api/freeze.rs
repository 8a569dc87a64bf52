//! Weights that are arguments, made constants.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Module;
use crate::diagnostic::{Error, Result};
use crate::dialects::func::{self, Func};
use crate::ir::{self, Attr, Dense, Type};
use crate::runtime::{self, Archive, Datum, scalar_bytes};
use crate::syntax;
use crate::transforms::freeze::Frozen;

impl Module {
    /// Gives the parameters of `function` at these positions the values that they will always have.
    /// They become constants and leave the signature, so that a script can pack them ahead of time.
    pub fn freeze(
        &self,
        function: &str,
        values: impl IntoIterator<Item = (usize, Datum)>,
    ) -> Result<()> {
        let inputs = self.inputs_of(function)?;
        let mut constants = vec![None; inputs.len()];
        for (position, datum) in values {
            let missing =
                || Error::new(format!("`{function}` has no parameter at position {position}"));
            let ty = *inputs.get(position).ok_or_else(missing)?;
            let constant = constant(
                ty,
                &if let Datum::Array(array) = datum { Datum::of_kind(array, ty) } else { datum },
            );
            constants[position] = Some(constant.map_err(|error| about(error, function, position))?);
        }
        self.apply(vec![Frozen { function: function.into(), constants }])
    }

    /// Freezes each parameter of a public function for which a `.npz` or `.safetensors` file has an
    /// array: one of the parameter's name, or `arr_0`, `arr_1` and so on by its position.
    pub fn freeze_from(&self, path: impl AsRef<Path>) -> Result<()> {
        let (mut archive, mut all) = (Archive::load(&path)?, vec![]);
        // Several functions may share a weight.
        let mut known = FxHashMap::<(String, Type), Attr>::default();
        for function in self.public_functions() {
            let (inputs, names) = (self.inputs_of(&function)?, self.parameter_names(&function)?);
            let mut constants = vec![];
            for (at, array) in archive.take_parameters(&names).into_iter().enumerate() {
                let (key, ty) = ((names[at].clone(), inputs[at]), inputs[at]);
                if let Some(array) = array {
                    let made = runtime::stored_argument(array, ty).and_then(|it| constant(ty, &it));
                    known.insert(key.clone(), made.map_err(|error| about(error, &function, at))?);
                }
                constants.push(known.get(&key).cloned());
            }
            all.extend(
                constants
                    .iter()
                    .any(Option::is_some)
                    .then(|| Frozen { function: function.into(), constants }),
            );
        }
        if all.is_empty() {
            let error = Error::new(format!(
                "no array of `{}` is named as a parameter is",
                path.as_ref().display()
            ));
            return Err(error
                .help("call the array for `%weight` `weight`, or `arr_1` if that is the second"));
        }
        self.apply(all)
    }

    fn apply(&self, all: Vec<Frozen>) -> Result<()> {
        let root = self.root();
        let payload = &mut *root.payload.borrow_mut();
        payload
            .module
            .transaction(|module| all.iter().try_for_each(|frozen| frozen.apply(module)))?;
        payload.frozen.extend(all);
        Ok(())
    }

    fn public_functions(&self) -> Vec<String> {
        let module = self.ir();
        let public =
            func::definitions(&module).filter(|(unit, it)| it.is_public(module.unit(*unit)));
        public.map(|(unit, it)| it.sym_name(module.unit(unit)).to_string()).collect()
    }

    fn inputs_of(&self, function: &str) -> Result<&'static [Type]> {
        let module = self.ir();
        func::definition(&module, function)
            .map(|(unit, it): (_, Func)| it.inputs(module.unit(unit)))
    }

    /// The names that the text gives to the parameters that `function` still has.
    pub(super) fn parameter_names(&self, function: &str) -> Result<Vec<String>> {
        let root = self.root();
        let payload = root.payload.borrow();
        let (unit, found) = func::definition(&payload.module, function)?;
        let (ir, steps) = (
            payload.module.unit(unit),
            payload.frozen.iter().filter(|it| *it.function == *function),
        );
        let count =
            steps.clone().next().map_or(found.inputs(ir).len(), |first| first.constants.len());
        let mut names: Vec<String> =
            ir.origin(found).parameters(count).into_iter().map(String::from).collect();
        for step in steps {
            let mut constants = step.constants.iter();
            names.retain(|_| constants.next().is_none_or(Option::is_none));
        }
        names.resize(found.inputs(ir).len(), String::new());
        Ok(names)
    }

    /// The module as its text has it, with the same parameters frozen.
    pub(super) fn unscheduled(&self) -> Option<ir::Module> {
        let mut module = syntax::parse(self.origin()?.clone()).ok()?;
        self.root().payload.borrow().frozen.iter().try_for_each(|it| it.apply(&mut module)).ok()?;
        Some(module)
    }
}

fn about(error: Error, function: &str, position: usize) -> Error {
    error.context(format!("argument {} of `{function}`", position + 1))
}

fn constant(parameter: Type, datum: &Datum) -> Result<Attr> {
    let is_signed = parameter.is_integer() && !parameter.is_signless();
    if parameter.is_memref()
        || parameter.is_scalable()
        || is_signed
        || !parameter.element().is_scalar()
    {
        return Err(Error::new(format!("a parameter of type {parameter} cannot be frozen")));
    }
    if let Some(reason) = runtime::mismatch(parameter, datum, 1) {
        return Err(Error::new(format!("it is {parameter}, but {reason}")));
    }
    let ty = if parameter.has_static_shape() { parameter } else { datum.ty() };
    Ok(match datum.as_array() {
        None => Attr::from_bits(datum.get(0), parameter),
        Some(array)
            if scalar_bytes(ty.element()) * 8 == ty.element().bits().unwrap_or(0) as usize =>
        {
            Dense::from_bytes(ty, array.bytes().to_vec()).into()
        }
        Some(array) => Dense::from_bits(ty, array.scalars()).into(),
    })
}
