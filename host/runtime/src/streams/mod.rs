//! Standard input, output and error.

mod input;
mod output;
mod terminal;

pub use input::{Input, Reader};
pub use output::{Output, Stream};
