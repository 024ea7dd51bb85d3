//! Right work does not fail on a guess about its files.
