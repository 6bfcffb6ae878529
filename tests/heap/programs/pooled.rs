// Makes 1000 allocations from a pool, by an allocator that the optimiser inlines.
use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicUsize, Ordering};

static mut BYTES: [u128; 1 << 14] = [0; 1 << 14];
struct Pool(AtomicUsize);

unsafe impl GlobalAlloc for Pool {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let index = self.0.fetch_add(layout.size() / 16 + 1, Ordering::Relaxed);
        std::ptr::addr_of_mut!(BYTES)
            .cast::<u128>()
            .add(index)
            .cast()
    }
    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static POOL: Pool = Pool(AtomicUsize::new(0));

fn main() {
    for i in 0..1000u64 {
        std::hint::black_box(Box::new(i));
    }
}
