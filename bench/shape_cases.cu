// Large f32 scans by key, by flags, by offsets, along an axis, and as a recurrence.
//
// CUB's way to do each is a scan by key. It gets its keys ready-made, and is not charged for making them.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <cmath>

#include "data.cuh"
#include "ours.cuh"
#include "peers.cuh"

namespace bench {
namespace {

namespace segments = lookback::segments;
using sum = cuda::std::plus<>;

/// The same segments in every form.
struct segmentation {
  int* keys;
  std::uint8_t* flags;
  unsigned* offsets;
  index_t offset_count;
};

/// The length of the segment with this number.
using length_rule = std::function<index_t(std::uint64_t)>;

length_rule always(index_t length) {
  return [=](std::uint64_t) { return length; };
}

/// Mostly short, a quarter of them empty, and now and then millions long.
index_t pareto_length(std::uint64_t segment) {
  const double uniform = static_cast<double>((random_bits(segment) >> 11) + 1) / 0x1p53;
  return static_cast<index_t>(std::min(4 * (std::pow(uniform, -1 / 1.1) - 1), 0x1p26));
}

__device__ index_t segment_of(const unsigned* offsets, index_t count, index_t item) {
  index_t low = 0;
  for (index_t high = count; high - low > 1;) {
    const index_t middle = (low + high) / 2;
    (offsets[middle] <= item ? low : high) = middle;
  }
  return low;
}

segmentation cut_up(index_t n, const length_rule& length) {
  std::vector<unsigned> offsets{0};
  while (offsets.back() < n) offsets.push_back(std::min(n, offsets.back() + length(offsets.size())));
  const auto count = static_cast<index_t>(offsets.size());
  const segmentation cut{device_array<int>(buffer::keys, n), device_array<std::uint8_t>(buffer::flags, n),
                         device_array<unsigned>(buffer::offsets, count), count};
  check(cudaMemcpy(cut.offsets, offsets.data(), count * sizeof(unsigned), cudaMemcpyHostToDevice));
  for_each_index(n, [=] __device__(index_t i) {
    const index_t segment = segment_of(cut.offsets, count, i);
    cut.keys[i] = static_cast<int>(segment);
    cut.flags[i] = cut.offsets[segment] == i ? 1 : 0;
  });
  return cut;
}

enum class given_by { keys, flags, offsets };

workload segmented(index_t n, given_by form, const length_rule& length, const settings& chosen) {
  const segmentation cut = cut_up(n, length);
  const float* in = random_array<float>(buffer::input, n);
  float* out = device_array<float>(buffer::output, n);
  const index_t extra = form == given_by::keys ? 4 * n : (form == given_by::flags ? n : 4 * cut.offset_count);
  workload job = checked_workload(n, 8 * n + extra, out, [=] __device__(index_t i) {
    return is_close(out[i], cut.flags[i] != 0 ? in[i] : out[i - 1] + in[i]);
  });
  add_lookback(job, chosen, [=](auto policy) {
    if (form == given_by::keys) {
      lookback::inclusive_scan_by_key(policy, cut.keys, cut.keys + n, in, out);
    } else if (form == given_by::flags) {
      lookback::segmented_inclusive_scan(policy, in, in + n, out, segments::flags(cut.flags));
    } else {
      lookback::segmented_inclusive_scan(policy, in, in + n, out,
                                         segments::offsets(cut.offsets, cut.offsets + cut.offset_count));
    }
  });
  add_cub_by_key(job, cut.keys, in, out, sum{});
  return job;
}

/// Where the `i`th item lies if columns are walked one after another.
struct down_columns {
  segments::by_axis shape;
  __host__ __device__ index_t operator()(index_t i) const {
    const index_t column = i / shape.length;
    return (column / shape.inner * shape.length + i % shape.length) * shape.inner + column % shape.inner;
  }
};

int* keys_of_equal_runs(index_t n, index_t length) {
  int* keys = device_array<int>(buffer::keys, n);
  for_each_index(n, [=] __device__(index_t i) { keys[i] = static_cast<int>(i / length); });
  return keys;
}

workload along_axis(segments::by_axis shape, const settings& chosen) {
  const index_t n = shape.outer * shape.length * shape.inner;
  const float* in = random_array<float>(buffer::input, n);
  float* out = device_array<float>(buffer::output, n);
  workload job = checked_workload(n, 8 * n, out, [=] __device__(index_t i) {
    return is_close(out[i], i / shape.inner % shape.length == 0 ? in[i] : out[i - shape.inner] + in[i]);
  });
  add_lookback(job, chosen, [=](auto policy) { lookback::segmented_inclusive_scan(policy, in, in + n, out, shape); });
  int* keys = keys_of_equal_runs(n, shape.length);
  if (shape.inner == 1) {
    add_cub_by_key(job, keys, in, out, sum{});
  } else {
    const auto order = thrust::make_transform_iterator(thrust::counting_iterator<index_t>(0), down_columns{shape});
    add_cub_by_key(job, keys, thrust::make_permutation_iterator(in, order),
                   thrust::make_permutation_iterator(out, order), sum{});
  }
  return job;
}

struct map_at {
  const float* a;
  const float* b;
  __host__ __device__ float2 operator()(index_t i) const { return {a[i], b[i]}; }
};
struct compose_maps {
  __host__ __device__ float2 operator()(float2 first, float2 then) const {
    return {then.x * first.x, then.x * first.y + then.y};
  }
};
struct state_of {
  __host__ __device__ float operator()(float2 map) const { return map.y; }
};

workload recurrence(index_t rows, index_t length, const settings& chosen) {
  const index_t n = rows * length;
  const float* a = random_array<float>(buffer::second_input, n);
  const float* b = random_array<float>(buffer::input, n);
  float* h = device_array<float>(buffer::output, n);
  workload job = checked_workload(n, 12 * n, h, [=] __device__(index_t i) {
    return is_close(h[i], i % length == 0 ? b[i] : a[i] * h[i - 1] + b[i]);
  });
  add_lookback(job, chosen, [=](auto policy) {
    if (rows == 1) {
      lookback::linear_recurrence(policy, a, a + n, b, h);
    } else {
      lookback::linear_recurrence(policy, a, a + n, b, h, segments::axis(rows, length, 1));
    }
  });
  const auto maps = thrust::make_transform_iterator(thrust::counting_iterator<index_t>(0), map_at{a, b});
  const auto states = thrust::make_transform_output_iterator(h, state_of{});
  if (rows == 1) {
    add_cub_inclusive(job, maps, states, compose_maps{});
  } else {
    add_cub_by_key(job, keys_of_equal_runs(n, length), maps, states, compose_maps{});
  }
  return job;
}

}  // namespace

void add_shape_cases(catalogue& all) {
  const index_t n = all.large_items(sizeof(float));
  const settings& chosen = all.chosen;

  const auto add_segments = [&](const std::string& name, given_by form, double percent,
                                std::initializer_list<index_t> lengths) {
    for (const index_t length : lengths) {
      all.add(name + std::to_string(length), {percent}, [=] { return segmented(n, form, always(length), chosen); });
    }
    all.add(name + "pareto", {percent}, [=] { return segmented(n, form, pareto_length, chosen); });
  };
  add_segments("keys/", given_by::keys, 95, {101, 1 << 26});
  add_segments("flags/", given_by::flags, 92, {101, 1 << 26});
  add_segments("offsets/", given_by::offsets, 85, {2, 8, 101, 4096, (1 << 20) + 1, 1 << 26});

  const auto add_axis = [&](const std::string& name, double percent, segments::by_axis shape) {
    if (shape.outer > 0 && shape.length > 0) all.add(name, {percent}, [=] { return along_axis(shape, chosen); });
  };
  for (const index_t length : {2, 7, 128, 4097, 131072, (1 << 26) - 1}) {
    add_axis("rows/" + std::to_string(length), 90, {(n + 1000) / length, length, 1});
  }
  for (const index_t width : {2, 3, 17, 33, 65, 256, 1001, 16384, 65537, (1 << 20) - 1, 1 << 20}) {
    add_axis("columns/" + std::to_string(width), 80, {1, (n + 1000) / width, width});
  }
  for (const auto& [length, width] : {std::pair{3, 5}, {100, 100}, {8, 4096}, {1025, 129}}) {
    add_axis("middle/" + std::to_string(length) + "x" + std::to_string(width), 80, {n / length / width, length, width});
  }

  all.add("recurrence/flat", {90}, [=] { return recurrence(1, n, chosen); });
  for (const index_t length : {7, 4097}) {
    all.add("recurrence/rows-" + std::to_string(length), {90}, [=] { return recurrence(n / length, length, chosen); });
  }
}

}  // namespace bench
