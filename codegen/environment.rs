//! The tables of the environment family.

use proc_macro2::TokenStream;

use super::Result;
use super::notation::{Scope, Sources};

pub fn compile(_scope: &mut Scope, _sources: &mut Sources) -> Result<TokenStream> {
    Ok(TokenStream::new())
}
