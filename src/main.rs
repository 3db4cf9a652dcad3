fn main() -> std::process::ExitCode {
    docmend::cli::main()
}
