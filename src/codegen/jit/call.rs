//! One call into generated code, and the host's answers to what that code requests.

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::heap::Heap;
use super::marshal;
use crate::codegen::host::{Host, Request};
use crate::diagnostic::{Error, Result};
use crate::runtime::{Datum, Output, text};

/// The stack that is kept back for fixed frames and for the host.
const STACK_RESERVE: usize = 512 << 10;

/// Takes the host, and a pointer to each argument and result.
pub type Entry = unsafe extern "C" fn(*const Host, *const *mut c_void);

#[repr(C)]
pub struct Call<'c> {
    /// First, so that a pointer to the whole is one to it.
    host: Host,
    requests: &'c [Vec<Request>],
    output: &'c Output,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    failure: Option<Error>,
    heap: Heap,
}

impl<'c> Call<'c> {
    /// # Safety
    /// `requests` are those of the code of `entry`, which may be called with `slots`.
    #[inline]
    pub unsafe fn make(
        entry: Entry,
        slots: &[*mut c_void],
        requests: &'c [Vec<Request>],
        output: &'c Output,
    ) -> Result<()> {
        let host = Host { serve, has_failed: AtomicBool::new(false) };
        let call = Self { host, requests, output, state: Mutex::default() };
        // SAFETY: the caller's promise.
        unsafe { entry((&raw const call).cast(), slots.as_ptr()) };
        let state = call.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        state.heap.finish(state.failure.is_some());
        state.failure.map_or(Ok(()), Err)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// # Safety
    /// `slots` has a pointer to each of the values that `request` comes with.
    unsafe fn answer(&self, request: &Request, slots: *const *mut c_void) -> Result<()> {
        // SAFETY: here and below, the caller's promise.
        let slot = |index| unsafe { *slots.add(index) };
        let word = || unsafe { *slot(0).cast::<usize>() };
        let unless = |holds: bool, error: &Error| if holds { Ok(()) } else { Err(error.clone()) };
        match request {
            Request::Fail(error) => return Err(error.clone()),
            Request::NeedStack(error) => {
                let needed = word().saturating_add(STACK_RESERVE);
                unless(stacker::remaining_stack().is_none_or(|left| left >= needed), error)?;
            }
            Request::Allocate => {
                let address = self.state().heap.allocate(word());
                unsafe { slot(0).cast::<usize>().write(address) };
            }
            Request::Release(error) => {
                unless(word() == 0 || self.state().heap.release(word()), error)?
            }
            Request::Return(error) => unless(!self.state().heap.is_freed(word()), error)?,
            Request::Print { value, after } => {
                let value = value.map(|ty| unsafe { marshal::read(ty, slot(0)) }).transpose()?;
                let shown = value.as_ref().map(text::printed).unwrap_or_default();
                self.output.print([shown.as_bytes(), after].concat())?;
            }
            Request::Call(builtin, inputs) => {
                let read = |(index, &ty)| unsafe { marshal::read(ty, slot(index)) };
                let arguments = inputs.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
                if let [Datum::Scalar(bits, _)] = builtin.call(&arguments, self.output)?[..] {
                    // Every built-in that has a result gives 64 bits.
                    unsafe { slot(inputs.len()).cast::<u64>().write(bits as u64) };
                }
            }
        }
        Ok(())
    }
}

unsafe extern "C" fn serve(host: *const Host, number: u64, slots: *const *mut c_void) {
    // SAFETY: generated code passes the pointer that `Call::make` gave it, and the slots that
    // belong to the request.
    let call = unsafe { &*host.cast::<Call>() };
    if let Err(error) = unsafe {
        call.answer(&call.requests[(number >> 32) as usize][number as u32 as usize], slots)
    } {
        call.state().failure.get_or_insert(error);
        call.host.has_failed.store(true, Ordering::Relaxed);
    }
}
