//! The validator that each thread keeps between calls.

use std::cell::Cell;

use spvet::Validator;

use crate::{Failure, guard};

/// After a larger input the thread's working memory is freed, so that one outlier does not hold it for good.
const LARGEST_KEPT_BYTES: usize = 16 << 20;

thread_local! {
    static KEPT: Cell<Option<Box<Validator>>> = const { Cell::new(None) };
}

/// Lends the thread's validator for an input of this size, under the [`guard`]. One that panicked is not kept.
pub fn with_validator<T>(input_bytes: usize, work: impl FnOnce(&mut Validator) -> T) -> Result<T, Failure> {
    guard(|| {
        let mut validator = KEPT.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let result = work(&mut validator);
        if input_bytes <= LARGEST_KEPT_BYTES {
            let _ = KEPT.try_with(|kept| kept.set(Some(validator)));
        }
        result
    })
}

#[cfg(test)]
mod tests {
    use spvet::Options;
    use spvet::compat::SpirvResult;

    use super::*;
    use crate::result_code;

    fn validate_nothing(input_bytes: usize) -> Result<SpirvResult, Failure> {
        with_validator(input_bytes, |validator| result_code(&validator.validate(&[], &Options::default())))
    }

    #[test]
    fn a_panic_is_an_internal_error_and_the_next_call_starts_afresh() {
        assert_eq!(validate_nothing(0), Ok(SpirvResult::InvalidBinary));
        let outcome: Result<(), _> = with_validator(0, |_| panic!("on purpose"));
        assert_eq!(outcome.map_err(|failure| failure.code), Err(SpirvResult::InternalError));
        assert!(KEPT.take().is_none());
        assert_eq!(validate_nothing(0), Ok(SpirvResult::InvalidBinary));
    }

    #[test]
    fn memory_is_kept_only_after_a_small_input() {
        for (input_bytes, is_kept) in [(LARGEST_KEPT_BYTES, true), (LARGEST_KEPT_BYTES + 1, false)] {
            validate_nothing(input_bytes).unwrap();
            assert_eq!(KEPT.take().is_some(), is_kept);
        }
    }
}
