// A million scans beside a kernel that hogs the GPU.
#include "load/hog.cuh"
#include "load/workload.cuh"

using namespace load;

TEST_CASE("A million random scans are all right, and none hangs", "[gpu][soak]") {
  constexpr int callers = 4;
  constexpr int batches = 1'000'000 / (callers * batch_size) + 1;
  auto work = workloads(callers);
  const stream queues[callers];
  for (int i = 0; i < callers; ++i) work[i].enqueue(queues[i], each_kind());
  cuda_check(cudaDeviceSynchronize());

  const hog holder(0.6);
  on_threads(callers, [&](int i) {
    for (int batch = 0; batch < batches; ++batch) work[i].enqueue(queues[i], work[i].random_batch());
    queues[i].wait();
  });
  CHECK(holder.is_holding());
  holder.release();
  for (const workload& each : work) CHECK(each.got_right(batches * batch_size + each_kind().size()));
}
