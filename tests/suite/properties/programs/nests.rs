//! Random loop nests, as text. All their arithmetic is exact, so any order gives the same bits.

use fastrand::Rng;

use crate::generate::{Code, joined, pick};

/// Induction variables stay below this, and subscripts below twice it.
const LIMIT: i64 = 14;

/// A private `@kernel`, and public functions that call it on separate buffers and on shared ones.
pub fn random_module(rng: &mut Rng) -> String {
    let element = pick(rng, &["i8", "i16", "i32", "i32", "i64"]);
    let size = 2 * LIMIT + 2;
    let (row, grid) =
        (format!("memref<{size}x{element}>"), format!("memref<{size}x{size}x{element}>"));
    let (is_affine, is_stencil) = (rng.u8(..4) > 0, rng.u8(..3) == 0);
    let is_perfect = is_stencil || rng.u8(..3) == 0;
    let mut nest = Nest {
        rng,
        code: Code::default(),
        element,
        buffers: [
            ("%a", row.clone()),
            ("%b", row.clone()),
            ("%c", grid.clone()),
            ("%d", grid.clone()),
        ],
        is_affine,
        is_perfect,
        is_stencil,
        inductions: vec![],
        values: vec!["%seed".into()],
    };
    let depth = nest.rng.usize(1 + usize::from(is_stencil)..=3);
    let totals = nest.starts();
    let totals = nest.nested_loop(depth, totals);
    let mut result = "%seed".to_string();
    for total in totals {
        let value = nest.as_element(&total);
        result = nest.code.emit(format!("arith.xori {result}, {value} : {element}"));
    }
    let body = nest.code.text;
    let signature = format!("({row}, {row}, {grid}, {grid}, {element}, index, index) -> {element}");
    let caller = |name: &str, buffers: &str| {
        format!(
            "func.func @{name}(%a: {row}, %b: {row}, %c: {grid}, %d: {grid}, %seed: {element}) -> {element} {{
  %limit = arith.constant {LIMIT} : index
  %four = arith.constant 4 : index
  %x = affine.load %a[0] : {row}
  %y = affine.load %b[0] : {row}
  %wide_x = arith.index_castui %x : {element} to index
  %wide_y = arith.index_castui %y : {element} to index
  %from = arith.remui %wide_x, %four : index
  %to = arith.remui %wide_y, %limit : index
  %r = call @kernel({buffers}, %seed, %from, %to) : {signature}
  return %r : {element}
}}\n"
        )
    };
    format!(
        "func.func private @kernel(%a: {row}, %b: {row}, %c: {grid}, %d: {grid}, %seed: {element}, \
         %from: index, %to: index) -> {element} {{\n{body}return {result} : {element}\n}}\n{}{}",
        caller("apart", "%a, %b, %c, %d"),
        caller("shared", "%a, %a, %c, %c"),
    )
}

/// A value that a loop carries.
#[derive(Clone)]
struct Total {
    name: String,
    combiner: &'static str,
    ty: &'static str,
}

struct Nest<'a> {
    rng: &'a mut Rng,
    code: Code,
    element: &'static str,
    buffers: [(&'static str, String); 4],
    is_affine: bool,
    /// Whether only the innermost loop holds statements.
    is_perfect: bool,
    /// Whether that loop updates a grid from its own nearby elements.
    is_stencil: bool,
    inductions: Vec<String>,
    /// The elements that are at hand.
    values: Vec<String>,
}

impl Nest<'_> {
    fn constant(&mut self, value: i64, ty: &str) -> String {
        self.code.emit(format!("arith.constant {value} : {ty}"))
    }

    fn value(&mut self) -> String {
        let recent = self.values.len().saturating_sub(3);
        self.values[self.rng.usize(recent..self.values.len())].clone()
    }

    /// A small whole number as a float, or any element.
    fn value_of(&mut self, ty: &str) -> String {
        let (value, element) = (self.value(), self.element);
        if ty == element {
            return value;
        }
        let divisor = self.constant(4, element);
        let small = self.code.emit(format!("arith.remsi {value}, {divisor} : {element}"));
        self.code.emit(format!("arith.sitofp {small} : {element} to {ty}"))
    }

    fn as_element(&mut self, Total { name, ty, .. }: &Total) -> String {
        let element = self.element;
        if *ty == element {
            return name.clone();
        }
        let whole = self.code.emit(format!("arith.fptosi {name} : {ty} to i64"));
        let index = self.code.emit(format!("arith.index_cast {whole} : i64 to index"));
        self.code.emit(format!("arith.index_cast {index} : index to {element}"))
    }

    fn starts(&mut self) -> Vec<Total> {
        let count = pick(self.rng, &[0, 0, 1, 1, 2]);
        let start = |_| {
            let (combiner, ty) = match self.rng.u8(..3) {
                0 => (
                    pick(self.rng, &["addf", "subf", "maximumf", "minnumf"]),
                    pick(self.rng, &["f32", "f64"]),
                ),
                _ => (self.integer_op(), self.element),
            };
            Total { name: self.value_of(ty), combiner, ty }
        };
        (0..count).map(start).collect()
    }

    fn integer_op(&mut self) -> &'static str {
        pick(
            self.rng,
            &[
                "addi", "addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui",
                "maxui",
            ],
        )
    }

    /// An affine expression in two induction variables, which it also returns.
    fn expression(&mut self) -> (String, [String; 2]) {
        let inductions =
            [(); 2].map(|_| self.inductions[self.rng.usize(..self.inductions.len())].clone());
        let shift = self.rng.i64(0..8);
        let expr = match self.rng.u8(..16) {
            0 => shift.to_string(),
            1 => "i * 2".into(),
            2 => format!("{LIMIT} - i"),
            3 => "i + j".into(),
            4 => pick(self.rng, &["i floordiv 2", "i mod 3", "(i + 1) ceildiv 3"]).into(),
            5..8 => format!("i + {shift}"),
            _ => "i".into(),
        };
        (expr, inductions)
    }

    fn subscript(&mut self) -> String {
        let (expr, [i, j]) = self.expression();
        self.code.emit(format!("affine.apply affine_map<(i, j) -> ({expr})>({i}, {j})"))
    }

    /// The dialect of an access, and what follows its name.
    fn place(&mut self, buffer: usize) -> (&'static str, String) {
        let (name, ty) = self.buffers[buffer].clone();
        let mut subscripts: Vec<String> = (0..=buffer / 2).map(|_| self.subscript()).collect();
        let mut dialect = if self.is_affine { "affine" } else { "memref" };
        if self.rng.u8(..12) == 0 {
            let (value, bits, element) =
                (self.value(), self.constant(15, self.element), self.element);
            let low = self.code.emit(format!("arith.andi {value}, {bits} : {element}"));
            subscripts[0] = self.code.emit(format!("arith.index_cast {low} : {element} to index"));
            dialect = "memref";
        }
        (dialect, format!("{name}[{}] : {ty}", subscripts.join(", ")))
    }

    fn statements(&mut self, count: usize, totals: &mut [Total]) {
        (0..count).for_each(|_| self.statement(totals));
    }

    fn statement(&mut self, totals: &mut [Total]) {
        let (element, left, right) = (self.element, self.value(), self.value());
        // Stores mostly go to buffers that loads mostly leave alone, or few nests could change.
        let (read, written) =
            (pick(self.rng, &[0, 0, 0, 2, 2, 2, 1, 3]), pick(self.rng, &[1, 3, 3]));
        let value = match self.rng.u8(..16) {
            0..5 => {
                let (dialect, place) = self.place(read);
                self.code.emit(format!("{dialect}.load {place}"))
            }
            5..7 => {
                let op = self.integer_op();
                self.code.emit(format!("arith.{op} {left}, {right} : {element}"))
            }
            7 => {
                let one = self.constant(1, element);
                let divisor = self.code.emit(format!("arith.ori {right}, {one} : {element}"));
                self.code.emit(format!("arith.divui {left}, {divisor} : {element}"))
            }
            8 => {
                let index = self.subscript();
                self.code.emit(format!("arith.index_cast {index} : index to {element}"))
            }
            9..11 => {
                let (dialect, place) = self.place(written);
                return self.code.line(format!("{dialect}.store {left}, {place}"));
            }
            11..13 => {
                let ((dialect, place), op) = (self.place(written), self.integer_op());
                let old = self.code.emit(format!("{dialect}.load {place}"));
                let new = self.code.emit(format!("arith.{op} {old}, {left} : {element}"));
                return self.code.line(format!("{dialect}.store {new}, {place}"));
            }
            13 => return self.branch(totals),
            _ => return self.accumulate(totals),
        };
        self.values.push(value);
    }

    fn stencil(&mut self) {
        let (element, (name, ty)) = (self.element, self.buffers[3].clone());
        let dialect = if self.is_affine { "affine" } else { "memref" };
        let mut axes = self.inductions.clone();
        self.rng.shuffle(&mut axes);
        let mut latest = self.value();
        for is_last in [false, self.rng.bool(), true] {
            let [row, column] = [0, 1].map(|dim| {
                let shift = pick(self.rng, &[0, 1, 1, 1, 2, 5]);
                self.code
                    .emit(format!("affine.apply affine_map<(i) -> (i + {shift})>({})", axes[dim]))
            });
            let place = format!("{name}[{row}, {column}] : {ty}");
            if is_last {
                self.code.line(format!("{dialect}.store {latest}, {place}"));
            } else {
                let loaded = self.code.emit(format!("{dialect}.load {place}"));
                let mixed = self.code.emit(format!("arith.subi {loaded}, {latest} : {element}"));
                self.values.push(mixed.clone());
                latest = mixed;
            }
        }
    }

    fn accumulate(&mut self, totals: &mut [Total]) {
        for Total { name, combiner, ty } in totals {
            let input = self.value_of(ty);
            let swaps = self.rng.bool() && !combiner.starts_with("sub");
            let (left, right) = if swaps { (&input, &*name) } else { (&*name, &input) };
            let flags =
                if ty.starts_with('f') && self.rng.bool() { "fastmath<reassoc>" } else { "" };
            *name = self.code.emit(format!("arith.{combiner} {left}, {right} {flags} : {ty}"));
        }
    }

    fn yield_totals(&mut self, dialect: &str, totals: &[Total]) {
        let names: Vec<&str> = totals.iter().map(|total| total.name.as_str()).collect();
        let colon = if totals.is_empty() { "" } else { ":" };
        self.code.line(format!("{dialect}.yield {} {colon} {}", names.join(", "), types(totals)));
    }

    /// Starts an op that gives new `totals`, and returns those.
    fn open(&mut self, header: String, totals: &[Total]) -> Vec<Total> {
        let name = self.code.name();
        self.code.line(match totals.len() {
            0 => format!("{header} {{"),
            count => format!("{name}:{count} = {header} -> ({}) {{", types(totals)),
        });
        let result =
            |(at, total): (usize, &Total)| Total { name: format!("{name}#{at}"), ..total.clone() };
        totals.iter().enumerate().map(result).collect()
    }

    fn branch(&mut self, totals: &mut [Total]) {
        let (dialect, test) = if self.is_affine && self.rng.bool() {
            let ((expr, [i, j]), relation) =
                (self.expression(), pick(self.rng, &[">=", ">=", "=="]));
            ("affine", format!("affine_set<(i, j) : ({expr} - 4 {relation} 0)>({i}, {j})"))
        } else {
            let (left, right, element) = (self.value(), self.value(), self.element);
            ("scf", self.code.emit(format!("arith.cmpi slt, {left}, {right} : {element}")))
        };
        let (results, outside) =
            (self.open(format!("{dialect}.if {test}"), totals), self.values.len());
        for (count, close) in [(3, "} else {"), (self.rng.usize(..2), "}")] {
            let mut inside = totals.to_vec();
            // Not through `statements`, whose branches could nest without end.
            (0..count).for_each(|_| {
                if self.code.names < 150 {
                    self.statement(&mut inside)
                }
            });
            self.yield_totals(dialect, &inside);
            self.code.line(close.into());
            self.values.truncate(outside);
        }
        totals.clone_from_slice(&results);
    }

    /// `%i = ..` up to the step.
    fn range(&mut self) -> String {
        let outer = self.inductions.last().cloned().filter(|_| self.rng.u8(..8) == 0);
        let (start, end) = (
            pick(self.rng, &[0, 0, 0, 1, 3]),
            self.rng.i64(if self.is_stencil { 7 } else { 0 }..=LIMIT),
        );
        let step = pick(self.rng, &[1, 1, 1, 1, 2, 3]);
        let (opens, closes) = (self.rng.u8(..4) == 0, self.rng.u8(..4));
        if !self.is_affine {
            let [start, end, step] = [start, end, step].map(|known| self.constant(known, "index"));
            let end = outer.unwrap_or(if closes < 2 { "%to".into() } else { end });
            return format!("{} to {end} step {step}", if opens { "%from" } else { &start });
        }
        let start = match (opens, self.rng.bool()) {
            (true, true) => "%from".into(),
            (true, false) => format!("max affine_map<()[n] -> (n, {start})>()[%from]"),
            _ => start.to_string(),
        };
        let end = match (outer, closes) {
            (Some(outer), _) => format!("min affine_map<(i) -> (i + 1, {end})>({outer})"),
            (_, 0) => "%to".into(),
            (_, 1) => format!("min affine_map<()[n] -> (n, {end})>()[%to]"),
            _ => end.to_string(),
        };
        format!("{start} to {end} step {step}")
    }

    fn nested_loop(&mut self, depth: usize, starts: Vec<Total>) -> Vec<Total> {
        let (range, induction, outside) = (self.range(), self.code.name(), self.values.len());
        let mut totals: Vec<Total> =
            starts.iter().map(|start| Total { name: self.code.name(), ..start.clone() }).collect();
        let pairs = totals
            .iter()
            .zip(&starts)
            .map(|(inside, start)| format!("{} = {}", inside.name, start.name));
        let carried =
            if starts.is_empty() { "".into() } else { format!("iter_args({})", joined(pairs)) };
        let dialect = if self.is_affine { "affine" } else { "scf" };
        let results = self.open(format!("{dialect}.for {induction} = {range} {carried}"), &starts);
        self.inductions.push(induction);
        let around = if self.is_perfect { 0 } else { 2 };
        if depth == 1 && self.is_stencil {
            self.stencil();
            self.accumulate(&mut totals);
        } else if depth == 1 {
            let count = self.rng.usize(2..7);
            self.statements(count, &mut totals);
            self.accumulate(&mut totals);
        } else if self.is_perfect || self.rng.bool() {
            self.statements(around, &mut totals);
            totals = self.nested_loop(depth - 1, totals);
            self.statements(around, &mut totals);
        } else {
            let inner = self.starts();
            for total in self.nested_loop(depth - 1, inner) {
                let value = self.as_element(&total);
                self.values.push(value);
            }
            self.statements(around, &mut totals);
            self.accumulate(&mut totals);
        }
        self.yield_totals(dialect, &totals);
        self.code.line("}".into());
        self.inductions.pop();
        self.values.truncate(outside);
        results
    }
}

fn types(totals: &[Total]) -> String {
    joined(totals.iter().map(|total| total.ty))
}
