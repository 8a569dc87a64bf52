//! Handles that closures capture.
//!
//! Rhai shares a captured variable, locks it while one of its methods runs, and so would refuse
//! `f.match_op(name, |op| op.parent == f)`. No method changes a handle. So where no script assigns
//! to such a variable, each use of it gets a copy, and nothing is shared or locked.

use rhai::{AST, ASTNode, Dynamic, Expr, ImmutableString, Scope, Stmt};
use rustc_hash::FxHashSet;

use crate::script::Handle;

#[derive(Default)]
pub struct Captures {
    captured: FxHashSet<ImmutableString>,
    assigned: FxHashSet<ImmutableString>,
}

impl Captures {
    pub fn add(&mut self, script: &AST) {
        script.walk(&mut |path| {
            match path.last() {
                Some(ASTNode::Stmt(Stmt::Share(variables))) => {
                    self.captured
                        .extend(variables.iter().map(|(variable, _)| variable.name.clone()));
                }
                Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
                    if let Expr::Variable(variable, ..) = &assignment.1.lhs {
                        self.assigned.insert(variable.1.clone());
                    }
                }
                _ => {}
            }
            true
        });
    }

    /// Whether some closure captures a variable called `name`.
    pub fn includes(&self, name: &str) -> bool {
        self.captured.contains(name)
    }

    /// The value to use for such a variable, if it is a handle that needs no sharing.
    pub fn copy_of(&self, name: &str, scope: &Scope) -> Option<Dynamic> {
        (!self.assigned.contains(name))
            .then(|| scope.get(name))?
            .filter(|value| value.is::<Handle>())
            .map(Dynamic::flatten_clone)
    }
}
