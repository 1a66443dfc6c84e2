//! Which files are the stages of which pipeline: by `--pipeline`, by `[[pipeline]]` tables, or by their names.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::files::{Found, Source};
use crate::paths::unquoted;
use crate::settings::Settings;
use crate::walk::Entry;

/// The words that name a stage in a file's name, for each kind of pipeline that has several.
const STAGE_WORDS: [&str; 2] = [
    "vert tesc tese geom frag task mesh vs hs ds gs ps fs as ms vertex hull domain geometry pixel fragment",
    "rgen rint rahit rchit rmiss rcall",
];

/// Files that one thread checks, with the pipelines that they form.
#[derive(Default)]
pub struct Job {
    pub files: Vec<Entry>,
    pub groups: Vec<Group>,
}

pub struct Group {
    /// Places among the files of the job.
    pub members: Vec<usize>,
    pub entry_names: Vec<String>,
    /// Whether only their names suggest that they belong together.
    pub is_guessed: bool,
    /// What starts the message if they form no pipeline.
    pub origin: String,
}

/// A file's name around the word for its stage.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stem {
    folder: PathBuf,
    before: String,
    after: String,
    /// An index into `STAGE_WORDS`.
    kind: usize,
}

/// Every file is in one job. It is nothing if no pipeline is asked for.
pub fn jobs(settings: &Settings, config: Option<&Config>) -> Option<Vec<Job>> {
    let (args, config) = (settings.args, config.filter(|config| !config.pipelines.is_empty()));
    if !args.pipeline && !settings.finds_pipelines && config.is_none() {
        return None;
    }
    let files: Vec<_> = settings.files().collect();
    if args.pipeline {
        let (members, entry_names) = ((0..files.len()).collect(), args.entry.clone());
        let group = Group { members, entry_names, is_guessed: false, origin: String::new() };
        return Some(vec![Job { files, groups: vec![group] }]);
    }
    let (declared, rest) = match config {
        Some(config) => from_tables(config, files, args.project),
        None => (Job::default(), files),
    };
    let (mut jobs, mut by_stem) = (Vec::new(), BTreeMap::new());
    for file in rest {
        let stem = file.as_ref().ok().filter(|_| settings.finds_pipelines).and_then(|file| stem(&file.path));
        let place = stem.map_or(jobs.len(), |stem| *by_stem.entry(stem).or_insert(jobs.len()));
        if place == jobs.len() {
            jobs.push(Job::default());
        }
        jobs[place].files.push(file);
    }
    for job in jobs.iter_mut().filter(|job| job.files.len() > 1) {
        let (members, entry_names) = ((0..job.files.len()).collect(), args.entry.clone());
        job.groups.push(Group { members, entry_names, is_guessed: true, origin: String::new() });
    }
    jobs.insert(0, declared);
    Some(jobs)
}

/// The job of the tables, and the files that none of them has. Outside a project, a table needs all its files given.
fn from_tables(config: &Config, files: Vec<Entry>, is_project: bool) -> (Job, Vec<Entry>) {
    let key = |path: &Path| config.root.relative(path);
    let given: BTreeMap<_, _> = files.iter().flatten().map(|file| (key(&file.path), file)).collect();
    let (mut job, mut places) = (Job::default(), BTreeMap::new());
    for table in &config.pipelines {
        if !is_project && !table.files.iter().all(|path| given.contains_key(&key(path))) {
            continue;
        }
        let place_of = |path: &PathBuf| {
            *places.entry(key(path)).or_insert_with(|| {
                let (path, source) = given.get(&key(path)).map_or((path, Source::Named), |it| (&it.path, it.source));
                job.files.push(Ok(Found { path: path.clone(), source }));
                job.files.len() - 1
            })
        };
        let (members, entry_names) = (table.files.iter().map(place_of).collect(), table.entry_names.clone());
        let origin = format!("{}:{}: ", unquoted(&config.path), table.line);
        job.groups.push(Group { members, entry_names, is_guessed: false, origin });
    }
    let is_taken = |file: &Entry| file.as_ref().is_ok_and(|file| places.contains_key(&key(&file.path)));
    (job, files.into_iter().filter(|file| !is_taken(file)).collect())
}

/// The last word for a stage counts, as in `mesh.vert.spv`.
fn stem(path: &Path) -> Option<Stem> {
    let name = path.file_name().map(OsStr::to_string_lossy)?;
    let mut end = name.len();
    for word in name.rsplit(['.', '_', '-']) {
        let start = end - word.len();
        let names_stage = |words: &&str| words.split(' ').any(|stage| stage.eq_ignore_ascii_case(word));
        if let Some(kind) = STAGE_WORDS.iter().position(names_stage) {
            let (before, after) = (name[..start].into(), name[end..].into());
            return Some(Stem { folder: path.parent()?.into(), before, after, kind });
        }
        end = start.saturating_sub(1);
    }
    None
}
