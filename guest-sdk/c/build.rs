//! Tells cargo about the folder that `include_dir!` embeds, which it cannot see by itself.

fn main() {
    println!("cargo::rerun-if-changed=support");
}
