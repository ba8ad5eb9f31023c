// Moving rows that lie apart in global memory, as whole vectors whatever their length and address.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <lookback/gpu/slice.cuh>

namespace lookback::gpu {

/// What L2 reads and writes as one.
inline constexpr int sector_bytes = 2 * vector_bytes;

/// Rows in global memory, and their places in shared memory. Every address and length is a multiple of `Alignment`.
/// Every thread of the block calls `start_load` or `store`.
template <int Threads, int Alignment>
struct strip_rows {
  unsigned char* global;
  index_t global_pitch;
  unsigned char* shared;
  int shared_pitch;
  int count;
  int row_bytes;

  /// Each place must be aligned like its row: the neighbours that share a vector with a row come along, unless they
  /// lie outside `array`. The caller waits for the pipeline.
  __device__ void start_load(detail::byte_range array) const {
    const int most_lead = global_pitch % sector_bytes == 0 ? lead() : sector_bytes - 1;
    for_each_task(2 * detail::ceil_div(most_lead + row_bytes, sector_bytes), [&](const strip_rows& rows, int vector) {
      const int at = vector * vector_bytes - rows.lead();
      if (at <= -vector_bytes || at >= row_bytes) return;
      const std::uintptr_t first = address_of(rows.global) + at;
      if (first < array.begin || first + (rows.count - 1) * rows.global_pitch + vector_bytes > array.end) {
#pragma unroll 1
        for (int part = detail::greatest(at, 0); part < detail::least(at + vector_bytes, row_bytes);
             part += sizeof(unit)) {
          rows.for_each(part, [](const void* from, void* to) { copy_unit(to, from); });
        }
        return;
      }
      rows.for_each(at, [](const void* from, void* to) { __pipeline_memcpy_async(to, from, vector_bytes); });
    });
    __pipeline_commit();
  }

  /// A request that fills only part of a sector is slow. So whole sectors go as pairs of vectors, and each part of one
  /// at a row's end goes in one request.
  __device__ void store() const {
    for_each_task(row_bytes / sector_bytes * 2, [&](const strip_rows& rows, int vector) {
      const int at = rows.head() + vector * vector_bytes;
      if (at >= rows.tail()) return;
      const auto skew = static_cast<int>(address_of(rows.shared + at) % vector_bytes);
      const auto copy = [&](auto read) {
        rows.for_each(at, [=](void* to, const unsigned char* from) {
          *static_cast<uint4*>(to) = read(reinterpret_cast<const uint4*>(from - skew));
        });
      };
      if (skew == 0) return copy([](const uint4* aligned) { return *aligned; });
      copy([=](const uint4* aligned) { return vector_after(aligned, skew); });
    });

    if ((address_of(global) | global_pitch | row_bytes) % sector_bytes == 0) return;
    for_each_task(2 * sector_bytes / sizeof(unit), [&](const strip_rows& rows, int index) {
      const int byte = index * static_cast<int>(sizeof(unit));
      const int at = byte < sector_bytes ? byte : rows.tail() + byte - sector_bytes;
      if (at < (byte < sector_bytes ? rows.head() : row_bytes)) rows.for_each(at, copy_unit);
    });
  }

 private:
  using word = cuda::std::conditional_t<Alignment % 4 == 0, unsigned, unsigned char>;
  using unit = pack<word, widest_access(Alignment) / sizeof(word)>;

  __device__ static void copy_unit(void* to, const void* from) {
    *static_cast<unit*>(to) = *static_cast<const unit*>(from);
  }

  // Of the first row: the bytes of its sector before it, and where its whole sectors begin and end.
  __device__ int lead() const { return static_cast<int>(address_of(global) % sector_bytes); }
  __device__ int head() const { return detail::least((sector_bytes - lead()) % sector_bytes, row_bytes); }
  __device__ int tail() const { return row_bytes - (row_bytes - head()) % sector_bytes; }

  /// Shares out `visit(rows, index)` for each index below `indices`, neighbouring ones to neighbouring threads. `rows`
  /// is every 16th row: those are all aligned alike, so a task takes the same bytes of each.
  template <class Visit>
  __device__ void for_each_task(unsigned indices, Visit visit) const {
    constexpr int step = vector_bytes;
#pragma unroll 1
    for (unsigned task = threadIdx.x; task < detail::least(step, count) * indices; task += Threads) {
      const auto row = static_cast<int>(task / indices);
      visit(strip_rows{global + row * global_pitch, step * global_pitch, shared + row * shared_pitch,
                       step * shared_pitch, detail::ceil_div(count - row, step), row_bytes},
            static_cast<int>(task % indices));
    }
  }

  /// Calls `visit(global_address, shared_address)` for byte `at` of each row.
  template <class Visit>
  __device__ void for_each(int at, Visit visit) const {
    unsigned char* in_global = global + at;
    unsigned char* in_shared = shared + at;
#pragma unroll 4
    for (int left = count; left > 0; --left, in_global += global_pitch, in_shared += shared_pitch) {
      visit(in_global, in_shared);
    }
  }
};

}  // namespace lookback::gpu
