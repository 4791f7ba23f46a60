//! The types of a program's globals.

pub(super) type Fields<'s> = Vec<(&'s str, Type<'s>)>;

pub(super) enum Type<'s> {
    Integer,
    Real,
    Boolean,
    Text,
    Address,
    Unsettable,
    Option(Box<Type<'s>>),
    Tuple(Vec<Type<'s>>),
    Record(Fields<'s>),
    Collection(Box<Type<'s>>),
}

pub(super) fn parse(schema: &str) -> Option<Fields<'_>> {
    let globals = Rest(schema).list(None, Rest::field)?;
    matches!(globals[..], [("me", Type::Address), ..]).then_some(globals)
}

struct Rest<'s>(&'s str);

impl<'s> Rest<'s> {
    fn next(&mut self) -> Option<char> {
        let mut characters = self.0.chars();
        let first = characters.next();
        self.0 = characters.as_str();
        first
    }

    fn list<T>(&mut self, end: Option<char>, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.0.chars().next() != end {
            if !items.is_empty() && self.next()? != ',' {
                return None;
            }
            items.push(item(self)?);
        }
        self.next();
        Some(items)
    }

    fn field(&mut self) -> Option<(&'s str, Type<'s>)> {
        let (name, rest) = self.0.split_once(':')?;
        self.0 = rest;
        Some((name, self.kind()?))
    }

    fn kind(&mut self) -> Option<Type<'s>> {
        Some(match self.next()? {
            'i' => Type::Integer,
            'r' => Type::Real,
            'b' => Type::Boolean,
            's' => Type::Text,
            'a' => Type::Address,
            'x' => Type::Unsettable,
            '?' => Type::Option(self.kind()?.into()),
            '(' => Type::Tuple(self.list(Some(')'), Rest::kind)?),
            '{' => Type::Record(self.list(Some('}'), Rest::field)?),
            '[' => Type::Collection(self.kind().filter(|_| self.next() == Some(']'))?.into()),
            _ => return None,
        })
    }
}
