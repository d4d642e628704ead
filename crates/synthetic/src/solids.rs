//! Tet meshes and sites.
