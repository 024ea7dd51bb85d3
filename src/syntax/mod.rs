//! What source code says, read by a real parser.
