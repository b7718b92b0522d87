//! The `cellsweep` command.

fn main() -> std::process::ExitCode {
    cellsweep::cli::run(std::env::args_os().collect()).into()
}
