//! The peer of the reference search: the plain swap recursion at order 4.

#[path = "../reference/brute_force.rs"]
mod brute_force;

fn main() {
    brute_force::squares((1..=16).collect(), 0).iter().for_each(|square| println!("{square:?}"));
}
