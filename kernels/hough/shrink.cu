// Builds the pyramid.
#include "common/samples.cuh"
#include "hough/pyramid.cuh"

KERNEL split_channels(Samples picture, Planes planes) {
  const u64 pixel = thread_index(), pixels = planes.size.pixels();
  if (pixel >= pixels) return;
  picture.visit([&](auto* samples) {
    for (u32 channel = 0; channel < planes.channels; ++channel) {
      planes.values[channel * pixels + pixel] = float(double(samples[pixel * planes.channels + channel]));
    }
  });
}

// A coarse pixel lies on the middle tap if the fine side is odd, and half a pixel on if it is even.
__device__ float blend(const float (&taps)[5], i32 side) {
  return side % 2 == 1 ? smooth(taps) * 0.0625f : ((taps[1] + taps[4]) + 3.f * (taps[2] + taps[3])) * 0.125f;
}

KERNEL halve(Planes fine, float* coarse) {
  const Size size = fine.size.halved();
  const int2 pixel = thread_pixel(size);
  if (!size.contains(pixel.x, pixel.y)) return;
  for (u32 channel = 0; channel < fine.channels; ++channel) {
    float columns[5];
    fine.columns_around(channel, 2 * pixel.x, 2 * pixel.y,
                        [&](i32 tap, auto& column) { columns[tap] = blend(column, fine.size.height); });
    coarse[channel * size.pixels() + size.index(pixel.x, pixel.y)] = blend(columns, fine.size.width);
  }
}
