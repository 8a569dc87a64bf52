//! What is too large is refused, and what is just small enough fits on a small stack.

use lanecraft::syntax::limits;

use super::{assert_round_trips, parse, refusal};

const HUGE: usize = 200_000;

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.into(), close.repeat(depth)].concat()
}

fn with_attr(attr: &str) -> String {
    format!("\"some.op\"() {{a = {attr}}} : () -> ()")
}

fn with_expr(expr: &str) -> String {
    with_attr(&format!("affine_map<(d0, d1) -> ({expr})>"))
}

fn regions(depth: usize) -> String {
    format!("func.func @f(%c: i1) {{ {} return }}", nest("scf.if %c {", "", "}", depth - 1))
}

fn on_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn deep_nests_are_refused() {
    on_small_stack(|| {
        let chain = (0..1000).map(|at| format!("#a{} = [#a{at}]\n", at + 1)).collect::<String>();
        for text in [
            regions(HUGE),
            regions(limits::REGION_DEPTH + 1),
            nest("module {", "", "}", HUGE),
            nest("\"some.op\"() ({", "", "}) : () -> ()", HUGE),
            with_attr(&nest("[", "", "]", HUGE)),
            with_attr(&nest("[", "", "]", limits::ATTRIBUTE_DEPTH)),
            with_attr(&nest("{a = ", "1", "}", HUGE)),
            with_attr(&nest("tuple<", "", ">", HUGE)),
            with_attr(&nest("(", "", ") -> ()", HUGE)),
            with_attr(&format!("#some.attr{}", nest("<", "", ">", HUGE))),
            with_expr(&nest("(", "d0", ")", HUGE)),
            with_expr(&nest("d1 + ", "d0", "", HUGE / 10)),
            with_expr(&nest("-", "d0", "", HUGE)),
            format!("#a0 = 1\n{chain}"),
        ] {
            assert!(refusal(&text).contains("nested too deeply"), "{}", &text[..60]);
        }
    });
}

#[test]
fn nests_at_the_limits_are_read_and_printed() {
    on_small_stack(|| {
        for text in [
            regions(limits::REGION_DEPTH),
            with_attr(&nest("[", "", "]", limits::ATTRIBUTE_DEPTH - 1)),
            with_attr(&nest("tuple<", "", ">", limits::ATTRIBUTE_DEPTH - 2)),
            with_expr(&nest("d1 + (", "d0", ")", limits::AFFINE_DEPTH)),
            with_expr(&nest("d1 + ", "d0", "", limits::AFFINE_DEPTH)),
        ] {
            assert_round_trips(&parse(&text).unwrap());
        }
    });
}

#[test]
fn aliases_cannot_blow_up() {
    for (first, next) in
        [("#a0 = 1", "#aN = [#aP, #aP]"), ("!a0 = i1", "!aN = !some.pair<!aP, !aP>")]
    {
        let line =
            |at: usize| next.replace('N', &(at + 1).to_string()).replace('P', &at.to_string());
        let text = std::iter::once(first.into()).chain((0..60).map(line)).collect::<Vec<_>>();
        assert!(refusal(&text.join("\n")).contains("too large with its aliases"));
    }
}

#[test]
fn large_shapes_are_refused() {
    for (attr, why) in [
        ("vector<1000000000000000xf32>", "lanes are over the limit"),
        ("vector<65536x65536xi1>", "lanes are over the limit"),
        ("tensor<99999999999999999999xf32>", "does not fit in 64 bits"),
        ("memref<4294967296x4294967296xf32>", "does not fit in 64 bits"),
        ("i16777216", "no such type"),
        ("dense<1> : tensor<2xi16777215>", "cannot be elements"),
        (&format!("tensor<{}f32>", "1x".repeat(limits::RANK + 1)), "rank of 65"),
        (&format!("dense<{}> : tensor<1xi8>", nest("[", "1", "]", HUGE)), "expected a number"),
    ] {
        let message = refusal(&with_attr(attr));
        assert!(message.contains(why), "{message}");
    }
}

#[test]
fn a_huge_splat_costs_nothing() {
    assert_round_trips(&parse(&with_attr("dense<1.0> : tensor<1000000000000000xf32>")).unwrap());
}
