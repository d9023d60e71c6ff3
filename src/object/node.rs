use super::{Gap, Text};

/// Names a node for as long as its [`super::Store`] lives. Copies keep it, so a value that a patch moves
/// into another object still points at the place where it was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub object: u32,
    /// The node's position in a pre-order walk of the object.
    pub index: u32,
}

/// Byte offsets into the file as the user wrote it. Empty for objects that came as data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Trust {
    #[default]
    Written,
    /// Comes from a variable that was supplied.
    Variable,
    /// Comes from `${V:=d}` while no variables were supplied, so it may yet be replaced.
    InlineDefault,
    /// A stand-in. Its text, if it has any, is the placeholder as written.
    Unknown(Gap),
    /// A map or list whose entries are known, but which may gain more.
    Open(Gap),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    /// In decimal.
    Number(Text),
    Text(Text),
    List(Vec<Node>),
    Map(Vec<(Text, Node)>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub value: Value,
    pub trust: Trust,
    pub span: Span,
    pub id: NodeId,
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

/// The keys of a dotted path. They are short, and a scan of their bytes beats the search that `split` sets up.
pub fn keys(path: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(path);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.bytes().position(|byte| byte == b'.').unwrap_or(text.len());
        rest = text.get(end + 1..);
        text.get(..end)
    })
}

impl Node {
    pub fn child(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// Follows a dotted path of keys.
    pub fn at(&self, path: &str) -> Option<&Node> {
        keys(path).try_fold(self, Node::child)
    }

    pub fn entries(&self) -> &[(Text, Node)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The text of any scalar, known or not.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Some(text),
            Value::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            Value::Null | Value::List(_) | Value::Map(_) => None,
        }
    }

    /// Visits this node and all below it, parents first.
    pub fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut Node)) {
        visit(self);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.walk_mut(visit)),
            Value::Map(entries) => entries.iter_mut().for_each(|(_, node)| node.walk_mut(visit)),
            _ => {}
        }
    }

    /// The first node, this one or below it, that passes `test`.
    pub fn find(&self, test: &dyn Fn(&Node) -> bool) -> Option<&Node> {
        if test(self) {
            return Some(self);
        }
        let mut children = self.items().iter().chain(self.entries().iter().map(|(_, node)| node));
        children.find_map(|child| child.find(test))
    }
}
