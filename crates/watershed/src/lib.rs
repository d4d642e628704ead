//! Watershed segmentation with ITK's labels, on a GPU or the CPU.
