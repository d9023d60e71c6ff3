//! Deserialises settings from a tree, with the path in each error. serde_json with serde_path_to_error
//! does the same in three times the code, since it lets every struct be written as a list too.

use std::fmt;

use netfit::object::{Node, Text, Value};
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// The path, and what is wrong there.
#[derive(Debug)]
pub struct Error(Box<(String, String)>);

impl Error {
    fn under(mut self, step: fmt::Arguments) -> Self {
        self.0.0 = format!("{step}{}", self.0.0);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (path, message) = &*self.0;
        write!(out, "{}: {message}", path.strip_prefix('.').unwrap_or("settings"))
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Box::new((String::new(), message.to_string())))
    }

    // The defaults quote the value, which would link in the formatting of floats.
    fn invalid_type(_: de::Unexpected, wanted: &dyn de::Expected) -> Self {
        Self::custom(format_args!("expected {wanted}"))
    }

    fn invalid_value(found: de::Unexpected, wanted: &dyn de::Expected) -> Self {
        Self::invalid_type(found, wanted)
    }
}

fn expected(what: &str) -> Error {
    de::Error::custom(format_args!("expected {what}"))
}

pub struct Decoder<'a>(pub &'a Node);

impl Decoder<'_> {
    fn text(&self) -> Result<&str, Error> {
        if let Value::Text(text) = &self.0.value { Ok(text) } else { Err(expected("text")) }
    }
}

impl<'de> Deserializer<'de> for Decoder<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.0.value {
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(text) => visitor.visit_u64(text.parse().map_err(|_| expected("a whole number"))?),
            _ => visitor.visit_str(self.text()?),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if matches!(self.0.value, Value::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::List(items) = &self.0.value else { return Err(expected("a list")) };
        visitor.visit_seq(Items(items.iter().enumerate()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::Map(entries) = &self.0.value else { return Err(expected("a map")) };
        visitor.visit_map(Entries(entries))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(StrDeserializer::new(self.text()?))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct identifier ignored_any
    }
}

struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Node>>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some((position, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(Decoder(item)).map(Some).map_err(|error| error.under(format_args!("[{position}]")))
    }
}

struct Entries<'a>(&'a [(Text, Node)]);

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.0.first().map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (key, value) = self.0.split_off_first().ok_or_else(|| expected("a value"))?;
        seed.deserialize(Decoder(value)).map_err(|error| error.under(format_args!(".{key}")))
    }
}
