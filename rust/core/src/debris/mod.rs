//! Pieces that have come loose: finding them, and the boxes that they collide as.
