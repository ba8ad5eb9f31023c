// Guards hide a stray read. These items have none, so compute-sanitizer reports one.
#pragma once

#include <memory>
#include <vector>

#include "support/cuda.hpp"

namespace support {

/// A copy of `items` that fills a device allocation.
template <class T>
class exact_allocation {
 public:
  explicit exact_allocation(const std::vector<T>& items) : size_(items.size()) {
    void* memory = nullptr;
    cuda_check(cudaMalloc(&memory, size_ * sizeof(T)));
    memory_.reset(memory);
    cuda_check(cudaMemcpy(memory, items.data(), size_ * sizeof(T), cudaMemcpyDefault));
  }

  [[nodiscard]] T* begin() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] T* end() const { return begin() + size_; }

  [[nodiscard]] bool holds(const std::vector<T>& expected) const {
    std::vector<T> found(size_);
    cuda_check(cudaMemcpy(found.data(), begin(), size_ * sizeof(T), cudaMemcpyDefault));
    return found == expected;
  }

 private:
  std::size_t size_;
  std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

}  // namespace support
