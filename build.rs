//! The binary embeds these folders, which Cargo would not otherwise watch.

fn main() {
    let for_init = ["starter", "examples", "fixtures", "reference", "solutions", "template"];
    for folder in for_init.into_iter().chain(["src/report/html/scripts", "src/review/scripts"]) {
        println!("cargo::rerun-if-changed={folder}");
    }
}
