fn main() -> std::process::ExitCode {
    roshambo::run()
}
