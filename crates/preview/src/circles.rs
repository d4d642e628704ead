//! Circles on a picture.
