#include "storage/commit/spooled_rows.h"

#include <array>

#include "storage/model/columns.h"

namespace hopyard {

SpooledRows::Extent SpooledRows::put(const Bytes& bytes) {
  constexpr std::array<std::byte, sizeof(std::int64_t)> zeros{};
  const std::size_t padding = -bytes.size() % zeros.size();
  if (!spool_) spool_ = space_.make_spool();
  spool_->append(bytes);
  spool_->append(std::span(zeros).first(padding));
  return {std::exchange(size_, size_ + bytes.size() + padding), bytes.size()};
}

void SpooledRows::add(std::span<const Column> batch) {
  std::vector<Placed>& placed = batches_.emplace_back();
  for (const Column& given : batch) {
    // A slice of strings holds the bytes of all.
    const Column column = given.type().kind == Kind::string ? copy_of(given) : given;
    placed.push_back({column.type(), column.size(), put(column.bytes()),
                      put(column.offsets().as<std::byte>()), put(column.valid().as<std::byte>())});
  }
}

std::vector<SpooledRows::Batch> SpooledRows::read() const {
  const Bytes all = spool_ ? spool_->read() : Bytes();
  const auto at = [&](Extent extent) { return all.slice(extent.first, extent.size); };
  std::vector<Batch> batches;
  for (const std::vector<Placed>& placed : batches_) {
    Batch& batch = batches.emplace_back();
    for (const Placed& own : placed) {
      batch.emplace_back(own.type, own.rows, at(own.values), at(own.offsets).as<std::int64_t>(),
                         at(own.valid).as<std::uint8_t>());
    }
  }
  return batches;
}

}  // namespace hopyard
