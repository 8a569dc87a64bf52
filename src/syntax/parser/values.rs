//! Value names: their scopes, uses before definitions, and lists of operands.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Parser;
use super::grammar::{Pair, Rule};
use crate::diagnostic::Result;
use crate::ir::{DYNAMIC, Definition, Mixed, Mixeds, Type, Value, Values};

/// The names that can be seen from one place.
#[derive(Default)]
pub struct Scope<'s> {
    /// The first value and the number of values of each name, in order, so that a region can take
    /// its own away. Each key is the slice of the source that defines the name.
    values: IndexMap<&'s str, (Value, u32), FxBuildHasher>,
    /// Stand-ins for the results used before their definition, by name and position.
    forward: FxHashMap<(&'s str, usize), Value>,
    /// The stand-ins whose type no use has written yet.
    untyped: FxHashSet<Value>,
    /// The operands of the op being read, as written, for messages.
    pub uses: Vec<(Value, &'s str)>,
}

impl Scope<'_> {
    pub fn size(&self) -> usize {
        self.values.len()
    }

    pub fn reserve(&mut self, names: usize) {
        self.values.reserve(names);
    }

    /// Forgets the names defined since the scope had this size.
    pub fn truncate(&mut self, size: usize) {
        while self.values.len() > size {
            self.values.pop();
        }
    }
}

impl<'s> Parser<'s> {
    /// `%name`, where it is being defined.
    pub fn value_name(&mut self) -> Result<&'s str> {
        Ok(self.phrase(Rule::value_name)?.as_str())
    }

    pub fn operand(&mut self) -> Result<Value> {
        let pair = self.phrase(Rule::value_use)?;
        self.value_of(&pair)
    }

    /// Any number of values, with commas.
    pub fn operands(&mut self) -> Result<Values> {
        if self.peek() != b'%' {
            return Ok(Values::new());
        }
        self.phrase(Rule::value_list)?.into_inner().map(|pair| self.value_of(&pair)).collect()
    }

    pub fn operands_in(&mut self, open: &str, close: &str) -> Result<Values> {
        self.expect(open)?;
        let operands = self.operands()?;
        self.expect(close).map(|()| operands)
    }

    /// `%a, %b : t, u`, or nothing.
    pub fn typed_operands(&mut self) -> Result<Values> {
        let operands = self.operands()?;
        if !operands.is_empty() {
            self.expect(":")?;
            let types = self.types()?;
            self.check_types(&operands, &types)?;
        }
        Ok(operands)
    }

    /// `(%a : t)`, or nothing.
    pub fn successor_operands(&mut self) -> Result<Values> {
        if !self.eat("(") {
            return Ok(Values::new());
        }
        let operands = self.typed_operands()?;
        self.expect(")").map(|()| operands)
    }

    /// `[%a, 4]`
    pub fn mixed(&mut self, open: &str, close: &str) -> Result<Mixeds> {
        self.expect(open)?;
        let mut list = Mixeds::new();
        while if list.is_empty() { !self.at(close) } else { self.eat(",") } {
            if self.peek() == b'%' {
                list.extend(self.operands()?.into_iter().map(Mixed::Dynamic));
            } else if !self.at_integer() {
                return Err(self.expected("a value or a number"));
            } else {
                match self.integer()? {
                    DYNAMIC => return Err(self.error("the number before this is too small")),
                    known => list.push(known.into()),
                }
            }
        }
        self.expect(close).map(|()| list)
    }

    /// `(%a = %b, ...)`: the new names, and the values that they start with.
    pub fn assignments(&mut self) -> Result<(Vec<&'s str>, Values)> {
        self.expect("(")?;
        let (mut names, mut values) = (vec![], Values::new());
        while if names.is_empty() { !self.at(")") } else { self.eat(",") } {
            names.push(self.value_name()?);
            self.expect("=")?;
            values.push(self.operand()?);
        }
        self.expect(")").map(|()| (names, values))
    }

    /// The value that a `value_use` phrase names.
    pub fn value_of(&mut self, pair: &Pair<'s>) -> Result<Value> {
        let text = pair.as_str();
        let (name, index) = match text.bytes().position(|byte| byte == b'#') {
            Some(hash) => (&text[..hash], text[hash + 1..].parse().unwrap_or(usize::MAX)),
            None => (text, 0),
        };
        let value = match self.scope.values.get(name) {
            Some(&(first, _)) if index == 0 => first,
            Some(&(first, count)) => match self.ir.definition(first) {
                Definition::Result(op, start) if index < count as usize => {
                    self.ir.results(op)[start as usize + index]
                }
                _ => return Err(self.error_at(text, format!("`{name}` has only {count} results"))),
            },
            None => *self.scope.forward.entry((name, index)).or_insert_with(|| {
                let block = self.ir.new_block(&[Type::NONE]);
                self.scope.untyped.insert(self.ir.arguments(block)[0]);
                self.ir.arguments(block)[0]
            }),
        };
        self.scope.uses.push((value, text));
        Ok(value)
    }

    /// Checks that `values` have the types written for them, one each.
    pub fn check_types(&mut self, values: &[Value], types: &[Type]) -> Result<()> {
        if values.len() != types.len() {
            let message = format!("{} values are given {} types", values.len(), types.len());
            return Err(self.error_at(self.written(values.first()), message));
        }
        values.iter().zip(types).try_for_each(|(&value, &ty)| self.check_type(&[value], ty))
    }

    /// Checks that all of `values` have the one type written for them.
    pub fn check_type(&mut self, values: &[Value], ty: Type) -> Result<()> {
        for value in values {
            let actual = self.ir.ty(*value);
            if actual != ty && !self.assume_type(*value, ty) {
                let name = self.written(Some(value));
                let message = format!("`{name}` has type {actual}, but is used as {ty}");
                return Err(self.error_at(name, message));
            }
        }
        Ok(())
    }

    /// Gives `ty` to `value` if nothing has said yet what its type is.
    pub(super) fn assume_type(&mut self, value: Value, ty: Type) -> bool {
        self.scope.untyped.remove(&value).then(|| self.ir.set_type(value, ty)).is_some()
    }

    /// Where the current op names `value`; failing that, the cursor.
    fn written(&self, value: Option<&Value>) -> &'s str {
        let used = self.scope.uses.iter().rfind(|used| Some(&used.0) == value);
        used.map_or(&self.rest()[..0], |used| used.1)
    }

    /// Names one argument, or one or more adjacent results of an op.
    pub(super) fn define(&mut self, name: &'s str, values: &[Value]) -> Result<()> {
        match self.scope.values.entry(name) {
            Entry::Vacant(place) => _ = place.insert((values[0], values.len() as u32)),
            Entry::Occupied(earlier) => {
                let first = *earlier.key();
                let error = self.error_at(name, format!("`{name}` is defined twice"));
                return Err(error.at(self.span_of(first), "first here"));
            }
        }
        if self.scope.forward.is_empty() {
            return Ok(());
        }
        for (index, &value) in values.iter().enumerate() {
            let Some(((used, _), stand_in)) = self.scope.forward.remove_entry(&(name, index))
            else {
                continue;
            };
            let (actual, assumed) = (self.ir.ty(value), self.ir.ty(stand_in));
            if !self.scope.untyped.remove(&stand_in) && actual != assumed {
                let message = format!("`{name}` has type {actual}, but is used as {assumed}");
                return Err(self.error_at(used, message).at(self.span_of(name), "defined here"));
            }
            self.ir.replace_uses(stand_in, value);
        }
        Ok(())
    }

    /// Refuses the first name that has been used and not defined.
    pub(super) fn check_all_defined(&self) -> Result<()> {
        match self.scope.forward.keys().map(|key| key.0).min_by_key(|name| self.offset_of(name)) {
            Some(name) => Err(self.error_at(name, format!("`{name}` is not defined here"))),
            None => Ok(()),
        }
    }

    /// Runs `read` where no name from outside can be seen.
    pub(super) fn isolated<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::take(&mut self.scope);
        let read = read(self).and_then(|read| self.check_all_defined().map(|()| read));
        self.scope = outer;
        read
    }
}
