//! The `kea` program.

fn main() -> std::process::ExitCode {
    cargo_kea::main()
}
