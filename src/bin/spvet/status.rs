//! How a run ends.

#[derive(Clone, Copy)]
pub enum Status {
    Valid = 0,
    Invalid = 1,
    /// Wrong usage, or a file that cannot be read or written.
    Trouble = 2,
    /// What a shell reports for a program that SIGPIPE ended: the verdict is unknown.
    ClosedPipe = 141,
}
