//! Circle detection with nothing to tune, on a GPU or the CPU.
