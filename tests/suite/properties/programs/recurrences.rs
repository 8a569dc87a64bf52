//! Loops whose trips depend on each other but are no plain reduction: selections such as an argmax,
//! scans, histograms, and searches that end early.

use fastrand::Rng;

use crate::generate::{Case, pick, shaped};

/// The rows `%x` that each kind goes through, and what its text is made of.
struct Rows<'a> {
    rng: &'a mut Rng,
    element: &'static str,
    shape: [usize; 2],
    dynamic: [bool; 2],
}

pub fn random(rng: &mut Rng) -> Case {
    let element = pick(rng, &["f32", "f32", "f64", "f16", "i32", "i32", "i16", "i8", "i8"]);
    let shape = [pick(rng, &[1, 1, 2, 3, 17]), pick(rng, &[5, 33, 64, 70, 131, 300, 600])];
    let shape = if rng.u8(..12) == 0 { [rng.usize(1..6), rng.usize(2100..5000)] } else { shape };
    let dynamic = [(); 2].map(|()| rng.u8(..3) == 0);
    let mut rows = Rows { rng, element, shape, dynamic };
    let (text, second) = match rows.rng.u8(..5) {
        0 => (rows.structured_selection(), vec![]),
        1 => (rows.selection(), vec![shape[0]]),
        2 => (rows.scan(), shape.into()),
        3 => (rows.histogram(), vec![]),
        _ => (rows.search(), vec![shape[0]]),
    };
    Case { shapes: vec![shape.into(), second], ..text.into() }
}

impl Rows<'_> {
    fn is_float(&self) -> bool {
        self.element.starts_with('f')
    }

    fn matrix(&self, container: &str) -> String {
        shaped(container, &self.shape, &self.dynamic, self.element)
    }

    fn column(&self, container: &str, element: &str) -> String {
        shaped(container, &self.shape[..1], &self.dynamic, element)
    }

    fn constant(&mut self, choices: &[i8]) -> String {
        let point = if self.is_float() { ".0" } else { "" };
        format!("arith.constant {}{point} : {}", pick(self.rng, choices), self.element)
    }

    fn either(&mut self, floats: &[&'static str], integers: &[&'static str]) -> &'static str {
        pick(self.rng, if self.element.starts_with('f') { floats } else { integers })
    }

    fn order(&mut self) -> &'static str {
        self.either(
            &["cmpf ogt", "cmpf oge", "cmpf olt", "cmpf ole", "cmpf ugt", "cmpf ule"],
            &["cmpi sgt", "cmpi sge", "cmpi slt", "cmpi ugt", "cmpi ule"],
        )
    }

    /// From `%value`, `%best`, `%here` and `%place`, the next two: `%better` and `%there`.
    fn choice(&mut self, position: &str) -> String {
        let (element, order) = (self.element, self.order());
        let extreme = self.either(&["maximumf", "minnumf", "maxnumf"], &["maxsi", "minui"]);
        let key = match self.rng.u8(..4) {
            0 => format!("math.abs{} %value : {element}", &element[..1]),
            _ => format!("arith.select %true, %value, %value : {element}"),
        };
        let pair = format!("{element}, {position}");
        let places = format!("%there = arith.select %wins, %here, %place : {position}");
        let update = match self.rng.u8(..4) {
            0 => format!("%better = arith.{extreme} %key, %best : {element}\n{places}"),
            1 => format!(
                "%better, %there = scf.if %wins -> ({pair}) {{ scf.yield %key, %here : {pair} }} else {{ scf.yield %best, %place : {pair} }}"
            ),
            _ => format!("%better = arith.select %wins, %key, %best : {element}\n{places}"),
        };
        format!(
            "%true = arith.constant true\n%key = {key}\n%wins = arith.{order}, %key, %best : {element}\n{update}"
        )
    }

    fn structured_selection(&mut self) -> String {
        let (element, position) = (self.element, pick(self.rng, &["i32", "i64"]));
        let (x, values, places) = (
            self.matrix("tensor"),
            self.column("tensor", element),
            self.column("tensor", position),
        );
        let (start, rows) =
            (self.constant(&[-100, 0, 1, 100]), if self.dynamic[0] { "%rows" } else { "" });
        format!(
            "func.func @f(%x: {x}) -> ({values}, {places}) {{
%c0 = arith.constant 0 : index
%rows = tensor.dim %x, %c0 : {x}
%start = {start}
%none = arith.constant -1 : {position}
%values = tensor.splat %start[{rows}] : {values}
%places = tensor.splat %none[{rows}] : {places}
%r:2 = linalg.generic {{indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>], iterator_types = [\"parallel\", \"reduction\"]}}
  ins(%x : {x}) outs(%values, %places : {values}, {places}) {{
^bb0(%value: {element}, %best: {element}, %place: {position}):
%j = linalg.index 1 : index
%here = arith.index_cast %j : index to {position}
{}
linalg.yield %better, %there : {element}, {position}
}} -> ({values}, {places})
return %r#0, %r#1 : {values}, {places}\n}}\n",
            self.choice(position)
        )
        .replace("[]", "")
    }

    /// A function that runs `body` on each row `%i` of the memref `%x`, and may write `%y`.
    fn each_row(&mut self, y: &str, body: &str) -> String {
        let (x, apart) = (self.matrix("memref"), pick(self.rng, &["{llvm.noalias}", ""]));
        format!(
            "func.func @f(%x: {x} {apart}, %y: {y} {apart}) {{
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%rows = memref.dim %x, %c0 : {x}
%columns = memref.dim %x, %c1 : {x}
%last = arith.subi %columns, %c1 : index
scf.for %i = %c0 to %rows step %c1 {{\n{body}\n}}\nreturn\n}}\n"
        )
    }

    /// The head of a loop along the row, and the start of its body, which loads `%value` from `%at`.
    fn along_row(&mut self, carried: &str) -> String {
        let (first, step) =
            (pick(self.rng, &["%c0", "%c0", "%c1"]), pick(self.rng, &["%c1", "%c1", "%c1", "%c2"]));
        let at = pick(self.rng, &["addi %j, %c0", "addi %j, %c0", "subi %last, %j"]);
        format!(
            "scf.for %j = {first} to %columns step {step} {carried} {{
%at = arith.{at} : index\n%value = memref.load %x[%i, %at] : {}",
            self.matrix("memref")
        )
    }

    fn selection(&mut self) -> String {
        let (element, y) = (self.element, self.column("memref", "i32"));
        let body = format!(
            "%start = {}\n%none = arith.constant -1 : i32
%r:2 = {}\n%here = arith.index_cast %j : index to i32\n{}\nscf.yield %better, %there : {element}, i32\n}}
memref.store %r#1, %y[%i] : {y}\nmemref.store %r#0, %x[%i, %c0] : {}",
            self.constant(&[-100, 0, 1, 100]),
            self.along_row(&format!("iter_args(%best = %start, %place = %none) -> ({element}, i32)")),
            self.choice("i32"),
            self.matrix("memref")
        );
        self.each_row(&y, &body)
    }

    fn flags(&mut self) -> &'static str {
        self.either(&["", "fastmath<reassoc>", "fastmath<reassoc>"], &[""])
    }

    fn scan(&mut self) -> String {
        let (element, y) = (self.element, self.matrix("memref"));
        let body = format!(
            "%start = {}\n%r = {}\n%next = arith.{} %total, %value {} : {element}
memref.store {}, {}[%i, %at] : {y}\nscf.yield %next : {element}\n}}\n{}",
            self.constant(&[0, 1, -3]),
            self.along_row(&format!("iter_args(%total = %start) -> {element}")),
            self.either(
                &["addf", "addf", "subf", "maximumf", "minnumf"],
                &["addi", "addi", "subi", "maxsi", "xori", "muli"]
            ),
            self.flags(),
            pick(self.rng, &["%next", "%next", "%total"]),
            pick(self.rng, &["%y", "%y", "%x"]),
            pick(self.rng, &[String::new(), format!("memref.store %r, %x[%i, %c0] : {y}")]),
        );
        self.each_row(&y, &body)
    }

    fn histogram(&mut self) -> String {
        let (element, bins) = (self.element, pick(self.rng, &[2, 16, 256]));
        let y = format!("memref<{bins}x{element}>");
        let whole = format!("i{}", &element[1..]);
        let update = format!(
            "%old = memref.load %y[%bin] : {y}\n%new = arith.{} %old, {} {} : {element}\nmemref.store %new, %y[%bin] : {y}",
            self.either(&["addf", "addf", "maximumf"], &["addi", "addi", "subi", "maxsi", "ori"]),
            pick(self.rng, &["%one", "%value"]),
            self.flags()
        );
        let update = match self.rng.u8(..6) {
            0 => format!(
                "%counts = arith.{}, %value, %one : {element}\nscf.if %counts {{\n{update}\n}}",
                self.order()
            ),
            // The rank of each element among its equals.
            1 => format!("{update}\nmemref.store %old, %x[%i, %at] : {}", self.matrix("memref")),
            _ => update,
        };
        let body = format!(
            "%one = {}\n%mask = arith.constant {} : index\n{}
%bits = arith.bitcast %value : {element} to {whole}\n%key = arith.index_castui %bits : {whole} to index
%bin = arith.andi %key, %mask : index\n{update}\n}}",
            self.constant(&[1]),
            bins - 1,
            self.along_row("")
        );
        self.each_row(&y, &body)
    }

    /// The test is under the test of the bound, or after it, or there is only a sentinel.
    fn search(&mut self) -> String {
        let (element, x, y) = (self.element, self.matrix("memref"), self.column("memref", "i32"));
        let ty = pick(self.rng, &["index", "i32", "i64"]);
        let cast = |value: &str, from: &str, to: &str| match from == to {
            true => format!("arith.addi {value}, %c0 : index"),
            false => format!("arith.index_cast {value} : {from} to {to}"),
        };
        let (first, within, advance) = match self.rng.u8(..4) {
            0 => ("%last", "sge, %at, %c0", "subi"),
            _ => ("%c0", "slt, %at, %columns", "addi"),
        };
        let goes_on =
            self.either(&["cmpf une", "cmpf one", "cmpf olt"], &["cmpi ne", "cmpi ne", "cmpi slt"]);
        let look = format!(
            "%value = memref.load %x[%i, %at] : {x}\n%differs = arith.{goes_on}, %value, %wanted : {element}"
        );
        let (sentinel, test) = match self.rng.u8(..4) {
            0 => {
                let end = if advance == "addi" { "%last" } else { "%c0" };
                let test = format!("{look}\n%more = arith.andi %differs, %differs : i1");
                (format!("memref.store %wanted, %x[%i, {end}] : {x}"), test)
            }
            _ => (
                String::new(),
                format!(
                    "%inside = arith.cmpi {within} : index
%more = scf.if %inside -> i1 {{\n{look}\nscf.yield %differs : i1\n}} else {{ scf.yield %inside : i1 }}"
                ),
            ),
        };
        let body = format!(
            "%wanted = {}\n{sentinel}\n%first = {}\n%step = arith.constant {} : {ty}
%found = scf.while (%j = %first) : ({ty}) -> {ty} {{\n%at = {}\n{test}\nscf.condition(%more) %j : {ty}
}} do {{\n^bb0(%j: {ty}):\n%next = arith.{advance} %j, %step : {ty}\nscf.yield %next : {ty}\n}}
%index = {}\n%position = arith.index_cast %index : index to i32\nmemref.store %position, %y[%i] : {y}",
            self.constant(&[0, 2, 3, 100, 127]),
            cast(first, "index", ty),
            if sentinel.is_empty() { pick(self.rng, &[1, 1, 2, 3]) } else { 1 },
            cast("%j", ty, "index"),
            cast("%found", ty, "index"),
        );
        self.each_row(&y, &body)
    }
}
