//! Reads and writes images, volumes, meshes, points and tables: one module a format.
