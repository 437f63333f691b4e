//! JSON and TOML as one tree, in which every key and value knows where it stands.

use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use toml::Spanned;
use toml::de::DeValue;

/// What is wrong, and the bytes of the text that it is about.
pub(super) type Fault = (String, Range<usize>);

pub(super) struct Node {
    pub value: Value,
    pub span: Range<usize>,
}

pub(super) enum Value {
    Null,
    Boolean(bool),
    /// A number, which is `None` unless it is whole and fits in 32 bits.
    Number(Option<u32>),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Field>),
    Date,
}

pub(super) struct Field {
    pub key: String,
    pub key_span: Range<usize>,
    pub node: Node,
}

/// Parses JSON. Comments and trailing commas are allowed, as editors allow them in configuration files.
pub(super) fn json(text: &str) -> Result<Node, Fault> {
    let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
    match jsonc_parser::parse_to_ast(text, &Default::default(), &options) {
        Ok(parsed) => parsed.value.map(from_json).ok_or_else(|| ("the binding map is empty".into(), 0..0)),
        Err(error) => Err((format!("invalid JSON: {}", error.kind()), error.range().start..error.range().end)),
    }
}

pub(super) fn toml(text: &str) -> Result<Node, Fault> {
    match toml::de::DeTable::parse(text) {
        Ok(table) => Ok(from_toml(Spanned::new(table.span(), DeValue::Table(table.into_inner())))),
        Err(error) => Err((format!("invalid TOML: {}", error.message()), error.span().unwrap_or_default())),
    }
}

fn from_json(value: ast::Value<'_>) -> Node {
    let span = value.start()..value.end();
    let field = |property: ast::ObjectProp<'_>| Field {
        key_span: property.name.start()..property.name.end(),
        key: property.name.into_string(),
        node: from_json(property.value),
    };
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => Value::Boolean(literal.value),
        ast::Value::NumberLit(literal) => Value::Number(literal.value.parse().ok()),
        ast::Value::StringLit(literal) => Value::Text(literal.value.into()),
        ast::Value::Array(array) => Value::List(array.elements.into_iter().map(from_json).collect()),
        ast::Value::Object(object) => Value::Table(object.properties.into_iter().map(field).collect()),
    };
    Node { value, span }
}

fn from_toml(value: Spanned<DeValue<'_>>) -> Node {
    let span = value.span();
    let value = match value.into_inner() {
        DeValue::Boolean(value) => Value::Boolean(value),
        DeValue::Integer(number) => Value::Number(u32::from_str_radix(number.as_str(), number.radix()).ok()),
        DeValue::Float(_) => Value::Number(None),
        DeValue::String(text) => Value::Text(text.into()),
        DeValue::Datetime(_) => Value::Date,
        DeValue::Array(array) => Value::List(array.into_iter().map(from_toml).collect()),
        DeValue::Table(table) => {
            let fields = table.into_iter().map(|(key, value)| Field {
                key_span: key.span(),
                key: key.into_inner().into(),
                node: from_toml(value),
            });
            Value::Table(fields.collect())
        }
    };
    Node { value, span }
}

impl Node {
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        (message.into(), self.span.clone())
    }

    pub fn number(&self) -> Result<u32, Fault> {
        match self.value {
            Value::Number(Some(number)) => Ok(number),
            Value::Text(_) => Err(self.fault("expected a whole number, without quotation marks")),
            _ => Err(self.fault(format!("expected a whole number from 0 to {}", u32::MAX))),
        }
    }

    pub fn boolean(&self) -> Result<bool, Fault> {
        if let Value::Boolean(value) = self.value { Ok(value) } else { Err(self.fault("expected true or false")) }
    }

    pub fn text(&self) -> Result<&str, Fault> {
        if let Value::Text(text) = &self.value { Ok(text) } else { Err(self.fault("expected a string")) }
    }

    pub fn list(&self) -> Result<&[Node], Fault> {
        if let Value::List(nodes) = &self.value { Ok(nodes) } else { Err(self.fault("expected a list")) }
    }

    pub fn fields(&self) -> Result<&[Field], Fault> {
        if let Value::Table(fields) = &self.value { Ok(fields) } else { Err(self.fault("expected keys with values")) }
    }

    /// Checks that it is a table with none but the `known` keys, each at most once.
    pub fn table(&self, known: &[&str]) -> Result<&Self, Fault> {
        let fields = self.fields()?;
        for (index, Field { key, key_span, .. }) in fields.iter().enumerate() {
            if !known.contains(&key.as_str()) {
                return Err((format!("unknown key `{key}`: expected one of {}", known.join(", ")), key_span.clone()));
            }
            if fields[..index].iter().any(|earlier| earlier.key == *key) {
                return Err((format!("the key `{key}` is given twice"), key_span.clone()));
            }
        }
        Ok(self)
    }

    /// The value of `key` in a table, unless the key is missing or its value is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let field = self.fields().ok()?.iter().find(|field| field.key == key)?;
        Some(&field.node).filter(|node| !matches!(node.value, Value::Null))
    }

    pub fn optional<'a, T>(&'a self, key: &str, read: fn(&'a Node) -> Result<T, Fault>) -> Result<Option<T>, Fault> {
        self.get(key).map(read).transpose()
    }

    pub fn required<'a, T>(&'a self, key: &str, read: fn(&'a Node) -> Result<T, Fault>) -> Result<T, Fault> {
        self.optional(key, read)?.ok_or_else(|| self.fault(format!("`{key}` is missing")))
    }
}
