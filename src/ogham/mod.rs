//! The Ogham language.
