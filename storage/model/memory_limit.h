#pragma once

#include <cstddef>
#include <cstdint>

namespace hopyard {

inline std::size_t saturating_product(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

inline std::size_t saturating_sum(std::size_t a, std::size_t b) {
  return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

/// The most memory that one result may take, and that imports and index builds work within.
class MemoryLimit {
 public:
  /// Half of physical memory, or of the control group's cap or RLIMIT_DATA where that is lower.
  MemoryLimit();
  explicit MemoryLimit(std::size_t bytes) : bytes_(bytes) {}

  std::size_t bytes() const { return bytes_; }
  bool allows(std::size_t count, std::size_t element_size) const {
    return saturating_product(count, element_size) <= bytes_;
  }
  /// Throws ErrorCode::limit unless so many elements fit.
  void require(std::size_t count, std::size_t element_size) const {
    if (!allows(count, element_size)) refuse(saturating_product(count, element_size));
  }

 private:
  [[noreturn]] void refuse(std::size_t needed) const;

  std::size_t bytes_;
};

}  // namespace hopyard
