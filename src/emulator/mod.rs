//! The bundled machines.
