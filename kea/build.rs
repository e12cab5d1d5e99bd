fn main() {
    // The crate embeds these folders, and the compiler would not notice a new file in one.
    println!("cargo::rerun-if-changed=java/src/main");
    println!("cargo::rerun-if-changed=python/kea");
}
