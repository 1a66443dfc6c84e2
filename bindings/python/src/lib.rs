//! `spvet._native`: [`spvet::Checker`] for Python. The package `spvet` converts arguments and results.

use std::fmt::Display;
use std::fs;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use spvet::input::{Input, decode_text};
use spvet::requirements::Profiles;
use spvet::{Checked, Validator};

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Checker, Device};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

#[pyclass(frozen)]
struct Device(spvet::requirements::Device);

#[pymethods]
impl Device {
    /// The files `beside` it are read only while a parent is missing.
    #[new]
    fn new(py: Python, json: &[u8], profile: Option<&str>, beside: Vec<PathBuf>) -> PyResult<Self> {
        let texts = beside.iter().filter_map(|path| Some(decode_text(&fs::read(path).ok()?).into_owned()));
        let load = || Profiles::parse(&decode_text(json))?.with_parents_from(texts).device(profile);
        py.detach(load).map(Self).map_err(value_error)
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }
}

#[pyclass(frozen)]
struct Checker(spvet::Checker);

/// A report as JSON and as text.
type Printed = (String, String);

#[pymethods]
impl Checker {
    #[new]
    fn new(options: Vec<(String, String)>, device: Option<&Device>, lists_requirements: bool) -> PyResult<Self> {
        let mut checker = spvet::Checker::new();
        options.iter().try_for_each(|(name, value)| checker.set(name, value)).map_err(value_error)?;
        if let Some(Device(device)) = device {
            checker.set_device(device.clone());
        }
        checker.list_requirements(lists_requirements);
        Ok(Self(checker))
    }

    fn check(&self, py: Python, path: PathBuf, bytes: &[u8]) -> Printed {
        py.detach(|| {
            let input = Input::new(bytes, self.0.options().target);
            print(&self.0.check(&mut Validator::new(), &path.to_string_lossy(), &input))
        })
    }

    fn check_file(&self, py: Python, path: PathBuf, bytes: &[u8]) -> Vec<Printed> {
        py.detach(|| self.0.check_file(&path.to_string_lossy(), bytes).iter().map(print).collect())
    }

    fn check_pipeline(
        &self,
        py: Python,
        files: Vec<(PathBuf, PyBackedBytes)>,
        entries: Vec<String>,
    ) -> PyResult<Vec<Printed>> {
        let paths: Vec<_> = files.iter().map(|(path, _)| path.to_string_lossy()).collect();
        let files: Vec<_> = paths.iter().zip(&files).map(|(path, (_, bytes))| (&**path, &**bytes)).collect();
        let entries: Vec<_> = entries.iter().map(String::as_str).collect();
        py.detach(|| Ok(self.0.check_pipeline(&files, &entries).map_err(value_error)?.iter().map(print).collect()))
    }
}

fn print(checked: &Checked) -> Printed {
    (checked.json(), checked.text())
}

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
