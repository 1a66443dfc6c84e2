//! Writes the project's own tests into `corpus/`, one folder for each target.

use std::{fs, io};

use spvet::Target;

fn main() -> io::Result<()> {
    seed("device", "profiles", fs::read("../tests/profiles.json")?)?;
    from_stored_files()?;
    from_the_manual()?;
    from_cases()
}

fn seed(target: &str, name: &str, content: impl AsRef<[u8]>) -> io::Result<()> {
    fs::create_dir_all(format!("corpus/{target}"))?;
    fs::write(format!("corpus/{target}/seed-{name}"), content)
}

fn from_stored_files() -> io::Result<()> {
    for folder in fs::read_dir("../tests/stored")? {
        let folder = folder?;
        let name = format!("version-{}", folder.file_name().display());
        seed("configuration", &name, fs::read(folder.path().join("spvet.toml"))?)?;
        seed("baseline", &name, fs::read(folder.path().join("spvet-baseline.json"))?)?;
    }
    Ok(())
}

/// Its examples have keys that the stored files lack.
fn from_the_manual() -> io::Result<()> {
    for page in ["projects", "pipelines"] {
        let text = fs::read_to_string(format!("../docs/{page}.md"))?;
        for (number, example) in text.split("```").filter_map(|block| block.strip_prefix("toml\n")).enumerate() {
            seed("configuration", &format!("{page}-{number}"), example)?;
        }
    }
    Ok(())
}

fn from_cases() -> io::Result<()> {
    let files = fs::read_dir("../tests/cases")?.flatten().flat_map(|topic| topic.path().read_dir()).flatten().flatten();
    let mut previous = Vec::new();
    for (number, file) in files.enumerate() {
        let (name, text) = (number.to_string(), fs::read_to_string(file.path())?);
        let env = text.lines().find_map(|line| line.strip_prefix("; env:"));
        let target = env.and_then(|env| Target::from_name(env.trim())).unwrap_or_default();
        // The last byte, from which `validate_and_render` takes the options.
        let choice = [Target::ALL.iter().position(|&other| other == target).unwrap_or(0) as u8];
        seed("assembly", &name, [text.as_bytes(), &choice].concat())?;

        let Ok(assembly) = spvet::text::assemble(&text, target) else { continue };
        let bytes: Vec<_> = assembly.words().iter().flat_map(|word| word.to_le_bytes()).collect();
        seed("binary", &name, [&bytes[..], &choice].concat())?;
        // Some cases have several stages of their own.
        seed("pipeline", &name, &bytes)?;
        seed("pipeline", &format!("pair-{name}"), [&previous[..], &bytes].concat())?;
        let numbers: String = assembly.words().iter().map(|word| format!("{word:#x},")).collect();
        seed("header", &name, format!("namespace n {{ const unsigned a[] = {{{numbers}}}; }}"))?;
        previous = bytes;
    }
    Ok(())
}
