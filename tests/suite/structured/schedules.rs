//! Random calls of the structured verbs, as lines of a script.

use fastrand::Rng;

/// What the lines use to pick an op, whatever the verbs before them have left.
pub const PRELUDE: &str = r#"
fn pick(names, n) {
    let all = [];
    for name in names { for op in payload.find_ops(name) { all.push(op); } }
    if all.is_empty() { throw "nothing to pick"; }
    all[n % all.len()]
}
fn op(n) {
    pick(["linalg.generic", "linalg.matmul", "linalg.fill", "linalg.copy", "linalg.transpose",
          "linalg.pack", "linalg.unpack", "tensor.pad"], n)
}
fn compute(n) { pick(["linalg.generic", "linalg.matmul"], n) }
fn level(n) { pick(["scf.for", "scf.forall"], n) }
fn cut(op, list) { list.extract(0, op.iterators.len()) }
"#;

/// The kinds of step for one case. The first makes loops, which many of the others need.
pub fn random_kinds(rng: &mut Rng, count: usize) -> Vec<u8> {
    (0..count).map(|at| rng.u8(..if at == 0 { 7 } else { 30 })).collect()
}

pub fn random_step(rng: &mut Rng, kind: u8) -> String {
    let sizes = format!("{:?}", [(); 3].map(|()| [0, 0, 1, 2, 3, 4][rng.usize(..6)]));
    let [n, m, small] = [rng.usize(..60), rng.usize(..60), rng.usize(1..5)];
    let (dim, flag) = (rng.usize(..3) % (1 + rng.usize(..3)), rng.bool());
    let call = match kind {
        0..=3 => format!("tile(cut(it, {sizes}), #{{order: [{dim}]}})"),
        4 | 5 => format!("tile(cut(it, {sizes}), #{{fuse: true}})"),
        6 => format!("tile_parallel(cut(it, {sizes}), #{{fuse: {}, counts: {flag}}})", m % 2 == 0),
        7 => format!("interchange([{dim}])"),
        8 => format!("split({dim}, #{{{}: {small}}})", if flag { "after" } else { "multiple" }),
        9 | 10 => format!("split_reduction({small}, #{{parallel: {flag}}})"),
        11 | 12 => format!("pad(cut(it, {sizes}), {flag})"),
        13 | 14 => format!("pack(cut(it, {sizes}))"),
        15 => format!("promote({dim}, #{{order: [{}]}})", usize::from(flag)),
        16 => format!("promote({dim}, #{{above: level({m}), pad: {flag}}})"),
        17 => [
            "generalize()",
            "to_named()",
            "drop_unit_dims()",
            "flatten()",
            "img2col()",
            "to_loops()",
        ][m % 6]
            .into(),
        18..=23 => return format!("op({n}).fuse_into(level({m}));"),
        24 => return format!("op({n}).fuse_into(compute({m}));"),
        25 => return format!("op({n}).tile([{small}]);"),
        26 => return format!("op({n}).precompute();"),
        27 => return format!("level({m}).fuse_producers({flag});"),
        _ => {
            let verbs =
                ["canonicalize", "canonicalize", "fuse_elementwise", "decompose", "bufferize"];
            return format!("payload.{}();", verbs[m % verbs.len()]);
        }
    };
    format!("let it = compute({n}); it.{call};")
}
