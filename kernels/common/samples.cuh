// Pictures and volumes in the type that their files store.
#pragma once

#include "common/grid.cuh"

// `SamplesRef` in the cuda crate.
struct Samples {
  const void* data;
  u64 type_code;

  // Calls `body` with the data as a pointer to its real type.
  template <typename Body>
  __device__ auto visit(Body body) const {
    switch (type_code) {
      case 0:
        return body(static_cast<const u8*>(data));
      case 1:
        return body(static_cast<const i8*>(data));
      case 2:
        return body(static_cast<const u16*>(data));
      case 3:
        return body(static_cast<const i16*>(data));
      case 4:
        return body(static_cast<const u32*>(data));
      case 5:
        return body(static_cast<const i32*>(data));
      case 6:
        return body(static_cast<const u64*>(data));
      case 7:
        return body(static_cast<const i64*>(data));
      case 8:
        return body(static_cast<const float*>(data));
      default:
        return body(static_cast<const double*>(data));
    }
  }
};
