//! Redraws a picture with translucent polygons, on a GPU or the CPU.
