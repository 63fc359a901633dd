#pragma once

#include <hopyard/engine.h>

namespace hopyard::rpc {

/// A result that is only rows.
inline Result table_result(Table table) {
  struct Rows final : detail::ResultEngine {
    explicit Rows(Table own) : rows(std::move(own)) {}
    bool has_table() const override { return true; }
    const Table& table() const override { return rows; }
    std::span<const std::string> aliases() const override { return {}; }
    Result::Item item(std::size_t /*alias*/) const override { std::unreachable(); }
    std::vector<Result::Level> tree() const override { return {}; }

    Table rows;
  };
  return Result(std::make_shared<Rows>(std::move(table)));
}

}  // namespace hopyard::rpc
