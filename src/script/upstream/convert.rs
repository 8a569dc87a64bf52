//! Writes a schedule as a Rhai script: a function for each named sequence, a line for each verb.

use rustc_hash::FxHashMap;

use super::plan::{Plan, Term};
use super::rhai::{
    Expr, Names, literal, parents, quoted, search, spell, unconvertible, written_name,
};
use super::schedule::Schedule;
use super::step::{Step, symbol};
use super::{Meaning, meaning, options, queries, tune};
use crate::diagnostic::Result;
use crate::ir::{Attr, Block, Type, Value};

/// A sequence is written out at each `include` that ignores failures, which can double its steps
/// at each level.
const MOST_STEPS: usize = 1_000_000;

pub fn script(schedule: &Schedule) -> Result<String> {
    let (text, names, values, functions) = Default::default();
    let mut writer = Writer { schedule, text, indent: 0, written: 0, names, values, functions };
    let (mut function_names, mut definitions) = (Names::default(), vec![]);
    for &sequence in &schedule.needed {
        let name = sequence.text("sym_name").unwrap_or_default();
        writer.functions.insert(name, function_names.fresh_function(name));
        writer.function(sequence, name)?;
        definitions
            .push((format!("{}(", writer.functions[name]), std::mem::take(&mut writer.text)));
    }
    (writer.names, writer.values) = Default::default();
    writer.block(schedule.entry, schedule.entry.body()?, vec![String::from("payload").into()])?;
    let mut text = writer.text;
    // A sequence that was written out wherever it is included needs no function.
    for (call, definition) in definitions.into_iter().rev() {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if text.match_indices(&call).any(|(at, _)| !text[..at].ends_with(is_in_name)) {
            text.insert_str(0, &definition);
        }
    }
    let import = if text.contains("mlir::") { "import \"mlir\" as mlir;\n\n" } else { "" };
    Ok(format!("{import}{text}"))
}

struct Writer<'a> {
    schedule: &'a Schedule<'a>,
    text: String,
    indent: usize,
    /// The steps so far.
    written: usize,
    names: Names,
    values: FxHashMap<Value, Expr>,
    functions: FxHashMap<&'a str, String>,
}

impl<'a> Writer<'a> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.indent));
    }

    fn value(&self, value: Value) -> Expr {
        self.values.get(&value).cloned().unwrap_or_else(|| String::from("()").into())
    }

    fn spelt(&self, values: &[Value]) -> Vec<String> {
        values.iter().map(|&value| self.value(value).text).collect()
    }

    /// Gives `expression` a name if the step's results are used, and returns what stands for it.
    fn bind(&mut self, step: Step, otherwise: &str, expression: &str) -> String {
        if step.ir.is_unused(step.op) {
            self.line(&format!("{expression};"));
            return expression.into();
        }
        let name = self.names.fresh(written_name(step).unwrap_or(otherwise));
        self.line(&format!("let {name} = {expression};"));
        name
    }

    fn nested<T>(
        &mut self,
        open: &str,
        close: &str,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.line(open);
        self.indent += 1;
        let made = body(self)?;
        self.indent -= 1;
        self.line(close);
        Ok(made)
    }

    fn function(&mut self, sequence: Step<'a>, name: &str) -> Result<()> {
        (self.names, self.values) = Default::default();
        let body = sequence.body()?;
        let parameters: Vec<_> =
            sequence.ir.arguments(body).iter().map(|_| self.names.fresh("root")).collect();
        let open = format!("fn {}({}) {{", self.functions[name], parameters.join(", "));
        self.nested(&open, "}\n", |writer| {
            let yielded =
                writer.block(sequence, body, parameters.into_iter().map(Into::into).collect())?;
            match &yielded.into_iter().map(|expr| expr.text).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => writer.line(only),
                several => writer.line(&format!("[{}]", several.join(", "))),
            }
            Ok(())
        })
    }

    fn block(&mut self, owner: Step<'a>, block: Block, arguments: Vec<Expr>) -> Result<Vec<Expr>> {
        self.steps(owner, block, arguments, owner.suppresses())
    }

    fn steps(
        &mut self,
        owner: Step<'a>,
        block: Block,
        arguments: Vec<Expr>,
        suppress: bool,
    ) -> Result<Vec<Expr>> {
        let parameters = owner.ir.arguments(block).iter().zip(arguments);
        self.values.extend(parameters.map(|(&value, expr)| {
            (value, Expr { is_size: expr.is_size || owner.is_data(value), ..expr })
        }));
        for step in owner.steps_in(block) {
            self.written += 1;
            if self.written > MOST_STEPS {
                return Err(unconvertible(step, &format!(" in {MOST_STEPS} steps")));
            }
            let results = match meaning(step, self.schedule)? {
                Meaning::End => {
                    return Ok(step.operands().iter().map(|&value| self.value(value)).collect());
                }
                Meaning::Calls(plan) if suppress => {
                    let is_made = |term: &Term| term.any(&|part| matches!(part, Term::Made(_)));
                    self.attempted(step, plan.results.iter().any(is_made), |writer| {
                        Ok(writer.calls(&plan))
                    })?
                }
                Meaning::Control(_) if suppress => {
                    self.attempted(step, true, |writer| writer.control(step))?
                }
                Meaning::Query(_) if suppress && step.name().starts_with("match.") => {
                    self.attempted(step, true, |writer| writer.query(step))?
                }
                Meaning::Calls(plan) => self.calls(&plan),
                Meaning::Control(_) => self.control(step)?,
                Meaning::Query(_) => self.query(step)?,
            };
            for (&value, expr) in step.results().iter().zip(results) {
                self.values
                    .insert(value, Expr { is_size: expr.is_size || step.is_data(value), ..expr });
            }
        }
        Ok(vec![])
    }

    /// Declares a variable for each result of `step`, which holds nothing so far.
    fn declare(&mut self, step: Step) -> Vec<String> {
        let declare = |&result: &Value| {
            let name = self.names.fresh("found");
            self.line(&format!(
                "let {name} = {};",
                if step.is_data(result) { "[]" } else { "handle([])" }
            ));
            name
        };
        step.results().iter().map(declare).collect()
    }

    fn assign(&mut self, names: &[String], values: Vec<Expr>) {
        names
            .iter()
            .zip(values)
            .for_each(|(name, value)| self.line(&format!("{name} = {};", value.text)));
    }

    /// Declares an array for each of `results`, in which a loop gathers its parts.
    fn gather(&mut self, results: &[Value]) -> Vec<String> {
        let names: Vec<String> = results.iter().map(|_| self.names.fresh("all")).collect();
        names.iter().for_each(|name| self.line(&format!("let {name} = [];")));
        names
    }

    fn push_all(&mut self, arrays: &[String], items: Vec<Expr>) {
        arrays
            .iter()
            .zip(items)
            .for_each(|(name, item)| self.line(&format!("{name}.push({});", item.text)));
    }

    /// The call of the sequence that `reference` names, and the number of its results.
    fn call(
        &self,
        user: Step,
        reference: Option<&Attr>,
        arguments: &[String],
    ) -> Result<(String, usize)> {
        let callee = self.schedule.sequence(user, reference)?;
        let count =
            callee.ir.last_op(callee.body()?).map_or(0, |end| callee.ir.operands(end).len());
        let name = &self.functions[reference.and_then(symbol).unwrap_or_default()];
        Ok((format!("{name}({})", arguments.join(", ")), count))
    }

    /// `foreach_match`, or `collect_matching`, which has one matcher and no action.
    fn each_match(&mut self, step: Step<'a>) -> Result<Vec<Expr>> {
        let (mut operands, acts) = (self.spelt(step.operands()), step.name() == "foreach_match");
        let results = &step.results()[usize::from(acts).min(step.results().len())..];
        let (gathered, op, found) =
            (self.gather(results), self.names.fresh("op"), self.names.fresh("found"));
        let root = std::mem::replace(&mut operands[0], op.clone());
        let open =
            format!("for {op} in mlir::walk({root}, {}) {{", !acts || step.flag("restrict_root"));
        self.nested(&open, "}", |writer| {
            writer.line(&format!("if !{op}.is_live {{ continue; }}"));
            writer.line(&format!("let {found};"));
            for (index, matcher) in
                step.items("matchers").iter().chain(step.attr("matcher")).enumerate()
            {
                let (test, count) = writer.call(step, Some(matcher), &operands)?;
                writer.nested(
                    &format!("if attempt(|| {{ {found} = {test}; }}) {{"),
                    "}",
                    |writer| {
                        let mut made = unpacked(&found, count);
                        if let Some(action) = step.items("actions").get(index) {
                            let arguments: Vec<String> =
                                made.into_iter().map(|it| it.text).collect();
                            let (call, count) = writer.call(step, Some(action), &arguments)?;
                            writer.line(&if count == 0 {
                                format!("{call};")
                            } else {
                                format!("{found} = {call};")
                            });
                            made = unpacked(&found, count);
                        }
                        writer.push_all(&gathered, made);
                        writer.line("continue;");
                        Ok(())
                    },
                )?;
            }
            Ok(())
        })?;
        Ok(acts.then(|| root.into()).into_iter().chain(joined(step, results, gathered)).collect())
    }

    /// The `knob` call of a step of the tuning extension.
    fn knob(step: Step) -> Result<String> {
        let spelt = |choice: &Attr| literal(choice).unwrap_or_else(|| quoted(&choice.to_string()));
        let choices: Vec<String> = tune::choices(step)?.iter().map(spelt).collect();
        Ok(format!(
            "knob({}, [{}])",
            quoted(step.text("name").unwrap_or_default()),
            choices.join(", ")
        ))
    }

    /// Writes a step whose failure is ignored.
    fn attempted(
        &mut self,
        step: Step,
        makes_results: bool,
        write: impl FnOnce(&mut Self) -> Result<Vec<Expr>>,
    ) -> Result<Vec<Expr>> {
        if makes_results && !step.ir.is_unused(step.op) {
            let names = self.declare(step);
            self.nested("attempt(|| {", "});", |writer| {
                write(writer).map(|made| writer.assign(&names, made))
            })?;
            return Ok(names.into_iter().map(Into::into).collect());
        }
        let start = self.text.len();
        let results = self.nested("attempt(|| {", "});", write)?;
        if let [_, only, _] = self.text[start..].lines().collect::<Vec<_>>()[..]
            && let Some(call) = only.trim().strip_suffix(';').map(String::from)
        {
            self.text.truncate(start);
            self.line(&format!("attempt(|| {call});"));
        }
        Ok(results)
    }

    fn calls(&mut self, plan: &Plan) -> Vec<Expr> {
        let (step, mut made) = (plan.step, vec![]);
        let used = plan
            .results
            .iter()
            .zip(step.results())
            .filter(|(_, value)| !step.ir.uses(**value).is_empty());
        let mut terms: Vec<&Term> = used.map(|(term, _)| term).collect();
        terms.extend(plan.calls.iter().flat_map(|call| call.args.iter().chain([&call.receiver])));
        options::notes(step).iter().for_each(|note| self.line(&format!("// {note}")));
        for (index, call) in plan.calls.iter().enumerate() {
            let spell = |term| spell(term, &made, &|value| self.value(value));
            let (receiver, args) =
                (spell(&call.receiver), call.args.iter().map(spell).collect::<Vec<_>>());
            let (verb, args) = (call.verb, args.join(", "));
            let is_used = terms
                .iter()
                .any(|term| term.any(&|part| matches!(part, Term::Made(at) if *at == index)));
            let name = is_used.then(|| self.names.fresh(written_name(step).unwrap_or(noun(verb))));
            self.line(&match &name {
                _ if call.where_possible => {
                    format!("for op in {receiver} {{ attempt(|| op.{verb}({args})); }}")
                }
                Some(name) => format!("let {name} = {receiver}.{verb}({args});"),
                None => format!("{receiver}.{verb}({args});"),
            });
            made.push(name.unwrap_or_default());
        }
        for deferred in &plan.deferred {
            self.line(&format!("// Left to code generation: {}", deferred.name.escape_debug()));
        }
        let spell = |term: &Term| spell(term, &made, &|value| self.value(value));
        let expr = |term: &Term| {
            let parts = match term {
                Term::Joined(parts) if let Term::List(parts) = &**parts => {
                    parts.iter().map(spell).collect()
                }
                _ => vec![],
            };
            Expr { text: spell(term), is_size: plan.gives_sizes, parts }
        };
        plan.results.iter().map(expr).collect()
    }

    fn control(&mut self, step: Step<'a>) -> Result<Vec<Expr>> {
        let operands: Vec<Expr> = step.operands().iter().map(|&value| self.value(value)).collect();
        let scope = || {
            if operands.is_empty() {
                vec![String::from("payload").into()]
            } else {
                operands.clone()
            }
        };
        match step.name() {
            "sequence" => self.block(step, step.body()?, scope()),
            "include" if !step.suppresses() => {
                let (call, _) =
                    self.call(step, step.attr("target"), &self.spelt(step.operands()))?;
                let result = self.bind(step, "made", &call);
                Ok(unpacked(&result, step.results().len()))
            }
            "foreach" if !operands.is_empty() => self.foreach(step, &operands),
            "foreach_match" | "collect_matching" => self.each_match(step),
            "match.structured" => {
                let write = |writer: &mut Self| {
                    writer.line(&format!("mlir::require({}.is_structured);", operands[0].text));
                    writer.steps(step, step.body()?, scope(), false)
                };
                if step.suppresses() { self.attempted(step, true, write) } else { write(self) }
            }
            "tune.alternatives" => {
                let names = self.declare(step);
                let position = operands
                    .first()
                    .map_or_else(|| Self::knob(step), |given| Ok(given.text.clone()))?;
                self.nested(&format!("switch {position} {{"), "}", |writer| {
                    for (index, body) in step.bodies().enumerate() {
                        writer.nested(&format!("{index} => {{"), "}", |writer| {
                            writer.block(step, body, vec![]).map(|made| writer.assign(&names, made))
                        })?;
                    }
                    writer.line("_ => throw \"there is no such alternative\",");
                    Ok(())
                })?;
                Ok(names.into_iter().map(Into::into).collect())
            }
            "alternatives" => {
                let (names, held) = (self.declare(step), self.names.fresh("held"));
                for (index, body) in step.bodies().enumerate() {
                    let start = if index == 0 {
                        format!("let {held} =")
                    } else {
                        format!("{held} = {held} ||")
                    };
                    self.nested(&format!("{start} attempt(|| {{"), "});", |writer| {
                        writer.block(step, body, scope()).map(|made| writer.assign(&names, made))
                    })?;
                }
                self.line(&format!("if !{held} {{ throw \"no alternative succeeds\"; }}"));
                Ok(names.into_iter().map(Into::into).collect())
            }
            "annotate" => {
                let value = operands
                    .get(1)
                    .map_or(String::new(), |value| format!(", `${{{}}}`", value.text));
                let name = quoted(step.text("name").unwrap_or_default());
                self.line(&format!("{}.annotate({name}{value});", operands[0].text));
                Ok(vec![])
            }
            "include" => {
                let callee = self.schedule.sequence(step, step.attr("target"))?;
                self.steps(callee, callee.body()?, operands, true)
            }
            _ => Err(unconvertible(step, "")),
        }
    }

    fn foreach(&mut self, step: Step<'a>, lists: &[Expr]) -> Result<Vec<Expr>> {
        let gathered = self.gather(step.results());
        let (item, index) =
            (self.names.fresh("each"), (lists.len() > 1).then(|| self.names.fresh("i")));
        let pattern = index.as_ref().map_or(item.clone(), |index| format!("({item}, {index})"));
        let whole = |list: &Expr| {
            if list.is_size { format!("mlir::listed({})", list.text) } else { list.text.clone() }
        };
        let at_index =
            |list: &Expr| format!("{}[{}]", whole(list), index.as_deref().unwrap_or_default());
        let items = std::iter::once(item).chain(lists[1..].iter().map(at_index));
        let arguments = items
            .zip(lists)
            .map(|(text, list)| Expr { is_size: list.is_size, ..text.into() })
            .collect();
        self.nested(&format!("for {pattern} in {} {{", whole(&lists[0])), "}", |writer| {
            let yielded = writer.block(step, step.body()?, arguments)?;
            writer.push_all(&gathered, yielded);
            Ok(())
        })?;
        Ok(joined(step, step.results(), gathered))
    }

    fn query(&mut self, step: Step) -> Result<Vec<Expr>> {
        let operands = self.spelt(step.operands());
        let from = operands.first().map_or("payload", String::as_str);
        let is_data = step.operands().first().is_some_and(|&first| step.is_data(first));
        let (noun, expression) = match step.name() {
            "structured.match" => search(step, from)?,
            "select" => (
                "selected",
                format!(
                    "{from}.filter(|op| op.name == {})",
                    quoted(step.text("op_name").unwrap_or_default())
                ),
            ),
            "merge_handles" if is_data => {
                ("all", format!("mlir::merged([{}])", operands.join(", ")))
            }
            "num_associations" if is_data => ("count", format!("mlir::listed({from}).len()")),
            "tune.knob" => ("choice", Self::knob(step)?),
            "merge_handles" => ("all", format!("handle([{}])", operands.join(", "))),
            "num_associations" => ("count", format!("{from}.len()")),
            "get_parent_op" => ("parent", parents(step, from)),
            "get_producer_of_operand" => (
                "producer",
                format!("mlir::producers({from}, {})", step.needed_integer("operand_number")?),
            ),
            "get_consumers_of_result" => (
                "consumers",
                format!("{from}.results[{}].users", step.needed_integer("result_number")?),
            ),
            "split_handle" if step.attr("overflow_result").is_none() => {
                let (parts, count) = (self.value(step.target()).parts, step.results().len());
                return Ok(if parts.len() == count {
                    parts.into_iter().map(Into::into).collect()
                } else {
                    indexed(from, count)
                });
            }
            "cast" => return Ok(vec![self.value(step.target())]),
            // One number serves any number of ops.
            "replicate" => {
                return Ok(step.operands()[1..].iter().map(|&value| self.value(value)).collect());
            }
            "param.constant" if let Some(value) = step.attr("value") => {
                let text = if value.ty() == Some(Type::I64) {
                    value.as_int().map(|n| n.to_string())
                } else {
                    None
                };
                return Ok(vec![text.unwrap_or_else(|| quoted(&value.to_string())).into()]);
            }
            "verify" => return Ok(vec![]),
            "print" | "debug.emit_param_as_remark" => ("", format!("print({from})")),
            "debug.emit_remark_at" => (
                "",
                format!(
                    "for op in {from} {{ print({}); }}",
                    quoted(step.text("message").unwrap_or_default())
                ),
            ),
            _ => ("found", queries::spell(step, &operands)?),
        };
        Ok(unpacked(&self.bind(step, noun, &expression), step.results().len()))
    }
}

/// A name for what a verb returns.
fn noun(verb: &str) -> &str {
    match verb {
        "tile" | "tile_parallel" => "tiled",
        "split" | "split_into" | "peel" => "parts",
        "fuse_into" => "fused",
        "pad" => "padded",
        "pack" => "packed",
        "multitile_sizes" | "continuous_tile_sizes" => "sizes",
        _ => "made",
    }
}

/// What the `arrays` of parts of `results` come to.
fn joined(step: Step, results: &[Value], arrays: Vec<String>) -> Vec<Expr> {
    let join = |(&result, name)| {
        format!("{}({name})", if step.is_data(result) { "mlir::merged" } else { "handle" }).into()
    };
    results.iter().zip(arrays).map(join).collect()
}

fn indexed(list: &str, count: usize) -> Vec<Expr> {
    (0..count).map(|index| format!("{list}[{index}]").into()).collect()
}

fn unpacked(result: &str, count: usize) -> Vec<Expr> {
    if count == 1 { vec![result.to_owned().into()] } else { indexed(result, count) }
}
