//! The `spvet` command.

mod args;
mod check;
mod files;
mod flags;
mod pool;
mod printer;
mod rules;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use args::{Args, Format};
use check::{Settings, Worker};
use clap::CommandFactory;
use printer::Printer;

/// How a run ends.
#[derive(Clone, Copy)]
enum Status {
    Valid = 0,
    Invalid = 1,
    /// Wrong usage, or a file that cannot be read or written.
    Trouble = 2,
    /// What a shell reports for a program that SIGPIPE ended: the verdict is unknown.
    ClosedPipe = 141,
}

fn main() -> ExitCode {
    let status = match run(&Args::from_command_line()) {
        Ok(status) => status,
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Status::ClosedPipe,
        Err(cause) => {
            let _ = writeln!(io::stderr(), "error: cannot write the output: {cause}");
            Status::Trouble
        }
    };
    ExitCode::from(status as u8)
}

fn run(args: &Args) -> io::Result<Status> {
    let text = if let Some(rules) = &args.explain {
        rules::explain(rules).into_bytes()
    } else if args.list_rules {
        if args.format == Some(Format::Json) { rules::list_as_json() } else { rules::list() }.into_bytes()
    } else if let Some(shell) = args.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "spvet", &mut script);
        script
    } else {
        return validate(args);
    };
    match io::stdout().write_all(&text) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(cause),
        _ => Ok(Status::Valid),
    }
}

fn validate(args: &Args) -> io::Result<Status> {
    let settings = match Settings::new(args) {
        Ok(settings) => settings,
        Err(message) => return writeln!(io::stderr(), "error: {message}").map(|()| Status::Trouble),
    };
    let mut printer = Printer::new(args, &settings);
    let new_worker = || {
        let (mut worker, settings) = (Worker::default(), &settings);
        move |entries| worker.check_all(entries, settings)
    };
    let print = |outcomes: Vec<_>| outcomes.into_iter().try_for_each(|outcome| printer.print(outcome));
    pool::run(files::batches(args.modules()), args.jobs, new_worker, print)?;
    printer.finish()
}
