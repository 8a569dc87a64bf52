//! Loops, branches and jumps.

use super::*;

impl Generator {
    /// A few steps with `arguments` in scope, and then what becomes of each of `carried`.
    fn body(
        &mut self,
        arguments: &[Tensor],
        index: Option<&str>,
        carried: &[Tensor],
    ) -> Vec<Tensor> {
        let (tensors, indices) = (self.tensors.len(), self.indices.len());
        self.tensors.extend_from_slice(arguments);
        self.indices.extend(index.map(String::from));
        self.depth += 1;
        (0..self.rng.usize(..3)).for_each(|_| self.step());
        let next = |tensor: &Tensor| match self.rng.u8(..4) {
            _ if tensor.is_input => {
                let blank = self.empty(tensor.shape);
                self.generic(&blank, false)
            }
            0 => self.writable(tensor.shape),
            _ => self.update(tensor),
        };
        let results = carried.iter().map(next).collect();
        self.depth -= 1;
        self.tensors.truncate(tensors);
        self.indices.truncate(indices);
        results
    }

    fn renamed(&mut self, tensors: &[Tensor]) -> Vec<Tensor> {
        tensors.iter().map(|tensor| Tensor { name: self.code.name(), ..tensor.clone() }).collect()
    }

    fn typed(&self, tensors: &[Tensor]) -> String {
        list(tensors, |tensor| format!("{}: {}", tensor.name, self.ty(tensor.shape)))
    }

    /// A loop that carries `inits`. Gives the first result.
    pub(super) fn repeat(&mut self, inits: &[Tensor]) -> Tensor {
        let (arguments, results, index) =
            (self.renamed(inits), self.renamed(inits), self.code.name());
        let (types, trips) = (self.types(inits), self.rng.usize(..5).min(3));
        let pairs: Vec<_> = arguments.iter().zip(inits).collect();
        let start = list(&pairs, |(argument, init)| format!("{} = {}", argument.name, init.name));
        if self.rng.u8(..4) > 0 {
            let (dialect, range) = match self.rng.u8(..4) {
                0 => ("affine", format!("0 to {trips}")),
                _ => ("scf", format!("%c0 to %k{trips} step %c1")),
            };
            line!(
                self,
                "{} = {dialect}.for {index} = {range} iter_args({start}) -> ({types}) {{",
                names(&results)
            );
            let next = self.body(&arguments, Some(&index), &arguments);
            line!(self, "{dialect}.yield {} : {types}\n}}", names(&next));
        } else {
            let (count, last) = (self.code.name(), self.code.name());
            line!(
                self,
                "{}, {last} = scf.while ({start}, {count} = %c0) : ({types}, index) -> ({types}, index) {{",
                names(&results)
            );
            let more = value!(self, "arith.cmpi ult, {count}, %k{trips} : index");
            line!(
                self,
                "scf.condition({more}) {}, {count} : {types}, index\n}} do {{",
                names(&arguments)
            );
            line!(self, "^bb0({}, {index}: index):", self.typed(&arguments));
            let next = self.body(&arguments, Some(&index), &arguments);
            let count = value!(self, "arith.addi {index}, %c1 : index");
            line!(self, "scf.yield {}, {count} : {types}, index\n}}", names(&next));
        }
        self.tensors.extend_from_slice(&results);
        results[0].clone()
    }

    pub(super) fn branch(&mut self, dest: &Tensor) -> String {
        let (condition, case, ty, name) =
            (self.condition(), self.index(2), self.ty(dest.shape), self.code.name());
        let heads = match self.rng.u8(..4) {
            0 => vec![
                format!("{name} = scf.index_switch {case} -> {ty}\ncase 0"),
                "case 1".into(),
                "default".into(),
            ],
            1 => vec![format!("{name} = scf.execute_region -> {ty}")],
            _ => vec![format!("{name} = scf.if {condition} -> {ty}"), "else".into()],
        };
        for head in heads {
            line!(self, "{head} {{");
            let result = self.body(&[], None, std::slice::from_ref(dest));
            line!(self, "scf.yield {} : {ty}\n}}", names(&result));
        }
        name
    }

    /// Updates each row on its own. Other rows may be read, and are then the old ones.
    pub(super) fn in_parallel(&mut self, dest: &Tensor) -> String {
        let (ty, row) = (self.ty(dest.shape), [1, dest.shape[1]]);
        let (name, index, shared) =
            (self.code.name(), self.code.name(), Tensor { name: self.code.name(), ..dest.clone() });
        line!(
            self,
            "{name} = scf.forall ({index}) in ({}) shared_outs({} = {}) -> ({ty}) {{",
            dest.shape[0],
            shared.name,
            dest.name
        );
        let slice = format!("[{index}, 0] [{}, {}] [1, 1]", self.size(1), self.size(row[1]));
        let tensors = self.tensors.len();
        if self.rng.bool() {
            self.add_view(shared.name.clone(), shared.shape, true);
        }
        let own = self.extract(&shared, &slice, row);
        let tile = self.body(&[], Some(&index), &[own]);
        let types = format!("{} into {ty}", self.ty(row));
        line!(
            self,
            "scf.forall.in_parallel {{\ntensor.parallel_insert_slice {} into {}{slice} : {types}\n}}\n}}",
            names(&tile),
            shared.name
        );
        self.tensors.truncate(tensors);

        name
    }

    /// Ends the function's first block with a loop made of jumps.
    pub(super) fn blocks(&mut self) {
        let inits = [self.any_writable(), self.any_writable()];
        let (arguments, types, trips) =
            (self.renamed(&inits), self.types(&inits), self.rng.usize(..3));
        line!(
            self,
            "cf.br ^head({}, %c0 : {types}, index)\n^head({}, %trip: index):",
            names(&inits),
            self.typed(&arguments)
        );
        self.tensors.extend_from_slice(&arguments);
        self.step();
        line!(
            self,
            "%more = arith.cmpi ult, %trip, %k{trips} : index\ncf.cond_br %more, ^body, ^end\n^body:"
        );
        let next = self.body(&[], Some("%trip"), &arguments);
        line!(
            self,
            "%next = arith.addi %trip, %c1 : index\ncf.br ^head({}, %next : {types}, index)\n^end:",
            names(&next)
        );
        self.step();
    }
}
