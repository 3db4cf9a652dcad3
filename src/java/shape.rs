//! The kinds of type that prose tells apart.

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Shape {
    Nothing,
    Flag,
    Number,
    Text,
    Array,
    Many,
    Map,
    Optional,
    Deferred,
    Other,
}

impl Shape {
    pub fn of(ty: &str) -> Self {
        let erased = super::erase(ty).to_lowercase();
        let ends = |ends: &[&str]| ends.iter().any(|end| erased.ends_with(end));
        match erased.as_str() {
            "void" => Self::Nothing,
            "boolean" => Self::Flag,
            "int" | "integer" | "long" | "short" | "byte" | "float" | "double" | "bigdecimal" => Self::Number,
            "string" | "charsequence" => Self::Text,
            _ if ends(&["[]", "..."]) => Self::Array,
            _ if erased.starts_with("optional") => Self::Optional,
            _ if !ty.contains('<') && !["list", "set", "collection", "map"].contains(&erased.as_str()) => Self::Other,
            _ if ends(&["list", "set", "collection", "iterable", "iterator", "stream", "queue", "flux"]) => Self::Many,
            _ if ends(&["map"]) => Self::Map,
            _ if ends(&["future", "stage", "promise", "mono", "single", "supplier"]) => Self::Deferred,
            _ => Self::Other,
        }
    }
}
