//! Reading types.

use smallvec::SmallVec;

use super::grammar::{Pair, Rule, parts};
use super::{Parser, scan};
use crate::diagnostic::Result;
use crate::ir::{Attr, DYNAMIC, FloatKind, Shape, Signedness, Type, TypeKind, Types};
use crate::syntax::limits;

/// What stands between the angle brackets of a vector, tensor or memref.
#[derive(Default)]
struct Container {
    unranked: bool,
    shape: Shape,
    scalable: SmallVec<[bool; 4]>,
    attributes: Vec<Attr>,
}

fn scalar(word: &str) -> Option<Type> {
    let integer = |prefix: &str, signedness| {
        let bits = word.strip_prefix(prefix)?.parse().ok()?;
        (bits <= limits::INTEGER_BITS).then(|| Type::new(TypeKind::Integer(bits, signedness)))
    };
    let float = || FloatKind::ALL.iter().find(|kind| kind.name() == word);
    match word {
        "index" => Some(Type::INDEX),
        "none" => Some(Type::NONE),
        _ => (integer("i", Signedness::Signless))
            .or_else(|| integer("si", Signedness::Signed))
            .or_else(|| integer("ui", Signedness::Unsigned))
            .or_else(|| float().map(|&kind| Type::new(TypeKind::Float(kind)))),
    }
}

fn can_hold(container: Rule, element: Type) -> bool {
    match element.kind() {
        TypeKind::Integer(..) | TypeKind::Float(_) => true,
        _ if container == Rule::complex_type => false,
        TypeKind::Index | TypeKind::Opaque(_) => true,
        TypeKind::Complex(_) | TypeKind::Vector { .. } => container != Rule::vector_type,
        _ => container == Rule::memref_type && element.is_memref(),
    }
}

impl<'s> Parser<'s> {
    pub fn at_type(&self) -> bool {
        let word = self.peek_word();
        matches!(self.peek(), b'!' | b'(')
            || matches!(word, "tensor" | "memref" | "vector" | "complex" | "tuple")
            || scalar(word).is_some()
    }

    pub fn ty(&mut self) -> Result<Type> {
        let Some(end) = scan::type_end(self.text.as_bytes(), self.position) else {
            let pair = self.phrase(Rule::ty)?;
            return self.type_of(pair);
        };
        if let Some(&known) = self.types.get(&self.text[self.position..end]) {
            self.move_to(end);
            return Ok(known);
        }
        let pair = self.phrase_until(Rule::ty, end)?;
        let (text, ty) = (pair.as_str(), self.type_of(pair)?);
        self.types.insert(text, ty);
        Ok(ty)
    }

    /// One type or more, with commas.
    pub fn types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        while types.is_empty() || self.eat(",") {
            types.push(self.ty()?);
        }
        Ok(types)
    }

    /// `-> t`, `-> (t, u)` or nothing.
    pub fn arrow_types(&mut self) -> Result<Types> {
        if !self.eat("->") {
            return Ok(Types::new());
        }
        if !self.eat("(") {
            return Ok([self.ty()?].into_iter().collect());
        }
        let types = if self.at(")") { Types::new() } else { self.types()? };
        self.expect(")").map(|()| types)
    }

    /// The inputs and results of `(t, u) -> v`.
    pub fn function_type(&mut self) -> Result<(&'static [Type], &'static [Type])> {
        let start = self.position;
        self.ty()?.signature().ok_or_else(|| {
            self.move_to(start);
            self.expected("a function type such as `(f32) -> f32`")
        })
    }

    /// The type that a `ty` phrase spells.
    pub fn type_of(&mut self, pair: Pair<'s>) -> Result<Type> {
        let [pair] = parts(pair);
        self.nested(pair.as_str(), |parser| parser.build_type(pair))
    }

    fn build_type(&mut self, pair: Pair<'s>) -> Result<Type> {
        let text = pair.as_str();
        let kind = match pair.as_rule() {
            Rule::scalar_type => {
                return scalar(text).ok_or_else(|| self.error_at(text, "there is no such type"));
            }
            Rule::dialect_type if !text.contains(['.', '<']) => match self.alias(text)? {
                Attr::Type(ty) => return Ok(ty),
                _ => unreachable!("only types are given names that start with `!`"),
            },
            Rule::dialect_type => TypeKind::Opaque(self.without_aliases(pair)?[1..].into()),
            Rule::tuple_type => TypeKind::Tuple(self.types_in(pair)?),
            Rule::function_type => {
                let [inputs, results] = parts(pair);
                let inputs = self.types_in(inputs)?;
                let results = match results.as_rule() {
                    Rule::ty => vec![self.type_of(results)?],
                    _ => self.types_in(results)?,
                };
                TypeKind::Function { inputs, results }
            }
            rule => {
                let (container, element) = self.container(pair)?;
                assemble(rule, container, element).map_err(|why| self.error_at(text, why))?
            }
        };
        Ok(Type::new(kind))
    }

    fn types_in(&mut self, pair: Pair<'s>) -> Result<Vec<Type>> {
        pair.into_inner().map(|ty| self.type_of(ty)).collect()
    }

    fn container(&mut self, pair: Pair<'s>) -> Result<(Container, Type)> {
        let (mut container, mut element) = (Container::default(), Type::NONE);
        for part in pair.into_inner() {
            let rule = part.as_rule();
            match rule {
                Rule::unranked => container.unranked = true,
                Rule::dynamic => container.shape.push(DYNAMIC),
                Rule::ty => element = self.type_of(part)?,
                Rule::attribute => container.attributes.push(self.attr_of(part)?),
                _ => {
                    let size = part.clone().into_inner().next().unwrap_or(part);
                    container.shape.push(self.integer_of(&size)?);
                    container.scalable.push(rule == Rule::scalable_size);
                }
            }
        }
        Ok((container, element))
    }
}

fn assemble(rule: Rule, container: Container, element: Type) -> Result<TypeKind, String> {
    let Container { unranked, shape, scalable, mut attributes } = container;
    if !can_hold(rule, element) {
        return Err(format!("{element} cannot be the element of this type"));
    }
    if shape.len() > limits::RANK {
        return Err(format!("a rank of {} is over the limit of {}", shape.len(), limits::RANK));
    }
    let mut sizes = shape.iter().filter(|&&size| size > 0);
    let Some(count) = sizes.try_fold(1i64, |count, &size| count.checked_mul(size)) else {
        return Err("the number of elements does not fit in 64 bits".into());
    };
    Ok(match rule {
        Rule::complex_type => TypeKind::Complex(element),
        Rule::vector_type if shape.contains(&0) => {
            return Err("the sizes of a vector must be positive".into());
        }
        Rule::vector_type if count > limits::VECTOR_LANES => {
            return Err(format!("{count} lanes are over the limit of {}", limits::VECTOR_LANES));
        }
        Rule::vector_type => TypeKind::Vector { shape, scalable, element },
        Rule::tensor_type if !unranked => {
            TypeKind::Tensor { shape, element, encoding: attributes.pop() }
        }
        Rule::tensor_type if attributes.is_empty() => TypeKind::UnrankedTensor { element },
        Rule::tensor_type => return Err("an unranked tensor cannot have an encoding".into()),
        _ => memref((!unranked).then_some(shape), element, attributes)?,
    })
}

fn memref(shape: Option<Shape>, element: Type, mut rest: Vec<Attr>) -> Result<TypeKind, String> {
    let is_layout = |attr: &Attr| matches!(attr, Attr::Map(_) | Attr::Strided(_));
    let space = rest.pop_if(|last| !is_layout(last));
    if !matches!(
        space,
        None | Some(Attr::Int(..) | Attr::String(..) | Attr::Dictionary(_) | Attr::Opaque(..))
    ) {
        return Err("a memory space is a number, a string, a dictionary or a dialect's own".into());
    }
    let (space, layout) = (space.filter(|space| space.as_int() != Some(0)), rest.pop());
    if !rest.is_empty() {
        return Err("a memref has at most one layout, and then at most one memory space".into());
    }
    let Some(shape) = shape else {
        let unranked = layout.is_none().then_some(TypeKind::UnrankedMemRef { element, space });
        return unranked.ok_or_else(|| "an unranked memref cannot have a layout".into());
    };
    let dims = match &layout {
        Some(Attr::Map(map)) => map.dims(),
        Some(Attr::Strided(strided)) => strided.strides.len(),
        None | Some(Attr::Opaque(..)) => shape.len(),
        Some(other) => return Err(format!("`{other}` is not a layout")),
    };
    if dims != shape.len() {
        return Err(format!("the layout has {dims} dims, but the memref has {}", shape.len()));
    }
    let layout = layout.filter(|layout| !layout.as_map().is_some_and(|map| map.is_identity()));
    Ok(TypeKind::MemRef { shape, element, layout, space })
}
