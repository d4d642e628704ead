// A libcuda.so.1 for tests. It runs no kernel, and its memory is the host's, all zeros at first.
// With LAUNCHES=N, the launch after N faults, and so does all later work, as on a real GPU.
// With NO_POOLS set, it has no stream-ordered allocator.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { ILLEGAL_ADDRESS = 700, NOT_SUPPORTED = 801 };
enum { CAPABILITY_MAJOR = 75, MEMORY_POOLS_SUPPORTED = 115 };

static atomic_int fault;

static int pooled(void) { return getenv("NO_POOLS") ? NOT_SUPPORTED : fault; }

#define DOES_NOTHING(name) int name() { return fault; }
#define MAKES_HANDLE(name) int name(void** handle) { return *handle = &fault, fault; }

DOES_NOTHING(cuInit)
DOES_NOTHING(cuCtxGetCurrent)
DOES_NOTHING(cuCtxPushCurrent_v2)
DOES_NOTHING(cuCtxPopCurrent_v2)
DOES_NOTHING(cuStreamSynchronize)
DOES_NOTHING(cuMemPoolSetAttribute)
DOES_NOTHING(cuModuleUnload)
DOES_NOTHING(cuEventRecord)
DOES_NOTHING(cuEventElapsedTime)
DOES_NOTHING(cuEventDestroy_v2)
MAKES_HANDLE(cuDevicePrimaryCtxRetain)
MAKES_HANDLE(cuStreamCreate)
MAKES_HANDLE(cuEventCreate)
MAKES_HANDLE(cuModuleLoadDataEx)
MAKES_HANDLE(cuLibraryLoadData)
MAKES_HANDLE(cuLibraryGetModule)
MAKES_HANDLE(cuModuleGetFunction)

int cuGetErrorString(int code, const char** text) { return *text = "a mock fault", 0; }
int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceGet(int* device) { return *device = 0; }
int cuDeviceGetName(char* name) { return strcpy(name, "Mock"), 0; }
int cuDeviceTotalMem_v2(size_t* bytes) { return *bytes = 1 << 30, 0; }

int cuDeviceGetAttribute(int* value, int which) {
  *value = which == CAPABILITY_MAJOR ? 9 : which == MEMORY_POOLS_SUPPORTED ? !getenv("NO_POOLS") : 1;
  return 0;
}

int cuMemPoolCreate(void** pool) { return *pool = &fault, pooled(); }
int cuMemAlloc_v2(void** start, size_t bytes) { return *start = calloc(bytes, 1), fault; }
int cuMemFree_v2(void* start) { return free(start), fault; }
int cuMemAllocFromPoolAsync(void** start, size_t bytes) { return pooled() ?: cuMemAlloc_v2(start, bytes); }
int cuMemFreeAsync(void* start) { return pooled() ?: cuMemFree_v2(start); }
int cuMemsetD8Async(void* start, char value, size_t bytes) { return memset(start, value, bytes), fault; }
int cuMemcpyHtoDAsync_v2(void* to, void* from, size_t bytes) { return memcpy(to, from, bytes), fault; }
int cuMemcpyDtoHAsync_v2(void* to, void* from, size_t bytes) { return memcpy(to, from, bytes), fault; }

int cuLaunchKernel() {
  static atomic_int launches;
  if (getenv("LAUNCHES") && launches++ >= atoi(getenv("LAUNCHES"))) fault = ILLEGAL_ADDRESS;
  return fault;
}
