//! The shape of `src/`: which files may import which.
