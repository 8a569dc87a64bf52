//! How generated code fails, and how under the JIT it asks the host for what it cannot do itself.

use std::ffi::c_void;
use std::mem::offset_of;
use std::sync::atomic::AtomicBool;

use super::function::Emitter;
use super::llvm::{Label, Ty, Val, Vals};
use super::types::Record;
use crate::diagnostic::Error;
use crate::ir::{Op, Type};
use crate::runtime::Builtin;

/// What a call from the host passes to generated code, and threads share.
#[repr(C)]
pub struct Host {
    pub serve: Serve,
    /// Set by a request that fails. Generated code then returns as soon as it can.
    pub has_failed: AtomicBool,
}

/// Takes the number of a [`Request`], with that of its part in the upper half, and a pointer to each of its values.
pub type Serve = unsafe extern "C" fn(*const Host, u64, *const *mut c_void);

pub enum Request {
    Fail(Error),
    /// Fails unless the stack has room for an `i64` count of bytes, and for some more frames.
    NeedStack(Error),
    /// Replaces a count of bytes by null, or by the address of as many. Their first word holds a
    /// positive number that no other allocation of the call gets.
    Allocate,
    /// Fails unless a pointer is null, or was allocated and not yet released.
    Release(Error),
    /// Fails if a pointer that the call returns was released.
    Return(Error),
    /// A `vector.print`, of a value if it has a type.
    Print {
        value: Option<Type>,
        after: Vec<u8>,
    },
    /// A call with arguments of these types. Its result follows them.
    Call(Builtin, &'static [Type]),
}

impl<'l> Emitter<'_, 'l> {
    /// Makes `request` of the host, and returns from the function if it fails.
    pub fn request(&mut self, request: Request, slots: &[Val<'l>]) {
        self.send(request, slots);
        self.return_if_failed();
    }

    fn send(&mut self, request: Request, slots: &[Val<'l>]) {
        let (ll, host) = (self.ll, self.host.expect("only JIT code makes requests"));
        let mut requests = self.part.requests.borrow_mut();
        let number = ll.index((self.part.number << 32 | requests.len()) as i64);
        requests.push(request);
        let slots = if slots.is_empty() { ll.zero(Ty::POINTER) } else { Record::spill(slots) };
        let serve = host.field(offset_of!(Host, serve) as u32).load(Ty::POINTER);
        ll.call(serve, &[host, number, slots], &[]);
    }

    /// Follows a call that may have failed.
    pub fn return_if_failed(&mut self) {
        let Some(host) = self.host else { return };
        let has_failed = host.field(offset_of!(Host, has_failed) as u32).load_atomic(Ty::I8);
        let (bail, next) = (self.bail(), self.ll.label());
        self.ll.branch_rarely(has_failed.ne(0), bail, next);
        self.ll.enter(next);
    }

    fn bail(&mut self) -> Label<'l> {
        let (ll, results) = (self.ll, &self.results);
        let bail = self.bail.unwrap_or_else(|| {
            ll.elsewhere(|| {
                let start = ll.label();
                ll.enter(start);
                self.leave(&results.iter().map(|&ty| ll.zero(ty)).collect::<Vals>());
                start
            })
        });
        *self.bail.insert(bail)
    }

    /// An error at `op`, whose name `message` follows.
    pub fn error(&self, op: Op, message: &str) -> Error {
        self.ir.error(op, format!("`{}` {message}", self.ir.name(op)))
    }

    /// Ends the current block, and the program, with `error`.
    pub fn fail(&mut self, error: Error) {
        let ll = self.ll;
        if self.host.is_some() {
            self.send(Request::Fail(error), &[]);
            return ll.jump(self.bail());
        }
        let line = format!("error: {}\n", error.message());
        let arguments = [ll.int(Ty::I32, 2), ll.text(line.as_bytes()), ll.index(line.len() as i64)];
        ll.call_c("fflush", &[ll.zero(Ty::POINTER)], &[Ty::I32]);
        ll.call_c("write", &arguments, &[Ty::I64]);
        ll.call_c("abort", &[], &[]);
        ll.unreachable();
    }

    /// Fails with `error` if `condition` holds in any lane.
    pub fn fail_if(&mut self, condition: Val<'l>, error: Error) {
        let condition = condition.any();
        if condition.is_always(0) {
            return;
        }
        // A library's messages have no place, so a long function has the same few again and again.
        let known = self.failures.get(error.message()).copied();
        let (failure, next) = (known.unwrap_or_else(|| self.ll.label()), self.ll.label());
        self.ll.branch_rarely(condition, failure, next);
        if known.is_none() {
            self.failures.extend(self.host.is_none().then(|| (error.message().into(), failure)));
            self.ll.enter(failure);
            self.fail(error);
        }
        self.ll.enter(next);
    }

    /// Under the JIT, `condition` as one that is safe to branch on even if it comes from poison.
    pub fn defined(&self, condition: Val<'l>) -> Val<'l> {
        if self.host.is_none() || condition.is_always(0) { condition } else { condition.frozen() }
    }

    /// Under the JIT, turns what would be undefined behaviour in C into an error at `op`.
    pub fn guard(&mut self, op: Op, is_wrong: impl FnOnce() -> Val<'l>, message: &str) {
        if self.host.is_some() {
            self.fail_if(self.defined(is_wrong()), self.error(op, message));
        }
    }

    /// Under the JIT, fails at `op` unless the stack has room for `bytes`.
    pub fn need_stack(&mut self, op: Op, bytes: Val<'l>) {
        if self.host.is_some() {
            let error = self.error(op, "overflows the stack");
            self.request(Request::NeedStack(error), &[(bytes + self.part.frame_bytes).spill()]);
        }
    }
}
