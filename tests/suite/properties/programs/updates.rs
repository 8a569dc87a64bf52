//! Ops that update an operand in place beside a reduction, on tensors and on memrefs whose strides
//! may leave gaps, overlap or be zero.

use fastrand::Rng;

use crate::generate::{Code, joined, pick, shaped};

/// A matrix or a row of the op, with its name, type and indexing map.
#[derive(Clone)]
struct Operand(String, String, &'static str);

pub fn random(rng: &mut Rng, is_large: bool) -> String {
    let element = pick(rng, &["f32", "f32", "f64", "i32", "i8", "f16"]);
    let sizes = match is_large {
        true => [rng.usize(300..900), pick(rng, &[700, 1024, 1031])],
        false => [rng.usize(1..7), pick(rng, &[3, 4, 9, 16, 21, 35])],
    };
    let container = pick(rng, &["tensor", "memref", "memref"]);
    let dynamic = [(); 2].map(|()| !is_large && rng.u8(..3) == 0);
    let (code, arguments) = (&mut Code::default(), &mut vec![]);
    let mut operand = |rng: &mut Rng, map: &'static str| {
        let dims: &[usize] = match map {
            "i, j" => &[0, 1],
            "j, i" => &[1, 0],
            "i" => &[0],
            "j" => &[1],
            _ => &[],
        };
        let (own, open): (Vec<_>, Vec<_>) =
            dims.iter().map(|&dim| (sizes[dim], dynamic[dim])).unzip();
        let (name, ty) = buffer(rng, code, arguments, (container, element), (&own, &open));
        Operand(name, ty, map)
    };
    let updated = operand(rng, "i, j");
    let other = pick(rng, &["i, j", "j, i", "i", "j"]);
    let mut inputs = vec![operand(rng, other)];
    inputs.extend(rng.bool().then(|| updated.clone()));
    let mut outputs = vec![updated];
    for _ in 0..pick(rng, &[0, 1, 1, 1, 2]) {
        let map = pick(rng, &["i", "i", "j", ""]);
        outputs.push(operand(rng, map));
    }
    let all = || inputs.iter().chain(&outputs);
    let maps = joined(all().map(|it| format!("affine_map<(i, j) -> ({})>", it.2)));
    let kind = |dim| {
        if outputs.iter().all(|it| it.2.contains(dim)) { "\"parallel\"" } else { "\"reduction\"" }
    };
    let typed = |list: &[Operand]| {
        format!("{} : {}", joined(list.iter().map(|it| &it.0)), joined(list.iter().map(|it| &it.1)))
    };
    let elements = joined((0..all().count()).map(|at| format!("%e{at}: {element}")));
    let (mut names, mut types, mut assign, mut returned) = Default::default();
    if container == "tensor" {
        names = joined((0..outputs.len()).map(|at| format!("%r{at}")));
        types = format!("-> ({})", joined(outputs.iter().map(|it| &it.1)));
        (assign, returned) = ("=", format!("{names} : {}", joined(outputs.iter().map(|it| &it.1))));
    }
    format!(
        "func.func @f({}) {types} {{\n{}  {names} {assign} linalg.generic {{indexing_maps = [{maps}], iterator_types = [{}]}}
    ins({}) outs({}) {{\n  ^bb0({elements}):\n{}  }} {types}\n  return {returned}\n}}\n",
        joined(arguments),
        code.text,
        joined(['i', 'j'].map(kind)),
        typed(&inputs),
        typed(&outputs),
        body(rng, element, inputs.len(), outputs.len())
    )
}

/// Adds an argument, and gives the name and type of that or of a view on it.
fn buffer(
    rng: &mut Rng,
    code: &mut Code,
    arguments: &mut Vec<String>,
    (container, element): (&str, &str),
    (sizes, dynamic): (&[usize], &[bool]),
) -> (String, String) {
    let (name, plain) = (code.name(), shaped(container, sizes, dynamic, element));
    let apart = if container == "memref" && rng.bool() { "{llvm.noalias}" } else { "" };
    let with_layout = |strides: String, offset: &str| {
        plain.replace('>', &format!(", strided<[{strides}], offset: {offset}>>"))
    };
    let is_plain = container == "tensor" || sizes.is_empty() || rng.bool();
    if is_plain || dynamic.contains(&true) {
        let open = joined(
            (1..=sizes.len()).map(|dim| if dim == sizes.len() && rng.bool() { "1" } else { "?" }),
        );
        let ty = if is_plain { plain.clone() } else { with_layout(open, "?") };
        arguments.push(format!("{name}: {ty} {apart}"));
        return (name, ty);
    }
    let mut strides = vec![pick(rng, &[0, 1, 1, 1, 2])];
    if let &[_, row] = sizes {
        strides.insert(0, pick(rng, &[0, 1, 2, row - 1, row, row + 3, 2 * row]));
    }
    let offset = rng.usize(..3);
    let length =
        sizes.iter().zip(&strides).map(|(size, stride)| (size - 1) * stride).sum::<usize>()
            + offset
            + 1;
    let (flat, ty) =
        (format!("memref<{length}x{element}>"), with_layout(joined(&strides), &offset.to_string()));
    arguments.push(format!("{name}: {flat} {apart}"));
    let view = format!(
        "memref.reinterpret_cast {name} to offset: [{offset}], sizes: {sizes:?}, strides: {strides:?} : {flat} to {ty}"
    );
    (code.emit(view), ty)
}

/// Gives the first output a new value, and reduces its old or new one into each other output.
fn body(rng: &mut Rng, element: &str, inputs: usize, outputs: usize) -> String {
    let (code, is_float) =
        (&mut Code { text: String::new(), names: 100 }, element.starts_with('f'));
    let mut combine = |rng: &mut Rng, names: [&[&str]; 2], x: &str, y: &str| {
        let flags = if is_float && rng.bool() { "fastmath<reassoc>" } else { "" };
        code.emit(format!(
            "arith.{} {x}, {y} {flags} : {element}",
            pick(rng, names[usize::from(is_float)])
        ))
    };
    let old = format!("%e{}", rng.usize(1..=inputs));
    let new = match rng.u8(..4) {
        0 => "%e0".into(),
        _ => combine(rng, [&["addi", "subi", "muli"], &["addf", "subf", "mulf"]], &old, "%e0"),
    };
    let mut yielded = vec![new.clone()];
    for output in inputs + 1..inputs + outputs {
        let term = pick(rng, &[&old, &new]);
        yielded.push(combine(
            rng,
            [&["addi", "maxsi", "xori"], &["addf", "addf", "maximumf", "minnumf"]],
            &format!("%e{output}"),
            term,
        ));
    }
    format!(
        "{}  linalg.yield {} : {}\n",
        code.text,
        joined(&yielded),
        joined(vec![element; outputs])
    )
}
