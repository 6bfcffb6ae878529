// SPDX-License-Identifier: MIT
//! Regions, marks and control of Flamegrind from inside a program. Outside Flamegrind each function
//! costs a few instructions and does nothing.
//!
//! ```
//! let _region = flamegrind::region("parse");
//! flamegrind::mark("header read");
//! ```
#![no_std]

use core::marker::PhantomData;

/// The numbers of `<valgrind/flamegrind.h>`.
#[derive(Clone, Copy)]
enum Request {
    Begin = 0x4647_0000,
    End,
    Elapsed,
    Mark,
    Start,
    Stop,
    Zero,
    Dump,
}

#[cfg(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64",
    not(miri)
))]
#[inline(always)]
fn ask(request: Request, text: Option<&str>) -> u64 {
    let (address, length) = match text {
        Some(text) => (text.as_ptr() as u64, text.len() as u64 + 1),
        None => (0, 0),
    };
    let words = [request as u64, address, length, 0, 0, 0];
    let mut answer = 0u64;
    // SAFETY: the rotations add up to none and the swap changes nothing. Valgrind takes them for a
    // request, reads `words` and the text, and sets only rdx.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") &words,
            inout("rdx") answer,
            options(nostack),
        );
    }
    // SAFETY: the same, with x3 for the answer.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        core::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") &words,
            inout("x3") answer,
            options(nostack),
        );
    }
    answer
}

#[cfg(not(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64",
    not(miri)
)))]
fn ask(_: Request, _: Option<&str>) -> u64 {
    0
}

/// Begins a region. Regions nest, belong to their thread, and add up by name.
#[inline(always)]
pub fn begin(name: &str) {
    ask(Request::Begin, Some(name));
}

/// Ends this thread's latest region of that name.
#[inline(always)]
pub fn end(name: &str) {
    ask(Request::End, Some(name));
}

/// A region that ends when this is dropped. It cannot move to another thread.
#[must_use = "the region ends at once unless this is kept in a variable"]
pub struct Region<'a>(&'a str, PhantomData<*const ()>);

/// Begins a region that lasts as long as the result.
#[inline(always)]
pub fn region(name: &str) -> Region<'_> {
    begin(name);
    Region(name, PhantomData)
}

impl Drop for Region<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        end(self.0);
    }
}

/// The instructions in all runs of a region so far, open ones included; 0 outside Flamegrind.
#[inline(always)]
pub fn elapsed(name: &str) -> u64 {
    ask(Request::Elapsed, Some(name))
}

/// Records an instant on the timeline.
#[inline(always)]
pub fn mark(name: &str) {
    ask(Request::Mark, Some(name));
}

/// Starts counting, in all threads. To begin stopped, run with `--instr-atstart=no`.
#[inline(always)]
pub fn start() {
    ask(Request::Start, None);
}

/// Stops counting, in all threads.
#[inline(always)]
pub fn stop() {
    ask(Request::Stop, None);
}

/// Forgets the costs so far.
#[inline(always)]
pub fn zero() {
    ask(Request::Zero, None);
}

/// Writes the costs so far to a file of their own, then forgets them.
#[inline(always)]
pub fn dump() {
    ask(Request::Dump, None);
}

/// Like [`dump`], with a label that the file keeps.
#[inline(always)]
pub fn dump_at(label: &str) {
    ask(Request::Dump, Some(label));
}
