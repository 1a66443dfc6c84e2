//! Every cap on spvet's work, with its reason. The universal limits of SPIR-V are options instead.

/// The size of the largest module that is validated: 1 GiB. A larger one is reported as invalid at once.
pub const MAX_MODULE_BYTES: usize = 1 << 30;

/// A module with a larger id is checked on a renumbered copy, so that memory follows its size and not its id bound.
pub fn largest_plain_id(words: usize) -> usize {
    words / 2 + (1 << 15)
}

/// How many words the decoration groups may take when they are written out for each target: four times the module
/// plus 4 MiB. A module that needs more is refused.
pub fn spread_words(words: usize) -> usize {
    4 * words + (1 << 20)
}

/// The steps that the checks for errors may spend on work that a module could make them repeat without bound. Those
/// that only warn get as many again.
pub fn budget(words: usize) -> usize {
    words.saturating_mul(8) + (1 << 20)
}

/// How many parts of composites specialization may keep. A number that needs more cannot be computed, which is an error.
pub fn folded_parts(words: usize) -> usize {
    words + (1 << 16)
}

/// How many UserSemantic decorations of a group reach its targets. Their checks only warn, and so does passing this.
pub const GROUP_SEMANTICS: usize = 8;

/// The most digits in the version of an imported set, with leading zeros. More are reported as no version.
pub const VERSION_DIGITS: usize = 16;

/// How many members the summary of a stage lists, for all its inputs, outputs and buffers. More are an error.
pub fn summarized_members(words: usize) -> usize {
    words + (1 << 12)
}

/// An interface variable with this many members and decorations is looked at without charge to the budget. The
/// uniformity analysis takes a block with more members to differ, unless the variable itself is decorated.
pub const FREE_PARTS: usize = 64;

/// How many blocks or loops the uniformity analysis passes on a way up. Beyond that, it counts every branch above.
pub const FOLLOWED_BLOCKS: usize = 16;

// The caps below change how findings are shown or how fast they are found, but never the verdict.

/// The words of the longest instruction whose finding may be dropped as the echo of an earlier one.
pub const LONGEST_ECHO: usize = 256;

/// How many of its operands are searched for the earlier fault.
pub const ECHOED_OPERANDS: usize = 16;

/// How many branches to a block are searched for the one to blame. After that, the merge instruction is blamed.
pub const SEARCHED_BRANCHES: usize = 64;

/// A diagnostic takes time in step with its instruction. So one of more words than this gets at most
/// [`SHOWN_OF_LONG_INSTRUCTION`] of each severity, whatever the error limit is, and the rest are counted.
pub const LONG_INSTRUCTION: usize = 1024;
pub const SHOWN_OF_LONG_INSTRUCTION: usize = 100;

/// How many related places a diagnostic shows.
pub const MOST_LABELS: usize = 8;

/// How many calls between an entry point and a fault get a label.
pub const SHOWN_CALLS: usize = 4;

/// How many arrays and qualifiers of debug information are looked through for the names of a struct.
pub const MOST_WRAPPERS: usize = 8;

/// The longest list of used variables that is always copied from a function to its callers.
pub const LONGEST_COPIED: usize = 32;

/// With up to this many entry points and no calls, each can go through all uses of variables.
pub const FEW_ENTRY_POINTS: usize = 8;

/// How many locations of an input without a match are compared one by one, to tell why. Devices have about this many.
pub const COMPARED_LOCATIONS: usize = 32;
