//! Tokens, and the words and strings that they stand for.

use std::cell::Cell;
use std::sync::Arc;

use romancer_base::Span;
use rustc_hash::FxHashMap;

pub type NameId = u32;

/// Every distinct word and string, so that tokens can be small and compared quickly.
#[derive(Clone, Default)]
pub struct Names {
    ids: FxHashMap<Arc<str>, NameId>,
    spellings: Vec<(Arc<str>, Arc<str>)>,
    size: usize,
    /// What [`TokenKind::Bytes`] points into.
    pub lists: Vec<u8>,
    /// The bytes that have been looked up or copied out.
    work: Cell<usize>,
}

impl Names {
    pub fn intern(&mut self, text: &str) -> NameId {
        *self.work.get_mut() += text.len();
        if let Some(&id) = self.ids.get(text) {
            return id;
        }
        let id = self.spellings.len() as NameId;
        let text: Arc<str> = text.into();
        self.size += text.len();
        self.ids.insert(Arc::clone(&text), id);
        let has_capitals = text.bytes().any(|byte| byte.is_ascii_uppercase());
        let lower = if has_capitals { text.to_ascii_lowercase().into() } else { Arc::clone(&text) };
        self.spellings.push((text, lower));
        id
    }

    /// A string can hold any byte, so each is kept as the character with that number.
    pub fn intern_bytes(&mut self, bytes: &[u8]) -> NameId {
        self.intern(&String::from_iter(bytes.iter().copied().map(char::from)))
    }

    pub fn bytes(&self, id: NameId) -> Vec<u8> {
        self.work.update(|work| work + self.text(id).len());
        self.text(id).chars().map(|character| character as u8).collect()
    }

    pub fn text(&self, id: NameId) -> &Arc<str> {
        &self.spellings[id as usize].0
    }

    /// Mnemonics, registers and directives ignore letter case; symbols do not.
    pub fn lower(&self, id: NameId) -> &Arc<str> {
        &self.spellings[id as usize].1
    }

    /// The work since it was last asked for, in tokens: a long string counts as many.
    pub fn take_work(&mut self) -> usize {
        self.work.take() / 32
    }

    pub fn count(&self) -> usize {
        self.spellings.len()
    }

    /// The bytes of all of them together.
    pub fn size(&self) -> usize {
        self.size
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name(NameId),
    Number(i32),
    Text(NameId),
    /// All the numbers after a `db` in a file of data: their start in [`Names::lists`], and how many.
    Bytes(u32, u8),
    /// ca65's `'a'`, which is not a string.
    Character(u8),
    /// ca65's `:+` or `:--`, by its distance.
    Unnamed(i32),
    /// One or two characters, the second being 0 if there is only one.
    Mark([u8; 2]),
    /// Something unreadable, and the message to give if its line is ever assembled.
    Invalid(NameId),
    EndOfLine,
}

pub const fn mark(character: u8) -> TokenKind {
    TokenKind::Mark([character, 0])
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    pub in_first_column: bool,
    /// For a label that a macro defines, which use of the macro it belongs to; otherwise 0.
    pub expansion: u32,
}

impl Token {
    pub fn new(kind: TokenKind, span: Span) -> Self {
        Self { kind, span, in_first_column: false, expansion: 0 }
    }

    pub fn ends_line(&self) -> bool {
        self.kind == TokenKind::EndOfLine
    }
}

/// For a token that is known to be a name.
pub fn name_of(token: Token) -> NameId {
    match token.kind {
        TokenKind::Name(name) => name,
        _ => unreachable!("the token was checked to be a name"),
    }
}
