fn main() -> std::process::ExitCode {
    romancer::cli::main(std::env::args_os())
}
