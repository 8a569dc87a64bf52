//! Branches: between blocks, and between regions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::dialects::machine::Lap;
use crate::dialects::{cf, memref, scf, ub};
use crate::interpreter::decode::{Action, Body, Decoder, Table, action, ignore};
use crate::interpreter::failure::{Run, Site, Stop, ensure};
use crate::interpreter::machine::Machine;
use crate::interpreter::value::{Contents, Lane};
use crate::ir::{Attr, Block, Op, Region, Traits, Value};

pub static OPS: Table = &[
    (scf::If::DEF, |d, op| {
        let condition = scf::If(op).condition(d);
        choose(d, op, move |m| Ok(usize::from(!m.lane(condition).is_true()?)))
    }),
    (scf::IndexSwitch::DEF, |d, op| {
        let (argument, cases) = (scf::IndexSwitch(op).arg(d), scf::IndexSwitch(op).cases(d));
        choose(d, op, move |m| {
            let value = m.index(argument)?;
            Ok(cases.iter().position(|&case| case == value).map_or(0, |case| case + 1))
        })
    }),
    (scf::ExecuteRegion::DEF, |d, op| choose(d, op, |_| Ok(0))),
    (memref::AllocaScope::DEF, |d, op| {
        let graph = Graph::decode(d, d.regions(op)[0]);
        d.define_all(op, move |m| m.with_own_stack(|m| graph.run(m, Contents::new())))
    }),
    (cf::Assert::DEF, assert),
    (Lap::DEF, ignore),
];

/// A region.
pub struct Graph(Vec<(Body, Exit)>);

/// What a terminator does.
struct Exit {
    name: &'static str,
    site: Site,
    way: Way,
}

enum Way {
    Return,
    /// Goes to the target of the case that equals the selector, or else to the default.
    Jump {
        selector: Option<Value>,
        cases: Vec<(u128, Target)>,
        default: Target,
    },
    Fail(Stop),
}

/// A block, and which operands of the terminator become its arguments.
type Target = (usize, Range<usize>);

impl Graph {
    pub fn decode(d: &Decoder, region: Region) -> Self {
        let numbers: FxHashMap<Block, usize> = d.blocks(region).iter().copied().zip(0..).collect();
        let block = |&block: &Block| {
            let op = d.last_op(block).unwrap_or(d.region_owner(region));
            (
                d.block(block),
                Exit { name: d.name(op), site: Site::of(d, op), way: way(d, op, &numbers) },
            )
        };
        Self(d.blocks(region).iter().map(block).collect())
    }

    pub fn run(&self, m: &mut Machine, mut arguments: Contents) -> Run<Contents> {
        let mut current = 0;
        while let Some((body, exit)) = self.0.get(current) {
            let operands = m.enter(body, arguments)?;
            let (next, passed) = match &exit.way {
                Way::Return => return Ok(operands),
                Way::Fail(stop) => return Err(stop.clone().at(exit.name, exit.site)),
                Way::Jump { selector, cases, default } => {
                    let bits = selector.map_or(Lane::new(0), |value| m.lane(value)).defined();
                    let bits = bits.map_err(|stop| stop.at(exit.name, exit.site))?;
                    cases.iter().find(|case| case.0 == bits).map_or(default, |case| &case.1)
                }
            };
            current = *next;
            arguments = operands.into_iter().take(passed.end).skip(passed.start).collect();
        }
        Ok(Contents::new())
    }
}

fn way(d: &Decoder, op: Op, numbers: &FxHashMap<Block, usize>) -> Way {
    let Some(branch) = d.cast::<cf::Branch>(op) else {
        return match d.is::<ub::Unreachable>(op) {
            true => Way::Fail(Stop::undefined("is reached")),
            false if d.has(op, Traits::FOREIGN) => Way::Fail(Stop::unsupported("cannot be run")),
            false => Way::Return,
        };
    };
    let target = |at: usize| (numbers[&d.successors(op)[at]], branch.forwarded_range(d, at));
    let (selector, cases) = match (d.cast::<cf::CondBr>(op), d.cast::<cf::Switch>(op)) {
        (Some(branch), _) => (Some(branch.condition(d)), vec![0]),
        (_, Some(switch)) => (Some(switch.flag(d)), switch.cases(d)),
        _ => (None, vec![]),
    };
    Way::Jump {
        selector,
        cases: cases.into_iter().zip((1..).map(target)).collect(),
        default: target(0),
    }
}

/// The action of an op that runs the one region that `pick` names.
pub fn choose(d: &Decoder, op: Op, pick: impl Fn(&Machine) -> Run<usize> + 'static) -> Run<Action> {
    let regions: Vec<Graph> =
        d.regions(op).iter().map(|&region| Graph::decode(d, region)).collect();
    d.define_all(op, move |m| regions[pick(m)?].run(m, Contents::new()))
}

fn assert(d: &Decoder, op: Op) -> Run<Action> {
    let (condition, message) = (cf::Assert(op).arg(d), cf::Assert(op).msg(d));
    action(move |m| {
        ensure!(
            m.lane(condition).is_true()?,
            "fails: {}",
            Attr::as_str(&message).unwrap_or_default()
        );
        Ok(())
    })
}
