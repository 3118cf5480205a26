//! The decoder's tree as a [`Value`].

use valence_nbt::{Compound, List, Value as Tag};

use crate::value::{Data, Field, Value};

pub(super) fn compound(tags: Compound) -> Value {
    let mut fields = Vec::with_capacity(tags.len());
    for (key, tag) in tags {
        fields.push(Field::new(key, value(tag)));
    }
    Data::Compound(fields.into_iter().collect()).into()
}

fn list(tags: List) -> Value {
    let mut items = Vec::with_capacity(tags.len());
    for tag in tags {
        items.push(value(unwrapped(tag)));
    }
    items.into()
}

/// A list that mixes types holds compounds, with each other value wrapped as `{"": value}`.
fn unwrapped(mut item: Tag) -> Tag {
    match &mut item {
        Tag::Compound(wrapper) if wrapper.len() == 1 => wrapper.remove("").unwrap_or(item),
        _ => item,
    }
}

fn value(tag: Tag) -> Value {
    let data = match tag {
        Tag::Compound(tags) => return compound(tags),
        Tag::List(tags) => return list(tags),
        Tag::Byte(number) => Data::Byte(number),
        Tag::Short(number) => Data::Short(number),
        Tag::Int(number) => Data::Int(number),
        Tag::Long(number) => Data::Long(number),
        Tag::Float(number) => Data::Float(number),
        Tag::Double(number) => Data::Double(number),
        Tag::String(text) => Data::String(text),
        Tag::ByteArray(numbers) => Data::ByteArray(numbers),
        Tag::IntArray(numbers) => Data::IntArray(numbers),
        Tag::LongArray(numbers) => Data::LongArray(numbers),
    };
    data.into()
}
