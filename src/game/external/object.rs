//! A JSON object whose keys only the referee and the bots understand.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::game::wire::write_ascii;
use crate::util::sort::Arrange;
use crate::util::text::join;

/// A JSON object in the layout that bots are promised: ASCII, with no spaces between tokens. The object is kept as
/// text, so that its keys keep their order and its numbers keep their digits.
#[derive(Clone, Debug)]
pub struct Object(Box<str>);

impl Object {
    /// Takes valid JSON text, and returns it as an object. Returns `None` if the text is another kind of value.
    pub(super) fn compact(json: &str) -> Option<Self> {
        if !json.starts_with('{') {
            return None;
        }
        // Without an early exit, this test is compiled to vector instructions.
        if json.bytes().fold(true, |is_compact, byte| is_compact & byte.is_ascii_graphic()) {
            return Some(Self(json.into()));
        }
        let mut is_in_string = false;
        let mut is_escaped = false;
        let mut without_spaces = json.to_owned();
        without_spaces.retain(|character| {
            is_in_string ^= character == '"' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            is_in_string || !character.is_ascii_whitespace()
        });
        let mut ascii = Vec::with_capacity(without_spaces.len());
        write_ascii(&without_spaces, &mut ascii);
        String::from_utf8(ascii).ok().map(|text| Self(text.into()))
    }

    /// Does the work of [`Object::compact`] for an object that goes into a record. The object must be readable.
    pub(super) fn for_record(json: &str) -> Option<Self> {
        Self::compact(json).filter(Self::can_be_read_back)
    }

    /// Whether the object is free of what a JSON parser may refuse: the number `1e999`, half of a surrogate pair, or
    /// over 127 levels of nesting.
    pub(super) fn can_be_read_back(&self) -> bool {
        self.value().is_object()
    }

    /// Takes the text of a JSON object, and keeps only the given `keys`, in that order. Returns `None` if the text is no
    /// object, or lacks one of the keys.
    pub(crate) fn of_keys(json: &str, keys: &[String]) -> Option<Self> {
        let by_key: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
        let entries: Vec<_> = keys.iter().map(|key| by_key.get_key_value(key)).collect::<Option<_>>()?;
        let mut kept = Vec::with_capacity(json.len());
        serde_json::Serializer::new(&mut kept).collect_map(entries).ok()?;
        Self::compact(str::from_utf8(&kept).ok()?)
    }

    /// A shortcut for [`Object::of_keys`], which takes the end of an object, such as `,"row":1,"col":2}`. Returns `None`
    /// unless the text has just these `keys`, in this order, with no list or object among their values.
    pub(super) fn of_compact_keys(text: &str, keys: &[String]) -> Option<Self> {
        let mut rest = text;
        for key in keys {
            let needs_escapes = key.contains(|character| matches!(character, '"' | '\\' | '\0'..' '));
            rest = rest
                .strip_prefix(",\"")?
                .strip_prefix(key)?
                .strip_prefix("\":")
                .filter(|_| !needs_escapes)?;
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
            values.next()?.ok().filter(|value| !value.is_array() && !value.is_object())?;
            rest = &rest[values.byte_offset()..];
        }
        if rest == "}" { Self::compact(&["{", text.get(1..)?].concat()) } else { None }
    }

    /// Returns the object as JSON text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the object as a tree, or null if a JSON parser cannot read it.
    pub(crate) fn value(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }

    /// Lists each key with its value, in the order of the text.
    pub(super) fn entries(&self) -> Vec<(String, &RawValue)> {
        let by_key: BTreeMap<String, &RawValue> = serde_json::from_str(&self.0).unwrap_or_default();
        let mut entries = Vec::from_iter(by_key);
        // Each value is a slice of the text, so its address gives its place.
        entries.arrange_by_key(|(_, value)| value.get().as_ptr() as usize);
        entries
    }

    /// Returns the first of the `reserved` keys that the object has.
    pub(super) fn find_key(&self, reserved: &[&'static str]) -> Option<&'static str> {
        // Most views can be cleared without parsing them. A key may also be written with escapes.
        if !self.0.contains('\\') && !reserved.iter().any(|key| self.0.contains(key)) {
            return None;
        }
        let entries = self.entries();
        reserved.iter().copied().find(|reserved| entries.iter().any(|(key, _)| key == reserved))
    }

    /// Appends the object's keys to a line, each after a comma.
    pub(super) fn write_keys(&self, line: &mut Vec<u8>) {
        let keys = &self.0.as_bytes()[1..self.0.len() - 1];
        if !keys.is_empty() {
            line.push(b',');
            line.extend_from_slice(keys);
        }
    }

    /// Writes `{"heap":1,"side":"left"}` as `heap 1, side left`. The result is not safe to print.
    pub(super) fn in_words(&self) -> String {
        let in_words = |(key, value): (String, &RawValue)| {
            let text = serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned());
            format!("{key} {text}")
        };
        join(self.entries().into_iter().map(in_words), ", ")
    }
}

impl Default for Object {
    fn default() -> Self {
        Self("{}".into())
    }
}

/// Two objects are equal if they mean the same, whatever their order of keys or their escapes.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.value() == other.value()
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value().hash(state);
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries())
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        Self::for_record(json.get()).ok_or_else(|| de::Error::custom("a JSON object is expected"))
    }
}

impl JsonSchema for Object {
    fn schema_name() -> Cow<'static, str> {
        "Object".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object"})
    }
}
