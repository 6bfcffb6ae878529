// SPDX-License-Identifier: GPL-2.0-or-later
// LLVM's DWARF has the inlined `usize::from` begin at the entry of `step`, before its prologue.
use std::hint::black_box;

struct Table {
    keys: Vec<u32>,
}

impl Table {
    fn at(&self, code: u16, byte: u8) -> Option<u16> {
        let key = self.keys[usize::from(code)]; // FIRST
        (key == u32::from(byte)).then_some(code)
    }

    #[inline(never)]
    fn step(&mut self, code: u16, byte: u8) -> Result<u16, u16> {
        if let Some(next) = self.at(code, byte) {
            Ok(next)
        } else {
            self.keys.push(byte.into());
            Err(code)
        }
    }
}

fn main() {
    let mut table = Table {
        keys: vec![1; 1000],
    };
    for code in 0..1000 {
        let _ = black_box(table.step(black_box(code), black_box(7)));
    }
}
