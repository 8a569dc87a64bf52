//! What ten times the input costs.

use crate::inputs::{self, AUTO, ONE_BY_ONE, TIDY, VECTORIZE_LAYERS};
use crate::measure::{command, file, lanecraft, processes, table};

/// A payload that can be made in any size, with a script for it.
struct Family {
    name: &'static str,
    unit: &'static str,
    payload: fn(usize) -> String,
    script: &'static str,
    /// The larger size, up to lowering and for native code.
    sizes: [usize; 2],
}

const FAMILIES: [Family; 7] = [
    Family {
        name: "layers",
        unit: "functions",
        payload: inputs::layers,
        script: VECTORIZE_LAYERS,
        sizes: [1000, 50],
    },
    Family {
        name: "straight",
        unit: "ops in one block",
        payload: inputs::straight_line,
        script: TIDY,
        sizes: [300_000, 300_000],
    },
    Family {
        name: "pipeline",
        unit: "tensor ops, one by one",
        payload: inputs::pipeline,
        script: ONE_BY_ONE,
        sizes: [4000, 400],
    },
    Family {
        name: "updates",
        unit: "memref ops, one by one",
        payload: inputs::updates,
        script: ONE_BY_ONE,
        sizes: [4000, 400],
    },
    Family {
        name: "chain",
        unit: "elementwise ops under auto",
        payload: inputs::elementwise_chain,
        script: AUTO,
        sizes: [5000, 5000],
    },
    Family {
        name: "network",
        unit: "layers under auto",
        payload: inputs::network,
        script: AUTO,
        sizes: [200, 200],
    },
    Family {
        name: "nest",
        unit: "loops deep",
        payload: inputs::nest,
        script: "payload.hoist();\npayload.cse();\n",
        sizes: [200, 200],
    },
];

pub fn tenfold() {
    table("Input | Up to | A tenth | All | Wall | CPU | Memory");
    for Family { name, unit, payload, script, sizes: [large, native] } in FAMILIES {
        let bufferize =
            file(&format!("{name}.bufferize.rhai"), [script, "payload.bufferize();"].concat());
        let script = file(&format!("{name}.rhai"), script);
        for (stage, script, form, size) in [
            ("the script", &script, "mlir", large),
            ("bufferize", &bufferize, "mlir", large),
            ("lowering", &script, "lowered", large),
            ("an object", &script, "obj", native),
        ] {
            let [tenth, all] = processes([size / 10, size].map(|size| {
                let payload = file(&format!("{name}{size}.mlir"), payload(size));
                vec![command!(lanecraft(), "run", script, payload, "--emit", form)]
            }));
            println!("| {size} {unit} | {stage} | {tenth} | {all} | {} |", all.over(tenth));
        }
    }
}
