//! Writes the project's own tests into `corpus/`, one folder for each target.

use std::fs;

use spvet::Target;

fn main() -> std::io::Result<()> {
    let targets = ["binary", "assembly", "header", "device", "pipeline"];
    targets.iter().try_for_each(|name| fs::create_dir_all(format!("corpus/{name}")))?;
    fs::copy("../tests/profiles.json", "corpus/device/seed")?;
    let files = fs::read_dir("../tests/cases")?.flatten().flat_map(|topic| topic.path().read_dir()).flatten().flatten();
    let mut previous = Vec::new();
    for (number, file) in files.enumerate() {
        let text = fs::read_to_string(file.path())?;
        let env =
            text.lines().find_map(|line| line.strip_prefix("; env:")).and_then(|name| Target::from_name(name.trim()));
        let target = env.unwrap_or_default();
        let choice = [Target::ALL.iter().position(|&other| other == target).unwrap_or(0) as u8];
        fs::write(format!("corpus/assembly/seed-{number}"), [text.as_bytes(), &choice].concat())?;
        if let Ok(assembly) = spvet::text::assemble(&text, target) {
            let bytes: Vec<_> = assembly.words().iter().flat_map(|word| word.to_le_bytes()).collect();
            fs::write(format!("corpus/binary/seed-{number}"), [&bytes[..], &choice].concat())?;
            fs::write(format!("corpus/pipeline/seed-{number}"), [&previous[..], &bytes].concat())?;
            let header = format!("namespace n {{ const unsigned a[] = {{{:#x?}}}; }}", assembly.words());
            fs::write(format!("corpus/header/seed-{number}"), header.replace("{[", "{").replace("]}", "}"))?;
            previous = bytes;
        }
    }
    Ok(())
}
