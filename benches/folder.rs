//! Times `spvValidateWithOptions` of some shared libraries on the `.spv` files below a folder, on one thread.
//!
//! `cargo bench --bench folder -- FOLDER TARGET LIBRARY...`, such as `libspvet_c` and `libSPIRV-Tools-shared`. It calls
//! spvet through C too, since a benchmark would link the crate with the tests' `self-check`.

use std::ffi::{CString, c_char, c_int, c_void};
use std::time::Instant;

use libloading::Library;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const ROUNDS: usize = 5;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [folder, target, paths @ ..] = &arguments[..] else {
        eprintln!("usage: cargo bench --bench folder -- FOLDER TARGET LIBRARY...");
        return Ok(());
    };
    // SAFETY: the user vouches that each path names a library with the interface of SPIRV-Tools.
    let libraries = paths.iter().map(|path| Ok(unsafe { Library::new(path) }?)).collect::<Result<Vec<_>>>()?;
    let validators = libraries.iter().map(|it| unsafe { validator(it, target) }).collect::<Result<Vec<_>>>()?;

    let mut modules = read_modules(folder)?;
    let found = modules.len();
    modules.retain(|words| validators.iter().all(|is_valid| is_valid(words)));
    if modules.is_empty() {
        return Err(format!("{folder} has no module that is valid for {target}").into());
    }
    let megabytes = modules.iter().map(|words| words.len() * 4).sum::<usize>() as f64 / 1e6;
    println!("{} of {found} modules are valid for {target}: {megabytes:.2} MB", modules.len());

    // They take turns, so that a slow spell of the machine hits all.
    let mut fastest = vec![f64::INFINITY; paths.len()];
    for _ in 0..ROUNDS {
        for (seconds, is_valid) in fastest.iter_mut().zip(&validators) {
            let start = Instant::now();
            modules.iter().for_each(|words| _ = is_valid(words));
            *seconds = seconds.min(start.elapsed().as_secs_f64());
        }
    }
    paths.iter().zip(fastest).for_each(|(path, seconds)| println!("{:8.1} MB/s  {path}", megabytes / seconds));
    Ok(())
}

fn read_modules(folder: &str) -> Result<Vec<Vec<u32>>> {
    let mut modules = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv")) {
            modules.push(std::fs::read(path)?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect());
        }
    }
    Ok(modules)
}

/// Tells whether a module is valid, with friendly names off, which is the fastest setting of SPIRV-Tools.
unsafe fn validator(library: &Library, target: &str) -> Result<impl Fn(&[u32]) -> bool> {
    #[repr(C)]
    struct Binary(*const u32, usize);
    type Handle = *mut c_void;

    let (name, mut env) = (CString::new(target)?, 0);
    // SAFETY: the signatures are those of `libspirv.h`.
    unsafe {
        let parse = library.get::<extern "C" fn(*const c_char, &mut c_int) -> bool>("spvParseTargetEnv")?;
        if !parse(name.as_ptr(), &mut env) {
            return Err(format!("there is no target {target}").into());
        }
        let context = library.get::<extern "C" fn(c_int) -> Handle>("spvContextCreate")?(env);
        let options = library.get::<extern "C" fn() -> Handle>("spvValidatorOptionsCreate")?();
        library.get::<extern "C" fn(Handle, bool)>("spvValidatorOptionsSetFriendlyNames")?(options, false);
        let validate =
            library.get::<extern "C" fn(Handle, Handle, &Binary, Handle) -> c_int>("spvValidateWithOptions")?;
        Ok(move |words: &[u32]| {
            validate(context, options, &Binary(words.as_ptr(), words.len()), std::ptr::null_mut()) == 0
        })
    }
}
