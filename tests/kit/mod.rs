//! What the tests and the benchmarks share: generated games, other compilers, and exact measurements.

pub mod adventure;
pub mod chain;
pub mod compilers;
pub mod costs;
pub mod hall;
pub mod jam;
pub mod maze;
pub mod wild;
