// SPDX-License-Identifier: GPL-2.0-or-later
//! Each function does its work in another kind of part, and calls `work` a number of times of its
//! own.
use std::future::Future;
use std::hint::black_box;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Wake, Waker};

#[no_mangle]
#[inline(never)]
fn work() {
    black_box(0);
}

struct Idle;

impl Wake for Idle {
    fn wake(self: Arc<Self>) {}
}

type Job = Pin<Box<dyn Future<Output = ()>>>;

#[inline(never)]
fn finish(mut job: Job) {
    let waker = Waker::from(Arc::new(Idle));
    let mut context = Context::from_waker(&waker);
    while job.as_mut().poll(&mut context).is_pending() {}
}

async fn fetch(count: u32) {
    for _ in 0..count {
        work();
    }
}

async fn fetch_all(count: u32) {
    fetch(count).await;
    for _ in 0..2 * count {
        work();
    }
}

struct Pool;

trait Service {
    fn plan(&self, count: u32) -> Job;
    fn spawn(&self, count: u32);
}

impl Service for Pool {
    #[inline(never)]
    fn plan(&self, count: u32) -> Job {
        Box::pin(async move {
            for _ in 0..count {
                work();
            }
        })
    }

    #[inline(never)]
    fn spawn(&self, count: u32) {
        let thread = std::thread::spawn(move || {
            for _ in 0..count {
                work();
            }
        });
        thread.join().unwrap();
    }
}

fn main() {
    finish(black_box(Box::pin(fetch_all(black_box(100)))));
    finish(black_box(Pool.plan(black_box(400))));
    Pool.spawn(black_box(800));
}
