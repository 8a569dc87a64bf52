//! How a plan is chosen. A plan is a map with a `kind` and the sizes that this kind takes. The
//! planner proposes them, `op.plan` overrides them, and `-D` and `tune` reach each as `NAME.FIELD`.

/// What `tune` tries for each field, after the planner's own choice.
const CHOICES = #{
    rows: [1, 2, 4, 6, 8, 12], vectors: [1, 2, 3, 4, 6, 8], depth: [1, 2, 4], pack: [false, true], rows_first: [false, true],
    span: [0, 256, 1024], block: [0, 384],
};

/// The fields in which a planner notes what it saw of the op. They are no choice.
const FACTS = ["columns", "height"];

/// `own`, unless the knob for this field of `op` is set to another value.
fn choose(op, field, own, others) {
    let choices = [own];
    for other in others {
        if type_of(other) != type_of(own) || other != own { choices.push(other); }
    }
    knob(`${op.label ?? op.name}.${field}`, choices)
}

/// The fields of `plan` that may be set.
fn choices_of(plan) {
    let facts = global::FACTS;
    plan.keys().filter(|field| !(field in facts))
}

/// Why a size in `plan` is too small, or `()`. Only a span and a block may be 0, which means none.
fn too_small(plan) {
    for field in choices_of(plan) {
        let least = if field in ["span", "block"] { 0 } else { 1 };
        if type_of(plan[field]) == "i64" && plan[field] < least { return `"${field}" must be at least ${least}`; }
    }
}

/// Why the `given` fields cannot go into the plan `own`, or `()`.
fn misfit(given, own) {
    for field in given.keys() {
        let fields = choices_of(own);
        if !(field in fields) { return `the kind "${own.kind}" has no field "${field}", only ${fields}`; }
        let model = own[field] ?? 0;
        if type_of(given[field]) != type_of(model) { return `"${field}" takes values like ${model.to_debug()}`; }
    }
}

/// Tells `--explain` which permission would make `op` faster.
fn advise(op) {
    if !op.is_parallel && !op.may_reorder && !op.find_ops(["arith.addf", "arith.mulf"]).is_empty() {
        op.missed("its float sum keeps its order, which `allow([\"reassoc\"])` would free");
    }
}

/// Applies to `op` the first plan of one of `kinds` that is not refused. `propose` takes an op and a
/// kind, and gives a plan or a reason for none. `follow` takes an op and a plan.
/// What a script has asked for must hold, or else it is an error.
fn schedule(op, kinds, propose, follow) {
    let given = op.planned;
    if given.kind == "none" { return; }
    let first = given.kind ?? if kinds.len() > 1 { choose(op, "kind", kinds[0], kinds) } else { kinds[0] };
    kinds = if given.kind != () { [first] } else { [first] + kinds.filter(|kind| kind != first) };
    let why = ();
    for kind in kinds {
        let chosen = propose.call(op, kind);
        let reason = if type_of(chosen) == "string" { chosen } else { misfit(given, chosen) };
        if reason != () {
            why = why ?? reason;
            continue;
        }
        for field in chosen.keys() {
            if field in global::CHOICES && !(field in given) { chosen[field] = choose(op, field, chosen[field], global::CHOICES[field]); }
        }
        chosen += given;
        if too_small(chosen) != () { op.refuse_plan(too_small(chosen)); }
        if attempt(|| { op.remark(`plan(${spelt(chosen)})`); advise(op); follow.call(op, chosen); }) { return; }
        why = last_refusal().message;
    }
    if !given.is_empty() { op.refuse_plan(why); }
}

/// As a script would write it, with the kind first.
fn spelt(plan) {
    let text = `#{kind: "${plan.kind}"`;
    for field in choices_of(plan) {
        if field != "kind" && plan[field] != () { text += `, ${field}: ${plan[field].to_debug()}`; }
    }
    text + "}"
}
