//! The bundled machines.

pub mod bare;
mod ricoh;
