//! Pictures with known circles.
