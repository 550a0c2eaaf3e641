//! The built-in source of endless terrain.
