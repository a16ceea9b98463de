//! Measures how fast the engines are.

pub(crate) mod sweep;
