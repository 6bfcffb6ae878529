// A comment gives its line's allocations, their bytes, and what it holds at the peak.
use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

/// Puts a header before each block, so that neither its addresses nor its sizes are malloc's.
pub struct Padded;

fn padded(layout: Layout) -> Layout {
    Layout::from_size_align(layout.size() + 4096, layout.align()).unwrap()
}

unsafe impl GlobalAlloc for Padded {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        System.alloc(padded(layout)).add(4096)
    }
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        System.dealloc(block.sub(4096), padded(layout))
    }
}

#[cfg(padded)]
#[global_allocator]
static ALLOCATOR: Padded = Padded;

#[repr(align(256))]
pub struct Wide(pub [u8; 512]);

fn main() {
    for i in 0..700u64 {
        black_box(Box::new(i)); // 700 5600 0
        black_box(Box::new(Wide([0; 512]))); // 700 358400 0
    }
    let zeroes = black_box(vec![0u8; 30000]); // 1 30000 30000
    let mut grown = black_box(Vec::<u8>::with_capacity(1000)); // 1 1000 0
    grown.reserve_exact(black_box(70000)); // 1 70000 70000
    black_box(&grown);
    drop(grown);
    black_box(Vec::<u8>::with_capacity(60000)); // 1 60000 0
    drop(zeroes);
}
