// Too slow: it waits for a digit that never comes.
fn main() {
    let mut line = String::new();
    while !line.contains('0') {
        std::io::stdin().read_line(&mut line).unwrap();
    }
}
