//! Pieces of a world as rigid bodies.
