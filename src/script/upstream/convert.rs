//! Writes a schedule as a Rhai script: a function for each named sequence, a line for each verb.

use rustc_hash::FxHashMap;

use super::plan::{Plan, Term};
use super::rhai::{Expr, Names, parents, quoted, search, spell, unconvertible, written_name};
use super::schedule::Schedule;
use super::step::{Step, symbol};
use super::{Meaning, meaning};
use crate::diagnostic::Result;
use crate::ir::{Block, Type, Value};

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
            (value, Expr { is_size: expr.is_size || owner.is_param(value), ..expr })
        }));
        for step in owner.steps_in(block) {
            self.written += 1;
            if self.written > MOST_STEPS {
                return Err(unconvertible(step, &format!(" in {MOST_STEPS} steps")));
            }
            let results = match meaning(step)? {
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
                Meaning::Calls(plan) => self.calls(&plan),
                Meaning::Control(_) => self.control(step)?,
                Meaning::Query(_) => self.query(step)?,
            };
            for (&value, expr) in step.results().iter().zip(results) {
                self.values
                    .insert(value, Expr { is_size: expr.is_size || step.is_param(value), ..expr });
            }
        }
        Ok(vec![])
    }

    /// Writes a step whose failure is ignored.
    fn attempted(
        &mut self,
        step: Step,
        makes_results: bool,
        write: impl FnOnce(&mut Self) -> Result<Vec<Expr>>,
    ) -> Result<Vec<Expr>> {
        if makes_results && !step.ir.is_unused(step.op) {
            return Err(unconvertible(
                step,
                " under `failures(suppress)`, as its results are used",
            ));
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
        terms.extend(plan.calls.iter().map(|call| &call.receiver));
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
                let callee =
                    &self.functions[step.attr("target").and_then(symbol).unwrap_or_default()];
                let call = format!("{callee}({})", self.spelt(step.operands()).join(", "));
                let result = self.bind(step, "made", &call);
                Ok(unpacked(&result, step.results().len()))
            }
            "foreach" if !operands.is_empty() => self.foreach(step, &operands),
            "alternatives" if step.results().is_empty() => {
                let held = self.names.fresh("held");
                for (index, body) in step.bodies().enumerate() {
                    let start = if index == 0 {
                        format!("let {held} =")
                    } else {
                        format!("{held} = {held} ||")
                    };
                    self.nested(&format!("{start} attempt(|| {{"), "});", |writer| {
                        writer.block(step, body, scope())
                    })?;
                }
                self.line(&format!("if !{held} {{ throw \"no alternative succeeds\"; }}"));
                Ok(vec![])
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
        let gathered: Vec<String> =
            step.results().iter().map(|_| self.names.fresh("all")).collect();
        gathered.iter().for_each(|name| self.line(&format!("let {name} = [];")));
        let (item, index) =
            (self.names.fresh("each"), (lists.len() > 1).then(|| self.names.fresh("i")));
        let pattern = index.as_ref().map_or(item.clone(), |index| format!("({item}, {index})"));
        let at_index =
            |list: &Expr| format!("{}[{}]", list.text, index.as_deref().unwrap_or_default());
        let items = std::iter::once(item).chain(lists[1..].iter().map(at_index));
        let arguments = items
            .zip(lists)
            .map(|(text, list)| Expr { is_size: list.is_size, ..text.into() })
            .collect();
        self.nested(&format!("for {pattern} in {} {{", lists[0].text), "}", |writer| {
            let yielded = writer.block(step, step.body()?, arguments)?;
            gathered
                .iter()
                .zip(yielded)
                .for_each(|(name, item)| writer.line(&format!("{name}.push({});", item.text)));
            Ok(())
        })?;
        Ok(gathered.into_iter().map(|name| format!("handle({name})").into()).collect())
    }

    fn query(&mut self, step: Step) -> Result<Vec<Expr>> {
        let operands = self.spelt(step.operands());
        let from = operands.first().map_or("payload", String::as_str);
        let (noun, expression) = match step.name() {
            "structured.match" => search(step, from)?,
            "select" => (
                "selected",
                format!(
                    "{from}.filter(|op| op.name == {})",
                    quoted(step.text("op_name").unwrap_or_default())
                ),
            ),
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
            _ => return Err(unconvertible(step, "")),
        };
        Ok(vec![self.bind(step, noun, &expression).into()])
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

fn indexed(list: &str, count: usize) -> Vec<Expr> {
    (0..count).map(|index| format!("{list}[{index}]").into()).collect()
}

fn unpacked(result: &str, count: usize) -> Vec<Expr> {
    if count == 1 { vec![result.to_owned().into()] } else { indexed(result, count) }
}
