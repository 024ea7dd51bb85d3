//! `judge init` embeds these folders, which Cargo would not otherwise watch.

fn main() {
    for folder in ["starter", "examples", "fixtures", "reference", "solutions", "template"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
