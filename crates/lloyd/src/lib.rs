//! Voronoi cells clipped to a tet mesh, and their relaxation, on a GPU or the CPU.
