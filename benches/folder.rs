//! Times the library on the valid `.spv` files below a folder, on one thread.
//!
//! `cargo bench --bench folder -- FOLDER [TARGET] [ROUNDS]`. With `SPIRV_TOOLS_LIB` set to the path of
//! `libSPIRV-Tools-shared`, it times that on the same modules too.

use std::ffi::{CString, c_char, c_int, c_void};
use std::hint::black_box;
use std::time::Instant;

use spvet::{Options, Target, Validator};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let Some(folder) = arguments.next() else {
        eprintln!("usage: cargo bench --bench folder -- FOLDER [TARGET] [ROUNDS]");
        return Ok(());
    };
    let target =
        arguments.next().map_or(Some(Target::default()), |name| Target::from_name(&name)).ok_or("unknown target")?;
    let rounds = arguments.next().map_or(Ok(5), |text| text.parse())?;
    let (options, mut validator) = (Options::new(target), Validator::new());

    let mut modules = Vec::new();
    for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv")) {
            modules.push(
                std::fs::read(path)?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect::<Vec<_>>(),
            );
        }
    }
    let found = modules.len();
    modules.retain(|words| validator.validate(words, &options).is_valid());
    if modules.is_empty() {
        return Err(format!("{folder} has no module that is valid for {target}").into());
    }
    let megabytes = modules.iter().map(|words| words.len() * 4).sum::<usize>() as f64 / 1e6;
    println!("{} of {found} modules are valid for {target}: {megabytes:.2} MB", modules.len());

    // SAFETY: the user vouches that the path names SPIRV-Tools.
    let library =
        std::env::var_os("SPIRV_TOOLS_LIB").map(|path| unsafe { libloading::Library::new(path) }).transpose()?;
    let reference = library.as_ref().map(|library| unsafe { spirv_tools(library, target) }).transpose()?;
    // The two take turns, so that a slow spell of the machine hits both.
    let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..rounds {
        ours = ours.min(seconds(&modules, |words| _ = black_box(validator.validate(words, &options))));
        theirs = reference.iter().map(|validate| seconds(&modules, validate)).fold(theirs, f64::min);
    }
    println!("spvet     {:8.1} MB/s", megabytes / ours);
    if reference.is_some() {
        println!("spirv-val {:8.1} MB/s\nratio     {:8.1}", megabytes / theirs, theirs / ours);
    }
    Ok(())
}

fn seconds(modules: &[Vec<u32>], mut validate: impl FnMut(&[u32])) -> f64 {
    let start = Instant::now();
    modules.iter().for_each(|words| validate(words));
    start.elapsed().as_secs_f64()
}

/// Calls `spvValidateWithOptions` with friendly names off, which is its fastest setting.
unsafe fn spirv_tools(library: &libloading::Library, target: Target) -> Result<impl Fn(&[u32])> {
    #[repr(C)]
    struct Binary(*const u32, usize);
    type Handle = *mut c_void;

    let (name, mut env) = (CString::new(target.name())?, 0);
    // SAFETY: the signatures are those of `libspirv.h`.
    unsafe {
        if !library.get::<extern "C" fn(*const c_char, &mut c_int) -> bool>("spvParseTargetEnv")?(
            name.as_ptr(),
            &mut env,
        ) {
            return Err(format!("SPIRV-Tools does not know {target}").into());
        }
        let context = library.get::<extern "C" fn(c_int) -> Handle>("spvContextCreate")?(env);
        let options = library.get::<extern "C" fn() -> Handle>("spvValidatorOptionsCreate")?();
        library.get::<extern "C" fn(Handle, bool)>("spvValidatorOptionsSetFriendlyNames")?(options, false);
        let validate =
            library.get::<extern "C" fn(Handle, Handle, &Binary, Handle) -> c_int>("spvValidateWithOptions")?;
        Ok(move |words: &[u32]| {
            _ = validate(context, options, &Binary(words.as_ptr(), words.len()), std::ptr::null_mut())
        })
    }
}
