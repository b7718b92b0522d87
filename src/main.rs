//! The `cellsweep` command.

fn main() -> std::process::ExitCode {
    cellsweep::cli::main()
}
