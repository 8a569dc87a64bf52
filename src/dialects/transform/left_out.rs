//! The transform ops of MLIR 22 that lanecraft does not run, and why.

/// Names less `transform.`, and the reason. A name that ends in `.` stands for all that begin so.
pub static LEFT_OUT: &[(&[&str], &str)] = &[
    (
        &["loop.pipeline", "memref.multibuffer"],
        "a CPU overlaps the trips of a loop by itself; `prefetch` and `unroll_and_jam` hide what latency is left",
    ),
    (
        &["structured.winograd_conv2d"],
        "it changes results by more than the order of a sum does; `img2col` keeps them, and Winograd ops in a payload run",
    ),
    (
        &["func.cast_and_call", "type_conversion.", "structured.replace"],
        "nothing shows that the new code computes the same; a script's `rewrite` can make that claim",
    ),
    (
        &["affine.simplify_bounded_affine_ops", "scf.take_assumed_branch"],
        "it takes a fact on trust; `canonicalize` uses all that it can prove",
    ),
    (
        &["memref.alloca_to_global"],
        "threads and callers would share the buffer; the arena keeps temporaries between calls",
    ),
    (
        &["apply_patterns.x86vector.", "apply_patterns.arm_neon.", "apply_patterns.arm_sve."],
        "it makes ops of one CPU's dialect; code generation picks such instructions for `vector.contract`",
    ),
    (
        &[
            "gpu.",
            "nvgpu.",
            "xegpu.",
            "apply_patterns.gpu.",
            "apply_conversion_patterns.gpu.",
            "apply_conversion_patterns.nvgpu.",
        ],
        "lanecraft compiles for CPUs",
    ),
    (
        &["pdl_match", "with_pdl_patterns", "irdl.", "smt.", "dlti.", "sparse_tensor."],
        "it needs a dialect that lanecraft does not read; `match.structured` and a script's `find_ops` find ops",
    ),
];

/// Why the op called `transform.{name}` is not run, if that is by design.
pub fn why_left_out(name: &str) -> Option<&'static str> {
    let covers = |own: &&str| *own == name || own.ends_with('.') && name.starts_with(own);
    LEFT_OUT.iter().find(|row| row.0.iter().any(covers)).map(|row| row.1)
}
