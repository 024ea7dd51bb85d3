//! Random numbers for the generators: SplitMix64, which gives the same stream on every machine.

use std::process::ExitCode;

pub struct Random(u64);

impl Random {
    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }

    pub fn shuffle(&mut self, items: &mut [usize]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Prints the input that `generate` makes of the seed, which is the program's argument.
pub fn run(generate: fn(u64, &mut Random) -> String) -> ExitCode {
    let Some(seed) = std::env::args().nth(1).and_then(|seed| seed.parse().ok()) else {
        eprintln!("error: expected one argument, a whole number to use as the seed");
        return ExitCode::FAILURE;
    };
    println!("{}", generate(seed, &mut Random(seed)));
    ExitCode::SUCCESS
}
