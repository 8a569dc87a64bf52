//! Reading attributes, and the aliases of attributes and types.

use std::sync::Arc;

use super::grammar::{Pair, Rule, parts};
use super::{Parser, literals, scan};
use crate::diagnostic::Result;
use crate::dialects;
use crate::ir::{Attr, Attrs, DYNAMIC, EnumDef, Strided, Type, intern};
use crate::syntax::limits;

/// How large the attribute or type being read is, with its aliases written out.
#[derive(Clone, Copy, Default)]
pub struct Size {
    depth: usize,
    deepest: usize,
    bytes: usize,
}

/// What `#name` or `!name` stands for.
#[derive(Clone)]
pub struct Alias {
    value: Attr,
    size: Size,
}

/// The value of a case, or of flags with commas between them.
fn enum_value(def: &EnumDef, keywords: &str) -> Result<u32, String> {
    let value = |keyword: &str| {
        def.value(keyword.trim().trim_matches('"')).ok_or_else(|| {
            let cases: Vec<_> = def.cases.iter().map(|case| case.0).collect();
            format!("expected one of {}, found `{}`", cases.join(", "), keyword.trim())
        })
    };
    if !def.flags {
        return value(keywords);
    }
    keywords.split([',', '|']).try_fold(0, |flags, keyword| Ok(flags | value(keyword)?))
}

/// The enum and the keywords in `#vector.kind<add>`, `#vector<kind<add>>` or `#vector<kind add>`.
fn as_enum(text: &str) -> Option<(&'static EnumDef, &str)> {
    let (name, body) = text[1..].strip_suffix('>')?.split_once('<')?;
    if name.contains('.') {
        return Some((dialects::enum_named(name)?, body));
    }
    let (mnemonic, keywords) = body.trim().split_once(['<', ' '])?;
    Some((dialects::enum_named(&format!("{name}.{mnemonic}"))?, keywords.trim_matches(['<', '>'])))
}

impl<'s> Parser<'s> {
    pub fn attr(&mut self) -> Result<Attr> {
        if let Some(weights) = self.typed_weights() {
            return Ok(weights.into());
        }
        let pair = self.phrase(Rule::attribute)?;
        self.attr_of(pair)
    }

    /// A number or elements with no `: type` after them.
    pub fn attr_typed(&mut self, ty: Type) -> Result<Attr> {
        let [value] = parts(self.phrase(Rule::untyped_attribute)?);
        self.nested(value.as_str(), |parser| parser.build_attr(value, Some(ty)))
    }

    /// The attribute that an `attribute` or `dictionary` phrase spells.
    pub fn attr_of(&mut self, pair: Pair<'s>) -> Result<Attr> {
        self.nested(pair.as_str(), |parser| {
            if pair.as_rule() != Rule::attribute {
                return parser.build_attr(pair, None);
            }
            let mut inner = pair.into_inner();
            let value = inner.next().expect("an attribute has a value");
            let ty = inner.next().map(|ty| parser.type_of(ty)).transpose()?;
            parser.build_attr(value, ty)
        })
    }

    /// `{a = 1}`, or nothing.
    pub fn dictionary(&mut self) -> Result<Attrs> {
        if !self.at("{") {
            return Ok(Attrs::default());
        }
        let end = scan::brackets_end(self.text.as_bytes(), self.position);
        if let Some(end) = end
            && let Some(known) = self.dictionaries.get(&self.text[self.position..end]).cloned()
        {
            self.move_to(end);
            return Ok(known);
        }
        let pair = self.phrase_until(Rule::dictionary, end.unwrap_or(self.text.len()))?;
        let text = pair.as_str();
        let attrs = self.nested(text, |parser| parser.entries(pair))?;
        if end.is_some() {
            self.dictionaries.insert(text, attrs.clone());
        }
        Ok(attrs)
    }

    /// A bare or quoted keyword of `def`; for flags, several with commas.
    pub fn enum_case(&mut self, def: &'static EnumDef) -> Result<Attr> {
        let mut value = 0;
        loop {
            let keyword = self.phrase(if self.at("\"") { Rule::string } else { Rule::bare_id })?;
            let keyword = keyword.as_str();
            value |= enum_value(def, keyword).map_err(|why| self.error_at(keyword, why))?;
            if !(def.flags && self.eat(",")) {
                return Ok(def.attr(value));
            }
        }
    }

    fn build_attr(&mut self, pair: Pair<'s>, ty: Option<Type>) -> Result<Attr> {
        let text = pair.as_str();
        Ok(match pair.as_rule() {
            Rule::number => number(text, ty).map_err(|why| self.error_at(text, why))?,
            Rule::string => {
                Attr::String(literals::unquote(text).into(), ty.filter(|&ty| ty != Type::NONE))
            }
            Rule::boolean => Attr::bool(text == "true"),
            Rule::unit => Attr::Unit,
            Rule::ty => Attr::Type(self.type_of(pair)?),
            Rule::attribute_alias => self.alias(text)?,
            Rule::array => {
                let items = pair.into_inner().map(|item| self.attr_of(item));
                Attr::Array(items.collect::<Result<_>>()?)
            }
            Rule::dictionary => Attr::Dictionary(self.entries(pair)?.into()),
            Rule::symbol_path => {
                let names =
                    pair.into_inner().map(|name| Ok(self.name_in(&name.as_str()[1..])?.into()));
                Attr::Symbol(names.collect::<Result<_>>()?)
            }
            Rule::affine_map => Attr::Map(self.affine_map(pair)?),
            Rule::affine_set => Attr::Set(self.affine_set(pair)?.into()),
            Rule::strided => self.strided(pair)?.into(),
            Rule::dense_array => self.dense_array(pair)?,
            Rule::dense | Rule::sparse | Rule::resource => self.elements(pair, ty)?,
            // Aliases of locations may come later in the file, and are not kept.
            Rule::location if text.contains('#') => Attr::Opaque("loc(unknown)".into(), None),
            Rule::location => Attr::Opaque(text.into(), None),
            Rule::distinct => {
                let mut inner = pair.into_inner();
                let id = inner.next().map_or("", |id| id.as_str());
                let value = inner.next().map(|value| self.attr_of(value)).transpose()?;
                Attr::Opaque(
                    format!("distinct[{id}]<{}>", value.unwrap_or(Attr::Unit)).into(),
                    None,
                )
            }
            _ => match as_enum(text) {
                Some((def, keywords)) => {
                    def.attr(enum_value(def, keywords).map_err(|why| self.error_at(text, why))?)
                }
                None => Attr::Opaque(self.without_aliases(pair)?.into(), ty),
            },
        })
    }

    fn entries(&mut self, dictionary: Pair<'s>) -> Result<Attrs> {
        let mut entries = vec![];
        for entry in dictionary.into_inner() {
            let mut inner = entry.into_inner();
            let key = inner.next().expect("an entry has a key").as_str();
            let value = inner.next().map_or(Ok(Attr::Unit), |value| self.attr_of(value))?;
            entries.push((intern(&self.name_in(key)?), key, value));
        }
        // In this order each entry goes at the end, however many there are.
        entries.sort_by_key(|entry| entry.0);
        let mut attrs = Attrs::default();
        for (name, key, value) in entries {
            if name.is_empty() {
                return Err(self.error_at(key, "an attribute's name cannot be empty"));
            }
            if attrs.set(name, value).is_some() {
                return Err(self.error_at(key, format!("attribute `{name}` is given twice")));
            }
        }
        Ok(attrs)
    }

    fn strided(&self, pair: Pair<'s>) -> Result<Strided> {
        let entry = |pair: Pair<'s>| match pair.as_rule() {
            Rule::dynamic => Ok(DYNAMIC),
            _ => self.integer_of(&pair),
        };
        let mut layout = Strided { offset: 0, strides: Default::default() };
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::offset => layout.offset = entry(parts::<1>(part)[0].clone())?,
                _ => layout.strides.push(entry(part)?),
            }
        }
        Ok(layout)
    }

    fn dense_array(&mut self, pair: Pair<'s>) -> Result<Attr> {
        let (text, mut inner) = (pair.as_str(), pair.into_inner());
        let ty = self.type_of(inner.next().expect("an array has a type"))?;
        if !matches!(ty.bits(), Some(1 | 8 | 16 | 24 | 32 | 40 | 48 | 56 | 64)) {
            return Err(self.error_at(text, format!("an `array` cannot hold {ty}")));
        }
        let items = inner.map(|item| {
            let bits = literals::scalar_bits(item.as_str(), ty);
            let bits = bits.map_err(|why| self.error_at(item.as_str(), why))?;
            Ok(match Attr::from_bits(bits, ty) {
                Attr::Int(value, _) if ty.bits() != Some(1) => value as i64,
                _ => bits as i64,
            })
        });
        Ok(Attr::DenseArray(items.collect::<Result<_>>()?, ty))
    }

    /// Runs `build` one level further into an attribute or type, whose source is `text`.
    pub(super) fn nested<T>(
        &mut self,
        text: &str,
        build: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.size.depth == 0 {
            self.size = Size { bytes: text.len(), ..Size::default() };
        }
        self.grow(text, Size { deepest: 1, ..Size::default() })?;
        self.size.depth += 1;
        let built = build(self);
        self.size.depth -= 1;
        built
    }

    fn grow(&mut self, text: &str, by: Size) -> Result<()> {
        self.size.deepest = self.size.deepest.max(self.size.depth + by.deepest);
        self.size.bytes += by.bytes;
        if self.size.deepest > limits::ATTRIBUTE_DEPTH {
            let limit = limits::ATTRIBUTE_DEPTH;
            let message = format!("this is nested too deeply: the limit is {limit} levels");
            return Err(self.error_at(text, message));
        }
        if self.size.bytes > self.text.len() + limits::ALIAS_GROWTH_BYTES {
            return Err(self.error_at(text, "this is too large with its aliases written out"));
        }
        Ok(())
    }

    /// `#name = attribute` or `!name = type`.
    pub(super) fn define_alias(&mut self) -> Result<()> {
        let name = self.phrase(Rule::alias_name)?.as_str();
        if name.contains('.') {
            return Err(self.error_at(name, "an alias cannot have a `.` in its name"));
        }
        if self.aliases.contains_key(name) {
            return Err(self.error_at(name, format!("`{name}` is defined twice")));
        }
        self.expect("=")?;
        // Not through the cache of types, which does not know their sizes.
        let pair = self.phrase(if name.starts_with('!') { Rule::ty } else { Rule::attribute })?;
        if ["loc", "affine_map"].iter().any(|word| pair.as_str().starts_with(word)) {
            let start = self.offset_of(pair.as_str());
            self.source.note_alias(name, start..start + pair.as_str().len());
        }
        let alias = Alias { value: self.attr_of(pair)?, size: self.size };
        Arc::make_mut(&mut self.aliases).insert(name, alias);
        Ok(())
    }

    pub(super) fn alias(&mut self, name: &'s str) -> Result<Attr> {
        let Some(Alias { value, size }) = self.aliases.get(name).cloned() else {
            let error = self.error_at(name, format!("`{name}` is not defined"));
            return Err(error.suggest(name, self.aliases.keys().copied().take(1000)));
        };
        self.grow(name, size).map(|()| value)
    }

    /// The text of another dialect's attribute or type, with the aliases in it written out.
    pub(super) fn without_aliases(&mut self, pair: Pair<'s>) -> Result<String> {
        let (mut rest, mut text) = (pair.as_str(), String::new());
        for name in pair.into_inner().skip(1).map(|part| part.as_str()) {
            if self.aliases.contains_key(name) {
                let (before, after) = rest.split_at(self.offset_of(name) - self.offset_of(rest));
                text += before;
                text += &self.alias(name)?.to_string();
                rest = &after[name.len()..];
            }
        }
        Ok(text + rest)
    }
}

fn number(token: &str, ty: Option<Type>) -> Result<Attr, String> {
    let ty = ty.unwrap_or(if token.contains('.') { Type::F64 } else { Type::I64 });
    if ty.bits().is_none_or(|bits| bits <= 128) {
        return Ok(Attr::from_bits(literals::scalar_bits(token, ty)?, ty));
    }
    if let Some(value) = literals::signed(token).filter(|&value| value >= 0 || !ty.is_unsigned()) {
        return Ok(Attr::Int(value, ty));
    }
    if ty.bits() > Some(limits::ELEMENT_BITS) {
        return Err(format!("this number is over the limit of {} bits", limits::ELEMENT_BITS));
    }
    literals::wide_integer(token, ty).map(|_| Attr::Opaque(token.into(), Some(ty)))
}
