// SPDX-License-Identifier: GPL-2.0-or-later
//! Loops that are suspended and resumed, with known counts.
use std::future::Future;
use std::hint::black_box;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake};

struct Pause(bool);

impl Future for Pause {
    type Output = ();
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::replace(&mut self.0, true) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }
}

async fn grid(height: u64, width: u64) -> u64 {
    let mut sum = 0;
    Pause(false).await;
    // ROWS
    for y in 0..height {
        // COLUMNS
        for x in 0..width {
            sum += black_box(x ^ y);
            if x % 10 == 3 {
                Pause(false).await;
            }
            sum ^= black_box(7);
        }
        sum = black_box(sum);
    }
    sum
}

async fn batches(count: u64) -> u64 {
    let mut sum = 0;
    for _ in 0..count {
        sum ^= grid(black_box(20), black_box(100)).await;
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
    let task: Pin<Box<dyn Future<Output = u64>>> = Box::pin(batches(black_box(5)));
    let mut task = black_box(task);
    while task.as_mut().poll(&mut context).is_pending() {}
}
