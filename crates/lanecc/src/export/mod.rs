//! Lanes as the benchmarks' scripts read them, and in a form that keeps all that is known.

mod culane;
mod native;
mod tusimple;
