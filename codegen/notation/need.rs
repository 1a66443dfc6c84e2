//! What a clause asks of a device: `needs feature(..) ...` or `limit(..) ...`.

use proc_macro2::TokenStream;
use quote::quote;

use super::cursor::Cursor;
use crate::codegen::pool::Pools;
use crate::codegen::support::Result;
use crate::codegen::vulkan::names::{DeviceNames, Feature, Limit, Shape};

/// An expression of the run-time type `Need`, after `needs`.
pub fn features(cursor: &mut Cursor, names: &DeviceNames, pools: &Pools) -> Result<TokenStream> {
    if cursor.eat("stage") {
        let name = cursor.parenthesized(Cursor::word)?;
        let member =
            names.member(&name).ok().filter(|it| it.shape == Shape::Flags && it.type_name == "VkShaderStageFlags");
        let index = member.and_then(|member| names.members.element_offset(member));
        let index = index.ok_or(format!("`{name}` is no set of stages"))? as u16;
        return Ok(quote!(Need::Stage(crate::device::Member(#index))));
    }
    let (mut ways, mut given) = (Vec::new(), quote!(None));
    cursor.list("or", |cursor| {
        if cursor.eat("not") {
            given = feature(cursor, names).map(|feature| quote!(Some(#feature)))?;
        } else {
            let all = cursor.list("and", |cursor| feature(cursor, names))?;
            ways.push(quote!(Way::all([#(#all),*])));
        }
        Ok(())
    })?;
    let ways = pools.list("ways", ways);
    Ok(quote!(Need::Features { ways: #ways, given: #given }))
}

/// The same for `limit(A) [less limit(B) | or not feature(F) | or feature(F) and limit(B)]`.
pub fn limits(cursor: &mut Cursor, names: &DeviceNames) -> Result<TokenStream> {
    let own = limit(cursor, names)?;
    let proviso = if cursor.eat("less") {
        limit(cursor, names).map(|reserved| quote!(Less(#reserved)))?
    } else if !cursor.eat("or") {
        quote!(None)
    } else if cursor.eat("not") {
        feature(cursor, names).map(|given| quote!(Given(#given)))?
    } else {
        let with = feature(cursor, names)?;
        cursor.expect("and")?;
        limit(cursor, names).map(|other| quote!(Or(#with, #other)))?
    };
    Ok(quote!(Need::Limit(LimitNeed { limit: #own, proviso: Proviso::#proviso })))
}

/// `feature(NAME)` or `feature(PROPERTY >= VALUE)`
fn feature(cursor: &mut Cursor, names: &DeviceNames) -> Result<Feature> {
    cursor.expect("feature")?;
    cursor.parenthesized(|cursor| match cursor.word()? {
        name if name.starts_with("VK_") => names.extension(&name),
        name => names.property(&name, cursor.eat(">=").then(|| cursor.word()).transpose()?.as_deref()),
    })
}

/// `limit(NAME)` or `limit(NAME[COMPONENT])`
fn limit(cursor: &mut Cursor, names: &DeviceNames) -> Result<Limit> {
    cursor.expect("limit")?;
    cursor.parenthesized(|cursor| {
        let name = cursor.word()?;
        let component = cursor.eat("[").then(|| cursor.number().and_then(|index| cursor.expect("]").map(|()| index)));
        names.limit(&name, component.transpose()?)
    })
}
