//! How large a datapack or a world may be, and how much its commands may do.

use fsm_template::{Diagnostic, MAX_INPUT_BYTES, Rule, Span};

use crate::storage::Size;

/// The most entries in a zip file, or in the folders of a datapack or world that are searched.
pub const MAX_PACK_FILES: usize = 100_000;

/// The most command lines and tag entries in one input.
pub const MAX_COMMANDS: usize = 1_000_000;

/// The most commands that are evaluated again because their function is called again. By default
/// the game stops after 65,536 in all.
pub const MAX_REPEATED_COMMANDS: usize = 200_000;

/// The most values in storage at once, while `data` commands are evaluated.
pub const MAX_STORED_VALUES: usize = 2_500_000;

/// The most work that the `data` commands of one input may do. To test a list's item against a
/// filter is one step, and to copy a value is four.
pub const MAX_STORAGE_STEPS: usize = 100_000_000;

const STEPS_PER_VALUE: usize = 4;
const BYTES_PER_STEP: usize = 64;

/// What one input has used so far, over all of its files.
#[derive(Default)]
pub(super) struct Budget {
    files: usize,
    file_bytes: usize,
    commands: usize,
    steps: usize,
    stored: Size,
}

/// A limit that was passed, in words.
pub(super) struct Exceeded(pub(super) String);

impl Exceeded {
    pub(super) fn at(self, span: &Span) -> Diagnostic {
        Diagnostic::new(Rule::TooLarge, span, self.0)
    }
}

type Spent = Result<(), Exceeded>;

impl Budget {
    pub(super) fn list_files(&mut self, count: usize) -> Spent {
        spend(&mut self.files, count, MAX_PACK_FILES, || {
            format!("there are more files than the limit of {MAX_PACK_FILES}")
        })
    }

    pub(super) fn read_bytes(&mut self, count: usize) -> Spent {
        spend(&mut self.file_bytes, count, MAX_INPUT_BYTES, || {
            format!("the files add up to more than the limit of {} MiB", MAX_INPUT_BYTES >> 20)
        })
    }

    pub(super) fn read_commands(&mut self, count: usize) -> Spent {
        spend(&mut self.commands, count, MAX_COMMANDS, || {
            format!("there are more commands than the limit of {MAX_COMMANDS}")
        })
    }

    pub(super) fn work(&mut self, steps: usize) -> Spent {
        spend(&mut self.steps, steps, MAX_STORAGE_STEPS, || {
            format!("the commands take more than the limit of {MAX_STORAGE_STEPS} steps")
        })
    }

    pub(super) fn steps_left(&self) -> usize {
        MAX_STORAGE_STEPS.saturating_sub(self.steps)
    }

    pub(super) fn visit(&mut self, size: Size) -> Spent {
        let steps = size.values.saturating_mul(STEPS_PER_VALUE);
        self.work(steps.saturating_add(size.bytes / BYTES_PER_STEP))
    }

    pub(super) fn store(&mut self, size: Size) -> Spent {
        spend(&mut self.stored.values, size.values, MAX_STORED_VALUES, || {
            format!("storage grows past the limit of {MAX_STORED_VALUES} values")
        })?;
        spend(&mut self.stored.bytes, size.bytes, MAX_INPUT_BYTES, || {
            format!("storage grows past the limit of {} MiB", MAX_INPUT_BYTES >> 20)
        })?;
        self.visit(size)
    }

    pub(super) fn release(&mut self, size: Size) {
        self.stored.values = self.stored.values.saturating_sub(size.values);
        self.stored.bytes = self.stored.bytes.saturating_sub(size.bytes);
    }
}

fn spend(used: &mut usize, amount: usize, limit: usize, words: impl FnOnce() -> String) -> Spent {
    *used = used.saturating_add(amount);
    if *used <= limit { Ok(()) } else { Err(Exceeded(words())) }
}
