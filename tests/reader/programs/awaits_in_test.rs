// SPDX-License-Identifier: GPL-2.0-or-later
//! A loop whose test is suspended, as in `while let Some(x) = channel.recv().await`.
use std::future::{poll_fn, Future};
use std::hint::black_box;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake};

/// Gives 700 items, and has none ready at every eighth call.
#[inline(never)]
fn receive(calls: &mut u64) -> Poll<Option<u64>> {
    *calls += 1;
    match *calls {
        801.. => Poll::Ready(None),
        call if call % 8 == 0 => Poll::Pending,
        call => Poll::Ready(Some(call)),
    }
}

async fn next(calls: &mut u64) -> Option<u64> {
    let calls = black_box(calls);
    poll_fn(|_| black_box(receive(calls))).await
}

async fn drain() -> u64 {
    let (mut calls, mut sum) = (0, 0);
    // ITEMS
    while let Some(item) = next(&mut calls).await {
        sum += black_box(item);
        sum ^= black_box(7);
    }
    sum
}

struct Idle;

impl Wake for Idle {
    fn wake(self: Arc<Self>) {}
}

fn main() {
    let waker = Arc::new(Idle).into();
    let mut context = Context::from_waker(&waker);
    let task: Pin<Box<dyn Future<Output = u64>>> = Box::pin(drain());
    let mut task = black_box(task);
    while task.as_mut().poll(&mut context).is_pending() {}
}
