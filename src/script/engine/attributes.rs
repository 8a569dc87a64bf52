//! Attributes as scripts read and write them: plain values wherever there is one.

use rhai::{Array, Dynamic};

use super::convert::{ToScript, mismatch};
use crate::diagnostic::Result;
use crate::dialects::scalar::float;
use crate::ir::{AffineMap, Attr, AttrSpec, OpDef, Traits, Type};

fn declared(def: &OpDef, name: &str) -> Option<&'static AttrSpec> {
    def.attributes.iter().find(|spec| spec.name == name)
}

/// The attribute `name` of an op of kind `def`. A case of an enum reads as its keyword.
pub fn read(def: &OpDef, name: &str, attr: Attr) -> Dynamic {
    let keywords = declared(def, name).and_then(|spec| spec.keywords);
    let keyword = keywords.and_then(|keywords| keywords.keyword(keywords.read(&attr)?));
    keyword.map_or_else(|| attr.to_script(), ToScript::to_script)
}

impl ToScript for Attr {
    fn to_script(self) -> Dynamic {
        let plain = match &self {
            Attr::Unit => Some(true.into()),
            Attr::Int(..) => self.as_bool().map(Dynamic::from).or(self.as_int().map(Dynamic::from)),
            Attr::Float(bits, ty) => ty.float_kind().map(|kind| float::to_f64(*bits, kind).into()),
            Attr::String(..) => self.as_str().map(ToScript::to_script),
            Attr::Type(ty) => Some(ty.to_script()),
            Attr::Map(map) => Some(map.clone().to_script()),
            Attr::Array(items) => Some(items.to_vec().to_script()),
            Attr::DenseArray(items, ty) if !ty.is_float() => Some(items.to_vec().to_script()),
            Attr::Enum(def, value) => def.keyword(*value).map(ToScript::to_script),
            _ => None,
        };
        plain.unwrap_or_else(|| Dynamic::from(self))
    }
}

/// `value` as the attribute `name` of a new op: the first reading of it that the op accepts.
pub fn write(def: &OpDef, name: &str, value: Dynamic, result: Option<Type>) -> Result<Attr> {
    let spec = declared(def, name);
    let implied = result.filter(|_| def.has(Traits::CONSTANT));
    let mut all = readings(&value, implied.or(spec.and_then(|spec| spec.implied_type)));
    if let (Some(keywords), true) = (spec.and_then(|spec| spec.keywords), value.is_string()) {
        let text = value.to_string();
        let cases = text.split(',').map(|keyword| keywords.value(keyword.trim()));
        let bits = cases
            .collect::<Option<Vec<u32>>>()
            .map(|cases| cases.into_iter().fold(0, |a, b| a | b));
        all.splice(..0, bits.map(|bits| keywords.attr(bits)));
    }
    let accepted = all.iter().find(|attr| spec.is_none_or(|spec| (spec.accepts)(attr)));
    accepted.or(all.first()).cloned().ok_or_else(|| mismatch("an attribute", &value))
}

/// The attributes that `value` may mean, likeliest first. `ty` is that of numbers, if known.
fn readings(value: &Dynamic, ty: Option<Type>) -> Vec<Attr> {
    let in_float = |number: f64| {
        let ty = ty.unwrap_or(Type::F64);
        Some(Attr::splat(float::from_f64(number, ty.element().float_kind()?), ty))
    };
    let in_integer = |number: i64, ty: Type| {
        let bits =
            Attr::int(number, ty.element()).splat_bits().filter(|_| !ty.element().is_float());
        bits.map(|bits| Attr::splat(bits, ty))
    };
    if let Ok(flag) = value.as_bool() {
        let typed = in_integer(flag.into(), ty.unwrap_or(Type::I1));
        return typed.into_iter().chain(flag.then_some(Attr::Unit)).collect();
    }
    if let Ok(number) = value.as_int() {
        let typed = ty.and_then(|ty| in_integer(number, ty).or_else(|| in_float(number as f64)));
        let usual = [Type::I64, Type::INDEX, Type::I32].map(|ty| Attr::int(number, ty));
        return typed.into_iter().chain(usual).collect();
    }
    if let Ok(number) = value.as_float() {
        return Vec::from_iter(in_float(number));
    }
    if value.is_string() {
        let text = value.to_string();
        let parsed = crate::syntax::parse_attr(&text).ok();
        return parsed.into_iter().chain([Attr::string(&text), Attr::symbol(&text)]).collect();
    }
    if let Some(items) = value.read_lock::<Array>() {
        let each = items.iter().map(|item| readings(item, None).into_iter().next());
        let numbers: Option<Vec<i64>> = items.iter().map(|item| item.as_int().ok()).collect();
        let dense =
            numbers.map(|numbers| Attr::DenseArray(numbers.into(), ty.unwrap_or(Type::I64)));
        return each
            .collect::<Option<Vec<_>>>()
            .map(Attr::array)
            .into_iter()
            .chain(dense)
            .collect();
    }
    let ty = value.clone().try_cast().map(Attr::Type);
    let map = value.clone().try_cast::<AffineMap>().map(Attr::Map);
    Vec::from_iter(value.clone().try_cast().or(ty).or(map))
}
