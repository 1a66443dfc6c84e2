//! The `spvet` command.

#![forbid(unsafe_code)]

mod args;
mod baseline;
mod check;
mod choices;
mod config;
mod devices;
mod files;
mod flags;
mod globs;
mod grouping;
mod paths;
mod pipelines;
mod plan;
mod pool;
mod printer;
mod rules;
mod settings;
mod status;
mod tally;
mod walk;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use args::Args;
use check::Worker;
use choices::Format;
use clap::CommandFactory;
use config::Config;
use printer::Printer;
use settings::Settings;
use status::Status;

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
        if args.run.format == Some(Format::Json) { rules::list_as_json() } else { rules::list() }.into_bytes()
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
    let refuse = |message: &str| writeln!(io::stderr(), "error: {message}").map(|()| Status::Trouble);
    let config = match settings::read_config(args) {
        Ok(config) => config,
        Err(message) => return refuse(&message),
    };
    match Settings::new(args, config.as_ref()) {
        Ok(settings) => check_files(&settings, config.as_ref()),
        Err(message) => refuse(&message),
    }
}

fn check_files(settings: &Settings, config: Option<&Config>) -> io::Result<Status> {
    let mut printer = Printer::new(settings);
    let new_worker = || {
        let mut worker = Worker::default();
        move |entries| worker.check_all(entries, settings)
    };
    let print = |outcomes: Vec<_>| outcomes.into_iter().try_for_each(|outcome| printer.print(outcome));
    match grouping::jobs(settings, config) {
        Some(jobs) => pool::run(jobs.into_iter(), settings.jobs, || pipelines::worker(settings), print)?,
        None => pool::run(walk::batches(settings.files()), settings.jobs, new_worker, print)?,
    }
    printer.finish()
}
